"""Dropping repeated statements and claims, when there are more of them than memory holds."""

import marshal
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from causalweb.core.claims import SourcedClaim
from causalweb.core.corpus.extraction import Findings, Packed, unpacked
from causalweb.core.corpus.shards import Shard
from causalweb.core.corpus.workspace import load, save

# A statement's place is its rank, its part's number, and its row in that part, in one number.
_ROW_BITS = 36
_RANK_SHIFT = 61

REPEATED = "repeated"

NEARLY_THE_SAME = 90

# In fewer letters than this, one other word is within the ratio and yet says something new.
_SHORTEST_COMPARED = 50
_MOST_COMPARED = 50
_END_LETTERS = 16
_CITATION = re.compile(r"\[[^\[\]]{0,30}\]|\([^()]{0,80}\d{4}[a-z]?\)")
_NO_LETTERS = re.compile(r"[\W\d_]+")


@dataclass(frozen=True)
class Sieve:
    """Finds the copy of each statement that counts: the first in the documents of the best rank.

    The shards are dealt into parts. `sort_part` sorts one part's hashes, `sift_range` takes one
    range of hashes from every part, and `firsts_in` collects one part's answers from every range.
    """

    folder: Path
    parts: int

    def sort_part(
        self, part: int, shards: Iterable[tuple[NDArray[np.int64], NDArray[np.int8]]]
    ) -> None:
        """Each shard comes as its statements' hashes and ranks."""
        hashes, ranks = map(np.concatenate, zip(*shards, strict=True))
        places = ranks.astype(np.int64) << _RANK_SHIFT | part << _ROW_BITS | np.arange(len(ranks))
        np.save(self._file("sorted", part), _lowest(hashes, places))

    def sift_range(self, number: int) -> None:
        width = -(-(2**64) // self.parts)
        low = number * width - 2**63
        high = min(low + width, 2**63) - 1
        pieces = [self._slice("sorted", part, low, high) for part in range(self.parts)]
        _, places = _lowest(*np.hstack(pieces))
        np.save(self._file("firsts", number), [np.sort(places % 2**_RANK_SHIFT)])

    def firsts_in(self, part: int) -> NDArray[np.int64]:
        """The part's rows that count, in order."""
        low, high = part << _ROW_BITS, ((part + 1) << _ROW_BITS) - 1
        pieces = [self._slice("firsts", number, low, high) for number in range(self.parts)]
        return np.sort(np.hstack(pieces)[0]) - low

    def _slice(self, kind: str, number: int, low: int, high: int) -> NDArray[np.int64]:
        table = np.load(self._file(kind, number), mmap_mode="r")
        start, end = table[0].searchsorted(low), table[0].searchsorted(high, side="right")
        return np.array(table[:, start:end])

    def _file(self, kind: str, number: int) -> Path:
        return self.folder / f"{kind}-{number}.npy"


@dataclass(frozen=True)
class Buckets:
    """Brings the claims of each link together, so that their repeats can be dropped.

    The shards are cut into runs, and there is a bucket for each. `deal` sorts one run's claims into
    buckets by their pair of concepts, and `sift` takes one bucket from every run and drops its
    repeats. A bucket is a range of hashes, so the order of the claims does not depend on `count`.
    """

    folder: Path
    count: int

    def deal(self, run: int, shards: Iterable[Shard[Findings]]) -> None:
        buckets: list[list[Packed]] = [[] for _ in range(self.count)]
        for shard in shards:
            for claim in marshal.loads(shard.load().claims):
                buckets[_link_hash(claim) * self.count >> 32].append(claim)
        pieces = list(map(marshal.dumps, buckets))
        np.save(self.folder / f"starts-{run}.npy", np.cumsum([0, *map(len, pieces)]))
        with (self.folder / f"dealt-{run}").open("wb") as file:
            file.writelines(pieces)

    def sift(self, bucket: int) -> Counter[str]:
        """Save a bucket without its repeats. Gives the counts by stance, and of `REPEATED`."""
        claims = [claim for run in range(self.count) for claim in self._piece(run, bucket)]
        claims.sort(key=lambda claim: (_link_hash(claim), claim))
        alike = (group for _, group in groupby(claims, lambda claim: claim[:4]))
        kept = [claim for group in alike for claim in without_repeats(group)]
        save(self.folder / f"claims-{bucket}", kept)
        return Counter(claim[3] for claim in kept) + Counter({REPEATED: len(claims) - len(kept)})

    def claims(self) -> Iterator[SourcedClaim]:
        for bucket in range(self.count):
            yield from map(unpacked, load(self.folder / f"claims-{bucket}"))

    def _piece(self, run: int, bucket: int) -> list[Packed]:
        start, end = np.load(self.folder / f"starts-{run}.npy", mmap_mode="r")[bucket : bucket + 2]
        with (self.folder / f"dealt-{run}").open("rb") as file:
            file.seek(start)
            return marshal.loads(file.read(end - start))


def without_repeats(claims: Iterable[Packed]) -> Iterator[Packed]:
    """Drop each claim whose sentence is nearly that of an earlier one. All must say one thing.

    To avoid quadratic time, a sentence is compared only with the last ones kept, and with the last
    that start or end as it does.
    """
    seen: set[str] = set()
    kept: dict[str, list[str]] = defaultdict(list)
    for claim in claims:
        letters = _NO_LETTERS.sub("", _CITATION.sub("", claim[6])).casefold()
        if letters in seen:
            continue
        seen.add(letters)
        if len(letters) >= _SHORTEST_COMPARED:
            peers = [kept[end] for end in {"", letters[:_END_LETTERS], letters[-_END_LETTERS:]}]
            if any(_is_among(letters, others[-_MOST_COMPARED:]) for others in peers if others):
                continue
            for others in peers:
                others.append(letters)
        yield claim


def _lowest(hashes: NDArray[np.int64], places: NDArray[np.int64]) -> list[NDArray[np.int64]]:
    """The distinct hashes in order, and the lowest place of each."""
    order = np.argsort(hashes)
    distinct, starts = np.unique(hashes[order], return_index=True)
    return [distinct, np.minimum.reduceat(places[order], starts)]


def _is_among(letters: str, others: list[str]) -> bool:
    return bool(
        process.extractOne(letters, others, scorer=fuzz.ratio, score_cutoff=NEARLY_THE_SAME)
    )


def _link_hash(claim: Packed) -> int:
    return zlib.crc32(f"{claim[0]}\n{claim[1]}".encode())
