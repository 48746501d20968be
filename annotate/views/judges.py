"""The researcher's page of a study's judges."""

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotate import outcomes, queries
from annotate.actions import judges
from annotate.models import Study
from annotate.serializers.judges import ExclusionSerializer
from annotate.views.posting import posted_from
from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import InputError, quoted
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
    names = [name for name in request.POST.get("names", "").splitlines() if name.strip()]
    invited = judges.add_judges(study, names, is_model="is_model" in request.POST)
    return _judges_page(request, study, invited=invited)


@posted_from(judge_list)
def shared_link(request: StaffRequest, slug: str) -> HttpResponse:
    study, shown = queries.get_study(slug), request.POST.get("shown", "")
    if "revoke" in request.POST:
        judges.revoke_shared_link(study, shown=shown)
        return _done(
            request, slug, "Revoked the shared link. Those who have joined keep their own."
        )
    link = judges.issue_shared_link(study, shown=shown)
    links = {"shared_link": link, "prolific_link": f"{link}?{_PROLIFIC_QUERY}"}
    return _judges_page(request, queries.get_study(slug), **links)


@staff_only
def change_judge(request: StaffRequest, slug: str, number: int) -> HttpResponse:
    study = queries.get_study(slug)
    judge, shown = queries.get_judge(study, number), request.POST.get("shown")
    if request.method != "POST":
        return _judges_page(request, study, opened=judge)
    match request.POST.get("do"):
        case "link":
            return _judges_page(request, study, invited=[judges.issue_link(judge, shown=shown)])
        case "revoke":
            judges.revoke_link(judge, shown=shown)
            result = "has no link any more, and their answers stay"
        case "remove":
            judges.remove_judge(judge)
            result = "has no name, ids or link any more, and their answers stay"
        case "exclude":
            judges.exclude(judge, **parse(ExclusionSerializer, request.POST))
            result = "is excluded. Their answers are kept, and do not count"
        case "restore":
            judges.restore(judge)
            result = "counts, and may go on"
        case "expert" | "no-expert" as wish:
            judges.mark_expert(judge, is_expert=wish == "expert")
            result = "is the study's one expert" if wish == "expert" else "is not the expert"
        case "model" | "no-model" as wish:
            judges.mark_model(judge, is_model=wish == "model")
            result = f"is marked as a {'model' if wish == 'model' else 'person'}"
        case other:
            raise InputError(f"{quoted(other)} is nothing that can be done to a judge.")
    return _done(request, slug, f"{judge.pseudonym} {result}.")


@staff_only
def download_outcomes(request: StaffRequest, slug: str, ending: str) -> FileResponse:
    return outcomes.download(queries.get_study(slug), ending)


def _done(request: StaffRequest, slug: str, message: str) -> HttpResponse:
    """Back to the same page of the list."""
    messages.success(request, message)
    return redirect(reverse("annotate:judges", args=[slug], query=request.GET))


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
