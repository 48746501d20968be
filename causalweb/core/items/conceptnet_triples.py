"""Relation, head, tail, and a label or weight: Li et al. 2016, and four-column cuts of the dump."""

import re
from pathlib import Path

from causalweb.core.errors import InputError
from causalweb.core.items.conceptnet import CAUSAL_RELATIONS, NOT_CAUSAL, weighed_item
from causalweb.core.items.reading import Records, located
from causalweb.core.tables.delimited import delimited_rows

NAME = "ConceptNet triples"

# Knowing the relations keeps a table of the user's own from passing for ConceptNet.
_RELATION = (
    r"/r/[\w/]+|(Not)?(AtLocation|CapableOf|Causes|CausesDesire|CreatedBy|DefinedAs|Desires|IsA"
    r"|Has(A|Prerequisite|Property|(First|Last)?Subevent)|MadeOf|MotivatedByGoal|PartOf"
    r"|ReceivesAction|RelatedTo|UsedFor)"
)
_TRIPLE = re.compile(rf'[\s"]*({_RELATION})[ "]*[\t,;|].*[\t,;|][ "\']*-?\d')


def recognises(head: list[str]) -> bool:
    return sum(bool(_TRIPLE.match(line)) for line in head) > len(head) / 2 or any(
        _TRIPLE.match(line) and line.count("\t") == 3 for line in head[:1]
    )


def read(path: Path) -> Records:
    count = 0  # the id: a line number that empty lines and a header do not move
    for line, cells in delimited_rows(path):
        if not any(cells):
            continue
        if not count and _is_heading(cells):
            yield line, "a title or header"
            continue
        count += 1
        if len(cells) < 4 or not all(cells[:4]) or any(cells[4:]):
            problem = (
                f"expected a relation, a head, a tail and a label or weight, but found "
                f"{sum(map(bool, cells))} cells. If this is the last line, the file is cut off."
            )
            raise InputError(problem, path=path, line=line)
        if (relation := cells[0].removeprefix("/r/")) not in CAUSAL_RELATIONS:
            yield line, NOT_CAUSAL
            continue
        with located(path, line):
            item = weighed_item(str(count), relation, *cells[1:4])
        yield line, item


def _is_heading(cells: tuple[str, ...]) -> bool:
    weighed = len(cells) > 3 and re.match(r"-?\d", cells[3])
    return not weighed and not re.fullmatch(_RELATION, cells[0])
