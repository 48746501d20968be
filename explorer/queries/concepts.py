"""The claims about a concept, or about two. A concept gathers the narrower ones under it."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, QuerySet

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.claims.concepts import concept_named, falls_under, gist_of, head_of
from causalweb.core.claims.lists import Entry, Mention, default_list
from causalweb.core.errors import NotFound, quoted
from causalweb.core.network import Role
from causalweb.networks.models import Claim, Document, Network
from causalweb.networks.queries import check_claims
from explorer.limits import MAX_WORD_LENGTH


@dataclass(frozen=True)
class Gathered:
    """`forms` are the network's concepts that fall under `name`, by their numbers."""

    name: str
    forms: dict[int, str]


@dataclass(frozen=True)
class ConceptList:
    """`total` entries make up the whole list, and `results` are the first."""

    concept: str
    total: int
    results: list[Entry]


@dataclass(frozen=True)
class Source:
    """`cause` and `effect` are the forms that this claim has."""

    cause: str
    effect: str
    claim: Claim
    document: Document


@dataclass(frozen=True)
class Link:
    cause: str
    effect: str
    documents: dict[str, int]
    sources: list[Source]


def gather(network: Network, typed: str) -> Gathered:
    check_claims(network)
    if len(typed) <= MAX_WORD_LENGTH and (name := concept_named(typed)):
        kin = network.concept_set.filter(head=head_of(name)).values_list("number", "name")
        if forms := {number: form for number, form in kin if falls_under(form, name)}:
            return Gathered(name, forms)
    raise NotFound(f"No claim of {network} names {quoted(typed)}. Try a shorter phrase.")


def list_of(
    network: Network, typed: str, relation: Relation, role: Role, *, limit: int
) -> ConceptList:
    """The concepts that have this role in the relation, with the one typed in the other."""
    concept = gather(network, typed)
    forms = concept.forms
    if relation is Relation.NEEDED:  # what a forest fire needs, not every fire does
        gist = gist_of(concept.name)
        forms = {number: form for number, form in forms.items() if gist_of(form) == gist}
    own, other = ("effect", "cause") if role is Role.CAUSE else ("cause", "effect")
    claims = network.claim_set.filter(relation=relation, **{f"{own}__in": forms})
    rows = list(claims.order_by("pk").values_list(own, other, "stance", "hedged", "document_key"))
    others = network.concept_set.filter(number__in={row[1] for row in rows})
    names = dict(others.values_list("number", "name"))
    mentions = [
        Mention(forms[form], names[far_end], ClaimStance(stance), hedged, key)
        for form, far_end, stance, hedged, key in rows
    ]
    entries = default_list(concept.name, mentions)
    return ConceptList(concept.name, len(entries), entries[:limit])


def link_between(network: Network, cause: str, effect: str, *, limit: int) -> Link:
    causes, effects = gather(network, cause), gather(network, effect)
    claims = network.claim_set.filter(cause__in=causes.forms, effect__in=effects.forms)
    asserted = claims.filter(stance=ClaimStance.ASSERTED).values_list("relation")
    counts = dict(asserted.annotate(Count("document_key", distinct=True)))
    documents = {relation.value: counts.get(relation, 0) for relation in Relation}
    sources = _sources(network, claims, causes, effects)
    return Link(causes.name, effects.name, documents, sources[:limit])


def _sources(
    network: Network, claims: QuerySet[Claim], causes: Gathered, effects: Gathered
) -> list[Source]:
    """The best of each relation and stance, then the rest. No document says one thing twice."""
    chosen = list(claims.filter(is_source=True))
    cited = network.document_set.filter(number__in={claim.document for claim in chosen})
    documents = {document.number: document for document in cited}

    def worse(source: Source) -> tuple[Any, ...]:
        claim, document = source.claim, source.document
        narrower = (source.cause != causes.name) + (source.effect != effects.name)
        is_uncounted = claim.stance != ClaimStance.ASSERTED
        return is_uncounted, not document.url, not document.title, narrower, claim.number

    found = (
        Source(causes.forms[c.cause], effects.forms[c.effect], c, documents[c.document])
        for c in chosen
    )
    leading: dict[tuple[str, str], Source] = {}
    distinct: dict[tuple[str, str, int], Source] = {}
    for source in sorted(found, key=worse):
        kind = source.claim.relation, source.claim.stance
        leading.setdefault(kind, source)
        distinct.setdefault((*kind, source.document.key), source)
    return list(dict.fromkeys([*leading.values(), *distinct.values()]))
