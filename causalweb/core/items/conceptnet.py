"""What ConceptNet's formats share: which relations are causal, and which way they point."""

import math
from collections.abc import Mapping

from causalweb.core.errors import InputError, quoted
from causalweb.core.items.kinds import PairItem

CAUSAL_RELATIONS = frozenset({"Causes", "CausesDesire", "HasPrerequisite"})

NOT_CAUSAL = "not Causes, CausesDesire or HasPrerequisite"
NOT_ENGLISH = "not English"


def pair_item(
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


def weighed_item(key: str, relation: str, head: str, tail: str, weight: str) -> PairItem | str:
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
    return pair_item(key, relation, concepts[0], concepts[1], label="yes" if number > 0 else "no")


def _english(concept: str) -> str | None:
    """The words of plain text, or of a URI such as /c/en/heavy_rain/n if it is English."""
    if not concept.startswith("/c/"):
        return concept
    language, _, rest = concept.removeprefix("/c/").partition("/")
    return rest.partition("/")[0].replace("_", " ") if language == "en" else None
