"""Tables 3 and 4, and Figure 4."""

from dataclasses import replace
from typing import Any

from django.urls import reverse

from causalweb.core.evaluation import evaluate
from causalweb.core.evaluation.samples import thinned
from causalweb.core.network import Weights
from causalweb.core.systems import create_system
from causalweb.datasets.catalog import get_benchmark
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import core_items
from causalweb.evaluation.paper.sections import (
    Fidelity,
    Need,
    PaperRow,
    PaperSection,
    Plot,
    Workbench,
    accuracy_row,
    share_row,
)
from causalweb.networks.models import Network
from causalweb.networks.queries import resources_of

WINDOW_PMI = {5: "61.6%", 10: "61.0%", 15: "60.4%", 25: "61.2%"}
_CITED = {
    "Gutenberg: PMI, W = 5": "58.8%",
    "Gutenberg: PMI, W = 25": "58.6%",
    "Gigaword: UTDHLT bigram PMI": "61.8%",
    "Gigaword: UTDHLT SVM": "63.4%",
    "1 million stories: PMI, W = 25": "65.2%",
    "10 million stories: PMI, W = 25": "65.4%",
}
# The name, system and λ, and the published accuracy with window counts and with CausalNet.
_VARIANTS = (
    ("p(effect | cause)", "p-effect", None, "58.2%", "56.2%"),
    ("p(cause | effect)", "p-cause", None, "62.8%", "60.2%"),
    ("strength, λ = 0.5", "cs", 0.5, "64.8%", "68.8%"),
    ("strength, λ = 0.7", "cs", 0.7, "63.4%", "69.4%"),
    ("strength, λ = 0.9", "cs", 0.9, "63.0%", "70.2%"),
    ("strength, λ = 1.0", "cs", 1.0, "63.0%", "70.2%"),
)
_SHARES = (0.2, 0.4, 0.6, 0.8, 1.0)


def table_3(bench: Workbench) -> PaperSection:
    rows = [
        *(
            _row(bench, f"Windows: PMI, W = {size}", published, "pmi", bench.windows.get(size))
            for size, published in WINDOW_PMI.items()
        ),
        _row(bench, "Windows: strength, λ = 0.5", "64.8%", "cs", _narrowest(bench), lambda_=0.5),
        *(PaperRow(label, published, note="Cited only.") for label, published in _CITED.items()),
        _conceptnet_row(bench),
        _row(bench, "Network: strength, λ = 1.0", "70.2%", "cs", bench.network, lambda_=1.0),
        _tuned_row(bench),
    ]
    needs = bench.needs("copa-test", "copa-dev", "conceptnet-train")
    if lacking := [size for size in WINDOW_PMI if size not in bench.windows]:
        needs.append(_window_need(lacking))
    about = f"Accuracy on {_questions(bench) or 'COPA test'}, by source of evidence and method."
    return PaperSection("table-3", "Table 3: COPA", about, rows, needs)


def table_4(bench: Workbench) -> PaperSection:
    window = _narrowest(bench)
    rows = [
        _row(bench, f"{source}: {name}", published[column], system, network, lambda_=lambda_)
        for column, (source, network) in enumerate(
            [("Windows", window), ("Network", bench.network)]
        )
        for name, system, lambda_, *published in _VARIANTS
    ]
    needs = [*bench.needs("copa-test"), *([] if window else [_window_need([min(WINDOW_PMI)])])]
    about = "The paper does not say which window it used here. We take the narrowest there is."
    return PaperSection("table-4", "Table 4: variants of causal strength", about, rows, needs)


def figure_4(bench: Workbench) -> PaperSection:
    section = PaperSection(
        "figure-4",
        "Figure 4: more evidence",
        "The paper harvests samples of its corpus, and finds that accuracy still rises at the "
        "whole of it. We thin the network's counts at random instead.",
        [PaperRow("100% of the evidence, λ = 0.9", "70.2%")],
    )
    if not (questions := _questions(bench)):
        return replace(section, needs=bench.needs("copa-test"))
    items, found = list(core_items(questions.items.all())), {}
    for share, counts in thinned(bench.whole, _SHARES, seed=bench.seed):
        bench.progress(f"Scoring with {share:.0%} of the evidence")
        resources = replace(resources_of(bench.network), counts=counts)
        for lambda_ in (0.9, 1.0):
            system = create_system("cs", resources, Weights(lambda_=lambda_))
            found[lambda_, share] = evaluate(system, items).figures
    rows = [
        share_row(
            f"{share:.0%} of the evidence, λ = 0.9",
            "70.2%" if share == 1 else "plotted only",
            found[0.9, share].accuracy,
            status=_status(questions) if share == 1 else Fidelity.SUBSTITUTE,
            note=f"{found[0.9, share].covered:,} of {len(items):,} items covered.",
        )
        for share in _SHARES
    ]
    plot = Plot(
        style="lines",
        x_title="Evidence kept (%)",
        y_title="Accuracy (%)",
        series=[
            (f"λ = {at}", [(100 * s, 100 * (found[at, s].accuracy.value or 0)) for s in _SHARES])
            for at in (0.9, 1.0)
        ],
        description=f"Accuracy on {questions} as the evidence grows.",
    )
    return replace(section, rows=rows, plot=plot)


def _questions(bench: Workbench) -> Dataset | None:
    return bench.questions or bench.benchmark("copa-test")


def _status(questions: Dataset) -> Fidelity:
    is_copa_test = questions.digest == get_benchmark("copa-test").digest
    return Fidelity.SAME if is_copa_test else Fidelity.SUBSTITUTE


def _narrowest(bench: Workbench) -> Network | None:
    return bench.windows[min(bench.windows)] if bench.windows else None


def _row(
    bench: Workbench,
    label: str,
    published: str,
    system: str,
    network: Network | None,
    **options: Any,
) -> PaperRow:
    if not (network and (questions := _questions(bench))):
        return PaperRow(label, published)
    result = bench.result(questions, system, network, **options)
    # Window counts come from another corpus than the paper's, and ConceptNet is another edition.
    status = _status(questions) if result.network == bench.network else Fidelity.SUBSTITUTE
    return accuracy_row(label, published, result, status)


def _conceptnet_row(bench: Workbench) -> PaperRow:
    label, published = "ConceptNet: fuzzy match", "51.3%"
    if not bench.benchmark("conceptnet-train"):
        return PaperRow(label, published)
    return _row(bench, label, published, "conceptnet", bench.network)


def _tuned_row(bench: Workbench) -> PaperRow:
    label, published = "Network: strength, λ tuned on COPA dev", "70.2%"
    if not (development := bench.benchmark("copa-dev")):
        return PaperRow(label, published)
    if (questions := _questions(bench)) and questions.digest == development.digest:
        return PaperRow(
            label, published, note="The questions are the very ones that would tune it."
        )
    return _row(bench, label, published, "cs", bench.network, tune_on=development)


def _window_need(sizes: list[int]) -> Need:
    return Need(
        f"It needs a network of window counts for W = {', '.join(map(str, sizes))}. The site "
        "cannot count windows: run “causalweb harvest” on the server, whose help says how.",
        "See the networks",
        reverse("networks:index"),
    )
