from django.db.models import QuerySet
from django.utils import timezone

from causalweb.accounts.models import SignInLink, User, name_key
from causalweb.accounts.tokens import hashed
from causalweb.core.errors import NotFound, quoted

DEAD_LINK = (
    "This sign-in link has been used, has been ended, or is more than a day old. "
    "Sign in with your password, ask an admin for a new link, or run: causalweb signin_link USER"
)


def all_staff() -> QuerySet[User]:
    return User.objects.filter(is_staff=True, is_active=True).order_by("name_key")


def find_staff(name: str) -> User | None:
    return all_staff().filter(name_key=name_key(name)).first()


def staff_user(name: str) -> User:
    if user := find_staff(name):
        return user
    names = ", ".join(all_staff().values_list("username", flat=True))
    raise NotFound(f"No staff user is called {quoted(name)}. The staff are: {names}.")


def get_signin_link(token: str) -> SignInLink:
    links = SignInLink.objects.filter(expires_at__gt=timezone.now(), user__in=all_staff())
    if link := links.filter(token_hash=hashed(token)).select_related("user").first():
        return link
    raise NotFound(DEAD_LINK)


def owner_of_token(token: str) -> User | None:
    return all_staff().filter(api_tokens__token_hash=hashed(token)).first()
