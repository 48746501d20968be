"""Starting evaluations, and adding or removing the answers and results on a leaderboard."""

import dataclasses
from pathlib import Path
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from causalweb.accounts.models import User
from causalweb.core.progress import Progress
from causalweb.core.systems.answers import AnswersRead, read_answers
from causalweb.core.tables import Choices
from causalweb.datasets.catalog import get_benchmark
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import core_items, select_items
from causalweb.evaluation.models import Result
from causalweb.evaluation.plans import Plan, no_such_subset
from causalweb.evaluation.publishing import withdraw_empty
from causalweb.evaluation.runs import EVALUATE, EVALUATE_BENCHMARK, EVALUATE_SLOW
from causalweb.networks.models import STARTER
from causalweb.networks.queries import get_network
from causalweb.runs.execution import execute_now
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run
from causalweb.runs.once import enqueue_once, under_way
from causalweb.systems import actions as systems
from causalweb.systems.models import ChatModel, System
from causalweb.systems.queries import any_slow
from causalweb.web import uploads

# The same plan takes fewer calls with each reply that its run stores.
_CHANGING = ["most_calls"]


def start_evaluation(plan: Plan, *, user: User | None = None, watch: Progress | None = None) -> Run:
    """Queue the plan, unless it is under way. Given a `watch`, as by a command, run it here."""
    plan = plan.checked()
    plan = dataclasses.replace(plan, most_calls=sum(plan.calls().values()))
    kind = _kind_for(plan)
    what = plan.systems[0] if len(plan.systems) == 1 else f"{len(plan.systems)} systems"
    title = f"Evaluate {what} on {', '.join(map(str, plan.datasets))}"
    if plan.most_calls:
        title += f", in up to {plan.most_calls:,} calls"
    if watch:
        return execute_now(kind, title, plan.to_json(), uses=plan.uses(), progress=watch)
    return enqueue_once(
        kind, title, plan.to_json(), uses=plan.uses(), user=user, ignoring=_CHANGING
    )


def evaluation_under_way(plan: Plan) -> Run | None:
    """The queued or running run of this plan, which must have been `checked`."""
    return under_way(_kind_for(plan), plan.to_json(), ignoring=_CHANGING)


def _kind_for(plan: Plan) -> RunKind:
    return EVALUATE_SLOW if any_slow(plan.systems) else EVALUATE


def start_benchmark(key: str, *, user: User) -> Run:
    """Import a benchmark of the catalog, and evaluate the systems on it with `starter`."""
    title = f"Get and evaluate {get_benchmark(key).title}"
    return enqueue_once(EVALUATE_BENCHMARK, title, {"key": key}, user=user)


@transaction.atomic
def delete_results(results: QuerySet[Result]) -> None:
    used = list(System.objects.filter(results__in=results).distinct())
    results.delete()
    withdraw_empty()
    systems.forget(used)


@transaction.atomic
def delete_reproduction(run: Run) -> None:
    """Delete its report and its results. The run stays, as the record of a use of its test set."""
    delete_results(run.results.all())
    run.result = {}
    run.save(update_fields=["result"])


@transaction.atomic
def remove_system(system: System) -> None:
    """Remove uploaded answers with their results, from every dataset that they answer."""
    results = Result.objects.filter(system=system.pk)
    systems.withdraw(system)
    delete_results(results)


@transaction.atomic
def remove_chat_model(added: ChatModel) -> None:
    """Remove an added model, with its results and its replies."""
    results = Result.objects.filter(system__in=list(added.systems.all()))
    systems.remove_chat_model(added)
    delete_results(results)


class AnswersAdded(NamedTuple):
    system: System
    read: AnswersRead
    run: Run | None = None


@transaction.atomic
def add_upload(
    dataset: Dataset, key: str, choices: Choices, *, user: User, subset: str, **details: Any
) -> AnswersAdded:
    """Add the answers as a system, and queue their evaluation if there are gold labels."""
    with uploads.by_their_names():
        added = add_answers(dataset, uploads.paths(key)[0], choices, subset=subset, **details)
    if dataset.labelled:
        networks, names = [get_network(STARTER)], [added.system.name]
        plan = Plan(datasets=[dataset], networks=networks, systems=names, subset=subset)
        added = added._replace(run=start_evaluation(plan, user=user))
    uploads.discard(key)
    return added


def read_answer_file(dataset: Dataset, path: Path, choices: Choices, *, subset: str) -> AnswersRead:
    """With a `subset`, the file need answer only those items."""
    if not (wanted := list(select_items(dataset, tag=subset).values_list("key", flat=True))):
        raise no_such_subset(dataset, subset)
    return read_answers(path, list(core_items(dataset.items.all())), choices, wanted=wanted)


@transaction.atomic
def add_answers(
    dataset: Dataset,
    path: Path,
    choices: Choices | None = None,
    *,
    name: str = "",
    description: str = "",
    subset: str = "",
    replace: bool = False,
) -> AnswersAdded:
    """Make a file a system. With `replace`, other answers under its name are removed first."""
    read = read_answer_file(dataset, path, choices or Choices(), subset=subset)
    if replace:
        name = name or systems.name_of_file(path.name)
        for old in systems.namesakes(name, dataset, read.system):
            remove_system(old)
    details = {"name": name, "description": description, "subset": subset}
    return AnswersAdded(systems.add_answers(dataset, read.system, **details), read)
