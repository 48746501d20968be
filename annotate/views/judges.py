"""The researcher's page of a study's judges."""

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotate import outcomes, queries
from annotate.actions import judges
from annotate.models import Study
from annotate.serializers.judges import ExclusionSerializer
from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import CausalwebError, InputError, quoted
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse

_PROLIFIC_QUERY = (
    "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
)


@staff_only
def judge_list(request: StaffRequest, slug: str) -> HttpResponse:
    """Links are not stored, so only the reply to the form that makes one can show it."""
    study = queries.get_study(slug)
    if request.method != "POST":
        return _judges_page(request, study)
    typed = request.POST.get("names", "")
    names, is_model = (
        [name for name in typed.splitlines() if name.strip()],
        "is_model" in request.POST,
    )
    try:
        invited = judges.add_judges(study, names, is_model=is_model)
    except CausalwebError as error:
        messages.error(request, str(error))
        return _judges_page(request, study, typed=typed, is_model=is_model)
    return _judges_page(request, study, invited=invited)


@require_POST
@staff_only
def shared_link(request: StaffRequest, slug: str) -> HttpResponse:
    study = queries.get_study(slug)
    if "revoke" in request.POST:
        judges.revoke_shared_link(study)
        return redirect("annotate:judges", slug)
    link = judges.issue_shared_link(study)
    links = {"shared_link": link, "prolific_link": f"{link}?{_PROLIFIC_QUERY}"}
    return _judges_page(request, queries.get_study(slug), **links)


@require_POST
@staff_only
def change_judge(request: StaffRequest, slug: str, number: int) -> HttpResponse:
    study = queries.get_study(slug)
    judge = queries.get_judge(study, number)
    match request.POST.get("do"):
        case "link":
            return _judges_page(request, study, invited=[judges.issue_link(judge)])
        case "revoke":
            judges.revoke_link(judge)
        case "remove":
            judges.remove_judge(judge)
        case "exclude":
            judges.exclude(judge, **parse(ExclusionSerializer, request.POST))
        case "restore":
            judges.restore(judge)
        case "expert" | "no-expert" as wish:
            judges.mark_expert(judge, is_expert=wish == "expert")
        case "model" | "no-model" as wish:
            judges.mark_model(judge, is_model=wish == "model")
        case other:
            raise InputError(f"{quoted(other)} is nothing that can be done to a judge.")
    return redirect("annotate:judges", slug)


@staff_only
def download_outcomes(request: StaffRequest, slug: str, ending: str) -> FileResponse:
    return outcomes.download(queries.get_study(slug), ending)


def _judges_page(request: StaffRequest, study: Study, **shown: object) -> HttpResponse:
    page = page_of(request, study.judges.all(), size=100)
    context = {
        "study": study,
        "page": page,
        "rows": queries.by_judge(list(page)),
        "is_local": queries.links_are_local(),
        **shown,
    }
    return render(request, "annotate/judges.html", context)
