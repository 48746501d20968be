"""The reads behind every answer, with their SQL built once.

The ORM takes several times longer to build one of these wide joins than Postgres takes to run it,
and a study's judges wait for each other meanwhile.
"""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import JSONField, Model

from annotate.models import Assignment, Judge, Task

M = TypeVar("M", bound=Model)


class Lookup(Generic[M]):
    """Gives what `model.objects.select_related(related).filter(**equal).first()` would."""

    def __init__(self, model: type[M], related: str) -> None:
        self._model, self._related = model, related

    def first(self, **equal: int | str) -> M | None:
        """The keywords are names of the model's own columns."""
        where = " AND ".join(f"{self._model._meta.db_table}.{column} = %s" for column in equal)
        with connection.cursor() as cursor:
            cursor.execute(f"{self._select} WHERE {where}", list(equal.values()))
            if (row := cursor.fetchone()) is None:
                return None
        values = iter(row)
        found = _instance(self._model, values)
        owner: Any = found
        for name in self._related.split("__"):
            setattr(owner, name, _instance(owner._meta.get_field(name).related_model, values))
            owner = getattr(owner, name)
        return found

    def get(self, **equal: int | str) -> M:
        if (found := self.first(**equal)) is None:
            raise self._model.DoesNotExist  # type: ignore[attr-defined]
        return found

    @cached_property
    def _select(self) -> str:
        return str(self._model._default_manager.select_related(self._related).order_by().query)


def _instance(model: type[M], values: Iterator[Any]) -> M:
    fields = model._meta.concrete_fields
    own = [
        json.loads(value) if isinstance(field, JSONField) else value
        for field, value in zip(fields, values, strict=False)
    ]
    return model.from_db(connection.alias, [field.attname for field in fields], own)


JUDGE = Lookup(Judge, "study")
TASK = Lookup(Task, "item")
ASSIGNMENT = Lookup(Assignment, "task__item")
