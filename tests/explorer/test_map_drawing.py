"""The parts of a map that need no database: thinning, chains, cycles, layout and formats."""

import html
import random
import re
from graphlib import TopologicalSorter
from itertools import combinations, pairwise, permutations
from xml.etree import ElementTree

import pytest

from causalweb.core.claims import Relation
from explorer.maps import formats, svg
from explorer.maps.graph import (
    Arrow,
    cycles,
    outweighed,
    shortcuts,
    strength,
    strongest_chains,
    thinned,
)
from explorer.maps.plan import MapPlan, pins_in

SEEDS = range(30)
NAMES = [
    *(f"thing {letter}" for letter in "abcdefghijkl"),
    "raised intracranial pressure",
    "pneumonoultramicroscopicsilicovolcanoconiosis",
    'a "b" c',
    "back\\slash",
    "<b>&amp;</b>",
    "café 洪水",
    "a -> b; }",
]


def causes(cause, effect, documents, relation=Relation.CAUSES):
    return Arrow(cause, relation, effect, documents)


def random_map(seed):
    rng = random.Random(seed)
    names = rng.sample(NAMES, rng.randint(2, len(NAMES)))
    pins = {(*rng.sample(names, 2), rng.choice(list(Relation))) for _ in range(rng.randint(0, 35))}
    return names, [causes(a, b, rng.randint(1, 2000), relation) for a, b, relation in sorted(pins)]


def test_the_floor_rises_to_fit_but_spares_pins_and_a_concepts_only_arrow():
    strong, tied, also_tied = causes("a", "b", 9), causes("b", "c", 4), causes("a", "c", 4)
    pinned, only = causes("c", "a", 1), causes("d", "a", 1)
    arrows = [strong, tied, also_tied, pinned, only]
    assert thinned(arrows, {pinned.pin}, floor=2, room=2) == ([strong, pinned, only], 5)


def test_a_far_stronger_opposite_or_reverse_outweighs_an_arrow():
    opposite, reverse = causes("a", "b", 3, Relation.PREVENTS), causes("b", "a", 2)
    needed = causes("a", "b", 2, Relation.NEEDED)
    assert outweighed([causes("a", "b", 9), opposite, reverse, needed]) == {opposite, reverse}


def test_a_shortcut_passes_by_pinned_arrows():
    pinned = [causes("a", "b", 2), causes("b", "c", 2)]
    others = [causes("a", "c", 9), causes("c", "a", 9), causes("a", "c", 9, Relation.NEEDED)]
    assert shortcuts(pinned + others, [arrow.pin for arrow in pinned]) == {others[0]}
    assert others[0] not in shortcuts(others, [arrow.pin for arrow in (*pinned, others[1])])


def test_a_chain_that_hangs_on_one_document_gives_way_to_any_other():
    weak = [causes("s", "a", 9), causes("a", "e", 1)]
    strong = [causes("s", "b", 2), causes("b", "e", 2)]
    assert strongest_chains(weak, "s", "e", limit=6) == [tuple(weak)]
    assert strongest_chains(weak + strong, "s", "e", limit=6) == [tuple(strong)]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_path_is_stronger_than_the_first_chain(seed):
    (start, end, *others), arrows = random_map(seed)
    best = {(a.cause, a.effect): a.documents for a in sorted(arrows, key=lambda a: a.documents)}
    paths = ((start, *stops, end) for size in range(3) for stops in permutations(others, size))
    strongest = max(min(best.get(pair, 0) for pair in pairwise(path)) for path in paths)
    chains = strongest_chains(arrows, start, end, limit=6)
    assert (strength(chains[0]) if chains else 0) == strongest


