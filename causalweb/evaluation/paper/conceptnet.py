"""Figure 5 and Table 5: the paper's two research questions on ConceptNet."""

from dataclasses import replace

import numpy as np

from causalweb.core.evaluation.samples import conceptnet_questions
from causalweb.datasets.actions import create_dataset
from causalweb.datasets.queries import core_items
from causalweb.evaluation.models import Result
from causalweb.evaluation.paper.sections import (
    Fidelity,
    PaperRow,
    PaperSection,
    Plot,
    Workbench,
    accuracy_row,
)
from causalweb.systems.predictions import predictions

_RQ2 = {0.5: "78.4%", 0.9: "78.6%", 1.0: "78.6%"}


def figure_5(bench: Workbench) -> PaperSection:
    keys = ("conceptnet-dev", "conceptnet-dev1", "conceptnet-dev2")
    both, first, second = map(bench.benchmark, keys)
    section = PaperSection(
        "figure-5",
        "Figure 5: causal against other pairs (RQ1)",
        "The paper plots 200 pairs of ConceptNet 4, and draws a line at 0.7. That depends on the "
        "size of its corpus, so we fit a threshold on one file of Li et al. 2016 and test it on "
        "the other.",
        [PaperRow("Separation of the two sorts", "plotted only")],
        bench.needs(*keys),
    )
    if not (both and first and second):
        return section
    rows = [_auc_row(bench.result(both, "cs", lambda_=lambda_)) for lambda_ in (0.9, 1.0)]
    if not bench.result(first, "cs", lambda_=0.9).figures.covered:
        return replace(section, rows=rows)  # with no evidence, no threshold can be fitted
    fitted = bench.result(second, "cs", lambda_=0.9, tune_on=first)
    rows.append(accuracy_row("Accuracy, λ = 0.9", "plotted only", fitted, Fidelity.SUBSTITUTE))
    return replace(section, rows=rows, plot=_scatter(fitted, bench.seed))


def table_5(bench: Workbench) -> PaperSection:
    section = PaperSection(
        "table-5",
        "Table 5: two-choice questions (RQ2)",
        "412 questions, each with a true alternative and a random one that ConceptNet does not "
        "link to the premise. We draw our own with the run's seed, and nobody has checked that "
        "the random ones are false.",
        [PaperRow(f"Strength, λ = {lambda_}", published) for lambda_, published in _RQ2.items()],
    )
    if not (source := bench.benchmark("conceptnet-train")):
        return replace(section, needs=bench.needs("conceptnet-train"))
    questions = create_dataset(
        f"conceptnet-rq2-seed-{bench.seed}",
        conceptnet_questions(list(core_items(source.items.all())), seed=bench.seed),
        description="True assertions against random ones, as in RQ2 of Luo et al. 2016.",
        source=f"{source} ({source.digest[:12]})",
        licence=source.licence,
        credit=source.credit,
    )
    rows = [
        accuracy_row(
            row.label, row.published, bench.result(questions, "cs", lambda_=at), Fidelity.SUBSTITUTE
        )
        for at, row in zip(_RQ2, section.rows, strict=True)
    ]
    return replace(section, rows=rows)


def _auc_row(result: Result) -> PaperRow:
    area = result.figures.headline
    return PaperRow(
        f"AUC, λ = {result.lambda_value}",
        "plotted only",
        f"{area:.3f}",
        Fidelity.SUBSTITUTE,
        f"{result.figures.n:,} pairs, {result.figures.covered:,} covered.",
        result.get_absolute_url(),
        area.value,
        area.interval,
    )


def _scatter(result: Result, seed: int) -> Plot:
    items = list(core_items(result.dataset.items.exclude(label=None)))
    labels = np.array([item.label for item in items])
    every = np.array([found.scores[0] for found in predictions(result.system, items)])
    series, unscored = [], []
    for title, label in (("Causal", "yes"), ("Not causal", "no")):
        scores = np.random.RandomState(seed).permutation(every[labels == label])
        series.append((title, [(n, score) for n, score in enumerate(scores.tolist(), 1) if score]))
        unscored.append(f"{(scores == 0).sum()} of {len(scores)}")
    return Plot(
        style="points",
        x_title="Pair, in a random order",
        y_title="Causal strength",
        series=series,
        rule=result.threshold,
        description=(
            f"Scores on {result.dataset}, and the threshold fitted on {result.tuned_on}. A score "
            f"of 0 is not drawn: {unscored[0]} causal pairs have it, and {unscored[1]} others."
        ),
    )
