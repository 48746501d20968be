"""Reading and writing users' files, compressed or not, with errors that name the file."""

import bz2
import gzip
import hashlib
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from causalweb.core.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_LINE_LENGTH = 10_000_000

_CODECS: dict[str, Callable[..., Any]] = {
    ".bz2": bz2.open,
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
}
# Bytes that are not UTF-8 decode to lone surrogates; NUL marks UTF-16 and binary files.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def ending(path: Path) -> str:
    """The ending that tells a file's format: `.tsv` for both `a.TSV` and `a.tsv.gz`."""
    return (Path(path.stem) if path.suffix.lower() in _CODECS else path).suffix.lower()


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's content, decompressed as its ending says."""
    with _read_errors(path), _CODECS.get(path.suffix.lower(), open)(path, "rb") as stream:
        yield stream


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line of a UTF-8 file with its number. Every kind of line end reads as a newline."""
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE_LENGTH), ""), 1):
            if len(line) == MAX_LINE_LENGTH:
                problem = f"the line reaches the limit of {MAX_LINE_LENGTH:,} characters."
                raise InputError(problem, path=path, line=number)
            check_text(line, path, number)
            yield number, line


def check_text(text: str, path: Path, first_line: int) -> None:
    """Refuse text that was decoded with `surrogateescape` from something other than UTF-8."""
    if ("\0" in text or not text.isascii()) and (found := _NOT_TEXT.search(text)):
        problem = 'this is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").'
        raise InputError(problem, path=path, line=first_line + text.count("\n", 0, found.start()))


def sha256(path: Path) -> str:
    with _read_errors(path), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def write_bytes(path: Path) -> Iterator[IO[bytes]]:
    """A file, compressed as its ending says, that takes its place only once it is whole."""
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".causalweb-") as folder:
            draft = Path(folder, path.name)
            with _CODECS.get(path.suffix.lower(), open)(draft, "wb") as stream:
                yield stream
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror}).", path=path) from error


@contextmanager
def _read_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError("no such file.", path=path) from error
    except EOFError as error:
        raise InputError("the file is cut off. Fetch or copy it again.", path=path) from error
    except (OSError, lzma.LZMAError, zlib.error, zstd.ZstdError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read ({reason}).", path=path) from error
