"""Reading and writing the models of an answer through prepared statements, not the ORM."""

import json
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, JSONField, Model

from annotate.models import Assignment, Judge, Task
from annotate.statements import Statement, run

M = TypeVar("M", bound=Model)


class Lookup(Generic[M]):
    """Gives what `model.objects.select_related(related).filter(**equal).first()` would."""

    def __init__(self, model: type[M], related: str) -> None:
        self._model, self._related = model, related

    def first(self, *before: Statement, **equal: int | str) -> M | None:
        """The keywords are names of the model's own columns. It is read once `before` has run."""
        table = self._model._meta.db_table
        where = " AND ".join(f"{table}.{name} = {_mark(name, equal[name])}" for name in equal)
        if not (found := run(*before, Statement(f"{self._select} WHERE {where}", equal))):
            return None
        values = iter(found[0])
        first = _instance(self._model, values)
        owner: Any = first
        for name in self._related.split("__"):
            setattr(owner, name, _instance(owner._meta.get_field(name).related_model, values))
            owner = getattr(owner, name)
        return first

    def get(self, *before: Statement, **equal: int | str) -> M:
        if (found := self.first(*before, **equal)) is None:
            raise self._model.DoesNotExist  # type: ignore[attr-defined]
        return found

    @cached_property
    def _select(self) -> str:
        return str(self._model._default_manager.select_related(self._related).order_by().query)


def change(instance: Model, *names: str) -> Statement:
    """What `instance.save(update_fields=names)` would run."""
    settings = ", ".join(f'"{name}" = %({name})s' for name in names)
    sql = f"UPDATE {instance._meta.db_table} SET {settings} WHERE id = %(id)s"
    return Statement(sql, _stored(instance, "id", *names))


def create(instance: Model, *before: Statement) -> None:
    """Save a new instance, once `before` has run."""
    names = [field.attname for field in instance._meta.concrete_fields if not field.primary_key]
    columns, marks = ", ".join(f'"{n}"' for n in names), ", ".join(f"%({n})s" for n in names)
    sql = f"INSERT INTO {instance._meta.db_table} ({columns}) VALUES ({marks}) RETURNING id"
    [(instance.pk,)] = run(*before, Statement(sql, _stored(instance, *names)))
    instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS


def _stored(instance: Model, *names: str) -> dict[str, Any]:
    field: Any = instance._meta.get_field
    connection = connections[DEFAULT_DB_ALIAS]
    return {n: field(n).get_db_prep_save(getattr(instance, n), connection) for n in names}


def _mark(name: str, value: int | str) -> str:
    """A number that is too large for its column matches nothing, where it would be an error."""
    if isinstance(value, str):
        return f"%({name})s"
    return f"%({name})s::{'bigint' if abs(value) <= BigIntegerField.MAX_BIGINT else 'numeric'}"


def _instance(model: type[M], values: Iterator[Any]) -> M:
    names, encoded = _columns(model)
    own = dict(zip(names, values, strict=False))
    own |= {name: json.loads(own[name]) for name in encoded}
    return model.from_db(DEFAULT_DB_ALIAS, names, list(own.values()))


@cache
def _columns(model: type[Model]) -> tuple[list[str], list[str]]:
    """All of them, and those that hold JSON."""
    fields = model._meta.concrete_fields
    return [f.attname for f in fields], [f.attname for f in fields if isinstance(f, JSONField)]


JUDGE = Lookup(Judge, "study")
TASK = Lookup(Task, "item")
ASSIGNMENT = Lookup(Assignment, "task__item")
