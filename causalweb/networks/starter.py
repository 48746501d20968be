"""What a first start loads: the two networks that the package carries."""

import sys
from pathlib import Path

from causalweb.core.network import read_network
from causalweb.core.text import load_cues
from causalweb.networks import actions
from causalweb.networks.models import PRACTICE, STARTER, Network
from causalweb.web.names import first_free

DATA = Path(__file__).parent / "data"
FORMER_STARTER = "starter-0.1.0"


def load_starter() -> None:
    """An earlier release's `starter` stays under another name, with all that was done on it."""
    network = read_network(DATA / "starter.cwn")
    if former := Network.objects.filter(name=STARTER).first():
        if former.digest == network.digest:
            return
        taken = Network.objects.values_list("name", flat=True)
        actions.rename_network(former, first_free(FORMER_STARTER, taken))
        print(f"There is a new {STARTER}. The old one is now called {former}.", file=sys.stderr)
    description = (
        "Claims, and word pairs by the paper's cues, from Wikipedia, textbooks, health answers, "
        "research reports, speeches, questions and stories. It holds none of their sentences."
    )
    stored = actions.store_network(network, STARTER, description=description)
    actions.change_network(stored, published=former.published if former else True)


def load_practice() -> None:
    actions.change_network(
        actions.harvest_network([DATA / "practice.txt"], PRACTICE, cues=load_cues("paper")),
        published=True,
        description=(
            "A small network for following an edge to its sentences. The sentences are "
            "model-written, for practice: they are no evidence of how people write."
        ),
    )
