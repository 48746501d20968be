"""The parts of the findings, a module each. A part is a tab, and all together make the report."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from annotate.findings import predictions, wording
from annotate.findings.document import FindingsSection, FindingsTable, PageForm, Paragraph
from annotate.findings.parts import (
    agreement,
    characteristics,
    consensus,
    lean,
    methods,
    outsiders,
    systems,
    table_6,
)
from annotate.findings.queries import Judged, JudgedStudy, Measure
from causalweb.core.errors import NotFound, quoted
from causalweb.web.charts import Chart


class FindingsPart(NamedTuple):
    """A tab. A study has it if `applies` holds of the question, and an upload if `for_uploads`."""

    title: str
    write: Callable[[Any], Iterable[FindingsSection]]
    applies: Callable[[JudgedStudy], bool] = lambda _: True
    for_uploads: bool = False

    def is_for(self, judged: Judged) -> bool:
        return self.applies(judged) if isinstance(judged, JudgedStudy) else self.for_uploads


PARTS = {
    "agreement": FindingsPart("Agreement", agreement.sections, for_uploads=True),
    "consensus": FindingsPart("Consensus", consensus.sections, consensus.applies, for_uploads=True),
    "systems": FindingsPart("Systems", systems.sections, systems.applies),
    "models": FindingsPart("Models", outsiders.model_sections, outsiders.has_models),
    "table-6": FindingsPart("Table 6", table_6.sections, table_6.applies),
    "characteristics": FindingsPart(
        "Characteristics", characteristics.sections, characteristics.applies
    ),
    "lean": FindingsPart("Lean", lean.sections, lean.applies),
    "methods": FindingsPart("Report", methods.sections, for_uploads=True),
}


def parts_of(judged: Judged) -> dict[str, FindingsPart]:
    found = {name: part for name, part in PARTS.items() if part.is_for(judged)}
    if judged.measure is Measure.TEXT:
        found["agreement"] = found["agreement"]._replace(title="Answers")
    return found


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
    """Every part of every question, and last the methods."""
    if isinstance(judged, JudgedStudy) and judged.study.follow_ups:
        found = [section for each in judged.every_question for section in _chapter(each)]
    else:
        found = _results(judged)
    if not _has_answers(judged, "methods"):
        return found
    [last] = _sections(judged, "methods")
    return [*found, replace(last, is_chapter=found[0].is_chapter)]


def _results(judged: Judged) -> list[FindingsSection]:
    names = [name for name in parts_of(judged) if name != "methods"]
    written = (_sections(judged, name) for name in (names if len(judged.ratings) else names[:1]))
    return [*_opening(judged), *(section for sections in written for section in sections)]


def _chapter(judged: JudgedStudy) -> list[FindingsSection]:
    """The names of a later question's tables and charts start with its own, to be unique."""
    question = judged.question
    prefix = f"{question.name}." if question.position else ""
    asked = f"{wording.quotation(question)} ({wording.terms(judged.study, question)})"
    found = [FindingsSection(f"Question: {question.name}", [Paragraph(asked)], is_chapter=True)]
    for section in _results(judged):
        pieces = [
            replace(p, name=prefix + p.name) if isinstance(p, FindingsTable | Chart) else p
            for p in section.pieces
        ]
        found.append(replace(section, pieces=pieces))
    return found


def _has_answers(judged: Judged, name: str) -> bool:
    if name == "methods" and isinstance(judged, JudgedStudy):
        return any(len(each.ratings) for each in judged.every_question)
    return bool(len(judged.ratings))


def _opening(judged: Judged) -> list[FindingsSection]:
    """What a reader must know before any figure."""
    if isinstance(judged, JudgedStudy) and judged.not_blind:
        return [FindingsSection("", [Paragraph(judged.not_blind, "warning")])]
    return []


def _sections(judged: Judged, name: str) -> list[FindingsSection]:
    if name not in PARTS or not PARTS[name].is_for(judged):
        known = ", ".join(parts_of(judged))
        raise NotFound(f"These findings have no part called {quoted(name)}. They have {known}.")
    if not _has_answers(judged, name):
        advice = "Figures appear as soon as a person answers an item that the filters let through."
        notes = [Paragraph(note, "note") for note in (advice, *agreement.unanswered(judged))]
        return [FindingsSection("No judgments", notes)]
    return list(PARTS[name].write(judged))
