"""The files of a corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from os.path import realpath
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
    distinct = {realpath(path): (name, path) for name, path in named}
    return sorted(
        # A name that is not UTF-8 could be neither stored nor shown.
        Source(name.encode(errors="replace").decode(), sha256(path), path.stat().st_size, path)
        for name, path in distinct.values()
    )


def _named_files(path: Path) -> list[tuple[str, Path]]:
    try:
        files = list(_walk(path, set()))
    except OSError as error:
        place = Path(error.filename)
        raise InputError(f"cannot be read ({error.strerror}).", path=place) from error
    if not files:
        raise InputError("the folder holds no files.", path=path)
    return [
        (path.name if file == path else file.relative_to(path).as_posix(), file) for file in files
    ]


def _walk(path: Path, visited: set[Path]) -> Iterator[Path]:
    """Follows links and passes over hidden entries. `rglob` would skip what it cannot read."""
    if not path.is_dir():
        if path.exists() and not path.is_file():
            raise InputError("this is a pipe or a device. Save the text to a file.", path=path)
        yield path
    elif path.resolve() not in visited:
        visited.add(path.resolve())
        for entry in sorted(path.iterdir()):
            if not entry.name.startswith("."):
                yield from _walk(entry, visited)
