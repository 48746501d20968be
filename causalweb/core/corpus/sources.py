"""The files of a corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from causalweb.core.errors import InputError
from causalweb.core.files import sha256


@dataclass(frozen=True, order=True)
class Source:
    """`name` is for others to read, so it starts below the folder that was given."""

    name: str
    sha256: str
    size: int
    path: Path


def find_sources(paths: Iterable[str | PathLike[str]]) -> list[Source]:
    """Each file once, in an order that does not depend on that of `paths`."""
    named = sorted(entry for path in paths for entry in _named_files(Path(path)))
    if not named:
        raise InputError("There is nothing to harvest. Give a text file, or a folder of them.")
    distinct = {path.resolve(): (name, path) for name, path in named}
    return sorted(
        # A name that is not UTF-8 could be neither stored nor shown.
        Source(name.encode(errors="replace").decode(), sha256(path), path.stat().st_size, path)
        for name, path in distinct.values()
    )


def _named_files(path: Path) -> Iterator[tuple[str, Path]]:
    if not path.is_dir():
        if path.exists() and not path.is_file():
            raise InputError("this is a pipe or a device. Save the text to a file.", path=path)
        yield path.name, path
        return
    files = [file.relative_to(path) for file in path.rglob("*") if not file.is_dir()]
    visible = [file for file in files if not any(part.startswith(".") for part in file.parts)]
    if not visible:
        raise InputError("the folder holds no files.", path=path)
    yield from ((file.as_posix(), path / file) for file in visible)
