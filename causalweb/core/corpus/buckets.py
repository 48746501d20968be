"""Bringing the claims of each link together, among more than memory holds.

The shards are cut into runs, and there is a bucket for each. `deal` sorts one run's claims into
buckets by their pair of concepts, and `sift` takes one bucket from every run and drops its repeats.
A bucket is a range of hashes, so the claims come out in one order however many there are.
"""

import marshal
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from causalweb.core.claims import SourcedClaim
from causalweb.core.corpus.claiming import Packed, unpacked, without_repeats
from causalweb.core.corpus.extraction import Findings
from causalweb.core.corpus.shards import Shard
from causalweb.core.corpus.workspace import load, save

REPEATED = "repeated"


@dataclass(frozen=True)
class Buckets:
    folder: Path
    count: int

    def deal(self, run: int, shards: Iterable[Shard[Findings]]) -> None:
        buckets: list[list[Packed]] = [[] for _ in range(self.count)]
        for shard in shards:
            for claim in marshal.loads(shard.load().claims):
                buckets[_hash(claim) * self.count >> 32].append(claim)
        pieces = list(map(marshal.dumps, buckets))
        np.save(self.folder / f"starts-{run}.npy", np.cumsum([0, *map(len, pieces)]))
        with (self.folder / f"dealt-{run}").open("wb") as file:
            file.writelines(pieces)

    def sift(self, bucket: int) -> Counter[str]:
        """It counts the claims kept by their stance, and the others as `REPEATED`."""
        claims = [claim for run in range(self.count) for claim in self._piece(run, bucket)]
        claims.sort(key=lambda claim: (_hash(claim), claim))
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


def _hash(claim: Packed) -> int:
    return zlib.crc32(f"{claim[0]}\n{claim[1]}".encode())
