"""Follow-up questions that take yes or no, against the causal answer (Grivaz 2012, §3.3.2)."""

from collections import Counter
from collections.abc import Iterator

from annotate.findings.document import (
    COUNT,
    P_VALUE,
    Column,
    FindingsSection,
    FindingsTable,
    Paragraph,
    Piece,
    Value,
)
from annotate.findings.queries import JudgedStudy, Measure
from annotate.models import Question
from causalweb.core import stats

COLUMNS = (
    Column("characteristic", "Characteristic"),
    Column("causal_yes", "Causal: holds", COUNT),
    Column("causal_no", "Causal: fails", COUNT),
    Column("other_yes", "Not causal: holds", COUNT),
    Column("other_no", "Not causal: fails", COUNT),
    Column("p_value", "Fisher's p", P_VALUE),
)


def applies(judged: JudgedStudy) -> bool:
    """Whether some answers name a cause and others none, and characteristics are asked."""
    names_cause = {bool(option.cause) for option in judged.scheme.options}
    is_first = judged.has_labels and not judged.question.position
    return is_first and names_cause == {True, False} and bool(_asked(judged))


def sections(judged: JudgedStudy) -> Iterator[FindingsSection]:
    with_cause = {option.value for option in judged.scheme.options if option.cause}
    known = judged.judgments.exclude(answer=judged.scheme.unknown)
    seen = Counter(
        (name, answer in with_cause, value)
        for answer, details in known.values_list("answer", "details")
        for name, value in details.items()
    )
    rows: list[list[Value]] = []
    toward = against = 0
    for question in _asked(judged):
        name = question.name
        table = [[seen[name, causal, value] for value in ("yes", "no")] for causal in (True, False)]
        (a, b), (c, d) = table
        p_value = stats.fisher_exact(table)
        rows.append([question.prompt, a, b, c, d, p_value])
        if p_value.value is not None and p_value.value < 0.05:
            toward, against = toward + (a * d > b * c), against + (a * d < b * c)
    pieces: list[Piece] = [
        Paragraph(
            f"Of the {len(rows)} characteristics, {toward} held more often where a judge saw a "
            f"cause than where they saw none, and {against} less often (Fisher's exact test, "
            "p < 0.05)."
        ),
        FindingsTable(
            "characteristics", "Judgments by their answer and each characteristic.", COLUMNS, rows
        ),
        Paragraph(
            "As in the thesis, each judgment is one observation. Judgments of the same item are "
            "not independent, so these p-values are too small. “Don't know” is left out.",
            "note",
        ),
    ]
    yield FindingsSection("Which characteristics go with a causal answer?", pieces)


def _asked(judged: JudgedStudy) -> list[Question]:
    return [
        each
        for each in judged.study.follow_ups
        if Measure.of(each.scheme) is Measure.LABELS and {"yes", "no"} <= set(each.scheme.values)
    ]
