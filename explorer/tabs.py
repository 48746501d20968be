"""The explorer's toolbar: which tabs a network has, and which of them a page is under."""

from typing import NamedTuple

from causalweb.networks.models import Network

WORD_PAGES = ("terms", "term", "compare", "edge", "chains", "ranking")

# A title, then the page that it opens and the others under it.
_WITH_CLAIMS = [
    ("Concepts", "network", "index", "search", "concept", "link"),
    ("Necessary and sufficient", "verdicts", "ranking"),
    ("Map", "map"),
    ("Word pairs", "terms", "term", "compare", "edge", "chains"),
    ("Try a text", "try", "extract"),
]
_WITHOUT = [
    ("Terms", "network", "index", "search", "terms", "term", "compare", "edge"),
    ("The paper’s Table 2", "ranking"),
    ("Chains", "chains"),
    ("Try a text", "try", "extract"),
]


class Tab(NamedTuple):
    title: str
    view: str
    is_current: bool


def tabs_of(network: Network, page: str) -> list[Tab]:
    """A network with claims alone has no tab that needs word pairs."""
    tabs = _WITH_CLAIMS if network.claims else _WITHOUT
    tabs = tabs if network.edges or not network.claims else tabs[:3]
    return [Tab(title, f"explorer:{pages[0]}", page in pages) for title, *pages in tabs]
