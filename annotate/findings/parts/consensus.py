"""What the judges decided, how reliable each is, and where they differ from gold or an expert."""

import math
from collections import Counter
from collections.abc import Iterator

from annotate.findings import charts, disputes
from annotate.findings.document import (
    COUNT,
    MEAN,
    SHARE,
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
from annotate.findings.parts import outsiders, ticks
from annotate.findings.parts.tables import COMPARED, compared, confusion_table, item_table
from annotate.findings.queries import Judged, JudgedStudy, Measure, Method
from causalweb.core import stats

MOST_DOTS = 20
TIE = "(a tie)"


def applies(judged: Judged) -> bool:
    return judged.measure not in (Measure.SPANS, Measure.TEXT)


def sections(judged: Judged) -> Iterator[FindingsSection]:
    if isinstance(judged, JudgedStudy) and judged.measure is Measure.TICKS:
        yield FindingsSection("What the judges decided", list(ticks.decided(judged)))
    elif judged.is_scale:
        yield FindingsSection("What the judges decided", list(_means(judged)))
    else:
        yield FindingsSection("What the judges decided", list(_labels(judged)))
        yield FindingsSection("How reliable each judge is", list(_reliability(judged)))
    if isinstance(judged, JudgedStudy):
        yield from _reference_sections(judged)
        if judged.can_be_frozen:
            form = PageForm("annotate/findings/_freeze.html")
            yield FindingsSection("Keep the consensus", [form])


def _labels(judged: Judged) -> Iterator[Piece]:
    votes, ties = judged.majority.votes, judged.majority.ties
    alone = int((judged.ratings.answers_per_item == 1).sum())
    unanimous = sum(len(vote.counts) == 1 for vote in votes) - alone
    settled = sum(vote.item in judged.settled for vote in votes)
    yield Paragraph(
        f"Of {counted(len(votes), 'item')}, the judges were unanimous on {unanimous:,}, split with "
        f"a clear leader on {len(votes) - unanimous - alone - ties:,}, and tied on {ties:,}."
        + (f" {counted(alone, 'item')} had a single answer." if alone else "")
        + (f" Staff settled {counted(settled, 'item')}." if settled else "")
        + f" Going by {judged.method_in_words}, {len(judged.consensus):,} have a consensus."
    )
    yield _label_table(judged)
    yield _item_table(judged)
    if isinstance(judged, JudgedStudy):
        yield from _rulings(judged)


def _rulings(judged: JudgedStudy) -> Iterator[FindingsTable]:
    history = disputes.history(judged)
    rows: list[list[Value]] = [
        [key, each.revision, each.answer or "(reopened)", each.note, f"{each.settled_at:%F %R}"]
        for key in judged.ratings.items
        for each in history.get(key, ())
    ]
    columns = [Column("item", "Item"), Column("revision", "Revision", COUNT)]
    columns += [Column("answer", "Ruling"), Column("note", "Note"), Column("at", "When (UTC)")]
    if rows:
        caption = "Every ruling of staff. An item's last one holds."
        yield FindingsTable("rulings", caption, columns, rows, folded="Rulings, with their history")


def _label_table(judged: Judged) -> FindingsTable:
    picks = {
        Column("majority", "Majority", COUNT): [vote.label for vote in judged.majority.votes],
        Column("dawid_skene", "Dawid-Skene", COUNT): [item.label for item in judged.model.items],
        Column("consensus", "Consensus", COUNT): list(
            map(judged.consensus.get, judged.ratings.items)
        ),
    }
    counts = {column: Counter(labels) for column, labels in picks.items() if labels}
    labels = dict.fromkeys([*judged.ratings.labels, *judged.consensus.values(), None])
    return FindingsTable(
        "labels",
        "How many items have each label. The consensus includes what staff settled.",
        [Column("label", "Label"), *counts],
        [[TIE if x is None else judged.word(x), *(n[x] for n in counts.values())] for x in labels],
    )


def _item_table(judged: Judged) -> FindingsTable:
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
    for row, vote in zip(rows, judged.majority.votes, strict=True):
        row.append(judged.tally(vote.counts))
    caption = "Each item's consensus. A method that ties leaves a blank."
    return FindingsTable("consensus", caption, columns, rows, folded="Item by item")


def _reliability(judged: Judged) -> Iterator[Piece]:
    if (model := judged.model).reason:
        stand_in = " The majority stands in." * (judged.options.consensus == Method.DAWID_SKENE)
        yield Paragraph(f"Dawid and Skene's estimates are undefined: {model.reason}.{stand_in}")
        return
    ranked = dict(sorted(model.reliability.items(), key=lambda pair: pair[1].value or 0))
    shares = [estimate.value or 0 for estimate in ranked.values()]
    pairs = zip(judged.majority.votes, model.items, strict=True)
    overturned = sum(vote.label not in (None, inferred.label) for vote, inferred in pairs)
    yield Paragraph(
        "Dawid and Skene's model weighs each judge by the errors that they seem to make. It "
        f"estimates that the judges are right on {shares[0]:.1%} to {shares[-1]:.1%} of their "
        f"answers, and it overturns the majority on {counted(overturned, 'item')}."
    )
    title, description = "Answers estimated to be right", "Each judge's estimated reliability."
    if len(ranked) > MOST_DOTS:
        yield charts.histogram("reliability", shares, x=title, y="Judges", description=description)
    else:
        axis = charts.percent_axis(title, range=[0, 1.02])
        yield charts.intervals("reliability", ranked, spec=SHARE, x=axis, description=description)
    yield FindingsTable(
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


def _error_rates(judged: Judged) -> FindingsTable:
    labels, word = judged.ratings.labels, judged.word
    return FindingsTable(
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
    low, high = (cell(float(end), MEAN) for end in (means.min(), means.max()))
    yield Paragraph(f"An item's consensus is its mean rating. The means run from {low} to {high}.")
    yield charts.histogram(
        "means", means, x="Mean rating", y="Items", description="The items by their mean rating."
    )
    one = stats.Estimate.undefined("a single rating")
    figures = zip(
        judged.ratings.answers_per_item.tolist(),
        means.tolist(),
        (one if math.isnan(spread) else spread for spread in spreads.tolist()),
        strict=True,
    )
    columns = [Column("ratings", "Ratings", COUNT), Column("mean", "Mean", MEAN)]
    columns.append(Column("deviation", "Standard deviation", MEAN))
    rows = dict(zip(judged.ratings.items, figures, strict=True))
    yield item_table(judged, "consensus", "Each item's mean rating.", columns, rows)
    if judged.measure is Measure.RATINGS and judged.words:
        uses = Counter(label for _, _, label in judged.ratings.rows())
        yield FindingsTable(
            "points",
            "How often each point of the scale was chosen.",
            [Column("point", "Point"), Column("ratings", "Ratings", COUNT)],
            [[word, uses[point]] for point, word in judged.words.items()],
        )


def _reference_sections(judged: JudgedStudy) -> Iterator[FindingsSection]:
    """The judges beside someone else's labels: a benchmark's, or an expert's."""
    if judged.scheme.disputes_gold and not judged.gold.keys().isdisjoint(judged.ratings.items):
        yield FindingsSection("Against the dataset's own labels", list(_benchmark(judged)))
    if not judged.has_labels:
        yield from outsiders.expert_sections(judged)
    elif judged.expert_answers or judged.scheme.expects_expert:
        yield FindingsSection("The majority against the expert", list(_expert(judged)))


def _benchmark(judged: JudgedStudy) -> Iterator[Piece]:
    dataset, gold, consensus = judged.study.dataset, judged.gold, judged.consensus
    found = stats.compare_labels(consensus, gold, seed=judged.options.seed)
    labelled = [vote for vote in judged.majority.votes if vote.item in gold]
    dissent = [v for v in labelled if consensus.get(v.item) not in (None, gold[v.item])]
    dissent.sort(key=lambda v: v.counts.get(gold[v.item], 0) - v.counts.get(consensus[v.item], 0))
    # People who were not shown the sentence, or who do not know, do not call its label wrong.
    contests = judged.study.show_sentence and not judged.options.unknown
    verdict = "says that it is wrong" if contests else "differs from it"
    yield Paragraph(
        f"The consensus matches the label in {dataset} on {found.raw.n - len(dissent):,} of "
        f"{counted(found.raw.n, 'item')}, and {verdict} on {len(dissent):,}. That "
        f"leaves out {counted(len(labelled) - found.raw.n, 'tied item')}."
        + (" The dataset is model-labelled." if dataset.model_labelled else "")
    )
    caption = f"The consensus against the labels of {dataset}, with 95% intervals."
    yield FindingsTable("benchmark", caption, COMPARED, [compared(found)])
    yield confusion_table(
        judged,
        "benchmark-confusion",
        found.confusion,
        rows="Consensus ↓ dataset →",
        caption=f"Items by their consensus and their label in {dataset}.",
    )
    if dissent:
        word = judged.word
        yield item_table(
            judged,
            "dissent",
            "The items on which people differ from the dataset, the clearest first.",
            [
                Column("gold", "Dataset"),
                Column("consensus", "People"),
                Column("answers", "Answers"),
            ],
            {
                v.item: [word(gold[v.item]), word(consensus[v.item]), judged.tally(v.counts)]
                for v in dissent
            },
        )


def _expert(judged: JudgedStudy) -> Iterator[Piece]:
    if not judged.expert_answers:
        yield Paragraph("This needs a judge who is marked as the expert and has answered.", "note")
        return
    found = stats.against_expert(judged.ratings, judged.expert_answers, seed=judged.options.seed)
    comparison = found.comparison
    yield Paragraph(
        f"The judges' majority differs from the expert on {len(found.dissent):,} of "
        f"{counted(comparison.raw.n, 'item')}, and Cohen's κ between them is "
        f"{cell(comparison.cohen_kappa)}. That leaves out {counted(found.ties, 'tied item')}."
    )
    caption = "The judges' majority against the expert, with 95% intervals."
    yield FindingsTable("expert", caption, COMPARED, [compared(comparison)])
    yield confusion_table(
        judged,
        "expert-confusion",
        comparison.confusion,
        rows="Majority ↓ expert →",
        caption="Items by the answers of the majority and of the expert.",
    )
