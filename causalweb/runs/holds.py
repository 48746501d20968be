"""Keeps a thing from being deleted while something uses it.

Stored rows point at it with PROTECT. What is still being made `hold`s it, and a queued or running
run lists it in `Run.uses`.
"""

from collections.abc import Iterable

from django.apps import apps
from django.db import IntegrityError, connection, transaction
from django.db.models import (
    Model,
    ProtectedError,
    QuerySet,
)

from causalweb.core.errors import Conflict, quoted
from causalweb.runs.models import Run
from causalweb.runs.queries import active_runs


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
    using = runs_using(thing)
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


def runs_using(thing: Model) -> QuerySet[Run]:
    return active_runs().filter(uses__contains=[_reference(thing)])


def _in_use(thing: Model, users: Iterable[Model]) -> Conflict:
    names = ", ".join(sorted(set(map(_named, users))))
    return Conflict(f"{quoted(thing)} cannot be deleted while it is used by {names}.")


def _named(thing: Model) -> str:
    return f"the {thing._meta.verbose_name} {quoted(thing)}"


def _reference(thing: Model) -> str:
    return f"{thing._meta.label_lower}:{thing.pk}"
