"""A small published network with faults to correct."""

from causalweb.core.claims import ClaimStance
from causalweb.core.text import Document
from causalweb.networks.actions import change_network, store_network
from causalweb.networks.claims import claims_of
from tests.claims import claim, network_with

CLAIMS = [
    claim("smoking", "cancer", "Tobacco"),
    claim("smoking", "cancer", "Tobacco", hedged=True),
    claim("smoking", "cancer", Document("mirror.jsonl", title="TOBACCO")),
    claim("smoking", "lung cancer", "Tobacco"),
    claim("smoking", "cancer", "Tobacco", stance=ClaimStance.DENIED),
    claim("smoking", "lung cancer", "Organs"),
    claim("smoking", "skin cancer", "Organs"),
    claim("cancer", "smoking", "Habits"),
    claim("germ", "fever", "Germs"),
    claim("gut germ", "fever", "Gut"),
    claim("microbe", "fever", "Microbes"),
    claim("microbe", "rot", "Microbes"),
    claim("bug", "fever", "Bugs"),
]
EDGES = {("gun", "fire"): 9, ("match", "fire"): 5, ("fire", "smoke"): 7}


def store_health(name="health", claims=CLAIMS):
    network = store_network(network_with(claims, EDGES), name, said=claims)
    change_network(network, published=True)
    return network


def number_of(network, effect, title):
    """That of the first asserted claim that the document makes of smoking and the effect."""
    return (
        network.claim_set.filter(
            effect=network.concept_set.get(name=effect).number,
            document=network.document_set.get(title=title).number,
            stance=ClaimStance.ASSERTED,
        )
        .earliest("number")
        .number
    )


def shown(network, cause, effect):
    """The documents and stances of a link's claims that still count."""
    titles = dict(network.document_set.values_list("number", "title"))
    found = claims_of(network).between([cause], [effect])
    return {(titles[claim.document], claim.stance) for claim in found}
