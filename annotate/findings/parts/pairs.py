"""Judge by judge, and label by label."""

from collections.abc import Iterator

from annotate.findings import charts
from annotate.findings.document import (
    COEFFICIENT,
    Column,
    Control,
    Piece,
    Section,
    Table,
    Text,
    cell,
)
from annotate.findings.judged import Judged
from annotate.findings.parts.tables import COMPARED, compared, confusion_table
from causalweb.core import stats
from causalweb.core.stats.confusion import answer_pairs

MOST_JUDGES = 10

Pairs = dict[tuple[str, str], stats.Comparison]


def sections(judged: Judged) -> Iterator[Section]:
    around, seed = judged.options.first or None, judged.options.seed
    pairs = stats.pairwise(judged.ratings, most=MOST_JUDGES, around=around, seed=seed)
    yield Section("Judge by judge", list(_judge_by_judge(judged, pairs)))
    yield Section("Which answers are taken for which", list(_confusions(judged, pairs)))


def _judge_by_judge(judged: Judged, pairs: Pairs) -> Iterator[Piece]:
    judges = list(dict.fromkeys(judge for pair in pairs for judge in pair))
    columns = [Column("first", "Judge"), Column("second", "With"), *COMPARED]
    rows = {pair: [*pair, *compared(comparison)] for pair, comparison in pairs.items()}
    measure, figures = "Cohen's κ", {pair: found.cohen_kappa for pair, found in pairs.items()}
    if judged.level is not stats.Level.NOMINAL:  # κ gives no credit for coming close
        measure, figures = f"{judged.level} α", {pair: _alpha(judged, pair) for pair in pairs}
        columns.append(Column("alpha", measure, COEFFICIENT))
        rows = {pair: [*row, figures[pair]] for pair, row in rows.items()}
    defined = {pair: found.value for pair, found in figures.items() if found.value is not None}
    if len(defined) > 1:
        low, *_, high = (
            f"{cell(defined[pair])} ({' and '.join(pair)})"
            for pair in sorted(defined, key=defined.__getitem__)
        )
        yield Text(f"Between two of the judges below, {measure} runs from {low} to {high}.")
    if len(judges) < len(judged.ratings.judges):
        yield Text(
            f"These are {len(judges)} of the {len(judged.ratings.judges):,} judges, chosen to "
            f"share many items with {judged.options.first or 'the busiest one'}.",
            "note",
        )
    if len(judges) > 2:
        undefined = any(figure.value is None for figure in figures.values())
        dashes = " A dash is undefined, and the table says why." if undefined else ""
        yield charts.heat_map(judges, figures, f"Each pair's {measure}.{dashes}")
    caption = "Agreement between each two judges, with 95% intervals."
    folded = "Each pair, with intervals" if len(judges) > 4 else ""
    yield Table("pairs", caption, columns, list(rows.values()), shown=len(rows), folded=folded)


def _alpha(judged: Judged, pair: tuple[str, str]) -> stats.Estimate:
    both = judged.ratings.of_judges(*pair)
    return stats.agreement(both, level=judged.level, seed=judged.options.seed).alpha


def _confusions(judged: Judged, pairs: Pairs) -> Iterator[Piece]:
    judges = judged.ratings.judges
    first, second = _chosen(judged, pairs)
    pooled = answer_pairs(judged.ratings, judged.groups)
    differing = {pair: count for pair, count in pooled.items() if pair[0] != pair[1] and count}
    if len(differing) > 2:
        a, b = max(differing, key=differing.__getitem__)
        yield Text(
            f"Where two judges differ, it is most often between “{judged.word(a)}” and "
            f"“{judged.word(b)}”: {2 * differing[a, b] / sum(differing.values()):.1%} of the time."
        )
    if len(judges) > 2:
        yield confusion_table(
            judged,
            "confusion",
            pooled,
            rows="One judge ↓ another →",
            caption="Every two answers to the same item, counted in both orders.",
        )
        chosen = {"judges": judges, "first": first, "second": second}
        yield Control("annotate/findings/_choose_pair.html", chosen)
    if first == second:
        yield Text("Choose two different judges to compare their answers.", "note")
        return
    both = stats.pairwise(judged.ratings.of_judges(first, second), seed=judged.options.seed)
    [((first, second), comparison)] = both.items()
    if not comparison.raw.n:
        yield Text(f"The agreement of {first} and {second} is {comparison.raw}.")
        return
    yield confusion_table(
        judged,
        "pair-confusion",
        comparison.confusion,
        rows=f"{first} ↓ {second} →",
        caption=f"The answers of {first} and {second} to their {comparison.raw.n:,} shared items.",
    )


def _chosen(judged: Judged, pairs: Pairs) -> tuple[str, str]:
    """The two that were asked for, or else those who share the most items."""
    first, second = judged.options.first, judged.options.second
    if first and second:
        return first, second
    a, b = max((p for p in pairs if not first or first in p), key=lambda p: pairs[p].raw.n)
    return (b, a) if b == first else (a, b)
