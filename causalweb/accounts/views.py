"""The pages of one's own account, and of the staff."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from causalweb.accounts import actions, queries
from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.accounts.serializers import (
    NewStaffSerializer,
    NewTokenSerializer,
    StaffRoleSerializer,
)
from causalweb.web.parameters import parse


@never_cache
@staff_only
def index(request: StaffRequest) -> HttpResponse:
    token = None
    if request.method == "POST":
        token = actions.create_api_token(request.user, **parse(NewTokenSerializer, request.POST))
    return render(request, "accounts/index.html", {"new_token": token})


@require_POST
@staff_only
def revoke_token(request: StaffRequest, token_id: int) -> HttpResponse:
    actions.revoke_api_token(request.user, token_id)
    messages.success(request, "The token is revoked.")
    return redirect("accounts:index")


@never_cache
@staff_only
def staff_list(request: StaffRequest) -> HttpResponse:
    if request.method != "POST":
        return _staff_page(request)
    new = parse(NewStaffSerializer, request.POST)
    return _staff_page(request, actions.invite(**new, by=request.user))


@require_POST
@never_cache
@staff_only
def staff_link(request: StaffRequest, name: str) -> HttpResponse:
    return _staff_page(request, actions.invite_again(queries.staff_user(name), by=request.user))


@require_POST
@staff_only
def staff_role(request: StaffRequest, name: str) -> HttpResponse:
    user = queries.staff_user(name)
    actions.set_role(user, **parse(StaffRoleSerializer, request.POST), by=request.user)
    messages.success(request, f"{user} is {'an admin' if user.is_superuser else 'a researcher'}.")
    return redirect("accounts:staff")


@require_POST
@staff_only
def remove_staff(request: StaffRequest, name: str) -> HttpResponse:
    user = queries.find_staff(name)  # or a colleague was quicker
    colleagues = actions.remove(user, by=request.user) if user else []
    messages.success(
        request,
        f"{name} is off the staff. Their password, tokens and sessions have ended, and so has "
        "every sign-in link that they had or made. Judges' links still work.",
    )
    if request.user in colleagues:
        update_session_auth_hash(request, request.user)
        messages.warning(
            request,
            f"{name} may have signed in as you, so your password, tokens and other sessions have "
            "ended too. Set a password before you sign out.",
        )
    if others := [colleague for colleague in colleagues if colleague != request.user]:
        messages.warning(request, queries.need_links(name, others))
    return redirect("accounts:staff")


def _staff_page(
    request: StaffRequest, invitation: actions.Invitation | None = None
) -> HttpResponse:
    context = {"staff": queries.all_staff(), "invitation": invitation}
    return render(request, "accounts/staff.html", context)
