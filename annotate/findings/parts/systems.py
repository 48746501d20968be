"""Where each system stands among the judges."""

from collections.abc import Iterator, Mapping

import numpy as np

from annotate.findings import charts
from annotate.findings.document import (
    COEFFICIENT,
    COUNT,
    P_VALUE,
    POINTS,
    Column,
    FindingsSection,
    FindingsTable,
    Paragraph,
    Piece,
    cell,
    counted,
)
from annotate.findings.parts.tables import COMPARED, compared, confusion_table
from annotate.findings.predictions import Scored, scored_by_system
from annotate.findings.queries import JudgedStudy
from causalweb.core import stats
from causalweb.core.items import Kind
from causalweb.core.stats.estimate import Floats
from causalweb.core.stats.pairs import WELL_SHARED
from causalweb.core.systems.prediction import TIE_TOLERANCE

SYSTEM = Column("system", "System")

_TO_ADD = "To add a slow system, evaluate it on the dataset. To add your own, upload it there."

# By item, how far a system leans toward the kind's first answer. A tie is 0.
Margins = dict[str, float]
Standings = Mapping[str, stats.Standing]


def applies(judged: JudgedStudy) -> bool:
    """Whether the answers are ones that a system gives too, or ratings that a score can follow."""
    return judged.gives_answers or judged.level is not stats.Level.NOMINAL


def sections(judged: JudgedStudy) -> Iterator[FindingsSection]:
    if not (found := scored_by_system(judged)):
        yield FindingsSection("No system has scores for these items", [Paragraph(_TO_ADD, "note")])
        return
    leanings = {title: _margins(judged, own) for title, own in found.items()}
    if not judged.gives_answers:
        yield FindingsSection("Do scores follow the ratings?", [*_against_means(judged, leanings)])
        return
    yes, no = judged.kind.answers
    ratings, seed = judged.ratings, judged.options.seed
    standings = {
        title: stats.among_people(ratings, margins, positive=yes, negative=no, seed=seed)
        for title, margins in leanings.items()
    }
    yield FindingsSection(
        "Does a system judge like a person?", [*_verdicts(standings), _note(judged, found)]
    )
    yield FindingsSection("In the range of people", list(_range(judged, standings)))
    yield FindingsSection("Is a system surer where people are?", list(_sureness(standings)))


def _verdicts(standings: Standings) -> Iterator[Piece]:
    for title, standing in standings.items():
        yield Paragraph(standing.verdict.about(title))
    differences = {title: standing.difference for title, standing in standings.items()}
    caption = (
        "Leaving one judge out: how much more often the system agrees with the remaining judges "
        "than that judge does, in percentage points, with 95% intervals."
    )
    if any(difference.value is not None for difference in differences.values()):
        axis = charts.percent_axis("System minus judge", rangemode="tozero", zerolinewidth=2)
        yield charts.intervals("left-out", differences, spec=POINTS, x=axis, description=caption)
    yield FindingsTable(
        "systems",
        "Each system's raw agreement with the judges, minus that of a judge, with 95% intervals.",
        [
            SYSTEM,
            Column("difference", "System minus judge", POINTS),
            Column("verdict", "Verdict"),
            Column("items", "Items", COUNT),
            Column("ties", "Ties", COUNT),
        ],
        [
            [title, s.difference, s.verdict.replace("_", " "), s.difference.n, s.ties]
            for title, s in standings.items()
        ],
    )


def _note(judged: JudgedStudy, found: Mapping[str, Scored]) -> Paragraph:
    network = judged.sole_network
    note = (
        f"{f'Scores come from the network {network}.' if network else 'Scores are as stored.'} A "
        f"tie, as where a system has no evidence, is half an answer for each side. {_TO_ADD}"
    )
    if judged.kind == Kind.PAIR and any(own.threshold is None for own in found.values()):
        note += " A system with no threshold of its own says yes as often as the judges did."
    if not set(judged.kind.answers).issuperset(judged.ratings.labels):
        note += " A system can only choose a direction, so it differs from every other answer."
    if judged.not_blind:
        note += " Seen scores may draw people toward a system: check on blind judgments only."
    return Paragraph(note, "note")


