"""CARMA's characteristics against the causal answer (Grivaz 2012, §3.3.2)."""

from collections import Counter
from collections.abc import Iterator

from annotate.findings.document import COUNT, P_VALUE, Column, Piece, Section, Table, Text, Value
from annotate.findings.queries import JudgedStudy
from annotate.questions import DETAILS, UNKNOWN
from causalweb.core import stats

COLUMNS = (
    Column("characteristic", "Characteristic"),
    Column("causal_yes", "Causal: holds", COUNT),
    Column("causal_no", "Causal: fails", COUNT),
    Column("other_yes", "Not causal: holds", COUNT),
    Column("other_no", "Not causal: fails", COUNT),
    Column("p_value", "Fisher's p", P_VALUE),
)


def sections(judged: JudgedStudy) -> Iterator[Section]:
    seen = Counter(
        (name, answer in judged.kind.answers, value)
        for answer, details in judged.judgments.exclude(answer=UNKNOWN).values_list(
            "answer", "details"
        )
        for name, value in details.items()
    )
    rows: list[list[Value]] = []
    toward = against = 0
    for name in judged.study.details:
        table = [[seen[name, causal, value] for value in ("yes", "no")] for causal in (True, False)]
        (a, b), (c, d) = table
        p_value = stats.fisher_exact(table)
        rows.append([DETAILS[name], a, b, c, d, p_value])
        if p_value.value is not None and p_value.value < 0.05:
            toward, against = toward + (a * d > b * c), against + (a * d < b * c)
    pieces: list[Piece] = [
        Text(
            f"Of the {len(rows)} characteristics, {toward} held more often where a judge saw a "
            f"cause than where they saw none, and {against} less often (Fisher's exact test, "
            "p < 0.05)."
        ),
        Table(
            "characteristics", "Judgments by their answer and each characteristic.", COLUMNS, rows
        ),
        Text(
            "As in the thesis, each judgment is one observation. Judgments of the same item are "
            "not independent, so these p-values are too small. “Don't know” is left out.",
            "note",
        ),
    ]
    yield Section("Which characteristics go with a causal answer?", pieces)
