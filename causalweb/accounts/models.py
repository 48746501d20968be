from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """A researcher (`is_staff`) or an admin (`is_superuser` too). Judges have no account."""


class SignInLink(models.Model):
    """A link that has not been used yet: using it deletes it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="signin_links")
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link of {self.user}"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    token_hash = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=80)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name
