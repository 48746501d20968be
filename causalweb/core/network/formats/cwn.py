"""Our own compact format, which also keeps the cue groups and the recipe.

A zip archive. `network.json` holds the version, terms, group names and recipe. Folder `0/`, `1/`
and so on holds each group's counts (without groups, `0/` holds them all) in three arrays: `lengths`
of the causes' rows, `gaps` between the effects' ids in a row, and `counts`. An array is 64-bit
little-endian integers, stored a byte plane at a time, without the high planes that are all zero.
"""

import io
import json
import lzma
import re
import zipfile
from pathlib import Path

import numpy as np
from scipy import sparse

from causalweb.core.errors import InputError
from causalweb.core.files import open_bytes, write_bytes
from causalweb.core.network.counts import Integers
from causalweb.core.network.formats.edge_list import MAX_EDGES, MAX_TERM_LENGTH
from causalweb.core.network.memory import Network
from causalweb.core.progress import Progress

VERSION = 1
MAX_HEADER_BYTES = 500_000_000

_UNSTORABLE = re.compile("[\0\t\n\r\ud800-\udfff]")


def read(path: Path) -> Network:
    with open_bytes(path) as stream:
        content = io.BytesIO(stream.read())
    try:
        return _read_archive(zipfile.ZipFile(content), path)
    except (zipfile.BadZipFile, lzma.LZMAError, LookupError, TypeError, ValueError) as error:
        raise InputError("this is not a whole .cwn network file.", path=path) from error


def write(network: Network, path: Path, progress: Progress) -> None:
    header = {
        "version": VERSION,
        "terms": network.vocabulary.terms,
        "groups": list(network.groups),
        "recipe": network.recipe,
    }
    layers = list(network.groups.values()) or [network.counts]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        # A bare ZipInfo carries no date, so the same network always gives the same bytes.
        archive.writestr(zipfile.ZipInfo("network.json"), json.dumps(header), zipfile.ZIP_LZMA)
        for index, layer in enumerate(layers):
            progress("Packing counts", index, len(layers))
            for name, values in _arrays(layer).items():
                member = zipfile.ZipInfo(f"{index}/{name}")
                archive.writestr(member, _to_planes(values), zipfile.ZIP_LZMA)
    with write_bytes(path) as stream:
        stream.write(content.getbuffer())


def _read_archive(archive: zipfile.ZipFile, path: Path) -> Network:
    _check_sizes(archive, path)
    header = json.loads(archive.read("network.json"))
    if header["version"] > VERSION:
        problem = f"the file has format version {header['version']}. Upgrade causalweb to read it."
        raise InputError(problem, path=path)
    terms, names = header["terms"], header["groups"]
    if not all(map(_is_term, [*terms, *names])) or len(set(terms)) < len(terms):
        raise ValueError("a term is malformed or listed twice")
    layers = [_read_layer(archive, index, len(terms)) for index in range(len(names) or 1)]
    return Network.from_matrices(
        terms,
        counts=sum(layers[1:], layers[0]),
        groups=dict(zip(names, layers, strict=False)),
        recipe=header["recipe"],
    )


def _check_sizes(archive: zipfile.ZipFile, path: Path) -> None:
    """An edge takes at most 4 bytes of gap and 8 of count."""
    if archive.getinfo("network.json").file_size > MAX_HEADER_BYTES:
        raise InputError(f"the terms pass the limit of {MAX_HEADER_BYTES:,} bytes.", path=path)
    if sum(member.file_size for member in archive.infolist()) > 12 * MAX_EDGES:
        raise InputError(f"the file passes the limit of {MAX_EDGES:,} edges.", path=path)


def _is_term(term: object) -> bool:
    return (
        isinstance(term, str) and 0 < len(term) <= MAX_TERM_LENGTH and not _UNSTORABLE.search(term)
    )


def _arrays(layer: sparse.csr_array) -> dict[str, Integers]:
    lengths = np.diff(layer.indptr)
    firsts = layer.indptr[:-1][lengths > 0]
    gaps = np.diff(layer.indices, prepend=0)
    gaps[firsts] = layer.indices[firsts]
    return {"lengths": lengths, "gaps": gaps, "counts": layer.data}


def _read_layer(archive: zipfile.ZipFile, index: int, size: int) -> sparse.csr_array:
    lengths = _from_planes(archive.read(f"{index}/lengths"), size)
    starts = np.concatenate([[0], lengths.cumsum()])
    gaps = _from_planes(archive.read(f"{index}/gaps"), starts[-1])
    counts = _from_planes(archive.read(f"{index}/counts"), starts[-1])
    running = np.concatenate([[0], gaps.cumsum()])
    effects = running[1:] - np.repeat(running[starts[:-1]], lengths)
    layer = sparse.csr_array((counts, effects, starts), shape=(size, size))
    layer.check_format()
    if counts.min(initial=0) < 0:
        raise ValueError("a count is negative")
    return layer


def _to_planes(values: Integers) -> bytes:
    width = np.min_scalar_type(values.max(initial=0)).itemsize
    return values.astype("<i8").view(np.uint8).reshape(-1, 8)[:, :width].T.tobytes()


def _from_planes(content: bytes, size: int) -> Integers:
    planes = np.frombuffer(content, dtype=np.uint8).reshape(-1 if size else 0, size)
    padded = np.zeros((size, 8), dtype=np.uint8)
    padded[:, : len(planes)] = planes.T
    return padded.view("<i8").ravel()
