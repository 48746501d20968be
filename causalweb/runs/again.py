"""Repeats a run that has ended, and says whether that can work."""

from dataclasses import dataclass

from causalweb.accounts.models import User
from causalweb.core.errors import CausalwebError, Conflict
from causalweb.runs.files import uploads_of
from causalweb.runs.holds import referred_to
from causalweb.runs.kinds import KINDS, RunKind
from causalweb.runs.models import Run
from causalweb.runs.once import enqueue_once, under_way
from causalweb.web import uploads


@dataclass(frozen=True)
class Offer:
    """What an ended run's page offers. `twin` is the same run, under way."""

    as_it_is: bool = False
    why_not: str = ""
    form_url: str = ""
    twin: Run | None = None


def offer_for(run: Run) -> Offer:
    kind = KINDS.get(run.kind)
    if kind and (twin := under_way(kind, run.arguments)):
        return Offer(twin=twin)
    form_url = kind.form_url(run) if kind and kind.form_url else ""
    try:
        kind = _kind_to_repeat(run)
        kind.check(run)
    except CausalwebError as error:
        return Offer(why_not=uploads.without_folders(str(error)), form_url=form_url)
    # The same input would most likely fail in the same way, and the form can send it all the same.
    needs_change = run.state == Run.State.FAILED and form_url and not kind.is_resumable
    return Offer(as_it_is=not needs_change, form_url=form_url)


def run_again(run: Run, *, user: User) -> Run:
    kind = _kind_to_repeat(run)
    return enqueue_once(kind, run.title, run.arguments, uses=referred_to(run), user=user)


def _kind_to_repeat(run: Run) -> RunKind:
    """The run's kind, or a Conflict if that or anything that the run read is gone."""
    if run.is_active:
        raise Conflict("The run has not ended yet.")
    if run.kind not in KINDS:
        raise Conflict("This site has no runs of its kind.")
    referred_to(run)
    if not all(map(uploads.is_kept, uploads_of(run))):
        raise Conflict("Its uploaded files are no longer kept.")
    return KINDS[run.kind]
