"""The verdicts on a stored network's links, and the four lists that they sort links into."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from django.db.models import Aggregate, Count, F, Q, QuerySet, TextField, Value, When
from django.db.models import Case as Choice

from causalweb.core.claims import ClaimStance, Relation, words
from causalweb.core.claims.concepts import gist_in, is_among, upwards
from causalweb.core.claims.lists import are_kin, is_a_people
from causalweb.core.claims.verdicts import (
    KINDS_OF_GERM,
    LEAST_DOCUMENTS,
    MANY_CAUSES,
    OCCASIONAL_CUE,
    Answer,
    Background,
    Case,
    Neighbour,
    Tally,
    Testimony,
    Verdict,
)
from causalweb.core.network import Role
from causalweb.networks.cache import kept
from causalweb.networks.claims import StoredClaims
from causalweb.networks.models import Claim
from explorer.limits import FIRST_ROWS

Pair = tuple[str, str]

QUADRANTS = ("necessary", "sufficient", "both", "neither")

# How many of the best attested links of each relation are weighed.
_WEIGHED = {Relation.CAUSES: 400, Relation.NEEDED: 150, Relation.ENOUGH: 50}
_NATURAL = words.PROCESSES | words.PHENOMENA

# From this many links with a shared end, all claims at that end are read sooner than each link's.
_MANY_LINKS = 40


class Mode(Aggregate):
    """The commonest value."""

    name = "mode"
    template = "mode() WITHIN GROUP (ORDER BY %(expressions)s)"


@dataclass(frozen=True)
class LinkVerdicts:
    """A link's two verdicts, and the documents' tally, without the rest of its `Case`."""

    cause: str
    effect: str
    tally: Tally
    necessary: Verdict
    sufficient: Verdict


def verdicts_on(claims: StoredClaims, pairs: Sequence[Pair]) -> dict[Pair, LinkVerdicts]:
    """Each pair is a cause and an effect. However many they are, this takes a few queries."""
    tallies = _tallies(claims, pairs)
    attested = {p for p, t in tallies.items() if max(t.causes, t.needed) >= LEAST_DOCUMENTS}
    effects = {effect for _, effect in attested}
    if len(effects) > FIRST_ROWS:
        backgrounds = _backgrounds(claims, effects)
    else:
        backgrounds = {effect: _background(claims, effect) for effect in effects}
    found = {}
    for (cause, effect), tally in tallies.items():
        background = backgrounds[effect] if (cause, effect) in attested else Background()
        case = Case(cause, effect, claims.lineage(cause), tally, background)
        found[cause, effect] = LinkVerdicts(cause, effect, tally, case.necessary, case.sufficient)
    return found


def _tallies(claims: StoredClaims, pairs: Sequence[Pair]) -> dict[Pair, Tally]:
    shared = [
        claims.under(role, ends[0])
        for role, ends in zip(Role, zip(*pairs, strict=True), strict=False)
        if len(ends) >= _MANY_LINKS and len(set(ends)) == 1
    ]
    found = claims.all().filter(*shared) if shared else claims.of_links(pairs)
    lineages = {pair: (claims.lineage(pair[0]), claims.lineage(pair[1])) for pair in pairs}
    said: dict[Pair, list[Testimony]] = {ends: [] for ends in lineages.values()}
    for row in found.values_list(
        "cause_lineage", "effect_lineage", "relation", "stance", "hedged", "cue", "document_key"
    ):
        claim = Testimony(claims.overlay.read(row[0]), claims.overlay.read(row[1]), *row[2:])
        for ends in product(upwards(claim.cause), upwards(claim.effect)):
            if ends in said:
                said[ends].append(claim)
    return {pair: Tally.of(*ends, said[ends]) for pair, ends in lineages.items()}


@kept()
def _background(claims: StoredClaims, effect: str) -> Background:
    """Kept, since a few effects such as "death" are in most lists and have the most claims."""
    return _backgrounds(claims, [effect])[effect]


def _backgrounds(claims: StoredClaims, effects: Collection[str]) -> dict[str, Background]:
    into = claims.all().filter(claims.exactly(Role.EFFECT, *effects))
    if len(effects) == 1:
        # Most causes have one claim. The index alone tells which do not, with no row read.
        repeated = into.values("cause_lineage").alias(claims=Count("*")).filter(claims__gt=1)
        into = into.filter(cause_lineage__in=repeated)
    named = _neighbours(claims, effects, into, Q(documents__gte=LEAST_DOCUMENTS))
    few = [e for e in effects if len(named[claims.lineage(e), Relation.CAUSES]) < MANY_CAUSES]
    causing = claims.all().filter(claims.exactly(Role.EFFECT, *few), relation=Relation.CAUSES)
    rare = _neighbours(claims, few, causing, Q(documents__lt=LEAST_DOCUMENTS))
    return {
        effect: Background(
            causes=named[own, Relation.CAUSES],
            preventers=named[own, Relation.PREVENTS],
            prerequisites=named[own, Relation.NEEDED],
            rare_causes=rare[own, Relation.CAUSES],
        )
        for effect, own in zip(effects, map(claims.lineage, effects), strict=True)
    }


def _neighbours(
    claims: StoredClaims, effects: Collection[str], into: QuerySet[Claim], attested: Q
) -> dict[tuple[str, str], list[Neighbour]]:
    """By the effect's lineage and the relation, the best attested first."""
    joined = (
        When(effect_lineage=stored, then=Value(own))
        for own in map(claims.lineage, effects)
        for stored in claims.overlay.wordings(own)
        if stored != own
    )
    is_occasional = Q(hedged=True) | Q(cue__regex=OCCASIONAL_CUE)
    rows = (
        into.filter(stance=ClaimStance.ASSERTED, cause_is_listed=True)
        .annotate(own=Choice(*joined, default=F("effect_lineage"), output_field=TextField()))
        .values_list("own", "relation", "cause_lineage")
        .annotate(
            form=Mode("cause"),
            documents=Count("document_key", distinct=True),
            occasional=Count("document_key", distinct=True, filter=is_occasional),
        )
        .filter(attested)
        .order_by("-documents", "cause_lineage")
    )
    names = claims.names(row[3] for row in rows)
    found: dict[tuple[str, str], list[Neighbour]] = defaultdict(list)
    for own, relation, stored, form, *counts in rows:
        if not are_kin(lineage := claims.overlay.read(stored), own):
            name = claims.overlay.name(names[form])
            found[own, relation].append(Neighbour(name, gist_in(lineage), *counts))
    return found


