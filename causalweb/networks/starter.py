"""The two networks that the package carries, so that a first start needs no download."""

from pathlib import Path

from causalweb.core.text import load_cues
from causalweb.networks import actions
from causalweb.networks.models import PRACTICE, STARTER

DATA = Path(__file__).parent / "data"


def load_starter() -> None:
    actions.change_network(
        actions.import_network(DATA / "starter.cwn", STARTER),
        published=True,
        description=(
            "Counts from Wikipedia, textbooks, health answers, questions and stories, harvested "
            "with the paper's cues. It holds none of their sentences."
        ),
    )


def load_practice() -> None:
    actions.change_network(
        actions.harvest_network([DATA / "practice.txt"], PRACTICE, cues=load_cues("paper")),
        published=True,
        description=(
            "A small network for following an edge to its sentences. The sentences are "
            "model-written, for practice: they are no evidence of how people write."
        ),
    )