def _range(judged: JudgedStudy, standings: Standings) -> Iterator[Piece]:
    if spread := next((standing.human_range for standing in standings.values()), None):
        yield Paragraph(
            f"Two judges agree with a Scott's π of {cell(spread.mean)} on average, from "
            f"{cell(spread.lowest)} to {cell(spread.highest)} over the "
            f"{counted(spread.pairs, 'pair')} with {WELL_SHARED} shared items or more."
        )
        pairs = judged.ratings.all_pairs
        people = pairs.pi[pairs.shared >= WELL_SHARED]
        pis = {title: standing.pi_by_judge for title, standing in standings.items()}
        yield charts.human_range(people.tolist(), {title: pi for title, pi in pis.items() if pi})
    yield FindingsTable(
        "human-range",
        "The human-range figure of Grivaz (2012): the chance that two people agree as little as "
        "the system and a judge do. It only describes: take the verdict from leaving one out.",
        [SYSTEM, Column("scott_pi", "Mean π", COEFFICIENT), Column("chance", "Chance", P_VALUE)],
        [[title, s.scott_pi, s.range_probability] for title, s in standings.items()],
    )
    rows = [
        [title, judge, *compared(comparison)]
        for title, standing in standings.items()
        for judge, comparison in standing.with_judges.items()
    ]
    caption = "Each system's agreement with the judges who answered most, with 95% intervals."
    columns = [SYSTEM, Column("judge", "Judge"), *COMPARED]
    yield FindingsTable(
        "system-judge", caption, columns, rows, shown=len(rows), folded="Judge by judge"
    )
    for number, (title, standing) in enumerate(standings.items(), 1):
        yield confusion_table(
            judged,
            f"system-confusion-{number}",
            standing.confusion,
            rows="System ↓ judge →",
            caption=f"Every judgment, by the answer of {title} to its item.",
            folded=f"The answers of {title} against the judges'",
        )


def _sureness(standings: Standings) -> Iterator[Piece]:
    correlations = {title: standing.margin_correlation for title, standing in standings.items()}
    surer = [title for title, rho in correlations.items() if rho.interval and rho.interval[0] > 0]
    yield Paragraph(
        f"A wider margin goes with a more one-sided vote for {', '.join(surer)}."
        if surer
        else "For no system is a wider margin shown to go with a more one-sided vote."
    )
    caption = "The size of each system's margin against that of the vote, with 95% intervals."
    yield _correlation_table("margins", caption, correlations)


def _against_means(judged: JudgedStudy, found: Mapping[str, Margins]) -> Iterator[Piece]:
    means = dict(zip(judged.ratings.items, stats.averages(judged.ratings)[0].tolist(), strict=True))
    yes = judged.kind.answers[0]
    yield Paragraph(
        "The judges gave ratings, and a system gives none. These figures show whether it leans "
        f"more toward the answer “{yes}” on the items that people rated higher."
    )
    correlations = {
        title: stats.rank_correlation(list(m.values()), [means[key] for key in m])
        for title, m in found.items()
    }
    caption = "Each system's score against the mean rating, with 95% intervals."
    yield _correlation_table("scores", caption, correlations)


def _correlation_table(
    name: str, caption: str, found: Mapping[str, stats.Estimate]
) -> FindingsTable:
    columns = [SYSTEM, Column("items", "Items", COUNT), Column("rho", "Spearman's ρ", COEFFICIENT)]
    return FindingsTable(
        name, caption, columns, [[title, rho.n, rho] for title, rho in found.items()]
    )


def _margins(judged: JudgedStudy, scored: Scored) -> Margins:
    first, *others = scored.rows.T
    if others:
        margins = first - others[0]
        margins[abs(margins) <= TIE_TOLERANCE * np.maximum(abs(first), abs(others[0]))] = 0
    elif scored.threshold is None:
        margins = first - _matched_threshold(judged, first)
    else:
        margins = first - scored.threshold
    return dict(zip(scored.keys, margins.tolist(), strict=True))


def _matched_threshold(judged: JudgedStudy, scores: Floats) -> float:
    """Lets the system say yes as often as the judges did. It sees no item's own answers."""
    labels = judged.ratings.labels
    yes = np.mean(judged.ratings.current[2] == labels.index("yes")) if "yes" in labels else 0
    return float(np.quantile(scores, 1 - yes))
