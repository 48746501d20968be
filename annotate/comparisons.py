"""A judge's answers beside the systems' scores: the table of one item, and tallies of them all."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median

from annotate.scores import sample_scores
from annotate.sheets import Alternative, ScoreOutcome, Sheet, SystemVerdict
from causalweb.core.items import Kind
from causalweb.systems.models import System


@dataclass(frozen=True)
class ScoreCell:
    """One system's score for one answer, with the length of its bar as `share`.

    That is the share of the system's higher score, or for a pair item of the items that got less.
    """

    scored: Alternative
    pick: str
    share: float
    system: System


@dataclass(frozen=True)
class ScoreRow:
    text: str
    is_yours: bool
    cells: list[ScoreCell]


def side_by_side(sheet: Sheet) -> list[ScoreRow]:
    """The table of scores: a row for each alternative, and a cell for each system."""
    if not sheet.scores:
        return []
    if sheet.kind == Kind.PAIR:
        sample = sample_scores(sheet.assignment.judge.study)
        cells = [_among_others(each, sample.get(each.shown.name, ())) for each in sheet.scores]
        # Systems score causing, whatever the item claims.
        text = (
            "{cause} → {effect}"
            if sheet.link in ("→", "causes")
            else "Does “{cause}” cause “{effect}”?"
        )
        return [ScoreRow(text.format_map(sheet.item), False, cells)]
    return [
        ScoreRow(text, value == sheet.graded_answer, [_cell(each, n) for each in sheet.scores])
        for n, (value, text) in enumerate(sheet.alternatives.items())
    ]


def _cell(verdict: SystemVerdict, n: int) -> ScoreCell:
    scored = verdict.alternatives[n]
    share = scored.score / verdict.scores[0] if scored.score > 0 else 0
    pick = "Its pick" if verdict.answer == scored.value else ""
    return ScoreCell(scored, pick, share, verdict.shown.system)


def _among_others(verdict: SystemVerdict, others: Sequence[float]) -> ScoreCell:
    [scored] = verdict.alternatives
    lower = sum(score < scored.score for score in others) if scored.score else 0
    pick = verdict.pick and f"Its pick: {verdict.pick}"
    return ScoreCell(scored, pick, lower / max(len(others), 1), verdict.shown.system)


@dataclass
class SystemTally:
    """How often a system agreed with a judge, over all the items that the judge answered.

    For pair items, `scores` has the system's scores under each option that the judge chose.
    """

    title: str
    items: int = 0
    agreed: int = 0
    differed: int = 0
    ties: int = 0
    no_evidence: int = 0
    scores: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    @property
    def picks(self) -> int:
        return self.agreed + self.differed

    @property
    def medians(self) -> list[tuple[str, int, float]]:
        """Each answer, how often the judge gave it, and the system's median score there."""
        return [(a, len(found), median(found)) for a, found in sorted(self.scores.items())][::-1]


def tallies(sheets: Iterable[Sheet]) -> list[SystemTally]:
    found: dict[str, SystemTally] = {}
    for sheet in (each for each in sheets if each.answer):
        for verdict in sheet.scores or ():
            tally = found.setdefault(verdict.shown.name, SystemTally(verdict.shown.title))
            tally.items += 1
            tally.agreed += verdict.agrees is True
            tally.differed += verdict.agrees is False
            tally.ties += verdict.outcome == ScoreOutcome.TIE
            tally.no_evidence += verdict.outcome == ScoreOutcome.NO_EVIDENCE
            if sheet.kind == Kind.PAIR and sheet.study.question.scheme.answers_at_once:
                tally.scores[sheet.yours].append(verdict.scores[0])
    return list(found.values())
