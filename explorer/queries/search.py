"""Reads a typed phrase or question, and suggests a network's concepts for it."""

import re
from dataclasses import dataclass
from typing import Self

from django.db.models import QuerySet
from rapidfuzz import process
from rapidfuzz.distance import OSA

from causalweb.core.claims.concepts import concept_named
from causalweb.core.claims.lists import is_listed
from causalweb.core.text.peoples import names_a_people
from causalweb.networks.claims import StoredClaims
from causalweb.networks.models import Concept

_CAUSE = (
    "(?:cause[sd]?|trigger(?:s|ed)?|produce[sd]?|affect(?:s|ed)?|result(?:s|ed)? in"
    "|(?:leads?|led|contribute[sd]?) to|(?:raise|increase)[sd]?(?: the risk of)?)"
)
_PREVENT = (
    "(?:prevent(?:s|ed)?|protect(?:s|ed)? (?:against|from)|stop(?:s|ped)?"
    "|(?:lower(?:s|ed)?|reduce[sd]?)(?: the risk of)?)"
)
_REALLY = "(?:(?:really|actually|always|ever|help) )?"
_NEED = "(?:needs?|requires?)"
_NEEDED = "(?:needed|necessary|required|essential)"
_CONDITION = f"(?:{_NEEDED} (?:and|or) )?(?:{_NEEDED}|enough|sufficient)"
_DOES = "(?:does|do|did|can|could|will|may|might)"
_IS = "(?:is|are|was|were)"
_WHAT_IS = f"(?:what {_IS}|what's)"
_THE = f"(?:{_WHAT_IS} )?(?:the |an? )?(?:(?:main|most common|common|leading|major) )?"
_ONE, _FROM, _TO = "(?P<one>.+?)", "(?P<cause>.+?)", "(?P<effect>.+?)"

# By the list that answers it, or "" for a whole page. The first form that fits wins.
_FORMS = [
    ("", rf"{_FROM} ?(?:-+>|→) ?{_TO}"),
    ("causes", f"what (?:{_DOES} )?{_CAUSE} {_ONE}"),
    ("causes", f"{_THE}(?:causes?|reasons?|risk factors?) (?:of|for) {_ONE}"),
    ("causes", f"(?:what|how) {_IS} {_ONE} caused(?: by)?"),
    ("causes", f"why {_DOES} (?:i|we|you|people) (?:get|have|feel) {_ONE}"),
    ("preventers", f"what (?:{_DOES} )?{_PREVENT} {_ONE}"),
    ("preventers", f"how (?:to|{_DOES} (?:i|we|you|one)) (?:{_PREVENT}|avoid) {_ONE}"),
    ("preventers", f"how (?:{_IS}|can) {_ONE} (?:be )?prevented"),
    ("prerequisites", f"{_WHAT_IS} {_NEEDED} for {_ONE}"),
    ("prerequisites", f"what {_DOES} {_ONE} {_NEED}"),
    ("causes", f"{_WHAT_IS} (?:enough|sufficient) (?:for|to cause) {_ONE}"),
    ("causes", f"how {_DOES} {_ONE} (?:happen|occur|form|start)"),
    ("effects", f"what {_DOES} {_ONE} (?:{_CAUSE}|do)"),
    (
        "effects",
        f"{_THE}(?:side )?(?:effects?|consequences?|results?|symptoms?|complications?) of {_ONE}",
    ),
    ("prevented", f"what {_DOES} {_ONE} {_PREVENT}"),
    ("dependents", f"what {_IS} {_ONE} {_NEEDED} for"),
    ("", f"(?:{_IS} )?{_TO} (?:{_IS} )?(?:caused by|prevented by|due to) {_FROM}"),
    ("", f"{_IS} {_FROM} an? (?:\\w+ )?(?:cause of|risk factor for|condition for) {_TO}"),
    ("", f"(?:{_IS} )?{_FROM} (?:{_IS} )?{_CONDITION} (?:for|to cause) {_TO}"),
    ("", f"(?:{_DOES} )?{_TO} {_NEED} {_FROM}"),
    ("", f"(?:(?:why |how )?{_DOES} )?{_FROM} (?:{_DOES} )?{_REALLY}(?:{_CAUSE}|{_PREVENT}) {_TO}"),
    ("causes", f"why (?:{_DOES} |{_IS} there )?{_ONE}(?: happens?| occurs?)?"),
    ("", f"{_WHAT_IS} {_ONE}"),
    ("", f"{_FROM} and {_TO}"),
]


# Above this, most concepts are a phrase that one document used once, and those are not offered.
_FEW_LINKS = 20_000
_ALTERNATIVES = 6


@dataclass(frozen=True)
class SearchQuestion:
    """What a search asks about: one phrase, or the link between two.

    `places` say where the phrases stand in `text`, the cause first. `aspect` names the list that
    was asked for, if any.
    """

    text: str
    places: tuple[tuple[int, int], ...]
    aspect: str = ""

    @classmethod
    def about(cls, phrase: str) -> Self:
        return cls(phrase, ((0, len(phrase)),))

    @classmethod
    def between(cls, cause: str, effect: str) -> Self:
        text = f"{cause} -> {effect}"
        return cls(text, ((0, len(cause)), (len(text) - len(effect), len(text))))

    @property
    def phrases(self) -> list[str]:
        return [self.text[start:end] for start, end in self.places]

    def reworded(self, phrases: list[str]) -> str:
        """The same question about other phrases."""
        text = self.text
        for (start, end), phrase in sorted(zip(self.places, phrases, strict=True), reverse=True):
            text = text[:start] + phrase + text[end:]
        return text


def read_question(typed: str) -> SearchQuestion:
    """A text in none of the known forms is taken as one phrase."""
    text = " ".join(typed.replace("’", "'").split())
    for aspect, form in _FORMS:
        if match := re.fullmatch(f"{form}[ ?!.]*", text, re.IGNORECASE):
            names = ["one"] if "one" in match.re.groupindex else ["cause", "effect"]
            return SearchQuestion(text, tuple(map(match.span, names)), aspect)
    return SearchQuestion.about(text)


@dataclass(frozen=True)
class ConceptSuggestion:
    """`text` is all that was typed, with the concept in the place of its last phrase."""

    concept: str
    documents: int
    text: str


def completions(
    claims: StoredClaims, question: SearchQuestion, *, limit: int
) -> list[ConceptSuggestion]:
    """The best attested concepts that start as the question ends. Without a text, those of all."""
    phrases, last = question.phrases, question.places.index(max(question.places))
    starts = phrases[last].lower(), concept_named(phrases[last]) or phrases[last]
    found = _offered(claims).filter(name__startswith=starts[0])
    found |= _offered(claims).filter(name__startswith=starts[1])
    distinct: dict[str, ConceptSuggestion] = {}
    for stored, documents in found.values_list("name", "documents")[: 20 * limit]:
        if is_listed(name := claims.title(stored)) or name in starts:
            text = question.reworded([*phrases[:last], name, *phrases[last + 1 :]])
            distinct.setdefault(claims.lineage(name), ConceptSuggestion(name, documents, text))
    return list(distinct.values())[:limit]


def alternatives(claims: StoredClaims, question: SearchQuestion) -> list[str]:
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
