"""How each system stood to a judge, over all the items that the judge answered."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import median

from annotate.comparing import Comparison
from annotate.sheets import Outcome
from causalweb.core.items import Kind


@dataclass
class Tally:
    """For pair items, `scores` has the system's scores under the answer that the judge gave."""

    title: str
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


def tallies(comparisons: Iterable[Comparison]) -> list[Tally]:
    found: dict[str, Tally] = {}
    for each in comparisons:
        for column in each.columns if each.answer else ():
            verdict = column.verdict
            tally = found.setdefault(verdict.system, Tally(verdict.title))
            tally.agreed += column.agrees is True
            tally.differed += column.agrees is False
            tally.ties += verdict.outcome == Outcome.TIE
            tally.no_evidence += verdict.outcome == Outcome.NO_EVIDENCE
            if each.kind == Kind.PAIR:
                tally.scores[each.yours].append(verdict.alternatives[0].score)
    return list(found.values())
