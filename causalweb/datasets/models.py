from typing import TypedDict

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from causalweb.core.items import AnyItem, Kind, item_from_json
from causalweb.core.items.kinds import MAX_KEY_LENGTH
from causalweb.web.names import MAX_NAME_LENGTH

_TELLING_PARTS = (("premise", Kind.CHOICE), ("cause", Kind.PAIR), ("first", Kind.DIRECTION))


class Split(models.TextChoices):
    DEVELOPMENT = "development"
    TEST = "test"


class Details(TypedDict, total=False):
    """What can be said of a dataset beyond its items: keyword arguments of `create_dataset`."""

    description: str
    source: str
    licence: str
    credit: str
    split: str
    model_labelled: bool
    left_out: dict[str, int]


class Dataset(models.Model):
    """Items of one kind that never change. Point at a dataset, or at an item, with PROTECT."""

    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    aliases = ArrayField(
        models.CharField(max_length=MAX_NAME_LENGTH),
        default=list,
        blank=True,
        help_text="Other names under which the same items were imported.",
    )
    kind = models.CharField(max_length=10, choices=[(kind.value, kind.value) for kind in Kind])
    digest = models.CharField(max_length=64, db_index=True, help_text="SHA-256 of the items.")
    size = models.PositiveIntegerField(help_text="The number of items.")
    labelled = models.PositiveIntegerField(help_text="The number of items with a gold label.")
    description = models.TextField(blank=True)
    source = models.TextField(blank=True, help_text="The files, or the dataset, that it came from.")
    licence = models.TextField(blank=True)
    credit = models.TextField(blank=True)
    split = models.CharField(max_length=12, choices=Split, blank=True)
    model_labelled = models.BooleanField(default=False)
    left_out = models.JSONField(default=dict, help_text="Records of the source, by reason.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.CheckConstraint(
                name="dataset_split", condition=models.Q(split__in=["", *Split.values])
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("datasets:detail", args=[self.name])

    @property
    def cache_key(self) -> str:
        return self.digest


class Item(models.Model):
    """`content` is all that a judge may see. Label, tags, note and votes are for staff."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="items", db_index=False)
    position = models.PositiveIntegerField(help_text="From 0.")
    key = models.CharField(max_length=MAX_KEY_LENGTH, help_text="The id that the source gave it.")
    content = models.JSONField()
    label = models.CharField(max_length=3, null=True)  # noqa: DJ001 (None, as in core)
    tags = ArrayField(models.TextField(), default=list)
    note = models.TextField(blank=True)
    votes = models.JSONField(default=dict)

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(name="item_position", fields=["dataset", "position"]),
            models.UniqueConstraint(name="item_key", fields=["dataset", "key"]),
        ]

    def __str__(self) -> str:
        return self.key

    def to_core(self) -> AnyItem:
        # The kind shows in the content, which saves a query for the dataset.
        kind = next(kind for part, kind in _TELLING_PARTS if part in self.content)
        hidden = {"label": self.label, "tags": self.tags, "note": self.note, "votes": self.votes}
        return item_from_json({"kind": kind, "key": self.key, **self.content, **hidden})
