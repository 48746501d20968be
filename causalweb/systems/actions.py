"""Adding and removing uploaded answers and chat models, and forgetting systems that are gone."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from causalweb.accounts.models import User
from causalweb.core.errors import Conflict, InputError, about, quoted
from causalweb.core.items import Kind
from causalweb.core.systems import system_classes
from causalweb.core.systems.answers import Answers
from causalweb.core.systems.endpoints import check_key_variable, checked_address
from causalweb.core.systems.prompts import DEFAULT_PROMPTS, checked_prompt
from causalweb.datasets.models import Dataset
from causalweb.networks.models import Network
from causalweb.runs.holds import check_no_run_uses, delete_unless_used, hold
from causalweb.systems import predictions
from causalweb.systems.models import UPLOADED, ChatModel, System, item_digest
from causalweb.systems.queries import all_uploads, answering, find_chat_model, find_or_make
from causalweb.web.names import check_name

_DESCRIPTION = ("model", "endpoint", "key_variable", "prompts")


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
        advice = "" if _is_reserved(name) else ", or replace its answers"
        raise Conflict(
            f"{dataset} has another system called {quoted(name)}. Choose another name{advice}.",
            field="name",
        )
    settings = {"file": file, "name": name, "dataset": dataset.pk}
    system = find_or_make(UPLOADED, "", settings, name=name, title=name, dataset=dataset)
    system.description, system.is_removed = description or system.description, False
    system.subset = subset if len(answers.scores) < dataset.size else ""
    system.save()
    made = {
        item_digest(key, item): answers.prediction(key)
        for key, item in dataset.items.values_list("key", "content")
        if key in answers.scores
    }
    if answers.reasons:  # the same answers may have come before, without them
        system.predictions.update(explanations=None)
    predictions.store(system, made, explained=True)
    return system


def name_of_file(file_name: str) -> str:
    return "-".join(re.findall("[A-Za-z0-9]+", file_name.partition(".")[0]))[:60] or "answers"


@transaction.atomic
def withdraw(system: System) -> None:
    """Nothing is offered it any more. A study that shows its answers goes on showing them."""
    check_no_run_uses(system)
    system.is_removed = True
    system.save(update_fields=["is_removed"])
    forget([system])


@transaction.atomic
def add_chat_model(name: str, *, by: User | None, **details: Any) -> ChatModel:
    """The details are those of `_describe`. Adding the very same model again does nothing."""
    check_name(name)
    new = _describe(ChatModel(name=name), by=by, **details)
    described = {field: getattr(new, field) for field in _DESCRIPTION}
    added, _ = ChatModel.objects.get_or_create(name=name, defaults=described)
    is_same = all(getattr(added, field) == value for field, value in described.items())
    if not is_same or name in system_classes() or all_uploads().filter(name=name).exists():
        raise Conflict(
            f"There is already a system called {quoted(name)}. Choose another name.", field="name"
        )
    return added


@transaction.atomic
def edit_chat_model(added: ChatModel, *, by: User | None, **details: Any) -> ChatModel:
    """Its replies are stored under it, so once it has any it cannot become another model."""
    hold(added)
    before = added.model, bool(added.endpoint)
    _describe(added, by=by, **details)
    if (added.model, bool(added.endpoint)) != before:
        check_no_run_uses(added)
        if added.replies.exists():
            raise Conflict(
                f"{added} has replies from {before[0]}. Add the other model beside it.",
                field="model" if added.model != before[0] else "endpoint",
            )
    added.save(update_fields=_DESCRIPTION)
    return added


@transaction.atomic
def remove_chat_model(added: ChatModel) -> None:
    """Its replies go with it. A study that shows its answers goes on showing them."""
    check_no_run_uses(added)
    for system in added.systems.all():
        withdraw(system)
    added.delete()


def _describe(
    added: ChatModel,
    *,
    by: User | None,
    model: str,
    endpoint: str = "",
    key_variable: str = "",
    prompts: Mapping[Kind, str] | None = None,
) -> ChatModel:
    """Without `by`, it is a command's doing, and whoever can run one is an admin."""
    if not (model := model.strip()):
        raise InputError("Name the model, as its endpoint or Hugging Face calls it.", field="model")
    with about("endpoint"):
        endpoint = endpoint and checked_address(endpoint)
    if key_variable:
        with about("key_variable"):
            check_key_variable(key_variable)
    if key_variable and not endpoint:
        raise InputError(
            "A key is for an endpoint. Give one, or leave the key's variable out.", field="endpoint"
        )
    known = ChatModel.objects.filter(endpoint=endpoint, key_variable=key_variable)
    if endpoint and by and not by.is_superuser and not known.exists():
        raise InputError(
            "Only an admin can set an endpoint or its key. Choose one that is set.",
            field="endpoint",
        )
    own = {}
    for kind, text in (prompts or {}).items():
        with about(f"{kind}_prompt"):
            own[kind] = checked_prompt(text or DEFAULT_PROMPTS[kind], kind)
    changed = {**added.prompts, **own}.items()
    added.prompts = {kind: text for kind, text in changed if text != DEFAULT_PROMPTS[Kind(kind)]}
    added.model, added.endpoint, added.key_variable = model, endpoint, key_variable
    return added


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
    return not (_is_reserved(name) or namesakes(name, dataset, answers).exists())


def _is_reserved(name: str) -> bool:
    return name in system_classes() or bool(find_chat_model(name))


def _file_digest(answers: Answers) -> str:
    content = json.dumps([answers.scores, answers.threshold], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()
