"""Who may see what, for pages and for the API."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from causalweb.accounts.models import User
from causalweb.accounts.queries import owner_of_token

View = Callable[..., HttpResponseBase]


class StaffRequest(HttpRequest):
    """The type of a request that has passed `staff_only`."""

    user: User


def staff_only(view: View) -> View:
    return _guarded(view, lambda request: request.user.is_staff)


def open_to_explorers(view: View) -> View:
    """For everyone, unless CAUSALWEB_PRIVATE keeps the site to its staff."""
    return _guarded(view, _may_explore)


class MayExplore(BasePermission):
    """`open_to_explorers`, for the API."""

    def has_permission(self, request: Request, view: object) -> bool:
        return _may_explore(request)


class StaffTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, str]:
        if not (user := owner_of_token(key)):
            raise AuthenticationFailed("This is not a staff token, or it has been revoked.")
        return user, key


def _may_explore(request: HttpRequest | Request) -> bool:
    return not settings.PRIVATE or request.user.is_staff


def _guarded(view: View, admits: Callable[[HttpRequest], bool]) -> View:
    @wraps(view)
    def guard(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if admits(request):
            return view(request, *args, **kwargs)
        if request.user.is_authenticated:
            raise PermissionDenied
        # A form's own address may be no page, so they come back to the page that had the form.
        form_page = request.method == "POST" and request.headers.get("Referer")
        return redirect_to_login(form_page or request.get_full_path())

    return guard
