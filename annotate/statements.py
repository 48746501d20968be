"""The SQL behind every answer, prepared once on each connection.

Building and planning these statements takes several times longer than running them, and a study's
judges wait for each other meanwhile.
"""

import hashlib
import re
from functools import cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS, connections

_PARAMETER = re.compile(r"%\((\w+)\)s")
_known_to: WeakKeyDictionary[Any, set[str]] = WeakKeyDictionary()


class Statement(NamedTuple):
    """`sql` is constant text, with a `%(name)s` for each of the values that it takes."""

    sql: str
    values: dict[str, Any]


class _Prepared(NamedTuple):
    definition: str
    call: str
    parameters: list[str]


def run(*statements: Statement) -> list[tuple[Any, ...]]:
    """Execute them in order, in one round trip. The rows are those of the last."""
    connection, calls, values = connections[DEFAULT_DB_ALIAS], [], []
    with connection.cursor() as cursor:
        known = _known_to.setdefault(connection.connection, set())
        for statement in statements:
            definition, call, parameters = _prepared(statement.sql)
            if call not in known:
                cursor.execute(definition)  # which no rollback undoes
                known.add(call)
            calls.append(call)
            values += [statement.values[name] for name in parameters]
        cursor.execute("; ".join(calls), values)
        return cursor.fetchall() if cursor.description else []


@cache
def _prepared(sql: str) -> _Prepared:
    name = f"causalweb_{hashlib.sha256(sql.encode()).hexdigest()[:16]}"
    parameters = list(dict.fromkeys(_PARAMETER.findall(sql)))
    body = _PARAMETER.sub(lambda found: f"${parameters.index(found[1]) + 1}", sql)
    marks = ", ".join(["%s"] * len(parameters))
    return _Prepared(f"PREPARE {name} AS {body}", f"EXECUTE {name}({marks})", parameters)
