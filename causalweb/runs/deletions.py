"""What a deletion would take with it, and what prevents it, for a page to say beforehand."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import (
    CASCADE,
    PROTECT,
    RESTRICT,
    ForeignObjectRel,
    Model,
    Q,
    QuerySet,
)
from django.utils.text import get_text_list

from causalweb.core.errors import quoted
from causalweb.runs.holds import runs_using


@dataclass(frozen=True, order=True)
class Obstacle:
    """Something that prevents a deletion. `kind` is a word such as "study"."""

    kind: str
    name: str
    url: str

    def __str__(self) -> str:
        return f"the {self.kind} {quoted(self.name)}"


@dataclass(frozen=True)
class Deletion:
    """What deleting a thing would do, for `runs/_deletion.html`."""

    kind: str
    name: str
    takes: list[str]
    obstacles: list[Obstacle]

    @property
    def takes_in_words(self) -> str:
        """Such as "500 items and 1 classifier"."""
        return str(get_text_list(list(self.takes), "and"))


def deletion_of(
    thing: Model, *, also: Iterable[QuerySet[Any]] = (), unnamed: Collection[type[Model]] = ()
) -> Deletion:
    """What would go with the thing, counted by its `verbose_name`, and all that prevents that.

    `also` are rows that the action deletes first. `unnamed` are models that mean nothing to a user.
    Rows that RESTRICT the deletion are taken to be deleted first too.
    """
    going: defaultdict[type[Model], list[QuerySet[Any]]] = defaultdict(list)
    keeping: defaultdict[type[Model], list[QuerySet[Any]]] = defaultdict(list)
    itself = type(thing)._default_manager.filter(pk=thing.pk)
    for first in (itself, *also):
        for rows, goes in _reached(first):
            (going if goes else keeping)[rows.model].append(rows)
    counts = {
        model._meta: _among(model, rows).count()
        for model, rows in going.items()
        if model not in {*unnamed, type(thing)}
    }
    takes = [
        f"{count:,} {meta.verbose_name if count == 1 else meta.verbose_name_plural}"
        for meta, count in counts.items()
        if count
    ]
    kept = [
        _among(model, rows).exclude(pk__in=_among(model, going.get(model, [])))
        for model, rows in keeping.items()
    ]
    # A row without a page, such as a study's task, keeps it on behalf of one that has a page.
    users = [row for rows in kept if hasattr(rows.model, "get_absolute_url") for row in rows]
    users = users or [row for rows in kept for row in rows]
    obstacles = _obstacles([*users, *runs_using(thing)])
    return Deletion(str(thing._meta.verbose_name), str(thing), takes, obstacles)


def _reached(rows: QuerySet[Any]) -> Iterator[tuple[QuerySet[Any], bool]]:
    """These rows and those that their deletion reaches, each with whether they go or protect.

    It follows the relations that Django's collector does, which would load every row to do so.
    """
    yield rows, True
    for relation in rows.model._meta.get_fields(include_hidden=True):
        if not isinstance(relation, ForeignObjectRel) or relation.many_to_many:
            continue
        related = relation.field.model._default_manager.filter(
            **{f"{relation.field.name}__in": rows}
        )
        if relation.on_delete is PROTECT:
            yield related, False
        elif relation.on_delete in (CASCADE, RESTRICT) and related.model is not rows.model:
            yield from _reached(related)


def _among(model: type[Model], parts: list[QuerySet[Any]]) -> QuerySet[Any]:
    if len(parts) == 1:
        return parts[0]
    return model._default_manager.filter(reduce(or_, (Q(pk__in=p) for p in parts), Q(pk__in=[])))


def _obstacles(users: Iterable[Model]) -> list[Obstacle]:
    found = {
        Obstacle(
            str(user._meta.verbose_name),
            str(user),
            user.get_absolute_url() if hasattr(user, "get_absolute_url") else "",
        )
        for user in users
    }
    return sorted(found)
