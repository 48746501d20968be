"""What every page under a judge's link shares."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from annotate import queries
from annotate.actions.judges import JudgeInvitation
from annotate.middleware import browser_of
from annotate.models import Stage
from causalweb.core.errors import NotFound

View = Callable[..., HttpResponse]


def by_link(view: View) -> View:
    """Find the judge by the token in the address. Another site lacks it, so CSRF needs no check."""

    @csrf_exempt
    @never_cache
    @wraps(view)
    def guard(request: HttpRequest, slug: str, token: str, **kwargs: Any) -> HttpResponse:
        judge = queries.judge_with_token(token)
        if not judge or judge.study.slug != slug:
            raise NotFound(queries.DEAD_LINK)
        # Staff who check a link before they send it are not its judge.
        if judge.served or request.method == "POST" or not request.user.is_staff:
            browser_of(request).seat(judge)
        seat = JudgeInvitation(judge, token)
        if judge.stage in (Stage.STOPPED, Stage.CONSENT) and request.path != seat.path:
            return redirect(seat.path)
        return view(request, seat, **kwargs)

    return guard


def judge_page(
    request: HttpRequest, seat: JudgeInvitation, name: str, **context: Any
) -> HttpResponse:
    judge, study = seat.judge, seat.judge.study
    if judge.saw_scores_at:  # this very request may have revealed them
        browser_of(request).note_scores_of(judge)
    context |= {
        "home": seat.path,
        "judge": judge,
        "study": study,
        "done": judge.done,
        "most": judge.most,
    }
    return render(request, f"annotate/judging/{name}.html", context)
