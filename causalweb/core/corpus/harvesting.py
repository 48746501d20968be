"""The harvest: sources are read in batches, batches become shards, and shards are tallied."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from os import PathLike
from tempfile import TemporaryFile
from typing import Any

from causalweb.core.corpus.pool import core_count, run_in_order
from causalweb.core.corpus.readers import read_batches
from causalweb.core.corpus.shards import Extraction
from causalweb.core.corpus.sources import Source, find_sources
from causalweb.core.corpus.spool import SourcedStatement, Spool
from causalweb.core.corpus.tally import Tally
from causalweb.core.corpus.windows import Windowing
from causalweb.core.errors import InputError, quoted
from causalweb.core.files import ending
from causalweb.core.network import Network
from causalweb.core.progress import Progress, silent
from causalweb.core.text import CueSet, Lexicon, Stance

# About what English text compresses by. It only paces the progress within one file.
_COMPRESSION = 3.5


@dataclass(frozen=True)
class Report:
    """`statements` are those in the counts. `dropped` holds, by reason, cues that gave none."""

    statements: int
    denied: int
    asked: int
    dropped: Mapping[str, int]


@dataclass(frozen=True)
class Harvest:
    network: Network
    report: Report
    _spool: Spool = field(repr=False)

    def statements(self) -> Iterator[SourcedStatement]:
        """Every statement kept, denied and asked ones too, by source name and then in text order.

        They can be read, any number of times, until the `with` block ends.
        """
        return iter(self._spool)


@contextmanager
def harvest(
    paths: Iterable[str | PathLike[str]],
    *,
    cues: CueSet,
    workers: int | None = None,
    span_length: int = 10,
    count_unasserted: bool = False,
    window: int | None = None,
    progress: Progress = silent,
) -> Iterator[Harvest]:
    """Harvest files and folders of text, on every core unless `workers` says otherwise."""
    if workers is not None and workers < 1:
        raise InputError(f"A harvest cannot run on {workers} workers. Give 1 or more.")
    extraction = Extraction(cues, span_length)
    sources = find_sources(paths)
    readers = [(source, read_batches(source.path)) for source in sources]
    batches = ((source, text) for source, texts in readers for text in texts)
    tally = Tally(count_unasserted=count_unasserted)
    with TemporaryFile() as file:
        spool = Spool(file)
        if window is not None:
            job = Windowing(window)
            with closing(run_in_order(job, batches, workers=workers or core_count())) as parts:
                terms, counts, _ = job.count(p for _, p in _reporting(parts, sources, progress))
            if not counts.nnz:
                raise InputError("No two terms stand within a window of each other in this text.")
            named = [{"name": source.name, "sha256": source.sha256} for source in sources]
            recipe = {"sources": named, "window": window, "lexicon": Lexicon.version}
            network = Network.from_matrices(terms, counts=counts, recipe=recipe)
            yield Harvest(network, Report(0, 0, 0, {}), spool)
            return
        with closing(run_in_order(extraction, batches, workers=workers or core_count())) as shards:
            for source, shard in _reporting(shards, sources, progress):
                spool.add(shard.packed, kept=tally.add(shard), source=source.name)
        report = _report(tally)
        if not report.statements:
            raise _nothing_found(report, sources, cues)
        progress("Counting pairs")
        yield Harvest(tally.network(_recipe(sources, extraction, count_unasserted)), report, spool)


def _reporting(
    shards: Iterator[tuple[Source, Any]], sources: Sequence[Source], progress: Progress
) -> Iterator[tuple[Source, Any]]:
    """Pass the shards on, and report how many bytes of the files lie behind."""
    step, done, total = "Finding statements", 0, sum(source.size for source in sources)
    progress(step, done, total)
    for source, its_shards in groupby(shards, key=itemgetter(0)):
        scale = 1 if ending(source.path) == source.path.suffix.lower() else _COMPRESSION
        characters = 0
        for _, shard in its_shards:
            yield source, shard
            characters += shard.characters
            progress(step, done + min(int(characters / scale), source.size), total)
        done += source.size
    progress(step, total, total)


def _report(tally: Tally) -> Report:
    dropped = {reason.value: number for reason, number in sorted(tally.dropped.items())}
    return Report(tally.counted, tally.stances[Stance.DENIED], tally.stances[Stance.ASKED], dropped)


def _recipe(
    sources: Sequence[Source], extraction: Extraction, count_unasserted: bool
) -> dict[str, Any]:
    return {
        "sources": [{"name": source.name, "sha256": source.sha256} for source in sources],
        "cues": extraction.cues.name,
        "cues_digest": extraction.cues.digest,
        "span_length": extraction.span_length,
        "count_unasserted": count_unasserted,
        "lexicon": Lexicon.version,
    }


def _nothing_found(report: Report, sources: Sequence[Source], cues: CueSet) -> InputError:
    problem = f"the cue set {quoted(cues.name)} finds no causal statement to count"
    tallies = {**report.dropped, "denied": report.denied, "asked": report.asked}
    if reasons := "; ".join(f"{why}: {number:,}" for why, number in tallies.items() if number):
        problem += f" ({reasons})"
    problem += ". Check that the text is English prose, or try more text or more cues."
    if len(sources) == 1:
        return InputError(problem, path=sources[0].path)
    return InputError(f"In these {len(sources):,} files, {problem}")