@dataclass(frozen=True)
class Ruling:
    """A link in one of the four lists."""

    case: LinkVerdicts

    @property
    def relation(self) -> Relation:
        """The relation whose documents its verdict chiefly rests on."""
        tally = self.case.tally
        if tally.needed and self.case.necessary.answer is Answer.YES:
            return Relation.NEEDED
        if tally.enough and self.case.sufficient.answer is Answer.YES:
            return Relation.ENOUGH
        return Relation.CAUSES

    @property
    def documents(self) -> int:
        return getattr(self.case.tally, self.relation)

    @property
    def weight(self) -> int:
        """What is said outright of nature goes first. What human affairs need is mostly a rule of
        some time and place, such as the votes for an election."""
        cause, effect = self.case.cause, self.case.effect
        is_of_nature = is_among(effect, _NATURAL) and not is_among(cause, words.ACTS)
        return self.documents * (4 if is_of_nature and self.relation is not Relation.CAUSES else 1)

    @property
    def quadrant(self) -> str | None:
        match self.case.necessary.answer, self.case.sufficient.answer:
            case Answer.YES, Answer.YES:
                return "both"
            case Answer.YES, _:
                return "necessary"
            case _, Answer.YES:
                return "sufficient"
            case Answer.NO, Answer.NO:
                return "neither"
        return None


@kept()
def quadrants(claims: StoredClaims, concept: str) -> dict[str, list[Ruling]]:
    """The four lists, of the links with the concept at either end, or else of all links."""
    if concept and is_a_people(concept):
        return {name: [] for name in QUADRANTS}
    by_effect: dict[str, list[Pair]] = defaultdict(list)
    for cause, effect in _best_attested(claims, concept):
        by_effect[effect].append((cause, effect))
    cases = verdicts_on(claims, [pair for pairs in by_effect.values() for pair in pairs])
    rulings = sorted(map(Ruling, cases.values()), key=lambda ruling: -ruling.weight)
    lists = {name: [r for r in rulings if r.quadrant == name] for name in QUADRANTS}
    return lists if concept else {name: _varied(found) for name, found in lists.items()}


def _best_attested(claims: StoredClaims, concept: str) -> list[Pair]:
    listed = Q(cause_is_listed=True, effect_is_listed=True)
    if concept:
        listed = claims.under(Role.CAUSE, concept) & Q(effect_is_listed=True)
        listed |= claims.under(Role.EFFECT, concept) & Q(cause_is_listed=True)
    links = (
        claims.all()
        .filter(listed, stance=ClaimStance.ASSERTED)
        .values_list("cause_lineage", "effect_lineage")
        .annotate(Mode("cause"), Mode("effect"), documents=Count("document_key", distinct=True))
        .filter(documents__gte=LEAST_DOCUMENTS)
        .order_by("-documents", "cause_lineage", "effect_lineage")
    )
    rows = [row for kind, most in _WEIGHED.items() for row in links.filter(relation=kind)[:most]]
    names = claims.names(form for row in rows for form in row[2:4])
    distinct: dict[Pair, Pair] = {}
    for start, end, cause, effect, _ in rows:
        lineages = claims.overlay.read(start), claims.overlay.read(end)
        if not are_kin(*lineages):
            distinct.setdefault(lineages, (claims.title(names[cause]), claims.title(names[effect])))
    return list(distinct.values())


def _varied(rulings: Iterable[Ruling]) -> list[Ruling]:
    """Each effect's best link comes before any effect's second, or "cancer" would fill a list.
    A bare "virus" never counts as the best."""
    seen: Counter[str] = Counter()
    turns = []
    for ruling in rulings:
        is_bare = ruling.case.cause in KINDS_OF_GERM
        turns.append((seen[ruling.case.effect] + is_bare, ruling))
        seen[ruling.case.effect] += not is_bare
    return [ruling for _, ruling in sorted(turns, key=lambda turn: turn[0])]
