"""ConceptNet's causal edges as pair items, from each of its three formats."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from causalweb.core.errors import InputError, located, quoted
from causalweb.core.files import read_lines
from causalweb.core.items.kinds import PairItem, Records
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


def recognises_statements(head: list[str]) -> bool:
    return head[0].lstrip().startswith("{") and '"relname"' in head[0]


def read_statements(path: Path) -> Records:
    """ConceptNet 4's raw statements, in JSON Lines, each with people's votes."""
    for line, statement in json_lines(path):
        with located(path, line):
            try:
                yield line, _voted_item(statement)
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                raise InputError(
                    "a statement needs cnet4_id, lang, relname, startText, endText, polarity, "
                    "and votes as a list of [name, 1 or -1]."
                ) from error


def recognises_dump(head: list[str]) -> bool:
    return head[0].startswith("/a/[")


def read_dump(path: Path) -> Records:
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
            weight = _weight(cells[4])
            yield number, _weighed_item(str(number), relation, cells[2], cells[3], weight)


def recognises_triples(head: list[str]) -> bool:
    fits = [bool(_TRIPLE.match(line)) for line in head]
    return sum(fits) > len(head) / 2 or (fits[0] and head[0].count("\t") == 3)


def read_triples(path: Path) -> Records:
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
            yield line, _weighed_item(str(number), relation, *cells[1:])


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
    label = None if yes == no else "yes" if yes > no else "no"
    head, tail = statement["startText"].strip(), statement["endText"].strip()
    item = _pair_item(str(statement["cnet4_id"]), statement["relname"], head, tail, label)
    return replace(item, votes={"yes": yes, "no": no})


def _weight(details: str) -> str:
    try:
        return str(json.loads(details)["weight"])
    except (ValueError, KeyError) as error:
        raise InputError(_BROKEN_DUMP) from error


def _is_triple(cells: Sequence[str]) -> bool:
    weighed = len(cells) > 3 and re.match(r"-?\d", cells[3])
    return bool(weighed or re.fullmatch(_RELATION, cells[0]))


def _pair_item(key: str, relation: str, head: str, tail: str, label: str | None) -> PairItem:
    # "Eat has the prerequisite cook" makes cooking the cause.
    cause, effect = (tail, head) if relation == "HasPrerequisite" else (head, tail)
    return PairItem(key=key, cause=cause, effect=effect, label=label, tags=(relation,))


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
