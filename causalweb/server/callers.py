"""Who sent a request, told from its head alone, and the limits on each caller.

Every request passes through one event loop, so the counts here are whole and need no lock.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from importlib import import_module
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth import get_user
from django.db import close_old_connections
from django.http import HttpRequest
from django.urls import Resolver404, resolve

from annotate.queries import judge_with_token
from causalweb.accounts.queries import owner_of_token
from causalweb.core.errors import NotFound

MOST_WAITING = 250  # a class of 30 behind one address, whose browsers each send 6 at once
PATIENCE_SECONDS = 30

# What a judge waits for between two items. Lists of all their answers cost more, and are not here.
JUDGING_VIEWS = {
    "annotate:judge",
    "annotate:assignment",
    *(f"api:judging-{name}" for name in ("me", "consent", "next", "judgments", "skips", "notes")),
}


class Refusal(Exception):
    """The server's own answer to a request that no view gets to see."""

    def __init__(self, status: int, message: str, *, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


class Caller(NamedTuple):
    address: str
    token: str
    view: str

    @property
    def name(self) -> str:
        """Whoever holds a token is counted by it, since a classroom of judges has one address."""
        return f"token {self.token}" if self.token else self.address


def caller_of(request: HttpRequest) -> Caller:
    """A token counts only where its view will check it, so a made-up one earns only a refusal."""
    address = request.META["REMOTE_ADDR"]
    try:
        match = resolve(request.path_info)
    except Resolver404:
        return Caller(address, "", "")
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if not (request.path.startswith("/api/") and scheme.lower() == "token"):
        token = match.kwargs.get("token", "")
    return Caller(address, token.strip()[:100], match.view_name)


def study_judged_by(token: str) -> int | None:
    """The id of this judge's study. Any visitor may practise, so that does not count."""
    close_old_connections()
    if not (judge := judge_with_token(token)):
        raise NotFound("No judge has this token.")
    return None if judge.study.is_practice else judge.study_id


def is_staff(request: HttpRequest, token: str) -> bool:
    close_old_connections()
    if token:
        owner = owner_of_token(token)
        return bool(owner and owner.is_staff)
    key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    return get_user(request).is_staff


class Allowances:
    """Each caller may spend a minute's requests at once, and earns them back over a minute."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._whole_at: dict[str, float] = {}
        self._swept_at = 0.0

    def spend(self, caller: str, now: float) -> None:
        if not self._per_minute:
            return
        if now > self._swept_at + 60:
            self._whole_at = {key: at for key, at in self._whole_at.items() if at > now}
            self._swept_at = now
        owed = max(self._whole_at.get(caller, now) - now, 0) + 60 / self._per_minute
        if round(owed, 6) > 60:
            limit = f"{self._per_minute:,} requests a minute (CAUSALWEB_RATE_LIMIT)"
            message = f"You have passed the limit of {limit}. Try again in a moment."
            raise Refusal(429, message, retry_after=int(owed - 60) + 1)
        self._whole_at[caller] = now + owed


class Turns:
    """A queue for each key, from which only a few requests are worked on at once."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._queues: dict[Hashable, asyncio.Semaphore] = {}
        self._sizes: Counter[Hashable] = Counter()

    def size(self, key: Hashable) -> int:
        """The requests that wait, and those that are worked on."""
        return self._sizes[key]

    @asynccontextmanager
    async def turn(self, key: Hashable) -> AsyncIterator[None]:
        if self._sizes[key] >= MOST_WAITING:
            message = f"You have passed the limit of {MOST_WAITING} requests at once."
            raise Refusal(429, f"{message} Try again in a moment.", retry_after=1)
        queue = self._queues.setdefault(key, asyncio.Semaphore(self._at_once))
        self._sizes[key] += 1
        try:
            await _wait_in(queue)
            try:
                yield
            finally:
                queue.release()
        finally:
            self._sizes[key] -= 1
            if not self._sizes[key]:
                del self._sizes[key], self._queues[key]


async def _wait_in(queue: asyncio.Semaphore) -> None:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await queue.acquire()
    except TimeoutError:
        message = "The site is busy with earlier requests. Try again in a moment."
        raise Refusal(503, message, retry_after=5) from None
