"""ConceptNet's causal edges as pair items, from each of its three formats."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from causalweb.core.errors import InputError, located, quoted
from causalweb.core.files import read_lines
from causalweb.core.items.kinds import PairItem
from causalweb.core.items.records import Format, Records
from causalweb.core.tables import Header, read_opening, stream_rows
from causalweb.core.tables.json_records import json_lines

_BROKEN_DUMP = (
    "expected five cells between tabs, the last a JSON object with a weight. "
    "If this is the last line, the file is cut off."
)

# Knowing the relations keeps a table of the user's own from passing for ConceptNet.
_RELATION = (
    r"/r/[\w/]+|(Not)?(AtLocation|CapableOf|Causes|CausesDesire|CreatedBy|DefinedAs|Desires|IsA"
    r"|Has(A|Prerequisite|Property|(First|Last)?Subevent)|MadeOf|MotivatedByGoal|PartOf"
    r"|ReceivesAction|RelatedTo|UsedFor)"
)
_TRIPLE = re.compile(rf'[\s"]*({_RELATION})[ "]*[\t,;|].*[\t,;|][ "\']*-?\d')

CAUSAL_RELATIONS = frozenset({"Causes", "CausesDesire", "HasPrerequisite"})

NOT_CAUSAL = "not Causes, CausesDesire or HasPrerequisite"
NOT_ENGLISH = "not English"


def _recognises_statements(head: list[str]) -> bool:
    return any(line.lstrip().startswith("{") and '"relname"' in line for line in head[:1])


def _read_statements(path: Path) -> Records:
    """ConceptNet 4's raw statements, in JSON Lines, each with people's votes."""
    for line, statement in json_lines(path):
        with located(path, line):
            try:
                item = _voted_item(statement)
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                raise InputError(
                    "a statement needs cnet4_id, lang, relname, startText, endText, polarity, "
                    "and votes as a list of [name, 1 or -1]."
                ) from error
        yield line, item


CONCEPTNET_4 = Format("ConceptNet 4", _recognises_statements, _read_statements)


def _recognises_dump(head: list[str]) -> bool:
    return any(line.startswith("/a/[") for line in head[:1])


def _read_dump(path: Path) -> Records:
    """The ConceptNet 5 dump: URI, relation, head, tail and JSON, in tab-separated lines."""
    for number, line in read_lines(path):
        cells = line.rstrip().split("\t")
        if cells == [""]:
            continue
        if len(cells) != 5 or cells[4][-1] != "}":
            raise InputError(_BROKEN_DUMP, path=path, line=number)
        if (relation := cells[1][3:]) not in CAUSAL_RELATIONS:
            yield number, NOT_CAUSAL
            continue
        with located(path, number):
            item = _weighed_item(str(number), relation, cells[2], cells[3], _weight(cells[4]))
        yield number, item


CONCEPTNET_5 = Format("ConceptNet 5 dump", _recognises_dump, _read_dump)


def _recognises_triples(head: list[str]) -> bool:
    return sum(bool(_TRIPLE.match(line)) for line in head) > len(head) / 2 or any(
        _TRIPLE.match(line) and line.count("\t") == 3 for line in head[:1]
    )


def _read_triples(path: Path) -> Records:
    """Relation, head, tail, and a label or weight: Li et al. 2016, or four columns of the dump."""
    opening = read_opening(path, Header(is_data=_is_triple))
    if len(opening.header) != 4:
        problem = "expected four columns: a relation, a head, a tail and a label or weight."
        raise InputError(problem, path=path)
    for reason, count in opening.left_out.items():
        yield from [(opening.header_line, reason)] * count
    # The id is a line number that empty lines and a header do not move.
    for number, (line, cells) in enumerate(stream_rows(opening, range(4)), 1):
        if not all(cells):
            problem = "expected a relation, a head, a tail and a label or weight, but one is empty."
            raise InputError(problem, path=path, line=line)
        if (relation := cells[0].removeprefix("/r/")) not in CAUSAL_RELATIONS:
            yield line, NOT_CAUSAL
            continue
        with located(path, line):
            item = _weighed_item(str(number), relation, *cells[1:])
        yield line, item


CONCEPTNET_TRIPLES = Format("ConceptNet triples", _recognises_triples, _read_triples)


def _voted_item(statement: dict[str, Any]) -> PairItem | str:
    """The item of a statement, labelled by the majority. Even votes give no label."""
    if statement["relname"] not in CAUSAL_RELATIONS:
        return NOT_CAUSAL
    if statement["lang"] != "en":
        return NOT_ENGLISH
    yes = sum(vote > 0 for _, vote in statement["votes"])
    no = sum(vote < 0 for _, vote in statement["votes"])
    if statement["polarity"] <= 0:  # a vote for "A does not cause B" is a vote against the pair
        yes, no = no, yes
    return _pair_item(
        str(statement["cnet4_id"]),
        statement["relname"],
        statement["startText"].strip(),
        statement["endText"].strip(),
        label=None if yes == no else "yes" if yes > no else "no",
        votes={"yes": yes, "no": no},
    )


def _weight(details: str) -> str:
    try:
        return str(json.loads(details)["weight"])
    except (ValueError, KeyError) as error:
        raise InputError(_BROKEN_DUMP) from error


def _is_triple(cells: Sequence[str]) -> bool:
    weighed = len(cells) > 3 and re.match(r"-?\d", cells[3])
    return bool(weighed or re.fullmatch(_RELATION, cells[0]))


def _pair_item(
    key: str,
    relation: str,
    head: str,
    tail: str,
    *,
    label: str | None,
    votes: Mapping[str, float] | None = None,
) -> PairItem:
    # "Eat has the prerequisite cook" makes cooking the cause.
    cause, effect = (tail, head) if relation == "HasPrerequisite" else (head, tail)
    return PairItem(
        key=key, cause=cause, effect=effect, label=label, tags=(relation,), votes=votes or {}
    )


def _weighed_item(key: str, relation: str, head: str, tail: str, weight: str) -> PairItem | str:
    """The item of a causal edge, or why it is left out. A label 0 or 1 serves as a weight."""
    concepts = [_english(head), _english(tail)]
    if concepts[0] is None or concepts[1] is None:
        return NOT_ENGLISH
    try:
        number = float(weight.replace(",", "."))
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise InputError(f"{quoted(weight)} is neither a label (0 or 1) nor a weight.")
    return _pair_item(key, relation, concepts[0], concepts[1], label="yes" if number > 0 else "no")


def _english(concept: str) -> str | None:
    """The words of plain text, or of a URI such as /c/en/heavy_rain/n if it is English."""
    if not concept.startswith("/c/"):
        return concept
    language, _, rest = concept.removeprefix("/c/").partition("/")
    return rest.partition("/")[0].replace("_", " ") if language == "en" else None
