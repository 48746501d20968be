from causalweb.accounts.models import User
from causalweb.accounts.tokens import hashed
from causalweb.core.errors import NotFound, quoted


def staff_user(username: str) -> User:
    staff = User.objects.filter(is_staff=True, is_active=True)
    if user := staff.filter(username=username).first():
        return user
    names = ", ".join(staff.order_by("username").values_list("username", flat=True))
    raise NotFound(f"No staff user is called {quoted(username)}. The staff are: {names}.")


def owner_of_token(token: str) -> User | None:
    return User.objects.filter(is_active=True, api_tokens__token_hash=hashed(token)).first()
