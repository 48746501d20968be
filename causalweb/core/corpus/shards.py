"""The unit of work: one batch of text in, one shard on disk out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from causalweb.core.corpus.readers import Batch, Text, read_batches
from causalweb.core.corpus.sources import Source
from causalweb.core.corpus.workspace import key_of, load, save
from causalweb.core.errors import InputError
from causalweb.core.files import sha256
from causalweb.core.progress import Progress, silent
from causalweb.core.tables import Account, Choices

Result = TypeVar("Result", covariant=True)


class Job(Protocol[Result]):
    """Work on one batch. It is pickled for each, so it keeps what is large in a module's cache."""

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


class Note(NamedTuple):
    """What is known of a shard without loading it."""

    number: int
    size: int
    characters: int
    documents: int
    foreign: int
    passed_over: Mapping[str, int]


@dataclass
class Outcome:
    """How far one source has come. With a `problem`, it is broken and is left out whole."""

    sha256: str = ""
    notes: list[Note] = field(default_factory=list)
    account: Account | None = None
    problem: str = ""


@dataclass(frozen=True)
class Sharder:
    job: Job[Any]
    workspace: Path
    choices: Choices
    any_language: bool
    skip_broken: bool

    def folder_of(self, source: Source) -> Path:
        return self.workspace / key_of(source.name, source.stamp, source.size)

    def whole(self, source: Source) -> Outcome:
        """Read a source and make all its shards, here."""
        if (done := self.folder_of(source) / "done").exists():
            return load(done)
        outcome = Outcome()
        outcome.notes = [task() for task in self.tasks(source, outcome)]
        if not outcome.problem:
            save(done, outcome)
        return outcome

    def tasks(
        self, source: Source, outcome: Outcome, progress: Progress = silent
    ) -> Iterator[Callable[[], Note]]:
        """Read a source here, and give a task for each of its shards."""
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

    def _make(self, file: Path, batch: Batch, source: str) -> Note:
        texts, foreign, passed_over = batch.read(source, any_language=self.any_language)
        counts = batch.size, len(texts) + foreign, foreign, dict(passed_over)
        save(file, counts, self.job(texts))
        return _note(file)


def _note(file: Path) -> Note:
    return Note(int(file.name), file.stat().st_size, *load(file))
