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
from causalweb.experiments import actions, serializers
from causalweb.experiments.models import Training, VerbCount
from causalweb.runs.actions import enqueue
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run
from causalweb.web import uploads


@dataclass(frozen=True)
class Experiment:
    """`name` is that of its command too. `check` refuses bad options before a run is queued."""

    name: str
    title: str
    page_serializer: type[Serializer]
    serializer: type[Serializer]
    action: Callable[..., VerbCount | Training | Dataset]
    check: Callable[..., None] | None = None

    @property
    def kind(self) -> RunKind:
        return RunKind(name=self.name, work=self._work, result_url=_result_url, is_long=True)

    def start(self, upload: str, *, user: User, **options: Any) -> Run:
        if self.check:
            self.check(**options)
        arguments = {"upload": upload, "options": options}
        title = f"{self.title}: {options['name'] or uploads.paths(upload)[0].name}"
        return enqueue(self.kind, title, arguments, user=user)

    def _work(self, run: Run, progress: Progress) -> dict[str, Any]:
        upload = run.arguments["upload"]
        made = self.action(uploads.paths(upload), progress=progress, **run.arguments["options"])
        transaction.on_commit(partial(uploads.discard, upload))
        return {"id": made.pk, "name": str(made), "url": made.get_absolute_url()}


def _result_url(run: Run) -> str:
    return (run.result or {})["url"]


EXPERIMENTS = {
    "verb-pairs": Experiment(
        "verb_pairs",
        "Count verb pairs",
        serializers.CountingSerializer,
        serializers.CountingUploadSerializer,
        actions.count_verbs,
    ),
    "classifiers": Experiment(
        "train_classifier",
        "Train the classifier",
        serializers.TrainingOptionsSerializer,
        serializers.TrainingUploadSerializer,
        actions.train_classifier,
        actions.check_training,
    ),
    "implicit-cases": Experiment(
        "sample_implicit",
        "Sample implicit cases",
        serializers.ImplicitSerializer,
        serializers.ImplicitUploadSerializer,
        actions.sample_implicit,
        actions.check_free,
    ),
}
