"""Starting a reproduction, its work, and reading it back."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from causalweb import __version__
from causalweb.accounts.models import User
from causalweb.core.errors import InputError, NotFound, about
from causalweb.core.evaluation.commonsense import RIGHT
from causalweb.core.items import Kind
from causalweb.core.progress import Progress
from causalweb.datasets.models import Dataset, Item
from causalweb.datasets.queries import find_dataset, get_dataset
from causalweb.evaluation.paper import conceptnet, copa, cues, semeval
from causalweb.evaluation.paper.sections import FORMAT, PaperSection, Workbench
from causalweb.evaluation.runs import store_results
from causalweb.networks.models import Network
from causalweb.networks.queries import check_word_pairs, get_network
from causalweb.runs.execution import execute_now
from causalweb.runs.kinds import LastStep, RunKind
from causalweb.runs.models import Run
from causalweb.runs.once import enqueue_once
from causalweb.web.previews import filled_in

_SECTIONS = (
    semeval.table_2,
    cues.figure_2,
    cues.figure_3,
    copa.table_3,
    copa.figure_4,
    copa.table_4,
    conceptnet.figure_5,
    conceptnet.table_5,
    semeval.table_6,
)


def start_reproduction(
    *,
    network: Network,
    questions: Dataset | None = None,
    judgments: Dataset | None = None,
    seed: int = 0,
    user: User | None = None,
    watch: Progress | None = None,
) -> Run:
    """Queue it or, given a `watch`, run it here and now. `questions` stand in for COPA test."""
    with about("network"):
        check_word_pairs(network)
    if questions and questions not in question_sets():
        raise InputError(
            f"{questions} cannot stand in for COPA: it has no labelled choice items.",
            field="questions",
        )
    if judgments and judgments not in judged_samples():
        raise InputError(
            f"{judgments} holds no judgments for Table 6. It must be a study's consensus on a "
            "sample of directions.",
            field="judgments",
        )
    judgments = judgments or judged_samples().first()
    arguments = {
        "network": network.name,
        "windows": [window.name for window in window_networks().values()],
        "questions": questions and questions.name,
        "judgments": judgments and judgments.name,
        "seed": seed,
    }
    title = f"Reproduce the paper with {network}"
    uses = [network, *window_networks().values(), questions, judgments]
    if watch:
        return execute_now(REPRODUCE, title, arguments, uses=uses, progress=watch)
    return enqueue_once(REPRODUCE, title, arguments, uses=uses, user=user)


def question_sets() -> QuerySet[Dataset]:
    return Dataset.objects.filter(kind=Kind.CHOICE, labelled__gt=0)


def judged_samples() -> QuerySet[Dataset]:
    """The latest first."""
    pairs = Dataset.objects.filter(kind=Kind.PAIR, labelled__gt=0)
    judged = Item.objects.filter(dataset__in=pairs, tags__contains=[RIGHT]).exclude(label=None)
    return pairs.filter(pk__in=judged.values("dataset")).order_by("-pk")


def window_networks() -> dict[int, Network]:
    """The latest network of window counts for each W."""
    windows = Network.objects.filter(recipe__window__gt=0)
    return {network.recipe["window"]: network for network in windows}


def reproductions() -> QuerySet[Run]:
    """Those that have finished, and whose report has not been deleted."""
    return Run.objects.filter(kind=REPRODUCE.name, result__has_key="sections")


def get_reproduction(run_id: int) -> Run:
    if run := reproductions().filter(pk=run_id).first():
        return run
    raise NotFound(f"Run {run_id} is no finished reproduction of the paper, or it was deleted.")


def sections_of(run: Run) -> list[PaperSection]:
    return [PaperSection.from_json(stored) for stored in (run.result or {})["sections"]]


def links_left(run: Run) -> set[str]:
    """The addresses in its rows that still lead to what the figures came from."""
    report, judged = run.result or {}, find_dataset(run.arguments["judgments"] or "")
    left = {each.get_absolute_url() for each in (*run.results.only("pk"), judged) if each}
    if Network.objects.filter(**report["network"]).exists():
        elsewhere = reverse("evaluation:index"), reverse("datasets:index")
        urls = (row.url for section in sections_of(run) for row in section.rows)
        left |= {url for url in urls if url and not url.startswith(elsewhere)}
    return left


def _work(run: Run, progress: Progress) -> LastStep:
    asked = run.arguments
    bench = Workbench(
        run=run,
        progress=progress,
        network=get_network(asked["network"]),
        windows={found.recipe["window"]: found for found in map(get_network, asked["windows"])},
        questions=asked["questions"] and get_dataset(asked["questions"]),
        judgments=asked["judgments"] and get_dataset(asked["judgments"]),
        seed=asked["seed"],
    )
    report = {
        "format": FORMAT,
        "version": __version__,
        "network": {"name": bench.network.name, "digest": bench.network.digest},
        "seed": bench.seed,
        "sections": [asdict(section(bench)) for section in _SECTIONS],
    }

    def finish() -> dict[str, Any]:
        store_results(list(bench.results.values()))
        return report

    return finish


def _result_url(run: Run) -> str:
    return reverse("evaluation:reproduction", args=[run.pk]) if run.result else ""


def _form_url(run: Run) -> str:
    fields = ("network", "questions", "judgments", "seed")
    return reverse("evaluation:paper", query=filled_in({f: run.arguments[f] for f in fields}))


REPRODUCE = RunKind(
    name="reproduce_paper",
    work=_work,
    result_url=_result_url,
    form_url=_form_url,
    is_long=True,
    is_resumable=True,
)
