"""Keeping the scores of a blind study's items from everyone but staff.

Whole datasets are withheld, in both directions and whatever the network or the labels. So a refusal
tells neither an answer nor which items are checks.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, product

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from numpy.typing import NDArray
from scipy import sparse

from causalweb.accounts.models import User
from causalweb.core.claims.index import words_of
from causalweb.core.claims.overlay import Join
from causalweb.core.items import AnyItem
from causalweb.core.network import Edges
from causalweb.core.network.counts import UNKNOWN, Integers
from causalweb.core.systems.protocol import TextPair
from causalweb.core.text.lexicon import normal_form
from causalweb.core.text.wordlists import STOP_WORDS
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import text_pairs
from causalweb.networks.cache import kept
from causalweb.networks.counts import StoredCounts, counts_of
from causalweb.networks.models import Network
from causalweb.networks.queries import overlay_of

# Two texts seldom hold this many terms of one item by chance, however long they are.
_TELLING_TERMS = 4
_BYTES_A_TERM = 100

_sources: list[Callable[[], Iterable[Dataset]]] = []


class ScoresWithheld(PermissionDenied):
    def __init__(self) -> None:
        super().__init__(
            "These scores are withheld for now. A study is asking people about this, or something "
            "very like it, and they must answer without seeing them. They return when it closes."
        )


def register(source: Callable[[], Iterable[Dataset]]) -> None:
    """Call it in an app's `ready()`, with a function that gives the datasets to withhold."""
    if source not in _sources:
        _sources.append(source)


@dataclass(frozen=True)
class Withheld:
    """The datasets whose scores one visitor may not see. It is false if there are none."""

    datasets: Sequence[Dataset]

    def __bool__(self) -> bool:
        return bool(self.datasets)

    def check_item(self, network: Network, item: AnyItem) -> None:
        """Refuse an item if one of its pairs is much like a withheld one, or has its only edge."""
        if not self:
            return
        counts, readings = counts_of(network), [_Reading()]
        if network.claims:
            readings.append(_Reading(as_claims=True, joins=overlay_of(network).joins))
        for reading, dataset, texts in product(readings, self.datasets, item.pairs()):
            index = _index(dataset, network, reading)
            sides = [reading.terms(counts, text) for text in texts]
            if index.resembles(*sides) or index.resembles(*reversed(sides)):
                raise ScoresWithheld
        # However long the texts are, their explanation gives the score of each pair of terms.
        for texts in item.pairs():
            causes, effects = np.meshgrid(*(_term_ids(counts, text) for text in texts))
            if self._among(network, causes.ravel(), effects.ravel()).any():
                raise ScoresWithheld

    def check_edge(self, network: Network, cause: str, effect: str) -> None:
        if self.has_edge(network, cause, effect):
            raise ScoresWithheld

    def has_edge(self, network: Network, cause: str, effect: str) -> bool:
        """Whether these two terms are all that an item has, so that their scores are its own."""
        ids = (np.array([counts_of(network).vocabulary.id(term)]) for term in (cause, effect))
        return bool(self and self._among(network, *ids).item())

    def without(self, network: Network, edges: Edges) -> Edges:
        return edges[~self._among(network, edges.causes, edges.effects)] if self else edges

    def shortens_lists(self, network: Network, term: str = "") -> bool:
        """Whether lists of edges may lack some, or those of this term. No count plays a part."""
        if not term:
            return any(len(index.edges) for index in self._indexes(network))
        term_id = counts_of(network).vocabulary.id(term)
        return any(term_id in index.edges >> 32 for index in self._indexes(network))

    def _among(self, network: Network, causes: Integers, effects: Integers) -> NDArray[np.bool_]:
        keys, found = _keys(causes, effects), np.zeros(len(causes), dtype=bool)
        for index in self._indexes(network):
            found |= index.edges.searchsorted(keys) < index.edges.searchsorted(keys, "right")
        return found

    def _indexes(self, network: Network) -> list["_Index"]:
        return [_index(dataset, network, _Reading()) for dataset in self.datasets]


