"""Mapping a job over a corpus, resumably: each batch of text gives one shard on disk."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypedDict, TypeVar

from causalweb import __version__
from causalweb.core.corpus import readers
from causalweb.core.corpus.readers import Batch, Text, read_batches
from causalweb.core.corpus.runners import Runner, core_count, on_dask, on_this_machine
from causalweb.core.corpus.sources import Given, Source, find_sources
from causalweb.core.corpus.workspace import key_of, load, save, workspace
from causalweb.core.errors import InputError
from causalweb.core.files import is_compressed, sha256
from causalweb.core.progress import Progress, silent
from causalweb.core.tables import Account, Choices
from causalweb.core.tables.account import joined

Result = TypeVar("Result", covariant=True)

# The usual compression ratio of English text, for estimating progress and the size of a corpus.
_COMPRESSION = 3.5
# Below this many bytes, one process is done harvesting, or parsing, before workers have started.
WORTH_WORKERS = 10_000_000
WORTH_PARSERS = 500_000


class Job(Protocol[Result]):
    """Work on one batch. It is pickled for each, so large state belongs in a module's cache."""

    def __call__(self, texts: Sequence[Text]) -> Result:
        """What it makes of a batch's documents, of which there may be none."""

    def recipe(self) -> Mapping[str, Any]:
        """All that its results depend on, as JSON. Work resumes only under the same recipe."""


@dataclass(frozen=True, slots=True)
class Shard(Generic[Result]):
    """What the job made of one batch: `size` bytes on disk. Any worker can load it."""

    source: str
    folder: Path
    number: int
    size: int

    def load(self) -> Result:
        return load(self.folder / str(self.number), place=1)


class ShardNote(NamedTuple):
    """A shard's counts, which can be read without loading its result."""

    number: int
    size: int
    characters: int
    documents: int
    foreign: int
    passed_over: Mapping[str, int]


@dataclass
class SourceState:
    """How far one source has come. With a `problem`, it is broken and is left out whole."""

    sha256: str = ""
    notes: list[ShardNote] = field(default_factory=list)
    account: Account | None = None
    problem: str = ""


@dataclass(frozen=True)
class Sharder:
    """Turns sources into shards in the workspace, and skips those that are there already."""

    job: Job[Any]
    workspace: Path
    choices: Choices
    any_language: bool
    skip_broken: bool

    def folder_of(self, source: Source) -> Path:
        return self.workspace / key_of(source.name, source.stamp, source.size)

    def whole(self, source: Source) -> SourceState:
        """Read a source and make all its shards in this process."""
        if (done := self.folder_of(source) / "done").exists():
            return load(done)
        outcome = SourceState()
        outcome.notes = [task() for task in self.tasks(source, outcome)]
        if not outcome.problem:
            save(done, outcome)
        return outcome

    def tasks(
        self, source: Source, outcome: SourceState, progress: Progress = silent
    ) -> Iterator[Callable[[], ShardNote]]:
        """Read a source in this process, and give a task for each of its shards."""
        try:
            with source.fetched(self.workspace, progress) as path:
                for number, batch in enumerate(read_batches(path, self.choices)):
                    outcome.account = batch.account
                    file = self.folder_of(source) / str(number)
                    make = partial(self._make, file, batch, source.name)
                    yield partial(_note, file) if file.exists() else make
                outcome.sha256 = sha256(path)
        except InputError as error:
            if not self.skip_broken:
                raise
            outcome.problem = source.without_address(str(error))

    def _make(self, file: Path, batch: Batch, source: str) -> ShardNote:
        texts, foreign, passed_over = batch.read(source, any_language=self.any_language)
        counts = batch.size, len(texts) + foreign, foreign, dict(passed_over)
        save(file, counts, self.job(texts))
        return _note(file)


class Options(TypedDict, total=False):
    """What a caller of `map_corpus` passes on from its user."""

    text_column: str | None
    sheet: str | None
    any_language: bool
    skip_broken: bool
    workers: int | None
    scheduler: str | None
    work_folder: Path | None
    label: str


@dataclass(frozen=True)
class Mapped(Generic[Result]):
    """The shards of a corpus, by source name and then in text order.

    `foreign` of the `documents` were left out as not English, and `passed_over` counts, by reason,
    what gave no text. Later steps can run on the same `runner`, and pass files to each other in
    `folder`.
    """

    shards: list[Shard[Result]]
    documents: int
    foreign: int
    passed_over: dict[str, int]
    recipe: dict[str, Any]
    runner: Runner
    folder: Path


