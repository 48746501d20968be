"""The published networks that the explorer's tests look at, and an address of each page."""

from urllib.parse import urlencode

from causalweb.core.text import load_cues
from causalweb.networks import actions
from tests.factories import WEATHER, network_of

SENTENCES = """\
Heavy rain caused a flood.
The floods were caused by days of rain.
Rain leads to a flood in spring.
Rain causes mud.
The storm caused a flood.
The storm brought on rain.
The flood led to damage.
Mud causes accidents.
Flooding causes damage.
Light rain does not cause a flood.
Does rain cause a flood?
=SUM(A1) <script>alert(1)</script> hail causes 100% of dents.
"""

TEXTS = urlencode({"cause": "Rain and a storm.", "effect": "A flood in Zorkville."})
CHOICE = urlencode({"premise": "A flood came.", "first": "It was mud.", "second": "It rained."})
PARAGRAPH = urlencode({"text": "Rain causes mud. Frost does not cause floods."})

PAGES = [
    "",
    "terms/",
    "terms/flood/",
    "terms/flood/compare/",
    "edges/rain/flood/",
    "edges/mud/storm/",
    "pairs/",
    "chains/",
    "chains/?cause=storm&effect=damage",
    "try/",
    f"try/?{TEXTS}",
    f"try/?{CHOICE}",
    f"extract/?{PARAGRAPH}",
]


def publish(network):
    actions.change_network(network, published=True)
    return network


def counts_only(name, edges):
    return publish(actions.store_network(network_of(edges), name))


def weather():
    return counts_only("weather", WEATHER)


def prose(folder, text=SENTENCES, *, claims=False, **options):
    path = folder / "notes.txt"
    path.write_text(text, encoding="utf-8")
    cues = load_cues("paper")
    return publish(
        actions.harvest_network([path], "prose", claims=claims, cues=cues, workers=1, **options)
    )
