"""Staff invite and remove each other. Only an admin acts on an admin."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db import transaction

from causalweb.accounts.actions import create_signin_link
from causalweb.accounts.models import User
from causalweb.accounts.queries import all_staff
from causalweb.core.errors import Conflict, quoted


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
