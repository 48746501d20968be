from django.db import models


class SetupStep(models.Model):
    """Starter data that has been loaded once, and so stays away if staff delete it."""

    name = models.TextField(primary_key=True)
    done_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
