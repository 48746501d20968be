"""The experiments as runs, over files that the site was given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rest_framework.serializers import Serializer

from causalweb.accounts.models import User
from causalweb.core.errors import Conflict, about, quoted
from causalweb.core.progress import Progress
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import find_dataset, free_name, get_dataset
from causalweb.experiments import actions, serializers
from causalweb.experiments.models import Training, VerbCount
from causalweb.networks.runs import text_form_url
from causalweb.runs.files import work_folder
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run
from causalweb.runs.once import enqueue_once
from causalweb.runs.queries import active_runs
from causalweb.web import uploads


@dataclass(frozen=True)
class Experiment:
    """One kind of experiment. `name` is that of its command and of its page too.

    Before a run is queued, `check` refuses bad options and `uses` gives the datasets that it reads.
    """

    name: str
    title: str
    page_serializer: type[Serializer]
    serializer: type[Serializer]
    action: Callable[..., VerbCount | Training | Dataset]
    makes: type[VerbCount | Training | Dataset]
    check: Callable[..., None] = lambda **options: None
    uses: Callable[..., list[Dataset | None]] = lambda **options: []

    @property
    def kind(self) -> RunKind:
        return RunKind(
            name=self.name,
            work=self._work,
            result_url=self._result_url,
            form_url=self._form_url,
            check=self._check,
            is_long=True,
        )

    def start(self, upload: str, *, user: User, **options: Any) -> Run:
        """Whoever asks again for the same experiment on the same upload is given the same run."""
        arguments, uses = {"upload": upload, "options": options}, self.uses(**options)
        title = f"{self.title}: {options['name'] or uploads.paths(upload)[0].name}"
        return enqueue_once(
            self.kind, title, arguments, uses=uses, user=user, stands=self._result_url
        )

    def _check(self, run: Run) -> None:
        self.check(**run.arguments["options"])
        name = run.arguments["options"]["name"]
        if self.makes is not VerbCount and name in _datasets_under_way():
            problem = (
                f"A run is already making a dataset called {quoted(name)}. Choose another name."
            )
            raise Conflict(problem, field="name")

    def _work(self, run: Run, progress: Progress) -> dict[str, Any]:
        """Its upload stays, for a run on the same text with other settings."""
        paths, options = uploads.paths(run.arguments["upload"]), run.arguments["options"]
        with work_folder(run) as folder:
            made = self.action(paths, progress=progress, work_folder=folder, **options)
        return {"id": made.pk, "name": str(made), "url": made.get_absolute_url()}

    def _result_url(self, run: Run) -> str:
        made = self.makes._default_manager.filter(pk=(run.result or {})["id"]).first()
        return made.get_absolute_url() if made else ""

    def _form_url(self, run: Run) -> str:
        options = dict(run.arguments["options"])
        if self.makes is VerbCount:
            options["distinct"] = "true" if options.get("distinct", True) else "false"
        else:
            options["name"] = free_name(options["name"])
        return text_form_url(f"experiments:{self.name}", run.arguments["upload"], options)


def _datasets_under_way() -> list[str]:
    kinds = [each.name for each in EXPERIMENTS.values() if each.makes is not VerbCount]
    runs = active_runs().filter(kind__in=kinds, cancel_requested=False)
    return [run.arguments["options"]["name"] for run in runs]


def _questions(*, questions: str = "", **_: Any) -> list[Dataset | None]:
    with about("questions"):
        return [get_dataset(questions) if questions else find_dataset(actions.DEFAULT_QUESTIONS)]


EXPERIMENTS = {
    "verb-pairs": Experiment(
        "verb_pairs",
        "Count verb pairs",
        serializers.VerbCountOptionsSerializer,
        serializers.VerbCountUploadSerializer,
        actions.count_verbs,
        VerbCount,
    ),
    "classifiers": Experiment(
        "train_classifier",
        "Train the classifier",
        serializers.TrainingOptionsSerializer,
        serializers.TrainingUploadSerializer,
        actions.train_classifier,
        Training,
        actions.check_training,
        _questions,
    ),
    "implicit-cases": Experiment(
        "sample_implicit",
        "Sample implicit cases",
        serializers.ImplicitOptionsSerializer,
        serializers.ImplicitUploadSerializer,
        actions.sample_implicit,
        Dataset,
        actions.check_free,
    ),
}
