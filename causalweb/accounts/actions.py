from datetime import timedelta

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from causalweb.accounts.models import ApiToken, SignInLink, User
from causalweb.accounts.tokens import hashed, new_token
from causalweb.core.errors import NotFound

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
