"""Sign-in links, passwords, API tokens and changes of staff.

`by` is who asks. It is None for a command, which may do what an admin may.
"""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Min, Q
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from causalweb.accounts.models import ApiToken, PasswordTry, SignInLink, User, name_key
from causalweb.accounts.queries import DEAD_LINK, all_staff, find_staff, open_to, staff_user
from causalweb.accounts.tokens import hashed, new_token
from causalweb.core.errors import Conflict, NotFound, quoted
from causalweb.web.errors import TooOften

LINK_LIFETIME = timedelta(days=1)
MAX_TRIES = 10
TRY_LIFETIME = timedelta(minutes=15)


@transaction.atomic
def ensure_admin() -> User:
    """The first active admin. Where there is none, the user `admin` becomes one."""
    if admin := all_staff().filter(is_superuser=True).order_by("pk").first():
        return admin
    return _take_on("admin", is_admin=True)


@transaction.atomic
def create_signin_link(user: User, *, by: User | None = None) -> str:
    _take_turn(by, user)
    if user != by:
        _check_is_admin(by, "make a link for someone else")
    token, now = new_token(), timezone.now()
    SignInLink.objects.filter(expires_at__lte=now).delete()
    user.signin_links.create(
        made_by=by, by_command=not by, token_hash=hashed(token), expires_at=now + LINK_LIFETIME
    )
    return settings.PUBLIC_URL + reverse("accounts:link", args=[token])


@transaction.atomic
def use_signin_link(link: SignInLink) -> None:
    """Of several who try at once, one succeeds."""
    _take_turn(None)
    if not link.delete()[0]:
        raise NotFound(DEAD_LINK)
    user = link.user
    is_first = not (user.last_login or user.link_uses.exists() or user.api_tokens.exists())
    user.link_uses.create(made_by_id=link.made_by_id, is_first=is_first)


def count_try(name: str) -> None:
    """Call it before checking a password, outside any transaction.

    Each try is stored before the tries are counted, so those made at once cannot pass the limit.
    """
    now = timezone.now()
    PasswordTry.objects.filter(made_at__lte=now - TRY_LIFETIME).delete()
    this = PasswordTry.objects.create(name_hash=_hash_of_name(name), made_at=now)
    tries = PasswordTry.objects.filter(name_hash=this.name_hash)
    if tries.count() > MAX_TRIES:
        this.delete()
        first = tries.aggregate(first=Min("made_at", default=now))["first"]
        minutes = math.ceil((first + TRY_LIFETIME - now) / timedelta(minutes=1))
        raise TooOften(
            "Too many wrong passwords have been tried for this name. Try again in "
            f"{minutes} minute{pluralize(minutes)}, or ask an admin for a sign-in link."
        )


def forget_tries(user: User) -> None:
    PasswordTry.objects.filter(name_hash=_hash_of_name(user.username)).delete()


@transaction.atomic
def set_password(user: User, password: str) -> None:
    """It ends the user's sessions, since each holds a digest of the password."""
    _take_turn(user)
    user.set_password(password)
    user.save(update_fields=["password"])
    user.signin_links.filter(made_by=user).delete()  # any of those sessions may have made one
    forget_tries(user)


@transaction.atomic
def create_api_token(user: User, name: str) -> str:
    _take_turn(user)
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
    _take_turn(by)
    _check_is_admin(by, "invite someone")
    if namesake := find_staff(name):
        problem = f"{quoted(namesake)} is on the staff already. Make them a new link instead."
        raise Conflict(problem, field="name")
    return invite_again(_take_on(name, is_admin=is_admin), by=by)


def invite_again(user: User, *, by: User | None) -> Invitation:
    return Invitation(user, create_signin_link(user, by=by))


@transaction.atomic
def set_role(user: User, *, is_admin: bool, by: User | None = None) -> None:
    _take_turn(by, user)
    _check_is_admin(by, "change who is an admin")
    if user.is_superuser != is_admin:
        _check_an_admin_is_left(user)
        _end_links_for_others(user)
        user.is_superuser = is_admin
        user.save(update_fields=["is_superuser"])


@transaction.atomic
def remove(user: User, *, by: User | None = None, token: str = "") -> list[User]:
    """Their name stays on what they made. Gives the colleagues whose access has ended with theirs.

    `by` may be among these. The API `token` that they ask with then stays, and the caller must
    renew their session, so that an admin is left who can let the others in again.
    """
    _take_turn(by, user)
    if user.is_superuser:
        _check_is_admin(by, "remove an admin")
    if user == by:
        raise Conflict("You cannot remove yourself. Ask someone else on the staff.")
    if colleagues := open_to(user):
        _check_is_admin(by, "remove someone whose links have let colleagues in")
    _check_an_admin_is_left(user)
    _end_links_for_others(user)
    user.is_active = False
    _end_access(user)
    for colleague in colleagues:
        _begin_afresh(colleague, spared_token=token)
    if by and by in colleagues:
        by.last_login = timezone.now()  # since they stay signed in
        by.save(update_fields=["last_login"])
        by.refresh_from_db()
    return colleagues


def _take_on(name: str, *, is_admin: bool) -> User:
    """Someone who comes back has their earlier work, and none of their earlier access."""
    user, _ = User.objects.get_or_create(name_key=name_key(name), defaults={"username": name})
    user.is_active, user.is_staff, user.is_superuser = True, True, is_admin
    _begin_afresh(user)
    return user


def _begin_afresh(user: User, *, spared_token: str = "") -> None:
    """Make the account like that of someone who has just been invited."""
    user.link_uses.all().delete()
    user.last_login = None
    _end_access(user, spared_token=spared_token)


def _end_access(user: User, *, spared_token: str = "") -> None:
    SignInLink.objects.filter(Q(user=user) | Q(made_by=user)).delete()
    user.api_tokens.exclude(token_hash=hashed(spared_token)).delete()
    user.set_unusable_password()  # a new one each time, so that no old session wakes
    user.save()


def _end_links_for_others(user: User) -> None:
    """Those that the user made, or may have made."""
    theirs = Q(made_by=user) & ~Q(user=user)
    SignInLink.objects.filter(theirs | Q(made_by=None, by_command=False)).delete()


def _take_turn(by: User | None, user: User | None = None) -> None:
    """Wait for any other change of staff, and then read these two afresh."""
    list(User.objects.order_by("pk").select_for_update(no_key=True).values("pk"))
    if by:
        if not all_staff().filter(pk=by.pk, password=by.password).exists():
            raise PermissionDenied("Your sign-in has ended.")
        by.refresh_from_db()
    if user:
        user.refresh_from_db()
        staff_user(user.username)


def _check_is_admin(by: User | None, deed: str) -> None:
    if by and not by.is_superuser:
        raise PermissionDenied(f"Only an admin can {deed}.")


def _check_an_admin_is_left(leaving: User) -> None:
    if list(all_staff().filter(is_superuser=True)) == [leaving]:
        raise Conflict(f"{quoted(leaving)} is the only admin. Make someone else an admin first.")


def _hash_of_name(name: str) -> str:
    """Keyed, since people type their password into the wrong field."""
    return salted_hmac(__name__, name_key(name), algorithm="sha256").hexdigest()
