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
from causalweb.core.network import Role
from causalweb.networks.claims import claims_of
from causalweb.networks.models import Network
from explorer import parameters
from explorer.api.route import route
from explorer.queries.concepts import Aspect, list_of
from explorer.queries.links import best_sources, evidence_of, link_between
from explorer.queries.search import completions, read_question
from explorer.queries.verdicts import quadrants

_LISTS = {
    Aspect.causes: "What is said to cause a concept, or a narrower form of it.",
    Aspect.effects: "What a concept, or a narrower form of it, is said to cause.",
    Aspect.preventers: "What is said to prevent a concept, or a narrower form of it.",
    Aspect.prevented: "What a concept, or a narrower form of it, is said to prevent.",
    Aspect.prerequisites: "What is said to be needed for exactly this concept.",
    Aspect.dependents: "What a concept, or a narrower form of it, is said to be needed for.",
}


class _VerdictFields(Serializer):
    necessary = CharField(source="case.necessary.answer", help_text="yes, no or unclear.")
    sufficient = CharField(source="case.sufficient.answer", help_text="yes, no or unclear.")
    why_necessary = CharField(source="case.necessary.reason")
    why_sufficient = CharField(source="case.sufficient.reason")


class ConceptSuggestionReply(Serializer):
    concept = CharField()
    documents = IntegerField(help_text="The documents with a claim about exactly this form.")
    text = CharField(help_text="All of `q`, with the concept in the place of its last phrase.")


class ConceptSuggestionListReply(Serializer):
    results = ConceptSuggestionReply(many=True)


class _EntryFields(Serializer):
    concept = CharField()
    documents = IntegerField(help_text="The distinct documents that assert it.")
    forms = ListField(child=CharField(), help_text="The commonest that it gathers.")


class ListedConceptReply(_EntryFields, _VerdictFields):
    disputed = BooleanField(source="is_disputed", help_text="Many documents say otherwise.")


class ConceptListReply(Serializer):
    concept = CharField(help_text="The concept that was looked up.")
    has_more = BooleanField(help_text="A higher `limit` gives more rows.")
    results = ListedConceptReply(many=True)


class SourceReply(Serializer):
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


class _LinkFields(Serializer):
    cause = CharField(source="case.cause")
    effect = CharField(source="case.effect")


class LinkReply(_LinkFields, _VerdictFields):
    documents = DictField(
        child=IntegerField(), help_text="The distinct documents that assert each relation."
    )
    sources = SourceReply(many=True)


class RulingReply(_LinkFields, _VerdictFields):
    documents = IntegerField(help_text="Those of the relation that its verdict rests on.")


class RulingListReply(Serializer):
    has_more = BooleanField(help_text="A higher `limit` gives more rows.")
    results = RulingReply(many=True)


@route(parameters.ConceptSearchParameters, ConceptSuggestionListReply)
def concepts(request: Request, network: Network, q: str, limit: int) -> object:
    """The concepts that start as a phrase does, or as a question ends."""
    return {"results": completions(claims_of(network), read_question(q), limit=limit)}


def list_route(aspect: Aspect) -> View:
    def answer(request: Request, network: Network, concept: str, limit: int) -> object:
        claims = claims_of(network)
        return list_of(claims, claims.concept(concept), aspect, limit=limit)

    answer.__name__, answer.__doc__ = f"concept_{aspect.name}", _LISTS[aspect]
    return route(parameters.ConceptListParameters, ConceptListReply)(answer)


@route(parameters.LinkParameters, LinkReply, rows="sources")
def link(request: Request, network: Network, q: str, limit: int, **ends: str) -> object:
    """What is claimed of two concepts and their narrower forms, and who says so."""
    claims = claims_of(network)
    found = link_between(claims, *(claims.concept(ends[role]) for role in Role))
    sources = best_sources(
        evidence_of(claims, found.cause, found.effect, q) if q else found.evidence
    )
    return {"case": found.case, "documents": found.documents, "sources": sources[:limit]}


@route(parameters.VerdictListParameters, RulingListReply)
def verdicts(request: Request, network: Network, concept: str, limit: int, **asked: str) -> object:
    """The best attested links that the text treats as necessary, sufficient, both or neither."""
    claims = claims_of(network)
    found = quadrants(claims, concept and claims.concept(concept))[asked["list"]]
    return {"has_more": len(found) > limit, "results": found[:limit]}
