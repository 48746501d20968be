"""Network files. In writing the ending picks the format; in reading, text is known by its look."""

import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import IO

from causalweb.core.errors import InputError
from causalweb.core.files import check_expansion, ending, open_bytes, sha256
from causalweb.core.network.formats import causenet, cwn, delimited, graphml, parquet
from causalweb.core.network.formats.blocks import read_blocks
from causalweb.core.network.formats.edge_list import EdgeList
from causalweb.core.network.memory import Network
from causalweb.core.progress import Progress, silent

ENDINGS = {
    ".tsv": "the paper's cause, effect and count",
    ".parquet": "a table with necessity and sufficiency too",
    ".graphml": "for graph programs",
    ".cwn": "ours, with the cue groups and the recipe",
}

_WRITERS = {
    ".tsv": delimited.write,
    ".txt": delimited.write,
    ".parquet": parquet.write,
    ".graphml": graphml.write,
    ".cwn": cwn.write,
}
_MEMBERS = ("causalnet.txt", "graph.txt", ".tsv", ".csv", ".jsonl")


def read_network(path: str | PathLike[str], *, progress: Progress = silent) -> Network:
    """Terms are lower-cased, and the counts of an edge that is listed twice are added."""
    path = Path(path)
    if ending(path) == ".cwn":
        return cwn.read(path)
    check_expansion(path)
    edges = EdgeList(path)
    read = parquet.read if ending(path) == ".parquet" else _read_text
    recipe = {
        "format": read(path, edges, progress),
        "sources": [{"name": path.name, "sha256": sha256(path)}],
    }
    progress("Sorting edges")
    return edges.network(recipe)


def write_network(
    network: Network, path: str | PathLike[str], *, progress: Progress = silent
) -> None:
    path = Path(path)
    check_ending(path)
    _WRITERS[ending(path)](network, path, progress)


def check_ending(path: Path) -> None:
    """Refuse a file name that picks no format, before a network is loaded for it."""
    if ending(path) not in _WRITERS:
        choices = ", ".join(f"{name} ({what})" for name, what in ENDINGS.items())
        raise InputError(f"the ending picks the format. Use one of {choices}.", path=path)


def _read_text(path: Path, edges: EdgeList, progress: Progress) -> str:
    with open_bytes(path) as file, _unpacked(file, path) as stream:
        blocks = read_blocks(stream, file, path, progress)
        opening = next(blocks)
        reader = causenet if causenet.recognises(opening) else delimited
        return reader.read(chain([opening], blocks), edges)


@contextmanager
def _unpacked(file: IO[bytes], path: Path) -> Iterator[IO[bytes]]:
    """The file itself or, of a tar archive, the first member that is named like a network."""
    if ending(path) != ".tar":
        yield file
        return
    try:
        with tarfile.open(fileobj=file, mode="r:") as archive:
            members = (member for member in archive if _is_network(member))
            if not (stream := next(map(archive.extractfile, members), None)):
                problem = "the archive has no CausalNet.txt. Unpack it and import the edges' file."
                raise InputError(problem, path=path)
            yield stream
    except tarfile.TarError as error:
        raise InputError(f"this is not a whole tar archive ({error}).", path=path) from error


def _is_network(member: tarfile.TarInfo) -> bool:
    name = Path(member.name).name.lower()
    return member.isfile() and name.endswith(_MEMBERS) and not name.startswith(".")
