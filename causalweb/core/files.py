"""Reading and writing users' files, compressed or not, with errors that name the file."""

import bz2
import gzip
import hashlib
import io
import lzma
import math
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, cast
from zipfile import BadZipFile

import charset_normalizer

from causalweb.core.errors import InputError, quoted

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# What reading a damaged ZIP file can raise, from its headers to the JSON in a member.
ZIP_DAMAGE = (
    BadZipFile,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
    lzma.LZMAError,
    zlib.error,
)
MAX_LINE_LENGTH = 10_000_000
# Text compresses to about a quarter. A file over both of these limits is a decompression bomb.
MAX_EXPANSION = 100
FREE_EXPANSION = 100_000_000
# A file's encoding is told from this much of its start.
ENCODING_SAMPLE = 10_000_000


def _open_zstd(file: Any, mode: Any) -> Any:
    """Pushshift's dumps are made with `--long=31`, a window that zstd refuses unless told."""
    window = zstd.DecompressionParameter.window_log_max
    return zstd.open(file, mode, options={window: window.bounds()[1]} if mode == "rb" else None)


_CODECS: dict[str, Callable[..., Any]] = {
    ".bz2": bz2.open,
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".zst": _open_zstd,
}
# By charset-normalizer's names, in order of preference: its own ranking takes some UTF-8 for
# Windows-1252, in which nearly any bytes can be read.
_ENCODINGS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
_UNDECODABLE = "this is not text, or not in one encoding throughout. Save it as UTF-8."
# Bytes that do not decode become lone surrogates, and NUL marks a binary file.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _CODECS


def ending(path: Path) -> str:
    """The ending that tells a file's format: `.tsv` for both `a.TSV` and `a.tsv.gz`."""
    return (Path(path.stem) if is_compressed(path) else path).suffix.lower()


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's content, decompressed as its ending says."""
    with _read_errors(path), path.open("rb") as file:
        if not is_compressed(path):
            yield file
            return
        with _CODECS[path.suffix.lower()](file, "rb") as content:
            yield io.BufferedReader(_Expansion(content, file, path), 2**16)


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    with open_bytes(path) as stream:
        yield as_text(stream)


def as_text(stream: IO[bytes]) -> IO[str]:
    """UTF-8, UTF-16 or Windows-1252, with any line end. What is read must pass `check_text`."""
    buffered = io.BufferedReader(cast(io.RawIOBase, stream), ENCODING_SAMPLE)
    if len(sample := buffered.peek()) == ENCODING_SAMPLE:
        sample = sample.rpartition(b"\n")[0]  # not to end within a character
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False
    )
    name = min((match.encoding for match in matches), key=list(_ENCODINGS).index, default="utf_8")
    return io.TextIOWrapper(buffered, _ENCODINGS[name], errors="surrogateescape")


def check_expansion(path: Path) -> None:
    """Refuse a file whose start expands without end, before slow work is spent on its content."""
    if is_compressed(path):
        with open_bytes(path) as stream:
            while stream.read(2**20) and (
                os.lseek(stream.fileno(), 0, os.SEEK_CUR) <= FREE_EXPANSION / MAX_EXPANSION
            ):
                pass


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line of a text file with its number."""
    with open_text(path) as text:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE_LENGTH), ""), 1):
            if len(line) == MAX_LINE_LENGTH:
                raise line_too_long(path, number)
            check_text(line, path, number)
            yield number, line


def line_too_long(path: Path, number: int, limit: int = MAX_LINE_LENGTH) -> InputError:
    problem = f"the line reaches the limit of {limit:,} characters."
    return InputError(problem, path=path, line=number)


def check_text(text: str, path: Path, first_line: int) -> None:
    """Refuse what `as_text` could not decode."""
    if _is_suspect(text) and (found := _NOT_TEXT.search(text)):
        line = first_line + text.count("\n", 0, found.start())
        raise InputError(_UNDECODABLE, path=path, line=line)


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


class _Expansion(io.RawIOBase):
    """A decompressed stream that raises once it passes the limits on expansion."""

    def __init__(self, content: io.BufferedIOBase, file: IO[bytes], path: Path) -> None:
        self._content, self._file, self._path = content, file, path

    def readinto(self, buffer: Any) -> int:
        size = self._content.readinto(buffer)
        if self._content.tell() > max(FREE_EXPANSION, MAX_EXPANSION * self._file.tell()):
            problem = (
                f"the file expands to more than the limit of {MAX_EXPANSION} times its size. "
                "If you trust it, decompress it first."
            )
            raise InputError(problem, path=self._path)
        return size

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._content.seek(offset, whence)

    def fileno(self) -> int:
        return self._file.fileno()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True


def _is_suspect(text: str) -> bool:
    """Whether the text may hold NUL or a lone surrogate. Many times quicker than a search."""
    try:
        return "\0" in text or not (text.isascii() or text.encode("utf-16"))
    except UnicodeEncodeError:
        return True


@contextmanager
def _read_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError("no such file.", path=path) from error
    except UnicodeError as error:
        raise InputError(_UNDECODABLE, path=path) from error
    except EOFError as error:
        raise InputError("the file is cut off. Fetch or copy it again.", path=path) from error
    except (OSError, lzma.LZMAError, zlib.error, zstd.ZstdError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read ({reason}).", path=path) from error


def read_entries(path: Path, header: str, kind: str) -> Iterator[tuple[int, str]]:
    """The numbered lines under a file's header, without comments, blank lines or extra spaces."""
    lines = ((number, " ".join(line.split("#")[0].split())) for number, line in read_lines(path))
    entries = ((number, line) for number, line in lines if line)
    number, first = next(entries, (1, ""))
    if first.lower() != header:
        problem = f'a {kind} file starts with the line "{header}", not {quoted(first)}.'
        raise InputError(problem, path=path, line=number)
    return entries
