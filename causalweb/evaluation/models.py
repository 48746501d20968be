from django.db import models

from causalweb.datasets.models import Dataset
from causalweb.web.names import MAX_NAME_LENGTH


class AnswerFile(models.Model):
    """A user's model, as its scores for the items of one dataset. It never changes."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="answer_files")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    description = models.TextField(blank=True)
    subset = models.TextField(blank=True, help_text="The tag of its items, if it lacks others.")
    scores = models.JSONField(help_text="By item id.")
    threshold = models.FloatField(null=True, blank=True)
    digest = models.CharField(max_length=64, help_text="SHA-256 of the scores.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(name="answer_file_name", fields=["dataset", "name"])]

    def __str__(self) -> str:
        return self.name
