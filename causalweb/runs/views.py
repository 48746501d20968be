from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import filesizeformat
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.runs import actions, files, queries
from causalweb.runs.again import offer_for, run_again
from causalweb.runs.kinds import KINDS
from causalweb.runs.models import Run
from causalweb.web.pagination import page_of
from causalweb.web.uploads import KEPT_DAYS


@staff_only
def index(request: StaffRequest) -> HttpResponse:
    runs = Run.objects.select_related("started_by").defer("log", "result", "arguments")
    page = page_of(request, runs)
    queries.show_losses(page)
    context = {"page": page, "worker_is_up": queries.worker_is_up()}
    return render(request, "runs/index.html", context)


@never_cache  # or Back would show the last poll's empty reply
@staff_only
def detail(request: StaffRequest, run_id: int) -> HttpResponse:
    """The page polls itself while the run is active, and moves on to the result when it is done."""
    run = queries.get_run(run_id)
    result_url = queries.result_url(run)
    if result_url and "HX-Request" in request.headers:
        return HttpResponseClientRedirect(result_url)
    context: dict[str, Any] = {"run": run, "result_url": result_url}
    if run.is_active:
        context |= {"worker_is_up": queries.worker_is_up(), "is_known": run.kind in KINDS}
    else:
        context |= {"offer": offer_for(run), "spare_bytes": files.spare_bytes(run)}
        context["kept_days"] = KEPT_DAYS
    return render(request, "runs/detail.html", context)


@require_POST
@staff_only
def cancel(request: StaffRequest, run_id: int) -> HttpResponse:
    run = queries.get_run(run_id)
    if run.is_active:
        actions.cancel(run)
        messages.success(request, "You have cancelled the run.")
    return redirect(run)


@require_POST
@staff_only
def again(request: StaffRequest, run_id: int) -> HttpResponse:
    return redirect(run_again(queries.get_run(run_id), user=request.user))


@require_POST
@staff_only
def discard(request: StaffRequest, run_id: int) -> HttpResponse:
    run = queries.get_run(run_id)
    if freed := actions.discard_files(run):
        messages.success(request, f"Discarded its files, which freed {filesizeformat(freed)}.")
    else:
        messages.info(request, "Its files are gone already, or another run is using them.")
    return redirect(run)
