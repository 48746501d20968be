"""A network's links by the words of their concepts, so that any text finds those that are like it.

A word is one of a concept's gist, so "rainfall" finds the links of "heavy rain". Some of them are
WordNet's synonyms, and none is ever shown.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, count
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from causalweb.core.claims import words
from causalweb.core.claims.claim import ClaimStance, Relation
from causalweb.core.claims.concepts import OPPOSING, gist_of, lineage_of, plainest
from causalweb.core.claims.links import RELATIONS, STANCES, Links
from causalweb.core.claims.overlay import Join, Overlay

# An asserted claim: its number, its relation, its document's key, and for its cause and then its
# effect the concept's number and lineage.
AssertedClaim = tuple[int, str, int, int, str, int, str]
Names = Callable[[Iterable[int]], Mapping[int, str]]
Numbers = NDArray[np.integer]
Values = NDArray[np.float64]

# Chosen on development data. Each is added to both counts of a ratio.
LINK_PRIOR, ROLE_PRIOR = 0.5, 2

_KINDS = (
    words.THINGS,
    words.HARMS,
    words.OUTCOMES,
    words.PROCESSES | words.ACTS,
    words.ABSTRACTIONS,
)
_OPPOSING = OPPOSING | words.LACKS | words.LACKING
_NAMED_AT_ONCE = 8
_BYTES_A_WORD = 150


@dataclass(frozen=True)
class Bag:
    """The index's words that a text is taken for, with their weights, and its two leans.

    A lean is a log of odds: that its words name a cause rather than an effect (`role`), and that
    nouns of their kinds do (`kind`).
    """

    ids: Numbers
    weights: Values
    role: float
    kind: float


@dataclass(frozen=True)
class FoundLink:
    """A link in one relation, and its part of two texts' `support`."""

    cause: str
    relation: Relation
    effect: str
    documents: int
    adds: float


def words_of(terms: Sequence[str], joins: Sequence[Join] = ()) -> list[str]:
    """A text's terms in the words that claims are filed under."""
    whole = " ".join(terms)
    phrases = [whole] if whole in words.SYNONYMS else terms
    found = [word for phrase in phrases for word in gist_of(phrase.replace("_", " "))]
    for old, new in joins:
        if set(gist_of(old)).issubset(found):
            found = [word for word in found if word not in gist_of(old)] + list(gist_of(new))
    return list(dict.fromkeys(found))


def _is_opposed(text: str) -> bool:
    """Whether it speaks of something's absence or its undoing, as "lack of sleep" does."""
    return not _OPPOSING.isdisjoint(re.findall(r"\w+", text.lower()))