@contextmanager
def map_corpus(
    job: Job[Result],
    paths: Iterable[Given],
    *,
    step: str,
    progress: Progress = silent,
    worth_workers: int = WORTH_WORKERS,
    text_column: str | None = None,
    sheet: str | None = None,
    any_language: bool = False,
    skip_broken: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    work_folder: Path | None = None,
    label: str = "",
) -> Iterator[Mapped[Result]]:
    """Run the job on every batch. Its shards last until the `with` block ends without an error.

    After an error or a kill they stay in `work_folder`, where the same job under the same `label`
    finds them. With no `workers` given, a corpus of over `worth_workers` bytes takes every core.
    """
    sources = find_sources(paths, progress)
    if not skip_broken:
        for source in sources:
            readers.check_format(source.path)
    if scheduler:
        sources = [
            s if s.is_remote else replace(s, address=str(s.path.absolute())) for s in sources
        ]
    if workers is None:
        workers = core_count() if sum(s.size * _scale(s) for s in sources) > worth_workers else 1
    reading = {"text_column": text_column, "sheet": sheet, "any_language": any_language}
    recipe = {**job.recipe(), **{key: value for key, value in reading.items() if value}}
    release = __version__, readers.VERSION, readers.BATCH_CHARACTERS
    key = key_of(release, type(job).__name__, label, recipe)
    with (
        workspace(work_folder, key) as folder,
        on_dask(scheduler, folder) if scheduler else on_this_machine(workers) as runner,
    ):
        if any(entry.is_dir() for entry in folder.iterdir()):
            progress("Resuming from the shards that are done")
        choices = Choices(columns={"text": text_column} if text_column else {}, sheet=sheet or "")
        sharder = Sharder(job, folder, choices, any_language, skip_broken)
        outcomes = _shard(sources, sharder, runner, progress, step)
        yield _gathered(outcomes, sharder, runner, recipe)


def _note(file: Path) -> ShardNote:
    return ShardNote(int(file.name), file.stat().st_size, *load(file))


def _shard(
    sources: Sequence[Source], sharder: Sharder, runner: Runner, progress: Progress, step: str
) -> dict[Source, SourceState]:
    """Make all the shards. One worker takes a whole file, unless that would leave others idle."""
    total = sum(source.size for source in sources)
    largest = total / (4 * runner.workers) if runner.executor else -1
    outcomes = {source: SourceState() for source in sources}
    behind: Counter[Source] = Counter()
    done = 0

    def tasks() -> Iterator[tuple[Source, Callable[[], SourceState | ShardNote]]]:
        # Single batches come last, to fill the gaps that whole files leave.
        for source in sorted(sources, key=lambda source: (source.size > largest, -source.size)):
            if source.size > largest:
                for task in sharder.tasks(source, outcomes[source], progress):
                    yield source, task
            else:
                yield source, partial(sharder.whole, source)

    def pulse() -> None:
        progress(step, done, total)

    pulse()
    for source, result in runner.stream(tasks(), pulse):
        if isinstance(result, ShardNote):
            outcomes[source].notes.append(result)
            gain = min(int(result.characters / _scale(source)), source.size - behind[source])
        else:
            outcomes[source], gain = result, source.size
        behind[source] += gain
        done += gain
    progress(step, total, total)
    return outcomes


def _gathered(
    outcomes: dict[Source, SourceState], sharder: Sharder, runner: Runner, recipe: dict[str, Any]
) -> Mapped[Any]:
    ordered = sorted(outcomes.items(), key=lambda entry: (entry[0].name, entry[1].sha256))
    read = [(source, outcome) for source, outcome in ordered if not outcome.problem]
    skipped = [{"name": s.name, "problem": o.problem} for s, o in ordered if o.problem]
    if not read:
        raise InputError(f"Every file is broken. The first is {skipped[0]['problem']}")
    sources = [{"name": source.name, "sha256": outcome.sha256} for source, outcome in read]
    shards: list[Shard[Any]] = []
    for source, outcome in read:
        folder = sharder.folder_of(source)
        shards += [Shard(source.name, folder, n.number, n.size) for n in sorted(outcome.notes)]
    notes = [note for _, outcome in read for note in outcome.notes]
    passed_over: Counter[str] = Counter()
    for note in notes:
        passed_over.update(note.passed_over)
    recipe = {**recipe, "read": joined([o.account for _, o in read if o.account])}
    return Mapped(
        shards,
        documents=sum(note.documents for note in notes),
        foreign=sum(note.foreign for note in notes),
        passed_over=dict(sorted(passed_over.items())),
        recipe={"sources": sources, **recipe, **({"skipped": skipped} if skipped else {})},
        runner=runner,
        folder=sharder.workspace,
    )


def _scale(source: Source) -> float:
    return _COMPRESSION if is_compressed(source.path) else 1