def withheld_from(user: User | AnonymousUser) -> Withheld:
    return Withheld([] if user.is_staff else [each for source in _sources for each in source()])


@dataclass(frozen=True)
class _Reading:
    """How systems read a text. Those that use claims take synonyms and joined concepts for one."""

    as_claims: bool = False
    joins: tuple[Join, ...] = ()

    def terms(self, counts: StoredCounts, text: str) -> Sequence[str]:
        """The terms that its scores draw on. A text with none is known by its words instead."""
        terms: Sequence[str] = counts.lexicon.terms(text)
        if self.as_claims:
            terms = words_of(terms, self.joins)
        if found := [term for term in terms if term in counts.vocabulary] or terms:
            return found
        words = set(re.findall(r"\w+", normal_form(text)))
        return list(words - STOP_WORDS or words or {text})


class _Index:
    """A dataset's pairs of texts as one network's systems see them.

    Each of the two `sides` has a row for each term and a column for each pair. `edges` has the
    sorted keys, both ways round, of the pairs that are one term on either side: a text's only
    term, or the whole text, which may be a term of several words.
    """

    def __init__(self, counts: StoredCounts, pairs: Iterable[TextPair], reading: _Reading) -> None:
        # Texts are many and repeat, so each is read once and is a number from then on.
        numbers: dict[str, int] = defaultdict(count().__next__)
        ends = np.fromiter(map(numbers.__getitem__, chain.from_iterable(pairs)), np.int32)
        firsts, seconds = ends.reshape(-1, 2).T
        terms = [reading.terms(counts, text) for text in numbers]

        rows: dict[str, int] = defaultdict(count().__next__)
        cells = np.fromiter(map(rows.__getitem__, chain.from_iterable(terms)), np.int32)
        starts = np.cumsum([0, *map(len, terms)], dtype=np.int32)
        by_text = sparse.csc_array(
            (np.ones(len(cells), np.int8), cells, starts), shape=(len(rows), len(terms))
        )
        self._rows = dict(rows)
        self._sides = by_text[:, firsts].tocsr(), by_text[:, seconds].tocsr()
        self._sizes = np.diff(starts)[firsts] + np.diff(starts)[seconds]

        term_id = counts.vocabulary.id
        whole = np.array([term_id(text.lower()) for text in numbers], np.int64)
        only = np.array([term_id(own[0]) if len(own) == 1 else UNKNOWN for own in terms], np.int64)
        keys = [
            _keys(one[a], other[b])[(one[a] != UNKNOWN) & (other[b] != UNKNOWN)]
            for one, other in product((whole, only), repeat=2)
            for a, b in ((firsts, seconds), (seconds, firsts))
        ]
        self.edges = np.unique(np.concatenate(keys))

    @property
    def bytes(self) -> int:
        arrays = [array for side in self._sides for array in (side.data, side.indices, side.indptr)]
        stored = sum(array.nbytes for array in (*arrays, self._sizes, self.edges))
        return stored + _BYTES_A_TERM * len(self._rows)

    def resembles(self, *sides: Sequence[str]) -> bool:
        """Whether a pair shares a term with each side, and most terms or all its own with both."""
        first, second = (
            side[[self._rows[term] for term in terms if term in self._rows]].sum(axis=0)
            for side, terms in zip(self._sides, sides, strict=True)
        )
        shared = first + second
        is_alike = 2 * shared > self._sizes + sum(map(len, sides)) - shared
        is_within = (shared == self._sizes) & (shared >= _TELLING_TERMS)
        return bool(np.any((first > 0) & (second > 0) & (is_alike | is_within)))


@kept(size=lambda index: index.bytes)
def _index(dataset: Dataset, network: Network, reading: _Reading) -> _Index:
    return _Index(counts_of(network), text_pairs(dataset), reading)


def _term_ids(counts: StoredCounts, text: str) -> Integers:
    return np.fromiter(map(counts.vocabulary.id, counts.lexicon.terms(text)), np.int64)


def _keys(causes: Integers, effects: Integers) -> Integers:
    return causes.astype(np.int64) << 32 | effects
