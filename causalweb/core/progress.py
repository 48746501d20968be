"""How long work reports its progress, and is cancelled."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    """Called as long work advances. It cancels the work by raising."""

    def __call__(self, step: str, done: int = 0, total: int | None = None) -> None: ...


def silent(step: str, done: int = 0, total: int | None = None) -> None:
    """The `Progress` of work that nobody watches."""


def counted(
    things: Iterable[T], progress: Progress, step: str, total: int | None = None
) -> Iterator[T]:
    """The same things, with progress reported as they are taken."""
    for done, thing in enumerate(things):
        if done % 1000 == 0:
            progress(step, done, total)
        yield thing
