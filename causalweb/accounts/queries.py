from django.db.models import QuerySet
from django.utils import timezone

from causalweb.accounts.models import LinkUse, SignInLink, User, name_key
from causalweb.accounts.tokens import hashed
from causalweb.core.errors import NotFound, listed, quoted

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


def open_to(maker: User) -> list[User]:
    """Colleagues whose account the maker may share with them, having opened a link made for them.

    An account that one link alone has ever opened has one holder, who is taken to be its owner.
    """
    shared = all_staff().filter(pk__in=LinkUse.objects.filter(is_first=False).values("user"))
    found = [maker]
    for holder in found:  # it grows, since more links can be made in an admin's account
        opened = shared.filter(link_uses__made_by=holder).distinct()
        found += [user for user in opened if user not in found]
    return found[1:]


def need_links(removed: str, colleagues: list[User]) -> str:
    """What to tell whoever has removed someone to whom these accounts were open."""
    return (
        f"{removed} may have signed in as {listed(colleagues, most=len(colleagues), last='or')}, "
        "whose password, tokens and sessions have therefore ended too. Make a new link for each."
    )


def get_signin_link(token: str) -> SignInLink:
    links = SignInLink.objects.filter(expires_at__gt=timezone.now(), user__in=all_staff())
    if link := links.filter(token_hash=hashed(token)).select_related("user").first():
        return link
    raise NotFound(DEAD_LINK)


def owner_of_token(token: str) -> User | None:
    return all_staff().filter(api_tokens__token_hash=hashed(token)).first()
