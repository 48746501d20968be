"""Table 6 of Luo et al. 2016, on this study's pairs."""

from collections.abc import Iterator
from dataclasses import replace

from annotate.findings import charts
from annotate.findings.document import (
    COUNT,
    P_VALUE,
    SHARE,
    Column,
    FindingsSection,
    FindingsTable,
    Paragraph,
    Piece,
    p_is,
)
from annotate.findings.parts.tables import item_table
from annotate.findings.queries import JudgedStudy
from causalweb.core.evaluation.commonsense import REVERSED, RIGHT, WRONG, CommonSense, common_sense

GROUPS = {RIGHT: "Network right", WRONG: "Network wrong", REVERSED: "Reversed (controls)"}


def applies(judged: JudgedStudy) -> bool:
    """Whether the question compares pairs that a network got right and wrong, and there are any."""
    tags = [RIGHT, WRONG]
    return (
        judged.has_labels
        and set(tags) <= set(judged.scheme.groups)
        and judged.study.dataset.items.filter(tags__overlap=tags).exists()
    )


def sections(judged: JudgedStudy) -> Iterator[FindingsSection]:
    items = [replace(item, label=judged.consensus.get(key)) for key, item in judged.items.items()]
    found = common_sense(items)
    shares = {GROUPS[tag]: share for tag, share in found.shares.items()}
    caption = "The pairs that the consensus calls common sense, with 95% intervals."
    axis = charts.percent_axis("Common sense", range=[-0.03, 1.03])
    columns = [Column("pairs", "Pairs"), Column("judged", "Judged", COUNT)]
    columns += [Column("common_sense", "Common sense", COUNT), Column("share", "Share", SHARE)]
    columns.append(Column("p_value", "Fisher's p, right against wrong", P_VALUE))
    rows = [
        [
            title,
            shares[title].n,
            found.counts[tag],
            shares[title],
            found.p_value if tag == RIGHT else None,
        ]
        for tag, title in GROUPS.items()
    ]
    listed = {
        item.key: [title, item.label or "(a tie)"]
        for tag, title in GROUPS.items()
        for item in items
        if tag in item.tags
    }
    pieces: list[Piece] = [
        Paragraph(_summary(found)),
        charts.intervals("common-sense", shares, spec=SHARE, x=axis, description=caption),
        FindingsTable(
            "table-6", "Pairs by whether the network got their direction right.", columns, rows
        ),
        Paragraph("Tied pairs are left out. The paper found 19 of 20, against 8 of 20.", "note"),
        item_table(
            judged,
            "table-6-pairs",
            "Each pair, by whether the network got its direction right.",
            [Column("group", "Group"), Column("common_sense", "Common sense")],
            listed,
            shown=60,
        ),
    ]
    yield FindingsSection("Is the network right where a pair is common sense?", pieces)


def _summary(found: CommonSense) -> str:
    of = {tag: f"{found.counts[tag]:,} of {found.shares[tag].n:,}" for tag in GROUPS}
    test, p_value = f"Fisher's exact test, {p_is(found.p_value)}", found.p_value.value
    verdict = "The two cannot be compared"
    if p_value is not None:
        verdict = f"Chance {'is unlikely to' if p_value < 0.05 else 'could'} explain the difference"
    return (
        f"People call {of[RIGHT]} pairs common sense where the network got the direction right, "
        f"and {of[WRONG]} where it got it wrong. {verdict} ({test})."
        + (f" Of the reversed pairs, they accept {of[REVERSED]}." * bool(found.shares[REVERSED].n))
    )
