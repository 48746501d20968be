"""How well the judges agreed: all together, two by two, and item by item."""

from collections.abc import Iterator
from typing import cast

from annotate.findings import charts
from annotate.findings.document import (
    COEFFICIENT,
    COUNT,
    Column,
    FindingsSection,
    FindingsTable,
    PageForm,
    Paragraph,
    Piece,
    Value,
    cell,
    counted,
)
from annotate.findings.parts import answers, outsiders, spans, ticks
from annotate.findings.parts.tables import (
    COMPARED,
    agreement_figures,
    compared,
    confusion_table,
    item_table,
    table_of,
)
from annotate.findings.queries import Judged, JudgedStudy, Measure
from annotate.queries import current_judgments
from causalweb.core import stats
from causalweb.core.stats.bootstrap import FEW_ITEMS
from causalweb.core.stats.coefficients import few_items_warning
from causalweb.core.stats.confusion import answer_pairs
from causalweb.core.stats.ratings import MAX_LABELS

# What Krippendorff (2004, p. 241) asks of α.
RELIABLE, TENTATIVE = 0.8, 0.667
DISPUTED = 100
MOST_JUDGES = 10

Pairs = dict[tuple[str, str], stats.Comparison]


def sections(judged: Judged) -> Iterator[FindingsSection]:
    study = cast(JudgedStudy, judged)  # only a study has answers that are not one value
    if judged.measure is Measure.TEXT:
        pieces: list[Piece] = [Paragraph(size(judged)), *_notes(judged), answers.of_people(study)]
        yield FindingsSection("What the judges wrote", pieces)
        return
    yield FindingsSection("How well the judges agreed", list(_overall(judged)))
    if isinstance(judged, JudgedStudy) and any(judge.excluded for judge in judged.people):
        yield FindingsSection("With and without the excluded judges", list(_exclusions(judged)))
    if judged.measure is Measure.TICKS:
        yield FindingsSection("Option by option", [ticks.option_table(study)])
    elif judged.measure is Measure.SPANS:
        yield from outsiders.expert_sections(study)
        yield FindingsSection("What the judges marked", [answers.of_people(study)])
    elif judged.agreement.raw.n:
        yield from _pair_sections(judged)
        yield FindingsSection("The most disputed items", [_disputed(judged)])


def _summary(judged: Judged) -> str:
    if judged.measure is Measure.TICKS:
        return ticks.summary(cast(JudgedStudy, judged))
    if judged.measure is Measure.SPANS:
        return spans.summary(cast(JudgedStudy, judged))
    raw, alpha = judged.agreement.raw, judged.agreement.alpha
    if raw.value is None:
        return f"Agreement is undefined: {raw.reason}."
    same = f"Two judges of the same item gave the same answer {raw.value:.1%} of the time. "
    opening = "" if judged.is_scale else same
    if alpha.value is None:
        return f"{opening}Agreement beyond chance is undefined: {alpha.reason}."
    return (
        f"{opening}Allowing for chance, Krippendorff's α ({judged.level}) is {cell(alpha)}, where "
        f"0 is chance and 1 is perfect. {_reading(alpha.value, alpha.interval)}"
    )


def size(judged: Judged) -> str:
    ratings, is_later = judged.ratings, isinstance(judged, JudgedStudy) and judged.question.position
    given = counted(len(ratings), "answer" if is_later else "judgment")
    judges, items = counted(len(ratings.judges), "judge"), counted(len(ratings.items), "item")
    return f"{judges} gave {given} {'on' if is_later else 'of'} {items}."


def _overall(judged: Judged) -> Iterator[Piece]:
    yield Paragraph(f"{size(judged)} {_summary(judged)}")
    yield from (Paragraph(warning, "warning") for warning in _warnings(judged))
    caption = "Agreement on the items with two answers or more, with 95% intervals."
    yield table_of("agreement", caption, [_figures(judged)])
    if judged.measure is Measure.SPANS:
        yield Paragraph(spans.MEASURE, "note")
    elif judged.measure is Measure.TICKS:
        yield Paragraph(ticks.MEASURE, "note")
    elif judged.is_scale and not judged.ratings.is_fine_scale:
        yield Paragraph("Of these figures, only α gives credit for coming close.", "note")
    yield from _notes(judged)


def _warnings(judged: Judged) -> Iterator[str]:
    if judged.measure.is_one_value:
        yield from judged.agreement.warnings
    elif 0 < (shared := int((judged.ratings.answers_per_item > 1).sum())) < FEW_ITEMS:
        yield few_items_warning(shared)


def _notes(judged: Judged) -> Iterator[Paragraph]:
    if note := " ".join([*unanswered(judged), *left_out(judged)]):
        yield Paragraph(note, "note")


