"""Addresses that take a form which stands on another page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from causalweb.accounts.access import View, staff_only


def posted_from(page: View) -> Callable[[View], View]:
    """For staff. All but a POST gets the form's `page`, so a refusal or a reload shows that."""

    def decorate(action: View) -> View:
        @wraps(action)
        def view(request: HttpRequest, **address: Any) -> HttpResponseBase:
            return (action if request.method == "POST" else page)(request, **address)

        return staff_only(view)

    return decorate
