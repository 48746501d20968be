from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh

from causalweb.home import queries
from causalweb.runs.queries import worker_is_up
from explorer import limits
from explorer import views as explorer


def index(request: HttpRequest) -> HttpResponseBase:
    """For a visitor, the explorer."""
    return _first_page(request) if request.user.is_staff else explorer.index(request)


@never_cache
def under_way(request: HttpRequest) -> HttpResponseBase:
    """What the first page asks for again while a run is active."""
    if not request.user.is_staff:
        return HttpResponseClientRefresh()
    return render(request, "home/_under_way.html", _under_way())


@never_cache
def _first_page(request: HttpRequest) -> HttpResponseBase:
    network = explorer.first_network(request)
    search = {"network": network, "among_words": network and not network.claims, "limits": limits}
    return render(request, "home/index.html", {"is_first_page": True, **search, **_under_way()})


def _under_way() -> dict[str, Any]:
    runs = queries.runs_to_watch()
    is_busy = any(run.is_active for run in runs)
    return {
        "steps": queries.steps(),
        "runs": runs,
        "is_busy": is_busy,
        "lacks_worker": is_busy and not worker_is_up(),
        "studies": queries.unfinished_studies(),
        "results": queries.latest_results(),
    }
