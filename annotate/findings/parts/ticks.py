"""Findings on a question whose judges tick any of its options."""

from collections import Counter
from collections.abc import Iterator

from annotate.findings.document import (
    COEFFICIENT,
    COUNT,
    SHARE,
    Column,
    FindingsTable,
    Paragraph,
    Piece,
    Value,
    cell,
    counted,
)
from annotate.findings.parts.tables import ITEMS, agreement_figures, item_table, table_of
from annotate.findings.queries import JudgedStudy
from causalweb.core import stats

OPTION = Column("option", "Option")
MEASURE = (
    "α over all options takes two answers to lie as far apart as the options that only one of them "
    "ticked. F1 is twice the options that both ticked, over all their ticks, and does not allow "
    "for chance."
)


def figures(judged: JudgedStudy) -> dict[Column, Value]:
    alpha, found = _alpha(judged), stats.overlap(_sets(judged).values(), seed=judged.options.seed)
    return {
        ITEMS: alpha.n,
        Column("alpha", "Krippendorff's α (all options)", COEFFICIENT): alpha,
        Column("raw", "The very same ticks", SHARE): found.exact,
        Column("f1", "F1 of the ticks", COEFFICIENT): found.f1,
    }


def summary(judged: JudgedStudy) -> str:
    if (alpha := _alpha(judged)).value is None:
        return f"Agreement beyond chance is undefined: {alpha.reason}."
    return (
        f"Over all options, Krippendorff's α is {cell(alpha)}, where 0 is chance and 1 is perfect."
    )


def for_methods(judged: JudgedStudy) -> str:
    if (alpha := _alpha(judged)).value is None:
        return f"Krippendorff's α is undefined: {alpha.reason}"
    return (
        "we measured agreement by Krippendorff's α over all options, with the Hamming distance "
        f"between sets of ticks, which was {cell(alpha)} on {counted(alpha.n, 'item')}"
    )


def option_table(judged: JudgedStudy) -> FindingsTable:
    items, judges, answers = judged.given
    chosen, rows = [judged.scheme.chosen(answer) for answer in answers], []
    for option in judged.scheme.values:
        labels = [as_label(option in ticked) for ticked in chosen]
        ratings = stats.Ratings.from_columns(items, judges, labels)
        row: dict[Column, Value] = {OPTION: judged.word(option)}
        row[Column("ticked", "Ticked", COUNT)] = labels.count(as_label(True))
        rows.append(row | agreement_figures(stats.agreement(ratings, seed=judged.options.seed)))
    caption = "Agreement on whether to tick each option, with 95% intervals."
    return table_of("options", caption, rows)


def majorities(judged: JudgedStudy) -> dict[str, dict[str, str]]:
    """By option and then by item, whether most judges ticked it. Ties are left out."""
    found: dict[str, dict[str, str]] = {option: {} for option in judged.scheme.values}
    for key, answers in _sets(judged).items():
        for option, labels in found.items():
            if lead := 2 * sum(option in answer for answer in answers) - len(answers):
                labels[key] = as_label(lead > 0)
    return found


def decided(judged: JudgedStudy) -> Iterator[Piece]:
    sets, most, keys = _sets(judged), majorities(judged), judged.ratings.items
    yield Paragraph(
        "An item's consensus is the options that more than half of its judges ticked. An option "
        "that just half ticked is tied."
    )
    columns = [OPTION, Column("ticked", "Most ticked it", COUNT)]
    columns += [Column("not_ticked", "Most did not", COUNT), Column("tied", "Tied", COUNT)]
    counts = {option: Counter(map(labels.get, keys)) for option, labels in most.items()}
    outcomes = as_label(True), as_label(False), None
    rows: list[list[Value]] = [
        [judged.word(option), *(count[outcome] for outcome in outcomes)]
        for option, count in counts.items()
    ]
    yield FindingsTable("labels", "Items by option.", columns, rows, shown=len(rows))

    def options_with(key: str, label: str | None) -> str:
        return "; ".join(judged.word(o) for o, labels in most.items() if labels.get(key) == label)

    columns = [Column("consensus", "Consensus"), Column("tied", "Tied")]
    columns += [Column("judges", "Judges", COUNT), Column("answers", "Ticks")]
    by_item: dict[str, list[Value]] = {}
    for key in keys:
        ticks = Counter(option for answer in sets[key] for option in answer)
        ticked, tied = options_with(key, as_label(True)), options_with(key, None)
        by_item[key] = [ticked, tied, len(sets[key]), judged.tally(dict(sorted(ticks.items())))]
    yield item_table(judged, "consensus", "Each item's consensus.", columns, by_item)


def as_label(is_ticked: bool) -> str:
    return "ticked" if is_ticked else "not ticked"


def _sets(judged: JudgedStudy) -> dict[str, list[frozenset[str]]]:
    chosen = {a: frozenset(judged.scheme.chosen(a)) for a in set(judged.given.answers)}
    return {key: [chosen[a] for a in answers] for key, answers in judged.given.by_item().items()}


def _alpha(judged: JudgedStudy) -> stats.Estimate:
    return stats.alpha_of_sets(_sets(judged).values(), seed=judged.options.seed)
