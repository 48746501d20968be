"""A seeded sample of a corpus's sentences, by kind, and a resumable parse of them.

Reading is hundreds of times faster than parsing. So the whole corpus is read first, and only the
distinct sentences that were drawn are parsed.
"""

import hashlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, Unpack

from causalweb.core.corpus import Mapped, Options, Text, map_corpus
from causalweb.core.corpus.shards import WORTH_PARSERS
from causalweb.core.corpus.sources import Given
from causalweb.core.corpus.workspace import key_of, load, save
from causalweb.core.errors import InputError
from causalweb.core.parsing.pipeline import find_pipeline, load_pipeline, pipeline_name
from causalweb.core.progress import Progress, silent
from causalweb.core.text.extractor import LONGEST_SENTENCE
from causalweb.core.text.sentences import split_sentences

if TYPE_CHECKING:
    from spacy.tokens import Doc

T = TypeVar("T")
# Says of what kind a sentence is, or None to pass it over. Its `repr` goes in the recipe.
Sorter = Callable[[str], str | None]

LARGEST_SAMPLE = 2_000_000
BATCH_SENTENCES = 250

# A few seconds of parsing: the most that a stopped run loses, and that a cancel waits for.
_SENTENCES_A_TASK = 1000


class Sentence(NamedTuple):
    """A sentence that occurs `times` times, with the source and context of its first occurrence."""

    text: str
    before: tuple[str, ...]
    after: str
    source: str
    times: int


@dataclass
class _Found:
    """A batch's sentences by kind, each with its hash and context."""

    kinds: dict[str, list[tuple[bytes, str, tuple[str, ...], str]]]
    too_long: int = 0


@dataclass(frozen=True)
class Draw:
    """For each kind, its `sentences` in a random order, and how many were `found` with repeats.

    `left_out` tells, in sentences for a user, of any text that was not read.
    """

    sentences: Mapping[str, list[Sentence]]
    found: Counter[str]
    recipe: dict[str, Any]
    left_out: Sequence[str]
    _mapped: Mapped[_Found]
    _progress: Progress

    def parse(self, read: Callable[["Doc"], T], texts: Sequence[str], step: str) -> list[T]:
        """What `read`, a function of a module, makes of each text's parse."""
        find_pipeline(self._progress)
        tasks = [
            partial(_parse, read, texts[start : start + _SENTENCES_A_TASK], self._mapped.folder)
            for start in range(0, len(texts), _SENTENCES_A_TASK)
        ]
        parts = self._mapped.runner.run(tasks, self._progress, step)
        return [reading for part in parts for reading in part]

    def refusal(self, problem: str) -> InputError:
        """An error that names the corpus."""
        problem, sources = " ".join([problem, *self.left_out]), self.recipe["sources"]
        if len(sources) == 1:
            return InputError(f"{sources[0]['name']}: {problem}")
        return InputError(f"In these {len(sources):,} files, {problem}")


@contextmanager
def draw(
    sorter: Sorter,
    paths: Iterable[Given],
    *,
    size: int,
    seed: int,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Iterator[Draw]:
    """Up to `size` distinct sentences of each kind: those with the lowest hash under the seed.

    So a sample is the same on any machine, and is the start of every larger one.
    """
    if not 1 <= size <= LARGEST_SAMPLE:
        raise InputError(f"A sample cannot be {size:,} sentences. Give 1 to {LARGEST_SAMPLE:,}.")
    job, step = _Sorting(sorter, seed), "Reading sentences"
    with map_corpus(
        job, paths, step=step, progress=progress, worth_workers=WORTH_PARSERS, **options
    ) as mapped:
        lowest: dict[str, _Lowest] = defaultdict(partial(_Lowest, size))
        found: Counter[str] = Counter()
        too_long = 0
        for done, shard in enumerate(mapped.shards):
            progress("Drawing sentences", done, len(mapped.shards))
            too_long += (batch := shard.load()).too_long
            for kind, entries in batch.kinds.items():
                found[kind] += len(entries)
                for hashed, text, before, after in entries:
                    lowest[kind].add(hashed, text, before, after, shard.source)
        sentences = defaultdict(list, {kind: kept.sentences() for kind, kept in lowest.items()})
        recipe = mapped.recipe | {"sample": size, "pipeline": pipeline_name()}
        left_out = list(_left_out(mapped, too_long))
        for line in left_out:
            progress(line.removesuffix("."))
        yield Draw(sentences, found, recipe, left_out, mapped, progress)


def _left_out(mapped: Mapped[_Found], too_long: int) -> Iterator[str]:
    yield from (f"Skipped {file['problem']}" for file in mapped.recipe.get("skipped", ()))
    if mapped.foreign:
        yield f"Left out {mapped.foreign:,} of {mapped.documents:,} documents as not English."
    for what, count in mapped.passed_over.items():
        yield f"Passed over {what} ({count:,})."
    if too_long:
        yield f"Left out sentences of over {LONGEST_SENTENCE:,} characters ({too_long:,})."


@dataclass(frozen=True)
class _Sorting:
    sorter: Sorter
    seed: int

    def recipe(self) -> dict[str, Any]:
        return {"sentences": getattr(self.sorter, "__name__", repr(self.sorter)), "seed": self.seed}

    def __call__(self, texts: Sequence[Text]) -> _Found:
        found = _Found(defaultdict(list))
        for passage in (line for text in texts for line in text.content.split("\n")):
            sentences = (*split_sentences(passage), "")
            for place, sentence in enumerate(sentences[:-1]):
                if len(sentence) > LONGEST_SENTENCE:
                    found.too_long += 1
                elif kind := self.sorter(sentence):
                    hashed = hashlib.blake2b(f"{self.seed} {sentence}".encode(), digest_size=8)
                    before, after = sentences[max(0, place - 2) : place], sentences[place + 1]
                    found.kinds[kind].append((hashed.digest(), sentence, before, after))
        return found


class _Lowest:
    """The sentences with the lowest hashes so far. It never holds more than twice as many."""

    def __init__(self, size: int) -> None:
        self._size, self._highest = size, b"\xff" * 8
        self._kept: dict[bytes, Sentence] = {}

    def add(
        self, hashed: bytes, text: str, before: tuple[str, ...], after: str, source: str
    ) -> None:
        if known := self._kept.get(hashed):
            self._kept[hashed] = known._replace(times=known.times + 1)
        elif hashed <= self._highest:
            self._kept[hashed] = Sentence(text, before, after, source, 1)
            if len(self._kept) > 2 * self._size:
                self._kept = dict(heapq.nsmallest(self._size, self._kept.items()))
                self._highest = max(self._kept)

    def sentences(self) -> list[Sentence]:
        return [self._kept[hashed] for hashed in sorted(self._kept)[: self._size]]


def _parse(read: Callable[["Doc"], T], texts: Sequence[str], folder: Path) -> list[T]:
    file = folder / key_of(pipeline_name(), read.__module__, read.__name__, texts)
    if not file.exists():
        save(file, [read(doc) for doc in load_pipeline().pipe(texts, batch_size=BATCH_SENTENCES)])
    return load(file)
