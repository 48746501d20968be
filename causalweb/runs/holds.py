"""Keeps a thing from being deleted while something uses it, and says what a deletion would do.

Stored rows point at it with PROTECT. What is still being made `hold`s it, and a queued or running
run lists it in `Run.uses`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from django.apps import apps
from django.db import IntegrityError, connection, transaction
from django.db.models import (
    CASCADE,
    PROTECT,
    RESTRICT,
    ForeignObjectRel,
    Model,
    ProtectedError,
    Q,
    QuerySet,
)
from django.utils.text import get_text_list

from causalweb.core.errors import Conflict, quoted
from causalweb.runs.models import Run
from causalweb.runs.queries import active_runs


@dataclass(frozen=True)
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
    obstacles = _obstacles([*users, *_runs_using(thing)])
    return Deletion(str(thing._meta.verbose_name), str(thing), takes, obstacles)


def hold(*things: Model | None) -> None:
    """Make a deletion of these wait until this transaction ends. Other changes do not wait."""
    for thing in filter(None, things):
        table = connection.ops.quote_name(thing._meta.db_table)
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT FROM {table} WHERE id = %s FOR KEY SHARE", [thing.pk])
            if not cursor.rowcount:
                raise Conflict(f"Someone has just deleted {_named(thing)}.")


def references(things: Iterable[Model | None]) -> list[str]:
    """Hold them, and give them as `Run.uses` stores them."""
    held = list(filter(None, things))
    hold(*held)
    return sorted({_reference(thing) for thing in held})


def referred_to(run: Run) -> list[Model]:
    """The rows in `run.uses`, or a Conflict if one has been deleted."""
    things = []
    for reference in run.uses:
        label, _, pk = reference.partition(":")
        model = apps.get_model(label)
        if not (thing := model._default_manager.filter(pk=pk).first()):
            raise Conflict(f"A {model._meta.verbose_name} that this run used has been deleted.")
        things.append(thing)
    return things


def check_no_run_uses(thing: Model) -> None:
    """Wait for those who hold it, and keep others from holding it until the transaction ends."""
    using = _runs_using(thing)
    if not using.exists():  # or it would wait for the very run that it should name
        list(type(thing)._default_manager.select_for_update().filter(pk=thing.pk).only("pk"))
    if using:
        raise _in_use(thing, using)


def delete_unless_used(thing: Model) -> None:
    """Delete it, or raise a Conflict that names what uses it."""
    try:
        with transaction.atomic():
            check_no_run_uses(thing)
            thing.delete()
    except ProtectedError as error:
        with_pages = [each for each in error.protected_objects if hasattr(each, "get_absolute_url")]
        raise _in_use(thing, with_pages or error.protected_objects) from error
    except IntegrityError as error:
        raise Conflict(f"{quoted(thing)} has just come into use, and is not deleted.") from error


def _runs_using(thing: Model) -> QuerySet[Run]:
    return active_runs().filter(uses__contains=[_reference(thing)])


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
        Obstacle(str(user._meta.verbose_name), str(user), getattr(user, "get_absolute_url", str)())
        for user in users
    }
    return sorted(found, key=lambda each: (each.kind, each.name, each.url))


def _in_use(thing: Model, users: Iterable[Model]) -> Conflict:
    names = ", ".join(dict.fromkeys(map(str, _obstacles(users))))
    return Conflict(f"{quoted(thing)} cannot be deleted while it is used by {names}.")


def _named(thing: Model) -> str:
    return f"the {thing._meta.verbose_name} {quoted(thing)}"


def _reference(thing: Model) -> str:
    return f"{thing._meta.label_lower}:{thing.pk}"
