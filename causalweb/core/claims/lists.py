"""A concept's default lists: its causes, effects, preventers and prerequisites."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from causalweb.core.claims import words
from causalweb.core.claims.claim import ClaimStance
from causalweb.core.claims.concepts import OPPOSING, Gist, falls_under, gist_of, is_among
from causalweb.core.text.peoples import names_a_people


class Mention(NamedTuple):
    """A claim seen from the concept asked about: `own` is the form that it has there, `other` is
    the far end, and `document` is a `Document.key`."""

    own: str
    other: str
    stance: ClaimStance
    hedged: bool
    document: int


@dataclass(frozen=True)
class Entry:
    """`forms` are the concepts that it gathers, the best attested first."""

    concept: str
    documents: int
    forms: tuple[str, ...]


def default_list(concept: str, mentions: Iterable[Mention]) -> list[Entry]:
    """The far ends of the asserted claims, those with the most documents first.

    Wordings of one thing share an entry, and so do the narrower forms of one that is listed too.
    """
    by_gist: dict[Gist, list[Mention]] = defaultdict(list)
    for mention in mentions:
        if mention.stance is ClaimStance.ASSERTED and _is_an_answer(mention.other, concept):
            by_gist[gist_of(mention.other)].append(mention)
    documents = {gist: _documents(own) for gist, own in by_gist.items()}
    groups: dict[Gist, list[Mention]] = defaultdict(list)
    for gist, own in by_gist.items():
        groups[_broadest(gist, documents)] += own
    support = Counter(word for gist, count in documents.items() for word in gist * count)
    ranked = sorted(groups, key=lambda gist: _rank(gist, groups[gist], concept, support))
    return [_entry(groups[gist]) for gist in ranked]


def _is_an_answer(other: str, concept: str) -> bool:
    if falls_under(other, concept) or falls_under(concept, other):
        return False
    return not (_is_vague(gist_of(other)) or is_among(other, words.AGENTS) or names_a_people(other))


def _is_vague(gist: Gist) -> bool:
    name = " ".join(gist)
    return name in words.VAGUE or name in words.EMPTY or name in words.BODY_PARTS


def _broadest(gist: Gist, documents: Mapping[Gist, int]) -> Gist:
    """One that is as well attested. A term in its own right, such as "heart attack", stays."""
    broadest = gist
    for start in range(len(gist) - 1):
        if " ".join(gist[start:]) in words.COMPOUNDS or gist[start] in (*OPPOSING, "high"):
            break
        if documents.get(broader := gist[start + 1 :], 0) >= documents[broadest]:
            broadest = broader
    return broadest


def _documents(mentions: Iterable[Mention]) -> int:
    return len({mention.document for mention in mentions})


def _rank(gist: Gist, group: list[Mention], concept: str, support: Counter[str]) -> tuple[Any, ...]:
    """Most links are seen once, so ties matter. They go to what was said of the concept itself,
    then more often, then in words that the list's other rows use too, and then in fewer."""
    direct = [mention for mention in group if gist_of(mention.own) == gist_of(concept)]
    counts = _documents(group), _documents(direct), len(group), min(map(support.__getitem__, gist))
    is_known = gist[-1] in words.OUTCOMES or gist[-1] in words.PROCESSES
    return *(-count for count in counts), not is_known, len(gist), gist


def _entry(group: list[Mention]) -> Entry:
    """It is named by a form that most of its documents use, or else by its broadest."""
    by_form: dict[str, list[Mention]] = defaultdict(list)
    for mention in group:
        by_form[mention.other].append(mention)
    forms = sorted(by_form, key=lambda form: (-_documents(by_form[form]), len(form), form))
    is_usual = 2 * _documents(by_form[forms[0]]) > _documents(group)
    name = forms[0] if is_usual else min(forms, key=lambda form: len(gist_of(form)))
    return Entry(name, _documents(group), tuple(forms))
