"""What a browser remembers of its judges and of the scores it has seen, in a signed cookie."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponseBase

from annotate import blindness
from annotate.actions.blindness import unblind
from annotate.models import Judge

COOKIE = "causalweb_blindness"
MOST_REMEMBERED = 50

_LIFETIME = timedelta(days=365)


@dataclass
class Browser:
    """Ids alone, the latest last, so the cookie is small and lets nobody in.

    `judges` may be blind, and have had a page here. `seen` are the datasets whose scores it could
    have seen, and `unseen` those that were found to share no item with them.
    """

    judges: list[int] = field(default_factory=list)
    seen: list[int] = field(default_factory=list)
    unseen: list[int] = field(default_factory=list)

    @classmethod
    def sent_with(cls, request: HttpRequest) -> Self:
        try:
            return cls(**signing.loads(request.COOKIES[COOKIE], salt=COOKIE))
        except (KeyError, signing.BadSignature):
            return cls()

    def keep_in(self, response: HttpResponseBase) -> None:
        response.set_cookie(
            COOKIE,
            signing.dumps(asdict(self), salt=COOKIE, compress=True),
            max_age=_LIFETIME,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )

    def seat(self, judge: Judge) -> None:
        """The judge is using this browser: each now knows what the other has seen of the study."""
        if judge.saw_scores_at:
            self.note_scores_of(judge)
        elif self._has_seen(judge.study.dataset_id):
            unblind(judge)
        elif blindness.is_blind_study(judge.study):
            self.judges = _with(self.judges, [judge.pk])

    def note_scores_of(self, judge: Judge) -> None:
        """It can see the scores of the judge's study, so there is no more to ask on their part."""
        self.judges = [pk for pk in self.judges if pk != judge.pk]
        self.note_scores(blindness.dataset_ids(judge.study))

    def note_scores(self, dataset_ids: Iterable[int]) -> None:
        if (seen := _with(self.seen, dataset_ids)) != self.seen:
            self.seen, self.unseen = seen, []

    def _has_seen(self, dataset_id: int) -> bool:
        if not self.seen or dataset_id in self.unseen:
            return False
        if blindness.shares_items(dataset_id, self.seen):
            self.seen = _with(self.seen, [dataset_id])
            return True
        self.unseen = _with(self.unseen, [dataset_id])
        return False


def _with(ids: list[int], more: Iterable[int]) -> list[int]:
    return list(dict.fromkeys([*ids, *more]))[-MOST_REMEMBERED:]
