"""A concept's default lists. A concept gathers the narrower ones under it."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache

from django.db.models import Count, QuerySet

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.claims.concepts import falls_under, gist_of, without_complement
from causalweb.core.claims.lists import OUTWEIGHING, Entry, Mention, default_list, is_listed
from causalweb.core.claims.verdicts import Case
from causalweb.core.network import Role
from causalweb.networks.claims import StoredClaims
from causalweb.networks.models import Claim
from explorer.limits import FIRST_ROWS
from explorer.queries.verdicts import cases_of


class Aspect(Enum):
    """One of a concept's lists: its relation, and the role that its rows have in that."""

    causes = Relation.CAUSES, Role.CAUSE
    effects = Relation.CAUSES, Role.EFFECT
    preventers = Relation.PREVENTS, Role.CAUSE
    prevented = Relation.PREVENTS, Role.EFFECT
    prerequisites = Relation.NEEDED, Role.CAUSE
    dependents = Relation.NEEDED, Role.EFFECT

    def __init__(self, relation: Relation, role: Role) -> None:
        self.relation, self.role = relation, role
        self.own_role = Role.EFFECT if role is Role.CAUSE else Role.CAUSE

    def ends(self, concept: str, row: str) -> tuple[str, str]:
        """The cause and the effect of a row's link."""
        return (row, concept) if self.role is Role.CAUSE else (concept, row)


@dataclass(frozen=True)
class Row(Entry):
    """An entry with the verdicts on its link."""

    case: Case
    is_disputed: bool


@dataclass(frozen=True)
class ConceptList:
    concept: str
    has_more: bool
    results: list[Row]


def list_of(claims: StoredClaims, concept: str, aspect: Aspect, *, limit: int) -> ConceptList:
    """A page's first rows are kept, since the concepts that take longest are asked for most."""
    return (_kept_list if limit == FIRST_ROWS else _list)(claims, concept, aspect, limit)


def _list(claims: StoredClaims, concept: str, aspect: Aspect, limit: int) -> ConceptList:
    entries = entries_of(claims, concept, aspect, limit=limit + 1)
    pairs = [aspect.ends(concept, entry.concept) for entry in entries[:limit]]
    cases = cases_of(claims, pairs)
    rows = [
        Row(**vars(entry), case=case, is_disputed=case.tally.disputes(aspect.relation))
        for entry, case in zip(entries, map(cases.__getitem__, pairs), strict=False)
    ]
    return ConceptList(concept, len(entries) > limit, rows)


_kept_list = lru_cache(maxsize=2048)(_list)


def entries_of(claims: StoredClaims, concept: str, aspect: Aspect, *, limit: int) -> list[Entry]:
    # What a forest fire needs, not every fire does.
    gather = claims.exactly if aspect is Aspect.prerequisites else claims.under
    own, other, overlay = aspect.own_role, aspect.role, claims.overlay
    asserted = claims.all().filter(
        gather(own, concept), stance=ClaimStance.ASSERTED, **{f"{other}_is_listed": True}
    )
    listed = asserted.filter(relation=aspect.relation)
    if aspect.relation is Relation.PREVENTS:
        listed = listed.exclude(**{f"{other}_lineage__in": _misread(asserted, other)})
    rows = listed.values_list(f"{own}_lineage", f"{other}_lineage", other, "document_key")
    read = overlay.read
    mentions = [Mention(read(near), read(far), form, key) for near, far, form, key in rows]
    groups = default_list(claims.lineage(concept), mentions, limit)
    names = claims.names(mention.form for group in groups for mention in group.mentions)
    entries = (group.entry(names) for group in groups)
    return [replace(entry, concept=overlay.name(entry.concept)) for entry in entries]


def _misread(asserted: QuerySet[Claim], role: Role) -> list[str]:
    """The lineages that far more documents give as causing than as preventing. A parse that loses
    one word turns "not smoking prevents cancer" into its opposite."""
    end = f"{role}_lineage"
    preventing, causing = (
        asserted.filter(relation=relation)
        .values_list(end)
        .annotate(Count("document_key", distinct=True))
        for relation in (Relation.PREVENTS, Relation.CAUSES)
    )
    prevents = dict(preventing)
    causes = causing.filter(**{f"{end}__in": prevents})
    return [lineage for lineage, count in causes if count >= OUTWEIGHING * prevents[lineage]]


def broader_than(concept: str) -> list[str]:
    """What it falls under, as far as its own words tell: "cancer" for "lung cancer"."""
    words = without_complement(concept).split()
    shorter = (" ".join(words[start:]) for start in range(len(words)))
    broader = (name for name in shorter if gist_of(name) != gist_of(concept))
    return [name for name in broader if falls_under(concept, name) and is_listed(name)]
