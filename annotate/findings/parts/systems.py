"""Where each system stands among the judges."""

from collections.abc import Callable, Iterator, Mapping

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
    Value,
    cell,
    counted,
)
from annotate.findings.parts.tables import COMPARED, ITEMS, RHO, compared, confusion_table
from annotate.findings.predictions import Scored, scored_by_system
from annotate.findings.queries import JudgedStudy, Measure
from annotate.questions import parts_quoted
from causalweb.core import stats
from causalweb.core.claims import Relation
from causalweb.core.items import Kind, PairItem
from causalweb.core.stats.estimate import Floats
from causalweb.core.stats.pairs import WELL_SHARED
from causalweb.core.systems.prediction import TIE_TOLERANCE

SYSTEM = Column("system", "System")

_TO_ADD = "To add a slow system, evaluate it on the dataset. To add your own, upload it there."
_SIDES = {
    Kind.CHOICE: ("the first alternative", "the second alternative"),
    Kind.DIRECTION: ("first → second", "second → first"),
}

# By item, how far a system leans toward the kind's first answer. A tie is 0.
Margins = dict[str, float]
Reading = Callable[[Floats], Floats]
Standings = Mapping[str, stats.Standing]


def applies(judged: JudgedStudy) -> bool:
    """Whether the answers are ones that a system gives too, or ratings that a score can follow."""
    is_rated = judged.measure is Measure.RATINGS or judged.level is not stats.Level.NOMINAL
    return judged.gives_answers or is_rated


def sections(judged: JudgedStudy) -> Iterator[FindingsSection]:
    if not (found := scored_by_system(judged)):
        yield FindingsSection("No system has scores for these items", [Paragraph(_TO_ADD, "note")])
        return
    if not judged.gives_answers:
        yield FindingsSection("Do scores follow the ratings?", [*_against_means(judged, found)])
        return
    apart = _of_preventing(judged)
    leanings = {
        title: {key: margin for key, margin in _margins(judged, own).items() if key not in apart}
        for title, own in found.items()
        if not apart.issuperset(own.keys)
    }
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


def _of_preventing(judged: JudgedStudy) -> set[str]:
    """The items on which a yes says the opposite of a high score."""
    pairs = (item for item in judged.items.values() if isinstance(item, PairItem))
    return {item.key for item in pairs if item.relation == Relation.PREVENTS}


def _source(judged: JudgedStudy) -> str:
    network = judged.sole_network
    return f"Scores come from the network {network}." if network else "Scores are as stored."


def _note(judged: JudgedStudy, found: Mapping[str, Scored]) -> Paragraph:
    note = (
        f"{_source(judged)} A tie, as where a system has no evidence, is half an answer for each "
        f"side. {_TO_ADD}"
    )
    if judged.kind == Kind.PAIR and any(own.threshold is None for own in found.values()):
        note += " A system with no threshold of its own says yes as often as the judges did."
    if apart := _of_preventing(judged):
        claims = counted(len(apart), "claim")
        note += f" Systems score causing, which leaves out {claims} of preventing."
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
    rows: list[list[Value]] = [[title, rho.n, rho] for title, rho in correlations.items()]
    yield FindingsTable("margins", caption, [SYSTEM, ITEMS, RHO], rows)


def _against_means(judged: JudgedStudy, found: Mapping[str, Scored]) -> Iterator[Piece]:
    (score, read), *others = _readings(judged).items()
    yield Paragraph(
        "The judges gave ratings, and a system gives none. These figures show how well a system "
        f"ranks the items as their mean ratings do, going by {score}."
    )

    def rows(score: str, read: Reading) -> Iterator[list[Value]]:
        for title, own in found.items():
            rho = stats.rank_correlation(read(own.rows), [judged.means[key] for key in own.keys])
            yield [title, rho.n, rho, score]

    columns, main = [SYSTEM, ITEMS, RHO, Column("score", "Score used")], list(rows(score, read))
    caption = "Each system's score against the mean rating, with 95% intervals."
    figures = {str(row[0]): rho for row in main if isinstance(rho := row[2], stats.Estimate)}
    if any(rho.value is not None for rho in figures.values()):
        axis = charts.axis("Spearman's ρ", rangemode="tozero", zerolinewidth=2)
        yield charts.intervals("scores", figures, spec=COEFFICIENT, x=axis, description=caption)
    yield FindingsTable("scores", caption, columns, main)
    if others:
        yield Paragraph(
            "A system has two scores for such an item, and the question does not quote just one "
            "of {first} and {second}. If it is about another reading of the two, take that one.",
            "note",
        )
        rest = [row for reading in others for row in rows(*reading)]
        folded = "Other readings of the two scores"
        yield FindingsTable("other-scores", caption, columns, rest, shown=len(rest), folded=folded)
    yield Paragraph(f"{_source(judged)} {_TO_ADD}", "note")


def _readings(judged: JudgedStudy) -> dict[str, Reading]:
    """What of an item's scores the ratings could follow, with the likeliest first."""
    if judged.kind == Kind.PAIR:
        return {"its score for the pair": lambda rows: rows[:, 0]}
    first, second = _SIDES[judged.kind]
    sides: dict[str, dict[str, Reading]] = {
        "first": {f"its score for {first}": lambda rows: rows[:, 0]},
        "second": {f"its score for {second}": lambda rows: rows[:, 1]},
    }
    if len(quoted := sides.keys() & parts_quoted(judged.question.prompt)) == 1:
        return sides[quoted.pop()]
    return {
        f"its score for {first}, minus that for {second}": _lead,
        **sides["first"],
        **sides["second"],
        "the higher of its two scores": lambda rows: rows.max(axis=1),
    }


def _lead(rows: Floats) -> Floats:
    first, second = rows.T
    is_tie = abs(first - second) <= TIE_TOLERANCE * np.maximum(abs(first), abs(second))
    return np.where(is_tie, 0, first - second)


def _margins(judged: JudgedStudy, scored: Scored) -> Margins:
    first, *others = scored.rows.T
    if others:
        margins = _lead(scored.rows)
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
