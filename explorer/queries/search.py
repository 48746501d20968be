"""From what someone is typing, or has mistyped, to a network's concepts."""

from dataclasses import dataclass

from django.db.models import QuerySet
from rapidfuzz import process
from rapidfuzz.distance import OSA

from causalweb.core.claims.concepts import concept_named
from causalweb.core.claims.lists import is_listed
from causalweb.core.text.peoples import names_a_people
from causalweb.networks.claims import StoredClaims
from causalweb.networks.models import Concept
from explorer.questions import Question

# Above this, most concepts are a phrase that one document used once, and those are not offered.
_FEW_LINKS = 20_000
_ALTERNATIVES = 6


@dataclass(frozen=True)
class Suggestion:
    """`text` is all that was typed, with the concept in the place of its last phrase."""

    concept: str
    documents: int
    text: str


def completions(claims: StoredClaims, question: Question, *, limit: int) -> list[Suggestion]:
    """The best attested concepts that start as the question ends. Without a text, those of all."""
    phrases, last = question.phrases, question.places.index(max(question.places))
    starts = phrases[last].lower(), concept_named(phrases[last]) or phrases[last]
    found = _offered(claims).filter(name__startswith=starts[0])
    found |= _offered(claims).filter(name__startswith=starts[1])
    distinct: dict[str, Suggestion] = {}
    for stored, documents in found.values_list("name", "documents")[: 20 * limit]:
        if is_listed(name := claims.title(stored)) or name in starts:
            text = question.reworded([*phrases[:last], name, *phrases[last + 1 :]])
            distinct.setdefault(claims.lineage(name), Suggestion(name, documents, text))
    return list(distinct.values())[:limit]


def alternatives(claims: StoredClaims, question: Question) -> list[str]:
    """The question with known concepts in the place of its unknown phrases."""
    choices = [[p] if claims.find(p) else _nearest(claims, p) for p in question.phrases]
    if not all(choices):
        return []
    rows = ([near[min(n, len(near) - 1)] for near in choices] for n in range(_ALTERNATIVES))
    return list(dict.fromkeys(map(question.reworded, rows)))


def _nearest(claims: StoredClaims, phrase: str) -> list[str]:
    """Its nearest spellings, or else the concepts that start with it and its shorter phrases."""
    if not (name := concept_named(phrase)):
        return []
    initial = list(_offered(claims).filter(name__startswith=name[0]).values_list("name", flat=True))
    slips = 1 if len(name) <= 4 else 2
    spelled = process.extract(name, initial, scorer=OSA.distance, score_cutoff=slips, limit=3)
    spelled = [match for match in spelled if not names_a_people(match[0])]
    if nearest := [other for other, distance, _ in spelled if distance == spelled[0][1]]:
        return nearest
    longer = [other for other in initial if other.startswith(name) and is_listed(other)][:2]
    words = name.split()[-_ALTERNATIVES:]
    parts = [" ".join(words[start:]) for start in range(len(words))] + words[-2::-1]
    shorter = (part for part in filter(is_listed, parts) if claims.find(part))
    return list(dict.fromkeys([*longer, *shorter]))


def _offered(claims: StoredClaims) -> QuerySet[Concept]:
    least = 0 if claims.network.links <= _FEW_LINKS else 1
    return claims.network.concept_set.filter(documents__gt=least).order_by("-documents", "name")
