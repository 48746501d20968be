"""The files of a corpus: given one by one, or as folders, patterns and URLs."""

import glob
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from os.path import realpath
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock

from causalweb.core.corpus.workspace import key_of
from causalweb.core.errors import CausalwebError, InputError
from causalweb.core.progress import Progress, silent

Given = str | PathLike[str]

# fsspec chains them, as in "zip://*.txt::s3://bucket/books.zip" and "simplecache::s3://bucket".
_URL = re.compile(r"(?:[a-z]+::)*[a-z][a-z0-9+]+://")
_LINK = re.compile(r"::(?![^/]*\])")  # and not within an IPv6 address
_HTTP = re.compile(r"https?://")
_PATTERN = re.compile(r"[*?[]")
# What lies beside a corpus and is no part of it: notes, checksums, and the marks of Spark and kin.
_ASIDE = re.compile(
    r"""(readme|licen[cs]e|copying|(md5|sha\d+)sums)([.*].*)?
    | _success | _(common_)?metadata | _(started|committed)_\d+ | _temporary | _delta_log
    | dataset_infos?\.json | .*\.(crc|md5|sha\d+)""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, order=True)
class Source:
    """One file of a corpus. `name` is shown to others, so it omits the folder that was given.

    `stamp` changes when the file does. `version` is a web server's ETag for it.
    """

    name: str
    address: str
    size: int
    stamp: str
    is_remote: bool = False
    version: str = ""

    @property
    def path(self) -> Path:
        """Where a local file is, and what to call a remote one."""
        return Path(self.name if self.is_remote else self.address)

    @contextmanager
    def fetched(self, folder: Path, progress: Progress = silent) -> Iterator[Path]:
        """The file itself or, until it has been read, a copy of a remote one.

        If the work is stopped, what has come stays in `folder`, for the next call to go on from.
        """
        if not self.is_remote:
            yield self.path
            return
        place = folder / f"download-{key_of(self.stamp, self.size)}"
        copy = place / self.path.name
        with FileLock(f"{place}.lock"):  # A cluster may run one task twice.
            place.mkdir(exist_ok=True)
            if not (self.version and copy.exists() and copy.stat().st_size == self.size):
                self._download(copy, progress)
            try:
                yield copy
            except InputError as error:
                shutil.rmtree(place)
                raise InputError(str(error).replace(str(copy), self.name)) from error
            shutil.rmtree(place)

    def _download(self, copy: Path, progress: Progress) -> None:
        from fsspec.callbacks import Callback

        from causalweb.core.downloads import Download

        def watch(done: int) -> None:
            progress(f"Downloading {self.path.name}", done, self.size or None)

        with _file_system(self.address) as (system, path):
            if _HTTP.match(self.address):
                Download(self.address, watch).save(copy, self.version)
            else:
                callback = Callback(hooks={"watch": lambda size, done: watch(done)})
                system.get_file(path, str(copy), callback=callback)

    def without_address(self, message: str) -> str:
        """The message without this file's path or URL, since visitors can read a recipe."""
        if not self.is_remote:
            return message.replace(str(self.path), self.name)
        message = message.replace(_public(self.address), self.name)
        for archive in _LINK.split(self.address):  # as in "zip://a.txt::/home/me/books.zip"
            if (local := Path(archive.removeprefix("file://"))).is_absolute():
                message = message.replace(str(local), local.name)
        return message


def find_sources(given: Iterable[Given], progress: Progress = silent) -> list[Source]:
    """Each file once, in an order that does not depend on that of `given`.

    Only a `str` can be a pattern or a URL. A `Path`, such as an upload's, is taken as it stands.
    """
    found = sorted(source for entry in given for source in _sources(entry, progress))
    if not found:
        raise InputError("There is nothing to harvest. Give a text file, or a folder of them.")
    return sorted({s.address if s.is_remote else realpath(s.address): s for s in found}.values())


def _sources(entry: Given, progress: Progress) -> list[Source]:
    if isinstance(entry, str) and _URL.match(entry):
        return _remote_sources(entry, progress)
    path = Path(entry)
    if isinstance(entry, str) and _PATTERN.search(entry) and not path.exists():
        matches = [Path(match) for match in glob.glob(entry, recursive=True)]  # noqa: PTH207
        root = next(parent for parent in path.parents if not _PATTERN.search(str(parent)))
        pattern = path.relative_to(root).as_posix()
        matches = [m for m in matches if not _is_aside(m.relative_to(root).as_posix(), pattern)]
        problem = "no file matches this pattern."
    else:
        matches, root = [path], path if path.is_dir() else path.parent
        problem = "the folder holds no files."
    visited: set[Path] = set()
    try:
        sources = [_local(file, root) for match in matches for file in _walk(match, visited)]
    except OSError as error:
        missing = isinstance(error, FileNotFoundError)
        problem = "no such file." if missing else f"cannot be read ({error.strerror})."
        raise InputError(problem, path=Path(error.filename)) from error
    if not sources:
        raise InputError(problem, path=path)
    return sources


def _local(file: Path, root: Path) -> Source:
    # A name that is not UTF-8 could be neither stored nor shown.
    name = file.relative_to(root).as_posix().encode(errors="replace").decode()
    status = file.stat()
    return Source(name, str(file), status.st_size, f"{realpath(file)} {status.st_mtime_ns}")


def _walk(path: Path, visited: set[Path]) -> Iterator[Path]:
    """The files below a path, through links. `rglob` would silently skip what it cannot read."""
    if not path.is_dir():
        if path.exists() and not path.is_file():
            raise InputError("this is a pipe or a device. Save the text to a file.", path=path)
        yield path
    elif path.resolve() not in visited:
        visited.add(path.resolve())
        for entry in sorted(path.iterdir()):
            if not (entry.name.startswith(".") or _is_aside(entry.name)):
                yield from _walk(entry, visited)


def _is_aside(found: str, pattern: str = "") -> bool:
    """Whether a path below a folder is no part of its corpus. `*/README.md` does ask for those."""
    is_asked_for = any(map(_ASIDE.fullmatch, pattern.split("/")))
    return not is_asked_for and any(map(_ASIDE.fullmatch, found.split("/")))


def _remote_sources(url: str, progress: Progress) -> list[Source]:
    def pulse(done: int = 0) -> None:
        progress("Finding the files")

    pulse()
    sources = []
    with _file_system(url, pulse) as (system, path):
        if "*" in path:
            entries = _of_the_corpus(system.glob(path, detail=True), path)
        elif (details := system.info(path))["type"] == "directory":
            entries = _of_the_corpus(system.find(path, detail=True), path)
        else:
            entries = {path: details}
        for file, listed in entries.items():
            pulse()
            details = listed if "size" in listed else system.info(file)  # A page gives only names.
            address = url.replace(_first(url), system.unstrip_protocol(file), 1)
            sources.append(_remote(address, details))
    if not sources:
        raise InputError(f"{_public(url)}: no file is there.")
    return sources


def _of_the_corpus(entries: dict[str, dict[str, Any]], given: str) -> dict[str, dict[str, Any]]:
    root = given[: given.partition("*")[0].rfind("/") + 1] if "*" in given else given
    return {
        file: details
        for file, details in entries.items()
        if details["type"] == "file"
        and not PurePosixPath(file).name.startswith(".")
        and not _is_aside(file.removeprefix(root), given.removeprefix(root))
    }


def _first(url: str) -> str:
    """The link of a chain that names the file itself."""
    return next(link for link in _LINK.split(url) if "://" in link)


def _remote(url: str, details: dict[str, Any]) -> Source:
    version = [details.get(key) for key in ("ETag", "etag", "mtime", "LastModified", "created")]
    name = _public(_first(url))
    if name.startswith("file://"):
        name = PurePosixPath(name).name
    size, tag = details["size"] or 0, details.get("ETag", "") if _HTTP.match(url) else ""
    return Source(name, url, size, f"{url} {version}", is_remote=True, version=tag)


def _public(url: str) -> str:
    """The URL without any password or signed query."""
    return "::".join(map(_public_link, _LINK.split(url)))


def _public_link(link: str) -> str:
    if not (parts := urlsplit(link)).scheme:
        return link
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


@contextmanager
def _file_system(
    url: str, watch: Callable[[int], None] = lambda done: None
) -> Iterator[tuple[Any, str]]:
    import fsspec  # These three are slow to import, and seldom needed.

    from causalweb.core.corpus.websites import Website, through_website
    from causalweb.core.downloads import DownloadError

    try:
        yield (Website(watch), url) if _HTTP.match(url) else fsspec.url_to_fs(through_website(url))
    except DownloadError as error:
        raise InputError(f"{_public(url)}: cannot be fetched ({error}).") from error
    except CausalwebError:
        raise  # such as a cancel
    except FileNotFoundError as error:
        raise InputError(f"{_public(url)}: no such file.") from error
    except Exception as error:  # Each protocol's library has errors of its own.
        reason = str(error).rstrip(".") or type(error).__name__
        for link in _LINK.split(url):
            reason = reason.replace(link, _public(link))
        raise InputError(f"{_public(url)}: cannot be fetched ({reason}).") from error