class LinkIndex:
    """The asserted claims that corrections leave. `is_sample` says that it was given only some.

    The links of an opposed concept are filed apart, so that what lack of sleep causes is never
    taken for an effect of sleep.
    """

    def __init__(
        self,
        claims: Iterable[AssertedClaim],
        names: Names,
        overlay: Overlay | None = None,
        *,
        is_sample: bool = False,
    ) -> None:
        self._names, self._overlay, self.is_sample = names, overlay or Overlay(), is_sample
        lineages, table = _tabulated(claims, self._overlay)
        self._wordings = _commonest(table[:, :2].ravel(), table[:, 4:].ravel())
        links, documents = _distinct(_distinct(table[:, :4])[0][:, :3])
        self._links = np.column_stack([links, documents]).astype(np.int32)

        self._ids, concepts, heads, filed = _by_word(lineages)
        self._causes, self._effects = (filed[links[:, end]].T.tocsr() for end in (0, 1))
        self._pairs = _WordPairs(self._causes, self._effects, self._signed(self._links))

        causing = links[links[:, 2] == RELATIONS.index(Relation.CAUSES)]
        causes, effects = (concepts[causing[:, end]].sum(axis=0) for end in (0, 1))
        self._roles = np.log((causes + ROLE_PRIOR) / (effects + ROLE_PRIOR))
        self._kinds = _kind_leans(list(self._ids), heads[causing[:, :2]])

    @classmethod
    def of(cls, links: Links) -> Self:
        """The index of links that are in memory."""
        names, keys = links.concepts.to_pylist(), links.documents["key"].to_pylist()
        lineages = list(map(lineage_of, names))
        kept = np.flatnonzero(links.column("stance") == STANCES.index(ClaimStance.ASSERTED))
        wanted = ("relation", "document", "cause", "effect")
        columns = (links.column(name)[kept].tolist() for name in wanted)
        claims = (
            (number, RELATIONS[relation], keys[place], a, lineages[a], b, lineages[b])
            for number, relation, place, a, b in zip(kept.tolist(), *columns, strict=True)
        )
        return cls(claims, lambda numbers: {number: names[number] for number in numbers})

    @property
    def bytes(self) -> int:
        ends = [a for m in (self._causes, self._effects) for a in (m.data, m.indices, m.indptr)]
        arrays = (*ends, self._links, self._wordings, *vars(self._pairs).values())
        return sum(each.nbytes for each in arrays) + _BYTES_A_WORD * len(self._ids)

    def read(self, text: str, terms: Sequence[str]) -> Bag:
        """A text's own words, which weigh the same. Links count by the root of their share."""
        found = words_of(terms, self._overlay.joins)
        return self._bag({word: 1 / len(found) for word in found}, text, power=0.5)

    def read_mix(self, text: str, shares: Mapping[str, float]) -> Bag:
        """A text that is taken for a mix of terms."""
        weights: dict[str, float] = defaultdict(float)
        for term, share in shares.items():
            for word in (found := words_of([term], self._overlay.joins)):
                weights[word] += share / len(found)
        return self._bag(weights, text, power=1)

    def support(self, cause: Bag, effect: Bag) -> float:
        """How far above chance links join their words. Those that prevent count against."""
        rates, places = self._pairs.rates(cause, effect)
        return float((rates * self._pairs.balances[places]).sum())

    def links(self, cause: Bag, effect: Bag) -> Iterator[FoundLink]:
        """The links that make up the `support`, the largest part first, whether for or against."""
        rates, _ = self._pairs.rates(cause, effect)
        if not rates.any():
            return
        causes, effects = self._causes[cause.ids], self._effects[effect.ids]
        both = np.intersect1d(causes.indices, effects.indices)
        each = (sparse.csr_array(rates) @ effects[:, both]).multiply(causes[:, both]).sum(axis=0)
        adds = each * self._signed(self._links[both])
        order = np.argsort(-abs(adds), kind="stable")[: np.count_nonzero(adds)]
        for start in range(0, len(order), _NAMED_AT_ONCE):
            batch = order[start : start + _NAMED_AT_ONCE]
            yield from self._named(self._links[both[batch]], adds[batch])

    def _named(self, links: Numbers, adds: Values) -> Iterator[FoundLink]:
        ends = self._wordings[links[:, :2]]
        names = self._names(ends.ravel().tolist())
        for (*_, relation, documents), own, part in zip(links.tolist(), ends, adds, strict=True):
            cause, effect = (plainest(self._overlay.name(names[end])) for end in own)
            yield FoundLink(cause, RELATIONS[relation], effect, documents, float(part))

    def _bag(self, shares: Mapping[str, float], text: str, power: float) -> Bag:
        known = {self._ids[word]: share for word, share in shares.items() if word in self._ids}
        ids, weights = np.fromiter(known, np.int64), np.fromiter(known.values(), float)
        role = float(weights @ self._roles[ids])
        kind = float(sum(share * self._kinds[_kind_of(word)] for word, share in shares.items()))
        return Bag(ids + len(self._ids) * _is_opposed(text), weights**power, role, kind)

    @staticmethod
    def _signed(links: Numbers) -> Numbers:
        """Each link's documents, below 0 if it prevents."""
        return np.where(links[:, 2] == RELATIONS.index(Relation.PREVENTS), -1, 1) * links[:, 3]


class _WordPairs:
    """Each pair of words that links join more often than chance gives.

    Its lift is shared evenly among its links' documents. Its balance is the documents for it, less
    those against.
    """

    def __init__(
        self, causes: sparse.csr_array, effects: sparse.csr_array, signed: Numbers
    ) -> None:
        # A complex number carries both sums, where a balance of 0 would drop out of its own matrix.
        pairs = (causes.multiply(abs(signed) + 1j * signed) @ effects.T).tocoo()
        documents, rows, columns = pairs.data.real, pairs.row, pairs.col
        expected = np.bincount(rows, documents)[rows] * np.bincount(columns, documents)[columns]
        lifts = np.log((documents + LINK_PRIOR) / (expected / (documents.sum() or 1) + LINK_PRIOR))
        keys, kept = rows.astype(np.int64) << 32 | columns, np.flatnonzero(lifts > 0)
        kept = kept[np.argsort(keys[kept])]
        # The last key is above any that is looked for, so that every search ends on one.
        self.keys = np.append(keys[kept], np.iinfo(np.int64).max)
        self.lifts = np.append(lifts[kept] / documents[kept], 0)
        self.balances = np.append(pairs.data.imag[kept], 0)

    def rates(self, cause: Bag, effect: Bag) -> tuple[Values, Numbers]:
        """For each pair of the texts' words, what one document adds, and where the pair is kept."""
        keys = cause.ids[:, None] << 32 | effect.ids
        places = self.keys.searchsorted(keys)
        lifts = np.where(self.keys[places] == keys, self.lifts[places], 0)
        return lifts * cause.weights[:, None] * effect.weights, places


