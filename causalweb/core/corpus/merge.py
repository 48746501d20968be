"""Merging a harvest's shards into counts and claims. Each step's tasks pass files to the next."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, groupby
from pathlib import Path
from typing import Any

import numpy as np

from causalweb.core.corpus.counter import Ids, PairCounter
from causalweb.core.corpus.extraction import CueJob, Findings, SourcedStatement
from causalweb.core.corpus.repeats import Buckets, Sieve
from causalweb.core.corpus.runners import Runner
from causalweb.core.corpus.shards import Mapped, Shard
from causalweb.core.corpus.windows import WindowJob
from causalweb.core.corpus.workspace import load, save
from causalweb.core.progress import Progress

# Bytes of memory that sorting takes for a pair of terms, and for each byte of a shard's statements.
_BYTES_A_PAIR = 64
_BYTES_A_SHARD_BYTE = 0.5
# The same for each byte of a shard that holds only claims, which are sorted as Python objects.
_CLAIM_BYTES_A_SHARD_BYTE = 6
_COUNTERS_A_SUM = 4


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
    parts = _parts(mapped, memory)
    if isinstance(job, CueJob):
        run([part.sort for part in parts], step="Sorting statements")
        run([partial(part.sieve.sift_range, part.number) for part in parts], step="Finding repeats")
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


def _parts(mapped: Mapped[Any], memory: int) -> list[ShardRun]:
    runs = _runs(mapped, memory / _BYTES_A_SHARD_BYTE)
    sieve = Sieve(_emptied(mapped.folder / "merge"), len(runs))
    return [ShardRun(number, run, sieve) for number, run in enumerate(runs)]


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
