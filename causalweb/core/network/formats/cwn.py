"""Our own compact format, which also keeps the cue groups, the recipe and the links.

A zip archive. `network.json` holds the version, terms, group names and recipe. Folder `0/`, `1/`
and so on holds each group's counts (without groups, `0/` holds them all) in three arrays: `lengths`
of the causes' rows, `gaps` between the effects' ids in a row, and `counts`, each stored as in
`planes`. Version 2 adds the links, as `cwn_links` describes, with their sizes in `network.json`.
Version 3 adds `corrections` there, each as `Correction.as_record` gives it.
"""

import io
import json
import lzma
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from causalweb.core.claims.links import Links
from causalweb.core.errors import InputError
from causalweb.core.files import open_bytes, write_bytes
from causalweb.core.network.corrections import Correction, united
from causalweb.core.network.counts import Integers
from causalweb.core.network.formats.edge_list import MAX_EDGES, MAX_TERM_LENGTH
from causalweb.core.network.formats.planes import from_planes, to_planes
from causalweb.core.network.memory import Network
from causalweb.core.progress import Progress

VERSION = 3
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
    from causalweb.core.network.formats import cwn_links  # slow to import

    corrections = [correction.as_record() for correction in network.corrections]
    header = {
        # The lowest that holds it all: an older release reads what it can, and drops nothing.
        "version": 3 if corrections else 2 if network.links else 1,
        "terms": network.vocabulary.terms,
        "groups": list(network.groups),
        "recipe": network.recipe,
        **({"links": cwn_links.sizes(network.links)} if network.links else {}),
        **({"corrections": corrections} if corrections else {}),
    }
    layers = list(network.groups.values()) or [network.counts]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        # With sorted keys, and no date in a bare ZipInfo, one network always gives the same bytes.
        text = json.dumps(header, sort_keys=True)
        archive.writestr(zipfile.ZipInfo("network.json"), text, zipfile.ZIP_LZMA)
        for index, layer in enumerate(layers):
            progress("Packing counts", index, len(layers))
            for name, values in _arrays(layer).items():
                member = zipfile.ZipInfo(f"{index}/{name}")
                archive.writestr(member, to_planes(values), zipfile.ZIP_LZMA)
        if network.links:
            cwn_links.write(network.links, archive, progress)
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
    if not _is_storable(header["recipe"]):
        raise ValueError("the recipe is malformed")
    corrections = _read_corrections(header.get("corrections", []), path)
    layers = [_read_layer(archive, index, len(terms)) for index in range(len(names) or 1)]
    network = Network.from_matrices(
        terms,
        counts=sum(layers[1:], layers[0]),
        groups=dict(zip(names, layers, strict=False)),
        recipe=header["recipe"],
        links=_read_links(archive, header["links"], path) if "links" in header else None,
    )
    return replace(network, corrections=corrections)


def _read_corrections(records: object, path: Path) -> tuple[Correction, ...]:
    if not isinstance(records, list):
        raise ValueError("the corrections are no list")
    try:
        return united(map(Correction.from_record, records))
    except InputError as error:
        raise InputError(f"its corrections cannot be used. {error}", path=path) from error


def _read_links(archive: zipfile.ZipFile, sizes: dict[str, int], path: Path) -> Links:
    from causalweb.core.network.formats import cwn_links  # slow to import

    if sizes["claims"] > cwn_links.MAX_CLAIMS:
        raise InputError(
            f"the file passes the limit of {cwn_links.MAX_CLAIMS:,} claims.", path=path
        )
    return cwn_links.read(archive, sizes)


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


def _is_storable(recipe: object) -> bool:
    """Whether a database takes it as JSON. NaN and half a surrogate pair raise ValueError."""
    text = json.dumps(recipe, allow_nan=False, ensure_ascii=False).encode()
    return isinstance(recipe, dict) and rb"\u0000" not in text.replace(rb"\\", b"")


def _arrays(layer: sparse.csr_array) -> dict[str, Integers]:
    lengths = np.diff(layer.indptr)
    firsts = layer.indptr[:-1][lengths > 0]
    gaps = np.diff(layer.indices, prepend=0)
    gaps[firsts] = layer.indices[firsts]
    return {"lengths": lengths, "gaps": gaps, "counts": layer.data}


def _read_layer(archive: zipfile.ZipFile, index: int, size: int) -> sparse.csr_array:
    lengths = from_planes(archive.read(f"{index}/lengths"), size)
    starts = np.concatenate([[0], lengths.cumsum()])
    gaps = from_planes(archive.read(f"{index}/gaps"), starts[-1])
    counts = from_planes(archive.read(f"{index}/counts"), starts[-1])
    running = np.concatenate([[0], gaps.cumsum()])
    effects = running[1:] - np.repeat(running[starts[:-1]], lengths)
    layer = sparse.csr_array((counts, effects, starts), shape=(size, size))
    layer.check_format()
    if counts.min(initial=0) < 0:
        raise ValueError("a count is negative")
    return layer
