"""The routes of the claims layer, and the shapes of their replies."""

from rest_framework.request import Request
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DictField,
    IntegerField,
    ListField,
    Serializer,
)

from causalweb.accounts.access import View
from causalweb.networks.claims import claims_of
from causalweb.networks.models import Network
from explorer import parameters
from explorer.api.routing import route
from explorer.queries.concepts import Aspect, get_concept, list_of
from explorer.queries.links import link_between

_LISTS = {
    Aspect.causes: "What is said to cause a concept, or a narrower form of it.",
    Aspect.effects: "What a concept, or a narrower form of it, is said to cause.",
    Aspect.preventers: "What is said to prevent a concept, or a narrower form of it.",
    Aspect.prevented: "What a concept, or a narrower form of it, is said to prevent.",
    Aspect.prerequisites: "What is said to be needed for exactly this concept.",
    Aspect.dependents: "What a concept, or a narrower form of it, is said to be needed for.",
}


class ListedConcept(Serializer):
    concept = CharField()
    documents = IntegerField(help_text="The distinct documents that assert it.")
    forms = ListField(child=CharField(), help_text="What it gathers, the best attested first.")


class ConceptList(Serializer):
    concept = CharField(help_text="The concept that was looked up.")
    total = IntegerField(help_text="How long the whole list is.")
    results = ListedConcept(many=True)


class LinkSource(Serializer):
    title = CharField(source="document.title")
    url = CharField(source="document.url")
    file = CharField(source="document.source", help_text="Where the document was read.")
    cause = CharField(help_text="The form of the concept that this claim has.")
    relation = CharField(source="claim.relation")
    effect = CharField()
    stance = CharField(source="claim.stance")
    hedged = BooleanField(source="claim.hedged")
    cause_phrase = CharField(source="claim.cause_phrase")
    cue = CharField(source="claim.cue")
    effect_phrase = CharField(source="claim.effect_phrase")
    cause_first = BooleanField(source="claim.cause_first", help_text="The phrases' order.")
    sentence = CharField(source="claim.sentence", help_text="Empty where it is not stored.")


class Link(Serializer):
    cause = CharField()
    effect = CharField()
    documents = DictField(
        child=IntegerField(), help_text="The distinct documents that assert each relation."
    )
    sources = LinkSource(many=True)


def list_route(aspect: Aspect) -> View:
    def answer(request: Request, network: Network, concept: str, limit: int) -> object:
        claims = claims_of(network)
        return list_of(claims, get_concept(claims, concept), aspect, limit=limit)

    answer.__name__, answer.__doc__ = f"concept_{aspect.name}", _LISTS[aspect]
    return route(parameters.Concepts, ConceptList)(answer)


@route(parameters.Sources, Link, rows="sources")
def link(request: Request, network: Network, cause: str, effect: str, limit: int) -> object:
    """What is claimed of two concepts and their narrower forms, and who says so."""
    claims = claims_of(network)
    found = link_between(claims, get_concept(claims, cause), get_concept(claims, effect))
    return {**vars(found), "sources": found.sources[:limit]}