def test_a_detour_is_no_chain_and_the_direct_link_always_is():
    arrows = [causes(*ends, 9) for ends in ("sa", "ae", "ab", "be", "sc", "ce")]
    arrows.append(causes("s", "e", 1))
    for limit, expected in ((9, ["ae", "ce", "e"]), (2, ["ae", "e"])):
        chains = strongest_chains(arrows, "s", "e", limit=limit)
        assert ["".join(arrow.effect for arrow in chain) for chain in chains] == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_without_the_named_cycles_none_is_left(seed):
    _, arrows = random_map(seed)
    pairs = {(arrow.cause, arrow.effect) for arrow in arrows}
    found = cycles(arrows)
    named = {pair for cycle in found for pair in pairwise(cycle)}
    assert named <= pairs
    assert all(cycle[0] == cycle[-1] for cycle in found)
    rest = TopologicalSorter()
    for pair in pairs - named:
        rest.add(*pair)
    rest.prepare()


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_overlaps_a_box(seed):
    names, arrows = random_map(seed)
    layout = svg.layout_of(names, arrows)
    boxes = {name: (x, y, x + w, y + h) for name, (x, y, w, h) in layout.boxes.items()}

    def overlap(a, b):
        return all(a[n] < b[n + 2] - 0.01 and b[n] < a[n + 2] - 0.01 for n in (0, 1))

    assert layout == svg.layout_of(names, arrows)
    assert not any(overlap(*two) for two in combinations(boxes.values(), 2))
    for left, top, right, bottom in boxes.values():
        assert 0 < left < right < layout.width
        assert 0 < top < bottom < layout.height
    for arrow, way in zip(arrows, layout.ways, strict=True):
        for (x, y), name in ((way[0], arrow.cause), (way[-1], arrow.effect)):
            left, top, right, bottom = boxes[name]
            assert x in (left, right)
            assert top < y < bottom
        for (x, y), (to_x, to_y) in pairwise(way):
            around = min(x, to_x), min(y, to_y) - 3, max(x, to_x), max(y, to_y) + 3
            assert not any(overlap(around, box) for box in boxes.values())


@pytest.mark.parametrize("seed", SEEDS)
def test_without_a_cycle_every_arrow_points_right(seed):
    names, arrows = random_map(seed)
    layout = svg.layout_of(names, [arrow for arrow in arrows if arrow.cause < arrow.effect])
    assert all(way[0][0] < way[-1][0] for way in layout.ways)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_svg_file_stands_alone_and_keeps_names_as_text(seed):
    names, arrows = random_map(seed)
    text = svg.document(names, arrows, title="<script>", note="A & B")
    nodes = ElementTree.fromstring(text).findall("{*}g[@class='node']")
    assert sorted(" ".join(node.itertext()) for node in nodes) == sorted(names)
    assert not re.search(r"var\(|href|url\(|<script", text)


def test_relations_differ_in_line_and_in_head():
    looks = [svg.STYLES[relation] for relation in Relation]
    assert len({look.dashes for look in looks}) == len({look.head for look in looks}) == len(looks)


@pytest.mark.parametrize("seed", SEEDS)
def test_dot_and_dagitty_give_back_each_arrows_ends(seed):
    names, arrows = random_map(seed)
    pairs = [(arrow.cause, arrow.effect) for arrow in arrows]

    def ends(text, escape):
        string = rf'"((?:{escape}|[^"])*+)"'
        found = re.findall(rf"^ *{string} -> {string}", text, re.MULTILINE)
        return [tuple(re.sub(escape, lambda m: m[0][1], end) for end in pair) for pair in found]

    assert ends(html.unescape(formats.dot(names, arrows, title='"')), r'\\["\\]') == pairs
    assert ends(formats.dagitty(names, arrows), r'\\"') == list(dict.fromkeys(pairs))


def test_dagitty_names_cycles_and_roles_and_pads_what_it_would_misread():
    arrows = [causes("graph", "b\\", 2), causes("b\\", "graph", 1)]
    text = formats.dagitty(["graph", "b\\"], arrows, exposure="graph", outcome="b\\")
    assert text.startswith('dag {\ncycle1="b\\ -> graph -> b\\ "\n"graph " [exposure,pos="')
    assert '\n"b\\ " [outcome,pos="' in text


@pytest.mark.parametrize("seed", SEEDS)
def test_an_address_gives_back_its_pins_after_a_removal(seed):
    names, arrows = random_map(seed)
    plan = MapPlan().adding(names, [arrow.pin for arrow in arrows]).without(names[0])
    kept = {arrow.pin for arrow in arrows if names[0] not in arrow}
    assert pins_in(dict(plan.query()).get("pins", ""), names[1:]) == kept