def unanswered(judged: Judged) -> Iterator[str]:
    """How often the question was asked and answered, and what became of answers that are none."""
    missing = judged.ratings.missing
    if not isinstance(judged, JudgedStudy):
        if missing:
            yield f"A blank is a missing answer, not a label ({missing:,} in all)."
        return
    scheme, answered = judged.scheme, len(judged.given.answers)
    if judged.question.position:
        total = judged.judgments.count()
        if scheme.depends_on or not scheme.required or answered < total:
            yield (
                f"It was asked in {judged.asked:,} of {counted(total, 'judgment')}, and answered "
                f"in {answered:,}." + " A blank is not an answer." * (answered < judged.asked)
            )
    if missing:
        yield f"“Don't know” counts as a missing answer ({missing:,} in all)."
    elif scheme.unknown and judged.options.unknown:
        yield "“Don't know” counts as a label."
    if judged.is_rounded:
        yield f"Ratings are rounded to {MAX_LABELS - 1:,} even steps of the slider."


def left_out(judged: Judged) -> Iterator[str]:
    """A sentence for each kind of judgment that is not among those analysed."""
    if not isinstance(judged, JudgedStudy):
        return
    surplus = current_judgments(judged.study).filter(surplus=True, judge__is_model=False)
    if late := surplus.filter(judge__excluded=False).count():
        yield f"Late answers to items that were already full are left out ({late:,} in all)."
    if experts := len(judged.expert_answers):
        yield f"The expert is not counted among the judges ({counted(experts, 'answer')})."


def _exclusions(judged: JudgedStudy) -> Iterator[Piece]:
    counts = "count" if judged.options.excluded else "leave out"
    yield Paragraph(f"All other figures {counts} the excluded judges.", "note")
    yield table_of(
        "exclusions",
        "Agreement with and without the excluded judges, with 95% intervals.",
        [
            {Column("judges", "Judges"): title, **_figures(judged.with_excluded(excluded))}
            for title, excluded in (("Without them", False), ("With them", True))
        ],
    )
    yield FindingsTable(
        "excluded-judges",
        "The excluded judges.",
        [Column("judge", "Judge"), Column("reason", "Reason"), Column("items", "Items", COUNT)],
        [[j.pseudonym, j.exclusion_reason, j.answered] for j in judged.people if j.excluded],
    )


def _figures(judged: Judged) -> dict[Column, Value]:
    if judged.measure is Measure.TICKS:
        return ticks.figures(cast(JudgedStudy, judged))
    if judged.measure is Measure.SPANS:
        return spans.figures(cast(JudgedStudy, judged))
    return agreement_figures(judged.agreement)


def _reading(alpha: float, interval: tuple[float, float] | None) -> str:
    bar = RELIABLE if alpha >= RELIABLE else TENTATIVE
    use = "reliable data" if bar == RELIABLE else "tentative conclusions"
    verb = "meets" if alpha >= bar else "is below"
    doubt = ", though the interval spans it" if interval and interval[0] < bar < interval[1] else ""
    return f"That {verb} the {bar} that Krippendorff asks of {use}{doubt}."


def _disputed(judged: Judged) -> Piece:
    votes = stats.most_disputed(judged.ratings, level=judged.level, most=DISPUTED)
    if not votes:
        return Paragraph("The judges differ on no item.")
    rows = {vote.item: [judged.tally(vote.counts)] for vote in votes}
    caption = f"The items whose answers lie furthest apart, up to {DISPUTED}."
    return item_table(judged, "disputed", caption, [Column("answers", "Answers")], rows)


def _pair_sections(judged: Judged) -> Iterator[FindingsSection]:
    around, seed = judged.options.first or None, judged.options.seed
    pairs = stats.pairwise(judged.ratings, most=MOST_JUDGES, around=around, seed=seed)
    yield FindingsSection("Judge by judge", list(_judge_by_judge(judged, pairs)))
    yield FindingsSection("Which answers are taken for which", list(_confusions(judged, pairs)))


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
        yield Paragraph(f"Between two of the judges below, {measure} runs from {low} to {high}.")
    if len(judges) < len(judged.ratings.judges):
        yield Paragraph(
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
    yield FindingsTable(
        "pairs", caption, columns, list(rows.values()), shown=len(rows), folded=folded
    )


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
        yield Paragraph(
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
        yield PageForm("annotate/findings/_choose_pair.html", chosen)
    if first == second:
        yield Paragraph("Choose two different judges to compare their answers.", "note")
        return
    both = stats.pairwise(judged.ratings.of_judges(first, second), seed=judged.options.seed)
    [((first, second), comparison)] = both.items()
    if not comparison.raw.n:
        yield Paragraph(f"The agreement of {first} and {second} is {comparison.raw}.")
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
