from django.http import HttpResponse
from django.shortcuts import render

from annotate import queries
from causalweb.accounts.access import StaffRequest, staff_only


@staff_only
def index(request: StaffRequest) -> HttpResponse:
    return render(request, "annotate/index.html", {"page": queries.studies()})


@staff_only
def study(request: StaffRequest, slug: str) -> HttpResponse:
    return render(request, "annotate/study_base.html", {"study": queries.get_study(slug)})
