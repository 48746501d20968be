from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from causalweb.accounts import actions, queries
from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.accounts.models import ApiToken
from causalweb.accounts.serializers import NewStaffSerializer
from causalweb.core.errors import Conflict, InputError
from causalweb.web.parameters import parse


class ApiTokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["name"]
        labels = {"name": "What the token is for"}


def signin(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/signin.html")


@never_cache
def link(request: HttpRequest, token: str) -> HttpResponse:
    # Only a POST uses the link up, so that a chat program's preview of it does not.
    if request.method != "POST":
        return render(request, "accounts/link.html")
    login(request, actions.use_signin_link(token))
    return redirect("/")


@never_cache
@staff_only
def index(request: StaffRequest) -> HttpResponse:
    form = ApiTokenForm(request.POST or None)
    token = None
    if form.is_valid():
        token = actions.create_api_token(request.user, form.cleaned_data["name"])
        form = ApiTokenForm()
    return render(request, "accounts/index.html", {"form": form, "new_token": token})


@require_POST
@staff_only
def revoke_token(request: StaffRequest, token_id: int) -> HttpResponse:
    actions.revoke_api_token(request.user, token_id)
    return redirect("accounts:index")


@never_cache
@staff_only
def staff_list(request: StaffRequest) -> HttpResponse:
    if request.method != "POST":
        return _staff_page(request)
    try:
        invitation = actions.invite(**parse(NewStaffSerializer, request.POST), by=request.user)
    except (InputError, Conflict) as error:
        return _staff_page(request, status=400, problem=error)
    return _staff_page(request, invitation=invitation)


@require_POST
@never_cache
@staff_only
def staff_link(request: StaffRequest, name: str) -> HttpResponse:
    invitation = actions.invite_again(queries.staff_user(name), by=request.user)
    return _staff_page(request, invitation=invitation)


@require_POST
@staff_only
def remove_staff(request: StaffRequest, name: str) -> HttpResponse:
    actions.remove(queries.staff_user(name), by=request.user)
    messages.success(request, f"{name} is off the staff. Their links and tokens no longer work.")
    return redirect("accounts:staff")


def _staff_page(request: StaffRequest, *, status: int = 200, **context: object) -> HttpResponse:
    context["staff"] = queries.all_staff()
    return render(request, "accounts/staff.html", context, status=status)