def _tabulated(claims: Iterable[AssertedClaim], overlay: Overlay) -> tuple[list[str], Numbers]:
    """The lineages, and a row for each claim: theirs, relation, document and its two concepts."""
    places: dict[str, int] = defaultdict(count().__next__)
    relations = {relation.value: number for number, relation in enumerate(RELATIONS)}
    cells = array("q")
    for number, relation, document, cause, first, effect, second in claims:
        if number not in overlay.withdrawn:
            ends = places[overlay.read(first)], places[overlay.read(second)]
            cells.extend((*ends, relations[relation], document, cause, effect))
    # In sorted order, so that ties fall the same way however the claims came.
    lineages, table = sorted(places), np.array(cells, dtype=np.int64).reshape(-1, 6)
    table[:, :2] = np.argsort([places[lineage] for lineage in lineages])[table[:, :2]]
    return lineages, table


def _by_word(
    lineages: Sequence[str],
) -> tuple[dict[str, int], sparse.csr_array, Numbers, sparse.csr_array]:
    """Each word's id, and for each lineage its words, its head, and its words as they are filed.

    An opposed concept's are filed after all the others.
    """
    ids: dict[str, int] = defaultdict(count().__next__)
    gists = [dict.fromkeys(lineage.split()[1:]) for lineage in lineages]
    columns = np.fromiter(map(ids.__getitem__, chain.from_iterable(gists)), np.int32)
    starts = np.cumsum([0, *map(len, gists)], dtype=np.int32)
    is_opposed = ~np.fromiter(map(_OPPOSING.isdisjoint, gists), bool)
    filed = columns + len(ids) * np.repeat(is_opposed, np.diff(starts))

    def matrix(places: Numbers, width: int) -> sparse.csr_array:
        ones = np.ones(len(places), np.int8)
        return sparse.csr_array((ones, places, starts), shape=(len(gists), width))

    return dict(ids), matrix(columns, len(ids)), columns[starts[:-1]], matrix(filed, 2 * len(ids))


def _distinct(rows: Numbers) -> tuple[Numbers, Numbers]:
    """The distinct rows in order, and how often each occurs. `np.unique` takes far longer."""
    rows = rows[np.lexsort(rows.T[::-1])]
    is_first = np.r_[True, (rows[1:] != rows[:-1]).any(axis=1)][: len(rows)]
    return rows[is_first], np.diff(np.flatnonzero(is_first), append=len(rows))


def _commonest(lineages: Numbers, concepts: Numbers) -> Numbers:
    """For each lineage, the concept that most claims name it by."""
    pairs, counts = _distinct(np.column_stack([lineages, concepts]))
    pairs = pairs[np.lexsort((-counts, pairs[:, 0]))]
    return pairs[np.unique(pairs[:, 0], return_index=True)[1], 1]


@lru_cache(maxsize=2**16)
def _kind_of(word: str) -> int:
    """Its place in `_KINDS`, or the place after the last."""
    return next((n for n, kind in enumerate(_KINDS) if word in kind), len(_KINDS))


def _kind_leans(known: Sequence[str], heads: Numbers) -> Values:
    """For each kind, the log odds that a noun of it is a link's cause, each noun counting once.

    `heads` has a row for each link, with the head of its cause and of its effect.
    """
    causes, effects = (np.bincount(end, minlength=len(known)) for end in heads.T)
    nouns = np.flatnonzero(causes + effects)
    kinds = np.fromiter((_kind_of(known[noun]) for noun in nouns.tolist()), np.int64)
    shares = causes[nouns] / (causes + effects)[nouns]
    tally = partial(np.bincount, kinds, minlength=len(_KINDS) + 1)
    leans = np.log((tally(shares) + ROLE_PRIOR) / (tally(1 - shares) + ROLE_PRIOR))
    return np.append(leans[:-1], 0)  # a word of no kind is no evidence
