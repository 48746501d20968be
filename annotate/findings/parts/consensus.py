"""What the judges decided, and how far each can be relied on."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache

from annotate.findings import charts
from annotate.findings.document import (
    COUNT,
    SHARE,
    Column,
    Control,
    Piece,
    Section,
    Table,
    Text,
    Value,
    counted,
)
from annotate.findings.judged import Judged, Method
from annotate.findings.parts import references
from annotate.findings.queries import JudgedStudy
from causalweb.core import stats

MOST_DOTS = 20
TIE = "(a tie)"


def sections(judged: Judged) -> Iterator[Section]:
    if judged.is_scale:
        yield Section("What the judges decided", list(_means(judged)))
    else:
        yield Section("What the judges decided", list(_labels(judged)))
        yield Section("How reliable each judge is", list(_reliability(judged)))
    if isinstance(judged, JudgedStudy):
        yield from references.sections(judged)
        yield Section("Keep the consensus", [Control("annotate/findings/_freeze.html")])


def _labels(judged: Judged) -> Iterator[Piece]:
    votes, ties = judged.majority.votes, judged.majority.ties
    alone = int((judged.ratings.answers_per_item == 1).sum())
    unanimous = sum(len(vote.counts) == 1 for vote in votes) - alone
    settled = sum(vote.item in judged.settled for vote in votes)
    yield Text(
        f"Of {counted(len(votes), 'item')}, the judges were unanimous on {unanimous:,}, split with "
        f"a clear leader on {len(votes) - unanimous - alone - ties:,}, and tied on {ties:,}."
        + (f" {counted(alone, 'item')} had a single answer." if alone else "")
        + (f" Staff settled {counted(settled, 'item')}." if settled else "")
        + f" Going by {judged.method_in_words}, {len(judged.consensus):,} have a consensus."
    )
    yield _label_table(judged)
    yield _item_table(judged)


def _label_table(judged: Judged) -> Table:
    picks = {
        Column("majority", "Majority", COUNT): [vote.label for vote in judged.majority.votes],
        Column("dawid_skene", "Dawid-Skene", COUNT): [item.label for item in judged.model.items],
        Column("consensus", "Consensus", COUNT): list(
            map(judged.consensus.get, judged.ratings.items)
        ),
    }
    counts = {column: Counter(labels) for column, labels in picks.items() if labels}
    labels = dict.fromkeys([*judged.ratings.labels, *judged.consensus.values(), None])
    return Table(
        "labels",
        "How many items have each label. The consensus includes what staff settled.",
        [Column("label", "Label"), *counts],
        [[TIE if x is None else judged.word(x), *(n[x] for n in counts.values())] for x in labels],
    )


def _item_table(judged: Judged) -> Table:
    columns = [Column("item", "Item"), Column("consensus", "Consensus")]
    columns += [Column("settled", "Settled as"), Column("majority", "Majority")]
    rows: list[list[Value]] = [
        [vote.item, judged.consensus.get(vote.item), judged.settled.get(vote.item), vote.label]
        for vote in judged.majority.votes
    ]
    if judged.model.items:
        columns += [Column("dawid_skene", "Dawid-Skene"), Column("chance", "Its chance", SHARE)]
        for row, inferred in zip(rows, judged.model.items, strict=True):
            row += [inferred.label, max(inferred.chances.values())]
    columns.append(Column("answers", "Answers"))
    tally = cache(lambda *counts: judged.tally(dict(counts)))  # few splits of a vote differ
    for row, vote in zip(rows, judged.majority.votes, strict=True):
        row.append(tally(*vote.counts.items()))
    return Table("consensus", "Each item's consensus.", columns, rows, folded="Item by item")


def _reliability(judged: Judged) -> Iterator[Piece]:
    if (model := judged.model).reason:
        stand_in = " The majority stands in." * (judged.options.consensus == Method.DAWID_SKENE)
        yield Text(f"Dawid and Skene's estimates are undefined: {model.reason}.{stand_in}")
        return
    ranked = dict(sorted(model.reliability.items(), key=lambda pair: pair[1].value or 0))
    shares = [estimate.value or 0 for estimate in ranked.values()]
    pairs = zip(judged.majority.votes, model.items, strict=True)
    overturned = sum(vote.label not in (None, inferred.label) for vote, inferred in pairs)
    yield Text(
        "Dawid and Skene's model weighs each judge by the errors that they seem to make. It "
        f"estimates that the judges are right on {shares[0]:.1%} to {shares[-1]:.1%} of their "
        f"answers, and it overturns the majority on {counted(overturned, 'item')}."
    )
    if not model.converged:
        yield Text("The model had not settled when its rounds ran out.", "warning")
    title, description = "Answers estimated to be right", "Each judge's estimated reliability."
    if len(ranked) > MOST_DOTS:
        yield charts.histogram("reliability", shares, x=title, y="Judges", description=description)
    else:
        axis = charts.percent_axis(title, range=[0, 1.02])
        yield charts.intervals("reliability", ranked, spec=SHARE, x=axis, description=description)
    yield Table(
        "reliability",
        "Each judge's estimated reliability, the lowest first.",
        [
            Column("judge", "Judge"),
            Column("answers", "Answers", COUNT),
            Column("right", title, SHARE),
        ],
        [[judge, estimate.n, estimate.value] for judge, estimate in ranked.items()],
        folded="Judge by judge",
    )
    yield _error_rates(judged)


def _error_rates(judged: Judged) -> Table:
    labels, word = judged.ratings.labels, judged.word
    return Table(
        "error-rates",
        "The estimated chance of each answer from a judge, by the item's true label.",
        [
            *(Column("judge", "Judge"), Column("truth", "True label")),
            *(Column(f"answer_{label}", f"Answers “{word(label)}”", SHARE) for label in labels),
        ],
        [
            [judge, word(true), *(rates[true, given] for given in labels)]
            for judge, rates in judged.model.error_rates.items()
            for true in labels
        ],
        folded="Each judge's errors",
    )


def _means(judged: Judged) -> Iterator[Piece]:
    means, spreads = stats.averages(judged.ratings)
    yield Text(
        "On a scale this fine, an item's consensus is its mean rating. The means run from "
        f"{means.min():.3g} to {means.max():.3g}. A majority and Dawid and Skene's model need a "
        "few labels, so neither is given."
    )
    yield charts.histogram(
        "means", means, x="Mean rating", y="Items", description="The items by their mean rating."
    )
    one = stats.Estimate.undefined("a single rating")
    rows = zip(
        judged.ratings.items,
        judged.ratings.answers_per_item.tolist(),
        means.tolist(),
        (one if math.isnan(spread) else spread for spread in spreads.tolist()),
        strict=True,
    )
    columns = [Column("item", "Item"), Column("ratings", "Ratings", COUNT)]
    columns += [Column("mean", "Mean", ",.2f"), Column("deviation", "Standard deviation", ",.2f")]
    yield Table("consensus", "Each item's mean rating.", columns, list(rows), shown=10)
