"""What an evaluation run is to do. It is checked before it is queued, and again when it runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from django.db.models import Model, QuerySet

from causalweb.core.errors import InputError, NotFound, about, quoted
from causalweb.core.evaluation.overlap import overlap
from causalweb.core.items import AnyItem, Kind
from causalweb.core.network import Weights
from causalweb.core.systems import default_weights
from causalweb.datasets.models import Dataset, Item, Split
from causalweb.datasets.queries import core_items, select_items, tag_counts
from causalweb.networks.models import Network
from causalweb.networks.queries import check_word_pairs
from causalweb.systems import queries as systems
from causalweb.systems.chats import calls_needed
from causalweb.systems.models import ChatModel
from causalweb.systems.predictions import as_asked


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Each system, with each network, on each dataset that it suits.

    With no `systems`, all are run that can be and are not slow. With no `lambda_`, it is tuned
    if there is a dataset to `tune_on`, and is otherwise the default for the kind of item.
    `most_calls` is how many calls to endpoints it took when its run was started.
    """

    datasets: Sequence[Dataset]
    networks: Sequence[Network]
    systems: Sequence[str] = ()
    subset: str = ""
    lambda_: float | None = None
    alpha: float = Weights().alpha
    drop_shared: bool = False
    tune_on: Dataset | None = None
    seed: int = 0
    most_calls: int = 0

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        try:
            rows: dict[str, Any] = {
                "datasets": [Dataset.objects.get(pk=pk) for pk in stored["datasets"]],
                "networks": [Network.objects.get(pk=pk) for pk in stored["networks"]],
                "tune_on": stored["tune_on"] and Dataset.objects.get(pk=stored["tune_on"]),
            }
        except (Dataset.DoesNotExist, Network.DoesNotExist) as error:
            raise NotFound("A dataset or network of this run has been deleted.") from error
        return cls(**stored | rows)

    def to_json(self) -> dict[str, Any]:
        # By id, since a name may come to stand for something else before the run is repeated.
        return vars(self) | {
            "datasets": [dataset.pk for dataset in self.datasets],
            "networks": [network.pk for network in self.networks],
            "tune_on": self.tune_on and self.tune_on.pk,
        }

    def checked(self) -> Self:
        """The plan with its systems named, or the reason why it cannot be run."""
        with about("networks"):
            for network in self.networks:
                check_word_pairs(network)
            for name in self.systems:
                if not self.networks_for(name):
                    systems.check_network(name, self.networks[0])
        with about("alpha"):
            Weights(alpha=self.alpha)
        for dataset in self.datasets:
            with about("lambda"):
                self.weights(dataset)
            self._check_items(dataset)
            self._check_tuning(dataset)
        with about("systems"):
            return replace(self, systems=self._named_systems())

    def systems_for(self, dataset: Dataset) -> list[str]:
        return [
            offer.name
            for offer in systems.offered(dataset, subset=self.subset)
            if not offer.missing
            and self.networks_for(offer.name)
            and (offer.name in self.systems if self.systems else not offer.is_slow)
        ]

    def networks_for(self, name: str) -> list[Network]:
        return [network for network in self.networks if systems.suits(name, network)]

    def uses(self) -> list[Model | None]:
        """What must not be deleted before the run has ended."""
        named = systems.chosen_by_name(self.datasets, self.systems, self.subset)
        return [*self.datasets, *self.networks, self.tune_on, *named]

    def calls(self) -> dict[str, int]:
        """By added model, the calls that the run would make to its endpoint, if any."""
        found: Counter[str] = Counter()
        for added in ChatModel.objects.filter(name__in=self.systems).exclude(endpoint=""):
            for kind in {Kind(dataset.kind) for dataset in self.datasets}:
                system = systems.configure_chat(added, kind, self.drop_shared)
                own = (dataset for dataset in self.datasets if dataset.kind == kind)
                items = [item for dataset in own for item in core_items(self.items(dataset))]
                found[added.name] += calls_needed(system, as_asked(system, items))
        return dict(+found)

    def check_calls(self) -> None:
        """A run that waits, or is run again, must not spend more than was shown for it."""
        if (calls := sum(self.calls().values())) > self.most_calls:
            raise InputError(
                f"A model has been edited, so this run would make {calls:,} calls and not "
                f"{self.most_calls:,}. Start a new run."
            )

    def items(self, dataset: Dataset) -> QuerySet[Item]:
        return select_items(dataset, tag=self.subset).exclude(label=None)

    def tuning_items(self, dataset: Dataset) -> list[AnyItem]:
        """The labelled items of `tune_on`, without any that share a pair with a scored item."""
        if not self.tune_on:
            return []
        items = list(core_items(self.tune_on.items.exclude(label=None)))
        shared = set(overlap(items, core_items(self.items(dataset))))
        return [item for place, item in enumerate(items) if place not in shared]

    def weights(self, dataset: Dataset) -> Weights:
        lambda_ = default_weights(dataset.kind).lambda_ if self.lambda_ is None else self.lambda_
        return Weights(lambda_=lambda_, alpha=self.alpha)

    def _named_systems(self) -> list[str]:
        suited = {dataset: self.systems_for(dataset) for dataset in self.datasets}
        names = dict.fromkeys(name for own in suited.values() for name in own)
        for name in self.systems:
            if name not in names:
                raise systems.refusal(name, self.datasets[0], subset=self.subset)
        for dataset, own in suited.items():
            if not own:
                raise InputError(f"None of these systems can answer {dataset}. Add one that can.")
        return list(names)

    def _check_items(self, dataset: Dataset) -> None:
        if not dataset.labelled:
            raise InputError(
                f"{dataset} has no gold labels to hold a system against. Have judges answer it "
                "first, or import a copy with labels.",
                field="datasets",
            )
        if not self.items(dataset).exists():
            raise no_such_subset(dataset, self.subset)

    def _check_tuning(self, dataset: Dataset) -> None:
        if not (other := self.tune_on):
            return
        if other.split == Split.TEST:
            problem = "it is a test set"
        elif other.digest == dataset.digest:
            problem = "the figures would then be reported on the items that chose them"
        elif other.kind != dataset.kind:
            problem = f"it has {other.kind} items, and {dataset} has {dataset.kind} items"
        elif not other.labelled:
            problem = "it has no gold labels"
        elif not self.tuning_items(dataset):
            problem = f"each of its labelled items shares a cause and effect with {dataset}"
        else:
            return
        raise InputError(
            f"Nothing can be tuned on {other}: {problem}. Choose a development set.",
            field="tune_on",
        )


def no_such_subset(dataset: Dataset, tag: str) -> InputError:
    tags = ", ".join(list(tag_counts(dataset))[:20]) or "none"
    return InputError(
        f"No labelled item of {dataset} has the tag {quoted(tag)}. Its tags: {tags}.",
        field="subset",
    )
