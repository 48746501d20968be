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

from causalweb.core.claims import Relation
from causalweb.core.network import Role
from causalweb.networks.models import Network
from explorer import parameters
from explorer.api.routing import route
from explorer.queries import concepts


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


@route(parameters.Concepts, ConceptList)
def concept_causes(request: Request, network: Network, concept: str, limit: int) -> object:
    """What is said to cause a concept, or a narrower form of it."""
    return concepts.list_of(network, concept, Relation.CAUSES, Role.CAUSE, limit=limit)


@route(parameters.Concepts, ConceptList)
def concept_effects(request: Request, network: Network, concept: str, limit: int) -> object:
    """What a concept, or a narrower form of it, is said to cause."""
    return concepts.list_of(network, concept, Relation.CAUSES, Role.EFFECT, limit=limit)


@route(parameters.Concepts, ConceptList)
def preventers(request: Request, network: Network, concept: str, limit: int) -> object:
    """What is said to prevent a concept, or a narrower form of it."""
    return concepts.list_of(network, concept, Relation.PREVENTS, Role.CAUSE, limit=limit)


@route(parameters.Concepts, ConceptList)
def prerequisites(request: Request, network: Network, concept: str, limit: int) -> object:
    """What is said to be needed for exactly this concept."""
    return concepts.list_of(network, concept, Relation.NEEDED, Role.CAUSE, limit=limit)


@route(parameters.Sources, Link, rows="sources")
def link(request: Request, network: Network, cause: str, effect: str, limit: int) -> object:
    """What is claimed of two concepts and their narrower forms, and who says so."""
    return concepts.link_between(network, cause, effect, limit=limit)
