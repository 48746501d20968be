"""Limits how often a caller may ask. The count is kept in the one process that serves."""

import threading
import time
from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from causalweb.web.errors import plain_failure


class Allowances:
    """Each caller may spend a minute's requests at once, and earns them back over a minute."""

    def __init__(self) -> None:
        self._whole_at: dict[str, float] = {}
        self._swept_at = 0.0
        self._lock = threading.Lock()

    def spend(self, caller: str, per_minute: int, now: float) -> float:
        """Zero if the request may go ahead, and otherwise the seconds to wait."""
        with self._lock:
            if now > self._swept_at + 60:
                self._whole_at = {key: at for key, at in self._whole_at.items() if at > now}
                self._swept_at = now
            owed = max(self._whole_at.get(caller, now) - now, 0) + 60 / per_minute
            if round(owed, 6) > 60:
                return owed - 60
            self._whole_at[caller] = now + owed
            return 0


class RateLimitMiddleware(MiddlewareMixin):
    def __init__(self, get_response: Any) -> None:
        super().__init__(get_response)
        self._allowances = Allowances()

    def process_view(
        self, request: HttpRequest, view: object, args: object, kwargs: Mapping[str, Any]
    ) -> HttpResponse | None:
        if not (limit := settings.RATE_LIMIT):
            return None
        if not (wait := self._allowances.spend(_caller(request, kwargs), limit, time.monotonic())):
            return None
        problem = (
            f"You have passed the limit of {limit:,} requests a minute (CAUSALWEB_RATE_LIMIT)."
        )
        response = plain_failure(request, 429, f"{problem} Try again in a moment.")
        response["Retry-After"] = int(wait) + 1
        return response


def _caller(request: HttpRequest, arguments: Mapping[str, Any]) -> str:
    """Whoever holds a token is counted by it, since a classroom of judges has one address.

    A token counts only where it will be checked, so a made-up one earns nothing but a refusal.
    """
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if not (request.path.startswith("/api/") and scheme.lower() == "token"):
        token = arguments.get("token", "")
    return f"token {token.strip()[:100]}" if token else request.META.get("REMOTE_ADDR", "")
