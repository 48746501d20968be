import hashlib
import json
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from causalweb.core import systems as core
from causalweb.core.items import Kind
from causalweb.core.network import Weights
from causalweb.core.systems.builtin.instruct import Instruct
from causalweb.core.systems.prompts import DEFAULT_PROMPTS
from causalweb.core.text.lexicon import TermChoices
from causalweb.datasets.models import Dataset
from causalweb.networks.models import STARTER, Network

UPLOADED = "uploaded answers"


def item_digest(key: str, content: Mapping[str, Any]) -> str:
    """Stands for an item as systems see it, in any dataset. Stored rows depend on it.

    The id is part of it, since an uploaded model may answer two copies of a text differently.
    """
    text = json.dumps([key, content], sort_keys=True)
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def system_digest(kind: str, network_digest: str, settings: Mapping[str, Any]) -> str:
    text = json.dumps([kind, network_digest, settings], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def lexicon_digest(network: Network) -> str:
    """Two networks with the same counts may yet find other terms in a text."""
    choices = [network.recipe.get("lexicon"), TermChoices.from_recipe(network.recipe).recipe()]
    return hashlib.sha256(json.dumps(choices, sort_keys=True).encode()).hexdigest()


class ChatModel(models.Model):
    """A model that staff have added. Each of its prompts is a `System` of the kind `instruct`."""

    name = models.TextField(unique=True)
    model = models.TextField(help_text="As the endpoint calls it, or Hugging Face, or a folder.")
    endpoint = models.TextField(blank=True, help_text="Without one, it runs on this computer.")
    key_variable = models.TextField(blank=True, help_text="Where the environment has the key.")
    prompts = models.JSONField(default=dict, help_text="By kind of item, if not the default.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("evaluation:chat_model", args=[self.name])

    @property
    def templates(self) -> dict[Kind, str]:
        return {kind: self.prompts.get(kind, default) for kind, default in DEFAULT_PROMPTS.items()}

    def is_asked_by(self, system: "System") -> bool:
        """False if a typing error in the model or the endpoint has been mended since."""
        asked = system.settings["models"]["instruct"], system.has_endpoint
        return asked == (self.model, bool(self.endpoint))


class Reply(models.Model):
    """What a chat model said to one prompt."""

    digest = models.CharField(max_length=64, unique=True, help_text="Of who was asked, and what.")
    chat_model = models.ForeignKey(ChatModel, models.CASCADE, null=True, related_name="replies")
    text = models.TextField(blank=True)
    log_odds = models.FloatField(null=True)
    problem = models.TextField(blank=True)
    prompt_tokens = models.IntegerField(null=True)
    completion_tokens = models.IntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name, verbose_name_plural = "stored reply", "stored replies"

    def __str__(self) -> str:
        return self.text


class System(models.Model):
    """A system with all that its scores depend on. Other settings make another row.

    `settings` has only what plays a part: `lambda`, `alpha`, `seed`, `drop_shared`, `models` and
    `version`, and the digests of its `code`, `model_files`, `lexicon`, `training` set, the `labels`
    that it reads or its uploaded `file`. A `scope` keeps its predictions to one run or study. An
    added model has its `chat_model`, its `prompts` and whether it `has_endpoint`.
    """

    kind = models.TextField(help_text=f"The name of its class, or “{UPLOADED}”.")
    settings = models.JSONField()
    network_digest = models.CharField(max_length=64, blank=True, help_text="If it uses one.")
    digest = models.CharField(max_length=64, unique=True, help_text="Of the three fields above.")

    name = models.TextField()
    title = models.TextField()
    is_control = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    chat_model = models.ForeignKey(ChatModel, models.SET_NULL, null=True, related_name="systems")

    # Of uploaded answers only.
    description = models.TextField(blank=True)
    dataset = models.ForeignKey(Dataset, models.SET_NULL, null=True, related_name="uploads")
    subset = models.TextField(blank=True, help_text="The tag of its items, if it lacks others.")
    is_removed = models.BooleanField(default=False, help_text="Kept for a study that shows it.")

    def __str__(self) -> str:
        return self.name

    @property
    def is_uploaded(self) -> bool:
        return self.kind == UPLOADED

    @property
    def is_chat(self) -> bool:
        """An archive's scores are not, since they come without their model."""
        return self.kind == Instruct.name and "models" in self.settings

    @property
    def has_endpoint(self) -> bool:
        return "has_endpoint" in self.settings

    @property
    def implementation(self) -> type[core.System] | None:
        """None for uploaded answers, and if its package is not installed."""
        return core.system_classes().get(self.kind)

    @property
    def is_slow(self) -> bool:
        """Whether it takes too long to load or to run while someone waits."""
        found = self.implementation
        return bool(found and (found.is_slow or found.learns_from))

    @property
    def configuration(self) -> tuple[object, ...]:
        """What it shares with the same system as another study, evaluation or release had it."""
        chosen = self.implementation
        if not chosen:
            return (self.digest,)
        keys = ("models", "version", "seed", "drop_shared", "withdrawn", "joins")
        settings = map(self.settings.get, keys)
        network = chosen.uses_network and self.network_digest
        return self.kind, self.title, network, chosen.uses_weights and self.weights, *settings

    @property
    def weights(self) -> Weights:
        if "lambda" not in self.settings:
            return Weights()
        return Weights(lambda_=self.settings["lambda"], alpha=self.settings["alpha"])

    @cached_property
    def network(self) -> Network | None:
        """Its network, if that is installed. One that uses none is given any, for its lexicon."""
        if not self.network_digest:
            return Network.objects.filter(name=STARTER).first() or Network.objects.first()
        twins, wanted = (
            Network.objects.filter(digest=self.network_digest),
            self.settings.get("lexicon"),
        )
        return next((twin for twin in twins if wanted in (None, lexicon_digest(twin))), None)


class Prediction(models.Model):
    """A system's scores for an item. They never change, but their explanations may come later."""

    system = models.ForeignKey(System, models.CASCADE, related_name="predictions", db_index=False)
    item = models.UUIDField(help_text="See `item_digest`.")
    scores = ArrayField(models.FloatField())
    threshold = models.FloatField(null=True, help_text="The system's own, if it has one.")
    explanations = models.JSONField(null=True, help_text="Null until someone has asked why.")

    class Meta:
        constraints = [models.UniqueConstraint(name="prediction_once", fields=["system", "item"])]

    def __str__(self) -> str:
        return str(self.scores)
