"""Adding and removing uploaded answers, and forgetting systems that nothing can ask for again."""

import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from causalweb.core.errors import Conflict, quoted
from causalweb.core.systems import Prediction, system_classes
from causalweb.core.systems.answers import Answers
from causalweb.datasets.models import Dataset
from causalweb.networks.models import Network
from causalweb.runs.holds import check_no_run_uses, delete_unless_used, hold
from causalweb.systems import predictions
from causalweb.systems.models import UPLOADED, System, item_digest
from causalweb.systems.queries import all_uploads, answering, find_or_make
from causalweb.web.names import check_name


@transaction.atomic
def add_answers(
    dataset: Dataset, answers: Answers, *, name: str = "", description: str = "", subset: str = ""
) -> System:
    """Store a file's answers as a system. The same answers under the same name are stored once."""
    file = _file_digest(answers)
    hold(dataset)
    Dataset.objects.select_for_update(no_key=True).get(pk=dataset.pk)  # one name at a time
    if not name:  # a model that is run again gives new answers under its old file name
        stem = name_of_file(answers.name)
        name = stem if _is_free(stem, dataset, answers) else f"{stem}-{file[:6]}"
    check_name(name)
    if not _is_free(name, dataset, answers):
        advice = "" if name in system_classes() else ", or replace its answers"
        raise Conflict(
            f"{dataset} has another system called {quoted(name)}. Choose another name{advice}."
        )
    settings = {"file": file, "name": name, "dataset": dataset.pk}
    system = find_or_make(UPLOADED, "", settings, name=name, title=name, dataset=dataset)
    system.description, system.is_removed = description or system.description, False
    system.subset = subset if len(answers.scores) < dataset.size else ""
    system.save()
    made = {
        item_digest(key, item): Prediction(answers.scores[key], answers.threshold)
        for key, item in dataset.items.values_list("key", "content")
        if key in answers.scores
    }
    predictions.store(system, made, explained=True)
    return system


def name_of_file(file_name: str) -> str:
    return "-".join(re.findall("[A-Za-z0-9]+", file_name.partition(".")[0]))[:60] or "answers"


@transaction.atomic
def remove_upload(system: System) -> None:
    """Nothing is offered it any more. A study that shows its answers goes on showing them."""
    check_no_run_uses(system)
    system.is_removed = True
    system.save(update_fields=["is_removed"])
    forget([system])


def forget(systems: Iterable[System]) -> None:
    """Delete those of the systems that served one purpose only, unless something uses them."""
    _delete_unused(each for each in systems if each.is_removed or "scope" in each.settings)


def forget_orphans(**signal: Any) -> None:
    """Hears that a network or a dataset has been deleted, and deletes what only that could use."""
    installed = Q(network_digest="") | Q(network_digest__in=Network.objects.values("digest"))
    homeless = System.objects.filter(kind=UPLOADED, dataset=None)
    adopted = [each.pk for other in Dataset.objects.all() for each in answering(homeless, other)]
    _delete_unused([*System.objects.exclude(installed), *homeless.exclude(pk__in=adopted)])


def _delete_unused(systems: Iterable[System]) -> None:
    for system in systems:
        with suppress(Conflict):
            delete_unless_used(system)


def namesakes(name: str, dataset: Dataset, answers: Answers) -> QuerySet[System]:
    """What the dataset has under this name, if that is other answers."""
    own = all_uploads().filter(dataset=dataset, name=name)
    return own.exclude(settings__file=_file_digest(answers))


def _is_free(name: str, dataset: Dataset, answers: Answers) -> bool:
    return name not in system_classes() and not namesakes(name, dataset, answers).exists()


def _file_digest(answers: Answers) -> str:
    content = json.dumps([answers.scores, answers.threshold], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()
