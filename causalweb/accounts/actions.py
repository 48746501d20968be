"""Sign-in links, API tokens and changes of staff. Only an admin acts on an admin."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from causalweb.accounts.models import ApiToken, SignInLink, User
from causalweb.accounts.queries import all_staff
from causalweb.accounts.tokens import hashed, new_token
from causalweb.core.errors import Conflict, NotFound, quoted

LINK_LIFETIME = timedelta(days=1)


def ensure_admin() -> User:
    """The first active admin. Where there is none, the user `admin` becomes one."""
    role = {"is_active": True, "is_staff": True, "is_superuser": True}
    if admin := User.objects.filter(**role).order_by("pk").first():
        return admin
    return User.objects.update_or_create(
        username="admin", defaults=role, create_defaults={**role, "password": make_password(None)}
    )[0]


@transaction.atomic
def create_signin_link(user: User) -> str:
    token, now = new_token(), timezone.now()
    SignInLink.objects.filter(expires_at__lte=now).delete()
    SignInLink.objects.create(user=user, token_hash=hashed(token), expires_at=now + LINK_LIFETIME)
    return settings.PUBLIC_URL + reverse("accounts:link", args=[token])


@transaction.atomic
def use_signin_link(token: str) -> User:
    links = SignInLink.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)
    if not (link := links.select_for_update().filter(token_hash=hashed(token)).first()):
        raise NotFound(
            "This sign-in link has been used, or is more than a day old. "
            "Ask a colleague for a new one, or run: causalweb signin_link USER"
        )
    link.delete()
    return link.user


def create_api_token(user: User, name: str) -> str:
    token = new_token()
    ApiToken.objects.create(user=user, name=name, token_hash=hashed(token))
    return token


def revoke_api_token(user: User, token_id: int) -> None:
    user.api_tokens.filter(pk=token_id).delete()


@dataclass(frozen=True)
class Invitation:
    """A user with their link, which is not stored and so can be shown only now."""

    user: User
    link: str


@transaction.atomic
def invite(name: str, *, is_admin: bool = False, by: User | None = None) -> Invitation:
    """`by` is None for a command, which may do what an admin may."""
    if is_admin and by and not by.is_superuser:
        raise PermissionDenied("Only an admin can invite an admin.")
    user, created = User.objects.select_for_update().get_or_create(username=name)
    if not created and user.is_active and user.is_staff:
        raise Conflict(f"{quoted(name)} is on the staff already. Make them a new link instead.")
    user.is_active, user.is_staff, user.is_superuser = True, True, is_admin
    user.set_unusable_password()
    user.save()
    return Invitation(user, create_signin_link(user))


def invite_again(user: User, *, by: User) -> Invitation:
    _check_may_manage(by, user)
    return Invitation(user, create_signin_link(user))


@transaction.atomic
def remove(user: User, *, by: User | None = None) -> None:
    """The user's links, tokens and sessions end. Their name stays on what they made."""
    _check_may_manage(by, user)
    if user == by:
        raise Conflict("You cannot remove yourself. Ask someone else on the staff.")
    if list(all_staff().filter(is_superuser=True).select_for_update()) == [user]:
        raise Conflict(f"{quoted(user)} is the only admin. Invite another admin first.")
    user.signin_links.all().delete()
    user.api_tokens.all().delete()
    user.is_active = False
    user.set_unusable_password()  # a new one, so that no old session wakes if they come back
    user.save()


def _check_may_manage(by: User | None, user: User) -> None:
    if by and user.is_superuser and not by.is_superuser:
        raise PermissionDenied("Only an admin can do that to an admin.")
