"""The experiments as runs, over files that the site was given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import transaction
from rest_framework.serializers import Serializer

from causalweb.accounts.models import User
from causalweb.core.progress import Progress
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import find_dataset, get_dataset
from causalweb.experiments import actions, serializers
from causalweb.experiments.models import Training, VerbCount
from causalweb.runs.actions import enqueue
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run
from causalweb.web import uploads


@dataclass(frozen=True)
class Experiment:
    """One kind of experiment. `name` is that of its command too.

    Before a run is queued, `check` refuses bad options and `uses` gives the datasets that it reads.
    """

    name: str
    title: str
    page_serializer: type[Serializer]
    serializer: type[Serializer]
    action: Callable[..., VerbCount | Training | Dataset]
    check: Callable[..., None] = lambda **options: None
    uses: Callable[..., list[Dataset | None]] = lambda **options: []

    @property
    def kind(self) -> RunKind:
        return RunKind(name=self.name, work=self._work, result_url=_result_url, is_long=True)

    def start(self, upload: str, *, user: User, **options: Any) -> Run:
        self.check(**options)
        arguments = {"upload": upload, "options": options}
        title = f"{self.title}: {options['name'] or uploads.paths(upload)[0].name}"
        return enqueue(self.kind, title, arguments, uses=self.uses(**options), user=user)

    def _work(self, run: Run, progress: Progress) -> dict[str, Any]:
        upload = run.arguments["upload"]
        made = self.action(uploads.paths(upload), progress=progress, **run.arguments["options"])
        transaction.on_commit(partial(uploads.discard, upload))
        return {"id": made.pk, "name": str(made), "url": made.get_absolute_url()}


def _result_url(run: Run) -> str:
    return (run.result or {})["url"]


def _questions(*, questions: str = "", **_: Any) -> list[Dataset | None]:
    return [get_dataset(questions) if questions else find_dataset(actions.DEFAULT_QUESTIONS)]


EXPERIMENTS = {
    "verb-pairs": Experiment(
        "verb_pairs",
        "Count verb pairs",
        serializers.VerbCountOptionsSerializer,
        serializers.VerbCountUploadSerializer,
        actions.count_verbs,
    ),
    "classifiers": Experiment(
        "train_classifier",
        "Train the classifier",
        serializers.TrainingOptionsSerializer,
        serializers.TrainingUploadSerializer,
        actions.train_classifier,
        actions.check_training,
        _questions,
    ),
    "implicit-cases": Experiment(
        "sample_implicit",
        "Sample implicit cases",
        serializers.ImplicitOptionsSerializer,
        serializers.ImplicitUploadSerializer,
        actions.sample_implicit,
        actions.check_free,
    ),
}
