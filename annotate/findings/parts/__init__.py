"""The parts of the findings, a module each. A part is a tab, and all together make the report."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from annotate.findings import predictions
from annotate.findings.document import FindingsSection, PageForm, Paragraph
from annotate.findings.parts import (
    agreement,
    characteristics,
    consensus,
    lean,
    methods,
    systems,
    table_6,
)
from annotate.findings.queries import Judged, JudgedStudy
from causalweb.core.errors import NotFound, quoted


class FindingsPart(NamedTuple):
    """A tab. One with `applies` is only for a study, and only if that holds of it."""

    title: str
    write: Callable[[Any], Iterable[FindingsSection]]
    applies: Callable[[JudgedStudy], bool] | None = None

    def is_for(self, judged: Judged) -> bool:
        return not self.applies or (isinstance(judged, JudgedStudy) and self.applies(judged))


PARTS = {
    "agreement": FindingsPart("Agreement", agreement.sections),
    "consensus": FindingsPart("Consensus", consensus.sections),
    "systems": FindingsPart("Systems", systems.sections, systems.applies),
    "table-6": FindingsPart("Table 6", table_6.sections, table_6.applies),
    "characteristics": FindingsPart(
        "Characteristics", characteristics.sections, characteristics.applies
    ),
    "lean": FindingsPart("Lean", lean.sections, lean.applies),
    "methods": FindingsPart("Report", methods.sections),
}


def parts_of(judged: Judged) -> dict[str, FindingsPart]:
    return {name: part for name, part in PARTS.items() if part.is_for(judged)}


def write(judged: Judged, name: str) -> list[FindingsSection]:
    return [*_opening(judged), *_sections(judged, name)]


def write_page(judged: JudgedStudy, name: str) -> list[FindingsSection]:
    """As `write`, but a page does not wait for many items to be scored."""
    is_large = len(judged.ratings.items) > predictions.MOST_IN_A_PAGE
    is_wanted = name == "systems" and is_large and systems.applies(judged)
    count = predictions.unscored(judged) if is_wanted else 0
    if count > predictions.MOST_IN_A_PAGE:
        form = PageForm("annotate/findings/_unscored.html", {"unscored": count})
        return [*_opening(judged), FindingsSection("Does a system judge like a person?", [form])]
    return write(judged, name)


def write_all(judged: Judged) -> list[FindingsSection]:
    names = list(parts_of(judged)) if len(judged.ratings) else ["agreement"]
    return [*_opening(judged), *(section for name in names for section in _sections(judged, name))]


def _opening(judged: Judged) -> list[FindingsSection]:
    """What a reader must know before any figure."""
    if isinstance(judged, JudgedStudy) and judged.not_blind:
        return [FindingsSection("", [Paragraph(judged.not_blind, "warning")])]
    return []


def _sections(judged: Judged, name: str) -> list[FindingsSection]:
    if name not in PARTS or not PARTS[name].is_for(judged):
        known = ", ".join(parts_of(judged))
        raise NotFound(f"These findings have no part called {quoted(name)}. They have {known}.")
    if not len(judged.ratings):
        advice = "Figures appear as soon as a judge answers an item that the filters let through."
        return [FindingsSection("No judgments", [Paragraph(advice, "note")])]
    return list(PARTS[name].write(judged))
