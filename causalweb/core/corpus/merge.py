"""Merging a harvest's shards into counts and claims, and dropping the repeats among them.

There may be more than memory holds, so each step's tasks pass files to the next.
"""

import marshal
import re
import shutil
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from causalweb.core.claims import SourcedClaim
from causalweb.core.corpus.counter import Ids, PairCounter
from causalweb.core.corpus.extraction import (
    CueJob,
    Findings,
    Packed,
    SourcedStatement,
    WindowJob,
    unpacked,
)
from causalweb.core.corpus.runners import Runner
from causalweb.core.corpus.shards import Mapped, Shard
from causalweb.core.corpus.workspace import load, save
from causalweb.core.progress import Progress

# Bytes of memory that sorting takes for a pair of terms, and for each byte of a shard's statements.
_BYTES_A_PAIR = 64
_BYTES_A_SHARD_BYTE = 0.5
# The same for each byte of a shard that holds only claims, which are sorted as Python objects.
_CLAIM_BYTES_A_SHARD_BYTE = 6
_COUNTERS_A_SUM = 4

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


@dataclass(frozen=True)
class ShardRun:
    """As many shards in a row as one task can merge within the memory given."""

    number: int
    shards: Sequence[Shard[Any]]
    sieve: Sieve

    def sort(self) -> None:
        findings = (shard.load() for shard in self.shards)
        self.sieve.sort_part(self.number, ((found.hashes, found.ranks) for found in findings))

    def firsts(self) -> Iterator[tuple[Findings, Ids]]:
        """Each shard's findings, and the rows of them that are no repeats."""
        firsts, start = self.sieve.firsts_in(self.number), 0
        for shard in self.shards:
            findings = shard.load()
            low, high = np.searchsorted(firsts, [start, start + len(findings.hashes)])
            yield findings, firsts[low:high] - start
            start += len(findings.hashes)

    def count(self, job: CueJob | WindowJob, pairs_at_once: int) -> Path:
        if isinstance(job, CueJob):
            counter = PairCounter(job.cues.groups, pairs_at_once=pairs_at_once)
            for findings, rows in self.firsts():
                job.count(findings, rows, counter)
        else:
            counter = PairCounter((), pairs_at_once=pairs_at_once)
            for shard in self.shards:
                job.count(shard.load(), counter)
        counter.settle()
        save(file := self.sieve.folder / f"counter-{self.number}", counter)
        return file

    def statements(self, share: float) -> Iterator[SourcedStatement]:
        for findings, rows in self.firsts():
            if len(chosen := rows[findings.hashes[rows] % 2**32 < share * 2**32]):
                yield from findings.statements(chosen)

    def sample(self, share: float) -> Path:
        save(file := self.sieve.folder / f"sample-{self.number}", list(self.statements(share)))
        return file


@dataclass(frozen=True)
class StatementReader:
    """Reads the statements that a harvest kept back from its shards."""

    parts: Sequence[ShardRun]
    runner: Runner
    progress: Progress

    def __call__(self, share: float = 1) -> Iterator[SourcedStatement]:
        """All of them, or about this share, chosen by hash."""
        if share >= 1:
            return chain.from_iterable(part.statements(1) for part in self.parts)
        # The shards of a large corpus are far too many for this process to read.
        sampling = [partial(part.sample, share) for part in self.parts]
        files = self.runner.run(sampling, self.progress, "Sampling statements")
        return chain.from_iterable(map(load, files))


def merge(
    job: CueJob | WindowJob, mapped: Mapped[Any], *, memory: int, progress: Progress
) -> tuple[PairCounter, StatementReader]:
    """The counts, and a way to read the statements behind them. `memory` is in bytes a worker."""
    run = partial(mapped.runner.run, progress=progress)
    runs = _runs(mapped, memory / _BYTES_A_SHARD_BYTE)
    sieve = Sieve(_emptied(mapped.folder / "merge"), len(runs))
    parts = [ShardRun(number, shards, sieve) for number, shards in enumerate(runs)]
    if isinstance(job, CueJob):
        run([part.sort for part in parts], step="Sorting statements")
        run([partial(sieve.sift_range, part.number) for part in parts], step="Finding repeats")
    counting = [partial(part.count, job, memory // _BYTES_A_PAIR) for part in parts]
    files = mapped.runner.run(counting, progress, "Counting pairs")
    while len(files) > 1:
        starts = range(0, len(files), _COUNTERS_A_SUM)
        sums = [partial(_add_up, files[start : start + _COUNTERS_A_SUM]) for start in starts]
        files = mapped.runner.run(sums, progress, "Adding up the counts")
    with_statements = parts if isinstance(job, CueJob) else []
    return load(files[0]), StatementReader(with_statements, mapped.runner, progress)


def merge_claims(
    mapped: Mapped[Findings], *, memory: int, progress: Progress
) -> tuple[Counter[str], Buckets]:
    """The counts that `Buckets.sift` gives, and where the claims lie."""
    runs = _runs(mapped, memory / _CLAIM_BYTES_A_SHARD_BYTE)
    buckets = Buckets(_emptied(mapped.folder / "claims"), len(runs))
    dealing = [partial(buckets.deal, number, run) for number, run in enumerate(runs)]
    mapped.runner.run(dealing, progress, "Sorting claims")
    sifting = [partial(buckets.sift, number) for number in range(buckets.count)]
    return sum(mapped.runner.run(sifting, progress, "Finding repeated claims"), Counter()), buckets


def _runs(mapped: Mapped[Any], largest: float) -> list[list[Shard[Any]]]:
    """The shards in runs of about `largest` bytes at most, and enough of those for every worker."""
    sizes = [shard.size for shard in mapped.shards]
    size = min(largest, sum(sizes) / mapped.runner.workers)
    placed = zip(accumulate(sizes, initial=0), mapped.shards, strict=False)
    return [[shard for _, shard in run] for _, run in groupby(placed, lambda p: p[0] // size)]


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def _add_up(files: Sequence[Path]) -> Path:
    counter: PairCounter = load(files[0])
    for file in files[1:]:
        counter.absorb(load(file))
    save(total := files[0].with_name(f"{files[0].name}+"), counter)
    return total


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
