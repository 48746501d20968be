"""The backup file: a ZIP of `manifest.json`, and each table in Postgres's COPY text format."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from causalweb import __version__
from causalweb.core.errors import InputError
from causalweb.core.files import ZIP_DAMAGE
from causalweb.web.setup import newer_release

FORMAT = "causalweb backup"
VERSION = 1

_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class StoredTable:
    name: str
    columns: list[str]
    rows: int
    last_id: int | None


@dataclass(frozen=True)
class Manifest:
    release: str
    made_at: str
    migrations: list[tuple[str, str]]
    tables: list[StoredTable]


class Archive:
    def __init__(self, members: ZipFile, path: Path) -> None:
        self._members, self._path = members, path

    def write_rows(self, table: str) -> IO[bytes]:
        return self._members.open(f"tables/{table}.tsv", "w", force_zip64=True)

    def write_manifest(self, manifest: Manifest) -> None:
        document = {"format": FORMAT, "version": VERSION, **asdict(manifest)}
        self._members.writestr(_MANIFEST, json.dumps(document, indent=1))

    def rows(self, table: str) -> IO[bytes]:
        return self._members.open(f"tables/{table}.tsv")

    def checked_manifest(self) -> Manifest:
        """The manifest, once every byte of the file has been checked against its sum."""
        try:
            manifest = self._manifest()
            for table in manifest.tables:
                with self.rows(table.name) as rows:
                    while rows.read(2**20):
                        pass
        except ZIP_DAMAGE:
            raise _unreadable(self._path) from None
        return manifest

    def _manifest(self) -> Manifest:
        document = json.loads(self._members.read(_MANIFEST))
        if document["format"] != FORMAT:
            raise _unreadable(self._path)
        if document["version"] > VERSION:
            raise self._too_new(f"a newer release of causalweb (format {document['version']})")
        migrations = [(app, name) for app, name in document["migrations"]]
        if newer := newer_release(migrations, [document["release"]]):
            raise self._too_new(newer)
        tables = [StoredTable(**table) for table in document["tables"]]
        return Manifest(document["release"], document["made_at"], migrations, tables)

    def _too_new(self, release: str) -> InputError:
        problem = f"it was made by {release}, and this is {__version__}. Upgrade causalweb first."
        return InputError(problem, path=self._path)


@contextmanager
def writing(path: Path) -> Iterator[Archive]:
    """The file takes its place only once it is whole and on the disk. Only its owner reads it."""
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".causalweb-") as folder:
            draft = Path(folder, path.name)
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as members:
                    yield Archive(members, path)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"the backup cannot be written ({error.strerror}).", path=path) from None


@contextmanager
def reading(path: Path) -> Iterator[Archive]:
    try:
        with ZipFile(path) as members:
            yield Archive(members, path)
    except (BadZipFile, NotImplementedError, UnicodeDecodeError):
        raise _unreadable(path) from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}).", path=path) from None


def _unreadable(path: Path) -> InputError:
    problem = "this is not a backup of causalweb, or it is damaged or cut off. Nothing was changed."
    return InputError(problem, path=path)
