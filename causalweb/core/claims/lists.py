"""A concept's default lists, such as its causes: which rows they have, and in what order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from causalweb.core.claims import words
from causalweb.core.claims.concepts import OPPOSING, gist_in, gist_of, is_among
from causalweb.core.text.peoples import names_a_people

_BARRIERS = OPPOSING | {"high"}


class Mention(NamedTuple):
    """An asserted claim, seen from the concept that a list is about.

    `own` and `other` are the lineages of its two ends. `form` stands for the concept at the other
    end, and `document` is a `Document.key`.
    """

    own: str
    other: str
    form: int
    document: int


@dataclass(frozen=True)
class Entry:
    """`forms` are the concepts that it gathers, the best attested first."""

    concept: str
    documents: int
    forms: tuple[str, ...]


@dataclass(frozen=True)
class Group:
    """The mentions that share a row of a list."""

    lineage: str
    documents: int
    mentions: list[Mention]

    def entry(self, names: Mapping[int, str]) -> Entry:
        """It is named by its commonest wording, and never by a narrower form."""
        by_form: dict[str, list[Mention]] = defaultdict(list)
        for mention in self.mentions:
            by_form[names[mention.form]].append(mention)
        forms = sorted(by_form, key=lambda form: (-_documents(by_form[form]), len(form), form))
        name = next(form for form in forms if by_form[form][0].other == self.lineage)
        return Entry(name, self.documents, tuple(forms))


def is_listed(concept: str) -> bool:
    """Persons, peoples, parts of the body and bare words such as "disease" are no answers."""
    gist = " ".join(gist_of(concept))
    is_vague = gist in words.VAGUE or gist in words.EMPTY or gist in words.BODY_PARTS
    return not (is_vague or is_among(concept, words.AGENTS) or names_a_people(concept))


def are_kin(lineage: str, other: str) -> bool:
    """One falls under the other, so neither tells what causes the other."""
    return lineage.startswith(other) or other.startswith(lineage)


class DefaultList:
    """The other ends of the mentions, those with the most documents first.

    Wordings of one thing share a row, and so do the narrower forms of one that is listed too.
    """

    def __init__(self, lineage: str, mentions: Iterable[Mention]) -> None:
        self._own = lineage
        found: dict[str, list[Mention]] = defaultdict(list)
        for mention in mentions:
            found[mention.other].append(mention)
        self._counts = {o: _documents(ms) for o, ms in found.items() if not are_kin(o, self._own)}
        self._rows: dict[str, list[Mention]] = defaultdict(list)
        for other in self._counts:
            self._rows[self._broadest(other)] += found[other]

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Group]:
        """Ties are broken only as they are reached, since most of a long list is one tie."""
        counts = {other: _documents(mentions) for other, mentions in self._rows.items()}
        ranked = sorted(counts, key=counts.__getitem__, reverse=True)
        for count, tied in groupby(ranked, counts.__getitem__):
            for other in sorted(tied, key=self._rank):
                yield Group(other, count, self._rows[other])

    def _broadest(self, lineage: str) -> str:
        """One that is as well attested. A term in its own right, such as "heart attack", stays."""
        broadest, gist = lineage, gist_in(lineage)
        for start, word in enumerate(gist[:-1]):
            if word in _BARRIERS or " ".join(gist[start:]) in words.COMPOUNDS:
                break
            lineage = lineage.removesuffix(f"{word} ")
            if self._counts.get(lineage, 0) >= self._counts[broadest]:
                broadest = lineage
        return broadest

    def _rank(self, lineage: str) -> tuple[Any, ...]:
        """A tie goes to what was said of the concept itself, then more often, then in words that
        the list's other rows use too, and then in fewer."""
        mentions, gist = self._rows[lineage], gist_in(lineage)
        direct = _documents(mention for mention in mentions if mention.own == self._own)
        support = min(self._support[word] for word in gist)
        is_known = gist[-1] in words.OUTCOMES or gist[-1] in words.PROCESSES
        return -direct, -len(mentions), -support, not is_known, len(gist), gist

    @cached_property
    def _support(self) -> Counter[str]:
        return Counter("".join(o * count for o, count in self._counts.items()).split())


def _documents(mentions: Iterable[Mention]) -> int:
    return len({mention.document for mention in mentions})
