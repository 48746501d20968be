from django.db import models


class SetupStep(models.Model):
    """A release that has opened the database, or starter data, which is loaded only once."""

    name = models.TextField(primary_key=True)
    done_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
