"""Signing in and out, and setting a password: Django's views and forms, with tries limited."""

import time
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.decorators import method_decorator
from django.utils.encoding import iri_to_uri
from django.utils.html import format_html
from django.views.decorators.cache import never_cache
from django.views.generic import View

from causalweb.accounts import actions, queries
from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.accounts.models import SignInLink, User
from causalweb.core.errors import NotFound
from causalweb.web.parameters import BLANK, Invalid

RESET_MINUTES = 15

_RESET_UNTIL = "may_reset_password_until"
# A link is opened apart from the page that asked for it, so the browser keeps that page's address.
_ASKED_FOR = "causalweb_next"
_ASKED_FOR_SECONDS = 3600


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {"invalid_login": "That name and password do not match."}

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            actions.count_try(self.cleaned_data["username"])
        return super().clean()

    def confirm_login_allowed(self, user: Any) -> None:
        if not user.is_staff:
            raise self.get_invalid_login_error()
        actions.forget_tries(user)


class NewPasswordForm(auth_forms.SetPasswordForm):
    error_messages = {"password_mismatch": "The two passwords differ."}

    def validate_password_for_user(self, user: Any, password_field_name: str = "") -> None:
        """Django puts these faults beside the repetition."""
        super().validate_password_for_user(user, "new_password1")

    def save(self, commit: bool = True) -> User:
        """Django writes the whole row, which would undo a removal made meanwhile."""
        actions.set_password(self.user, self.cleaned_data["new_password1"])
        return self.user


class ChangedPasswordForm(NewPasswordForm, auth_forms.PasswordChangeForm):
    error_messages = {
        **NewPasswordForm.error_messages,
        "password_incorrect": "This is not your current password.",
    }

    def clean_old_password(self) -> str:
        actions.count_try(self.user.username)
        password = super().clean_old_password()
        actions.forget_tries(self.user)
        return password


class SignInView(auth_views.LoginView):
    form_class = SignInForm
    template_name = "accounts/signin.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().get(request, *args, **kwargs)
        if asked_for := self.get_redirect_url():
            response.set_signed_cookie(
                _ASKED_FOR,
                iri_to_uri(asked_for),
                max_age=_ASKED_FOR_SECONDS,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response

    def form_valid(self, form: auth_forms.AuthenticationForm) -> HttpResponse:
        return _arrived(super().form_valid(form))

    def form_invalid(self, form: forms.Form) -> HttpResponse:
        raise _refusal(form)


@method_decorator(never_cache, name="dispatch")
class LinkView(auth_views.RedirectURLMixin, View):
    """Only a POST uses the link up, so that a chat program's preview of it does not."""

    def get(self, request: HttpRequest, token: str) -> HttpResponse:
        try:
            link = queries.get_signin_link(token)
        except NotFound:
            if not request.user.is_staff:
                raise
            # As after Back, or a second click on the link.
            messages.info(
                request, f"That link no longer works. You are signed in as {request.user}."
            )
            return redirect(settings.LOGIN_REDIRECT_URL)
        context = {"owner": link.user, "switches": self._switches(link)}
        return render(request, "accounts/link.html", context)

    def post(self, request: HttpRequest, token: str) -> HttpResponse:
        link = queries.get_signin_link(token)
        if self._switches(link) and "switch" not in request.POST:
            return redirect(request.get_full_path())
        actions.use_signin_link(link)
        login(request, link.user)
        # Or whoever found a browser signed in could make a link, and so replace the password.
        if link.made_by_id != link.user_id:
            request.session[_RESET_UNTIL] = time.time() + RESET_MINUTES * 60
        _offer_password(request, link.user)
        return _arrived(HttpResponseRedirect(self.get_success_url()))

    def get_default_redirect_url(self) -> str:
        return self.request.get_signed_cookie(_ASKED_FOR, None) or settings.LOGIN_REDIRECT_URL

    def _switches(self, link: SignInLink) -> bool:
        return self.request.user.is_authenticated and self.request.user != link.user


@method_decorator([never_cache, staff_only], name="dispatch")
class PasswordView(auth_views.PasswordChangeView):
    request: StaffRequest
    template_name = "accounts/password.html"
    success_url = reverse_lazy("accounts:index")
    extra_context = {"reset_minutes": RESET_MINUTES}

    def get_form_class(self) -> type[Any]:
        asks_for_old = self.request.user.has_password and not _may_reset(self.request)
        return ChangedPasswordForm if asks_for_old else NewPasswordForm

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        self.request.session.pop(_RESET_UNTIL, None)
        messages.success(self.request, "Your password is set. Any other browser is signed out.")
        return response

    def form_invalid(self, form: forms.Form) -> HttpResponse:
        if "old_password" in form.errors and "old_password" not in self.request.POST:
            raise Invalid({"": "This page is out of date. Reload it, and try again."})
        raise _refusal(form)


sign_out = auth_views.LogoutView.as_view()


def sign_out_of_admin(request: HttpRequest) -> HttpResponse:
    """The Django admin's button gives no warning, so the account page does."""
    if request.user.is_authenticated and not request.user.has_password:
        messages.warning(request, "You are still signed in. Read this before you sign out.")
        return redirect("accounts:index")
    return sign_out(request)


def _may_reset(request: HttpRequest) -> bool:
    return time.time() < request.session.get(_RESET_UNTIL, 0)


def _offer_password(request: HttpRequest, user: User) -> None:
    if not user.has_password:
        offer = (
            'You are signed in as {}. <a href="{}">Set a password</a> to come back without a link.'
        )
    elif _may_reset(request):
        offer = 'You are signed in as {}. Forgot your password? <a href="{}">Set a new one</a> now.'
    else:
        return
    messages.info(request, format_html(offer, user, reverse("accounts:password")))


def _arrived(response: HttpResponse) -> HttpResponse:
    response.delete_cookie(_ASKED_FOR, samesite="Lax")
    return response


def _refusal(form: forms.Form) -> Invalid:
    """Only a wrong password is a fault of a form as a whole."""
    said = {
        name: BLANK if form.has_error(name, "required") else " ".join(map(str, errors))
        for name, errors in form.errors.items()
    }
    return Invalid({"password" if name == NON_FIELD_ERRORS else name: said[name] for name in said})
