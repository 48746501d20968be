"""Tables that several parts have."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from annotate.findings.document import COEFFICIENT, COUNT, SHARE, Column, FindingsTable, Value
from annotate.findings.queries import Judged
from causalweb.core.stats import Agreement, Comparison

ITEMS = Column("items", "Items", COUNT)
RHO = Column("rho", "Spearman's ρ", COEFFICIENT)
COMPARED = (
    ITEMS,
    Column("raw", "Raw agreement", SHARE),
    Column("cohen_kappa", "Cohen's κ", COEFFICIENT),
    Column("scott_pi", "Scott's π", COEFFICIENT),
)


def agreement_figures(found: Agreement) -> dict[Column, Value]:
    return {
        ITEMS: found.raw.n,
        Column("alpha", f"Krippendorff's α ({found.level})", COEFFICIENT): found.alpha,
        Column("raw", "Raw agreement", SHARE): found.raw,
        Column("fleiss_kappa", "Fleiss's κ", COEFFICIENT): found.fleiss_kappa,
        Column("mean_cohen_kappa", "Mean Cohen's κ", COEFFICIENT): found.mean_cohen_kappa,
    }


def table_of(name: str, caption: str, rows: Sequence[Mapping[Column, Value]]) -> FindingsTable:
    """From one row or more that have the same columns. A page shows them all."""
    body = [list(row.values()) for row in rows]
    return FindingsTable(name, caption, list(rows[0]), body, shown=len(rows))


def compared(comparison: Comparison) -> list[Value]:
    """The values of the columns `COMPARED`."""
    return [comparison.raw.n, comparison.raw, comparison.cohen_kappa, comparison.scott_pi]


def confusion_table(
    judged: Judged,
    name: str,
    counts: Mapping[tuple[str, str], float],
    *,
    rows: str,
    caption: str,
    folded: str = "",
) -> FindingsTable:
    """From counts by (the row's label, the column's), pooled into the groups of `judged`."""
    pooled: dict[tuple[str, str], float] = defaultdict(int)
    for (row, column), count in counts.items():
        pooled[judged.groups.get(row, row), judged.groups.get(column, column)] += count
    groups = list(dict.fromkeys([*judged.groups.values(), *(g for pair in pooled for g in pair)]))
    columns = [Column(f"answer_{group}", judged.word(group), COUNT) for group in groups]
    body: list[list[Value]] = [
        [judged.word(row), *(pooled[row, column] for column in groups)] for row in groups
    ]
    return FindingsTable(
        name, caption, [Column("answer", rows), *columns], body, folded=folded, shaded=True
    )


def item_table(
    judged: Judged,
    name: str,
    caption: str,
    columns: Sequence[Column],
    rows: Mapping[str, Sequence[Value]],
    *,
    shown: int = 10,
) -> FindingsTable:
    """Rows by item, each after the item's id and, where it is known, its text."""
    texts = judged.texts(rows)
    lead = [Column("item", "Item"), *([Column("text", "Text")] if texts else [])]
    body = [[key, *([texts[key]] if texts else []), *row] for key, row in rows.items()]
    return FindingsTable(name, caption, [*lead, *columns], body, shown=shown)
