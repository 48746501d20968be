from typing import Protocol


class Progress(Protocol):
    """Hears how far long work has come. It cancels the work by raising."""

    def __call__(self, step: str, done: int = 0, total: int | None = None) -> None: ...


def silent(step: str, done: int = 0, total: int | None = None) -> None:
    """The `Progress` of work that nobody watches."""
