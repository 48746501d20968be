"""Figures 2 and 3."""

from dataclasses import replace
from itertools import product

import numpy as np
from django.urls import reverse

from causalweb.core.items import AnyItem
from causalweb.core.network import Network, pair_counts
from causalweb.core.text import Lexicon
from causalweb.datasets.queries import core_items
from causalweb.evaluation.paper.sections import (
    Fidelity,
    Need,
    PaperRow,
    PaperSection,
    Plot,
    Workbench,
)
from causalweb.networks.queries import cue_groups, resources_of


def figure_2(bench: Workbench) -> PaperSection:
    network, groups = bench.network, cue_groups(bench.network)
    sizes = (
        ("Terms", "64,436", network.terms, ","),
        ("Edges", "62,675,002", network.edges, ","),
        ("Mean count of an edge", "10.54", network.evidences / network.edges, ".2f"),
    )
    diverse = sorted(groups, key=lambda group: -(group.distinct_share or 0))
    leaders = (
        ("Groups with the most pairs", "if, because", groups),
        ("Groups with the most varied pairs", "reason, inasmuch", diverse),
    )
    url = network.get_absolute_url()
    rows = [
        PaperRow(label, published, format(size, spec), Fidelity.SAME, url=url, value=size)
        for label, published, size, spec in sizes
    ] + [
        PaperRow(label, published, ", ".join(g.name for g in ranked[:2]), Fidelity.SAME, url=url)
        if ranked
        else PaperRow(label, published)
        for label, published, ranked in leaders
    ]
    about = "The paper does not list its 17 groups of cues, so the groups here are the network's."
    section = PaperSection("figure-2", "Figure 2: what each cue finds", about, rows)
    if not groups:
        return replace(section, needs=[_groups_need(bench)])
    plot = Plot(
        style="bars",
        x_title="Cue group",
        y_title="Pairs of terms",
        series=[
            ("Distinct pairs", [(group.name, group.edges) for group in groups]),
            ("All pairs", [(group.name, group.evidences) for group in groups]),
        ],
        description="The pairs of terms that each cue group found.",
    )
    return replace(section, plot=plot)


def figure_3(bench: Workbench) -> PaperSection:
    row = PaperRow("Groups that cover more causal than other pairs", "in general")
    section = PaperSection(
        "figure-3",
        "Figure 3: cues against ConceptNet",
        "A cue group covers a pair of phrases if it found a term of the first as the cause of a "
        "term of the second. The paper's non-causal pairs were voted down by people; those of "
        "Li et al. 2016, which stand in here, were made by machine.",
        [row],
    )
    dataset = bench.benchmark("conceptnet-dev2")
    if not (dataset and bench.network.groups):
        lacking = [] if bench.network.groups else [_groups_need(bench)]
        return replace(section, needs=[*bench.needs("conceptnet-dev2"), *lacking])
    lexicon, names = (
        resources_of(bench.network).lexicon,
        [g.name for g in cue_groups(bench.network)],
    )
    series = []
    for title, label in (("Causal", "yes"), ("Not causal", "no")):
        items = list(core_items(dataset.items.filter(label=label)))
        shares = _covered_shares(bench.whole, lexicon, items)
        series.append((f"{title} ({len(items)} pairs)", [(n, 100 * shares[n]) for n in names]))
    ahead = sum(yes[1] > no[1] for yes, no in zip(series[0][1], series[1][1], strict=True))
    plot = Plot(
        style="bars",
        x_title="Cue group",
        y_title="Pairs covered (%)",
        series=series,
        description=f"The share of the pairs of {dataset} that each cue group covers.",
    )
    row = replace(row, ours=f"{ahead} of {len(names)}", status=Fidelity.SUBSTITUTE, value=ahead)
    return replace(section, rows=[row], plot=plot)


def _covered_shares(network: Network, lexicon: Lexicon, items: list[AnyItem]) -> dict[str, float]:
    triples = [
        (place, *map(network.vocabulary.id, terms))
        for place, item in enumerate(items)
        for terms in product(*map(lexicon.terms, item.pairs()[0]))
    ]
    places, causes, effects = np.array(triples, dtype=np.int64).reshape(-1, 3).T
    shares = {}
    for name, counts in network.groups.items():
        found = pair_counts(replace(network, counts=counts), causes, effects) > 0
        shares[name] = len(set(places[found])) / len(items)
    return shares


def _groups_need(bench: Workbench) -> Need:
    text = f"It needs counts for each cue group, which {bench.network} lacks. A harvest keeps them."
    return Need(text, "Harvest text", reverse("networks:harvest"))
