"""A concept's default lists, such as its causes: which rows they have, and in what order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heappushpop
from typing import Any, NamedTuple

from causalweb.core.claims import words
from causalweb.core.claims.concepts import (
    OPPOSING,
    gist_in,
    gist_of,
    is_among,
    noun_of,
    plainest,
    upwards,
)
from causalweb.core.text.peoples import names_a_people

# A claim is taken for a misreading where its opposite has this many times the documents.
OUTWEIGHING = 3

_BARRIERS = OPPOSING | {"high"}
_FORMS = 20


class Mention(NamedTuple):
    """An asserted claim, seen from the concept that a list is about.

    `own` and `other` are the lineages of its two ends. `form` stands for the concept at the other
    end, `is_listed` is that concept's, and `document` is a `Document.key`.
    """

    own: str
    other: str
    form: int
    is_listed: bool
    document: int


@dataclass(frozen=True)
class Entry:
    """A row of a list. `forms` are the best attested of the concepts that it gathers."""

    concept: str
    documents: int
    forms: tuple[str, ...]


@dataclass(frozen=True)
class Group:
    """The mentions that share a row of a list.

    As on its link's page, `documents` also counts narrower forms, even those with a row of their
    own.
    """

    lineage: str
    documents: int
    mentions: list[Mention]

    @cached_property
    def forms(self) -> list[int]:
        """The best attested, after the commonest wording of the row itself."""
        counts = Counter(form for form, _ in {(m.form, m.document) for m in self.mentions})
        ranked = sorted(counts, key=lambda form: (-counts[form], form))
        wordings = {mention.form for mention in self.mentions if mention.other == self.lineage}
        first = next(form for form in ranked if form in wordings)
        return [first, *(form for form in ranked[:_FORMS] if form != first)]

    def entry(self, names: Mapping[int, str]) -> Entry:
        forms = tuple(names[form] for form in self.forms)
        return Entry(plainest(forms[0]), self.documents, forms)


def is_listed(concept: str) -> bool:
    """Whether a list may show it: not a person, a people, a body part or a word like "disease"."""
    gist = " ".join(gist_of(concept))
    is_vague = gist in words.VAGUE or gist in words.EMPTY or gist in words.BODY_PARTS
    return not (is_vague or is_among(concept, words.AGENTS) or names_a_people(concept))


def is_a_people(concept: str) -> bool:
    """Whether it names a people itself, and not something named after one, like "spanish flu"."""
    is_of_persons = names_a_people(noun_of(concept)) or is_among(concept, words.AGENTS)
    return is_of_persons and names_a_people(concept)


def are_kin(lineage: str, other: str) -> bool:
    """Whether one of the two lineages falls under the other."""
    return lineage.startswith(other) or other.startswith(lineage)


def default_list(lineage: str, mentions: Sequence[Mention], limit: int) -> list[Group]:
    """The first rows for a concept's mentions, those with the most documents first.

    A row's forms all have one head. So the commonest heads are grouped first, and the long tail of
    those that are too rare to make a row is never grouped at all.
    """
    by_head: dict[str, list[Mention]] = defaultdict(list)
    for mention in mentions:
        by_head[mention.other.split(" ", 2)[1]].append(mention)
    groups: list[Group] = []
    best = [0] * limit  # a heap of the highest counts so far
    for same_head in sorted(by_head.values(), key=len, reverse=True):
        if len(same_head) < best[0]:
            break
        for group in _grouped(lineage, same_head):
            groups.append(group)
            heappushpop(best, group.documents)
    support = Counter("".join(mention.other for mention in mentions).split())
    leading = (group for group in groups if group.documents >= best[0])
    return sorted(leading, key=lambda group: _rank(group, lineage, support))[:limit]


def _grouped(lineage: str, mentions: Iterable[Mention]) -> list[Group]:
    """Wordings of one thing share a row, and so do the narrower forms of one that is listed too.

    "Pressure" gets no row if most of its documents are those of the row "blood pressure".
    """
    listed: dict[str, list[Mention]] = defaultdict(list)
    cited: dict[str, set[int]] = defaultdict(set)
    for mention in mentions:
        cited[mention.other].add(mention.document)
        if mention.is_listed:
            listed[mention.other].append(mention)
    counts = {o: _documents(own) for o, own in listed.items() if not are_kin(o, lineage)}
    rows: dict[str, list[Mention]] = defaultdict(list)
    for other in counts:
        rows[_broadest(other, counts)] += listed[other]
    gathered: dict[str, set[int]] = {other: set() for other in rows}
    for other, documents in cited.items():
        for broader in gathered.keys() & upwards(other):
            gathered[broader] |= documents
    groups = (Group(other, len(gathered[other]), own) for other, own in rows.items())
    return [group for group in groups if 2 * _documents(group.mentions) >= group.documents]


def _broadest(lineage: str, counts: Mapping[str, int]) -> str:
    """The broadest form with as many documents. A compound such as "heart attack" stays whole."""
    broadest, gist = lineage, gist_in(lineage)
    for start, word in enumerate(gist[:-1]):
        if word in _BARRIERS or " ".join(gist[start:]) in words.COMPOUNDS:
            break
        lineage = lineage.removesuffix(f"{word} ")
        if counts.get(lineage, 0) >= counts[broadest]:
            broadest = lineage
    return broadest


def _rank(group: Group, lineage: str, support: Counter[str]) -> tuple[Any, ...]:
    """A row's sort key. Most links are seen once, so ties matter.

    They go to what was said of the concept itself, then more often, then in words that the list's
    other rows use too, and then in fewer words.
    """
    gist, direct = gist_in(group.lineage), (m for m in group.mentions if m.own == lineage)
    counts = group.documents, _documents(direct), len(group.mentions), min(support[w] for w in gist)
    is_known = gist[-1] in words.OUTCOMES or gist[-1] in words.PROCESSES
    return *(-count for count in counts), not is_known, len(gist), gist


def _documents(mentions: Iterable[Mention]) -> int:
    return len({mention.document for mention in mentions})
