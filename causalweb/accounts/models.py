import unicodedata
from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from causalweb.core.errors import quoted


def name_key(name: str) -> str:
    """The same for a name in any case. Postgres folds only the letters that its locale has."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


class UserManager(auth.UserManager["User"]):
    use_in_migrations = False

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(name_key=name_key(username or ""))


class User(auth.AbstractUser):
    """A researcher (`is_staff`) or an admin (`is_superuser` too). Judges have no account."""

    name_key = models.TextField(unique=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    def save(self, **options: Any) -> None:
        self.name_key = name_key(self.username)
        super().save(**options)

    def clean(self) -> None:
        super().clean()
        namesakes = User.objects.filter(name_key=name_key(self.username)).exclude(pk=self.pk)
        if namesake := namesakes.first():
            raise ValidationError({"username": f"Someone is called {quoted(namesake)} already."})

    @property
    def has_password(self) -> bool:
        return bool(self.password) and self.has_usable_password()


class SignInLink(models.Model):
    """A link that has not been used yet: using it deletes it.

    Release 0.1.0 did not record who made a link, so its links have neither maker nor command.
    """

    user = models.ForeignKey(User, models.CASCADE, related_name="signin_links")
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    by_command = models.BooleanField(default=False)
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link of {self.user}"


class LinkUse(models.Model):
    """A sign-in by link. The link's maker may have been the one who opened it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="link_uses")
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    is_first = models.BooleanField(help_text="Whether nobody had the use of the account before.")

    def __str__(self) -> str:
        return f"Sign-in of {self.user}"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    token_hash = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=80)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name


class PasswordTry(models.Model):
    """A password that was wrong, or is being checked. The name need not be anybody's."""

    name_hash = models.CharField(max_length=64, db_index=True)
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Try at {self.made_at}"
