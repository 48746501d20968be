"""Rows from JSON Lines: an object a line, whose keys are the columns."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from causalweb.core.errors import InputError
from causalweb.core.files import read_lines

# JSON can spell out what no text may hold: NUL, and half of a surrogate pair.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_DECODER = json.JSONDecoder(parse_constant=lambda name: None)  # pandas writes a gap as NaN


def json_objects(path: Path, *, checked: bool = True) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object. Unless `checked`, its strings may hold what no text may."""
    for number, line in read_lines(path):
        if not line.strip():
            continue
        try:
            record = _DECODER.decode(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            problem = (
                "this is not a whole JSON object. JSON Lines has one object on each line; "
                "if this is the last line, the file may be cut off."
            )
            raise InputError(problem, path=path, line=number)
        if (
            checked
            and "\\u" in line
            and any(_NOT_TEXT.search(json_text(v)) for v in (*record, *record.values()))
        ):
            problem = "a \\u escape stands for no character. Remove it."
            raise InputError(problem, path=path, line=number)
        yield number, record


def json_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    return "" if value is None else json.dumps(value, ensure_ascii=False)
