from django.db.models import QuerySet

from causalweb.accounts.models import User
from causalweb.accounts.tokens import hashed
from causalweb.core.errors import NotFound, quoted


def all_staff() -> QuerySet[User]:
    return User.objects.filter(is_staff=True, is_active=True).order_by("username")


def staff_user(username: str) -> User:
    if user := all_staff().filter(username=username).first():
        return user
    names = ", ".join(all_staff().values_list("username", flat=True))
    raise NotFound(f"No staff user is called {quoted(username)}. The staff are: {names}.")


def owner_of_token(token: str) -> User | None:
    return User.objects.filter(is_active=True, api_tokens__token_hash=hashed(token)).first()
