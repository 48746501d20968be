"""Our own compact format, which also keeps the cue groups, the recipe, links and corrections.

It is a zip archive. `network.json` holds the version, terms, group names and recipe. Folder `0/`,
`1/` and so on holds each group's counts (without groups, `0/` holds them all) in three arrays:
`lengths` of the causes' rows, `gaps` between the effects' ids in a row, and `counts`.

Integers are 64-bit and little-endian, and stored a byte plane at a time, which compresses well.
High planes that are all zero are left out.

Version 2 adds the folder `links/`, whose sizes are in `network.json`. Each member is a column of
`Links`, compressed as xz. A column of text is UTF-8, with a NUL after each value. Bytes that UTF-8
never uses stand for what the reader has already: in a URL the forms of its title, and in a phrase
those of its concept. Each concept leaves out the bytes that it shares with the one before, and
`shared` counts them. A cause is stored as the gap from the one before. Which claims are sources is
not stored, since it follows from the rest.

Version 3 adds `corrections` to `network.json`, each as `Correction.as_record` gives it. It may also
have `assessments.json`, a list of what `Assessment.as_record` gives.
"""

import io
import json
import lzma
import math
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote_from_bytes

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from causalweb.core.claims import columns
from causalweb.core.claims.links import RELATIONS, STANCES, Links
from causalweb.core.errors import InputError
from causalweb.core.files import ZIP_DAMAGE, open_bytes, write_bytes
from causalweb.core.network.assessments import Assessment
from causalweb.core.network.corrections import Correction, united
from causalweb.core.network.counts import Integers
from causalweb.core.network.formats.edge_list import MAX_EDGES, MAX_TERM_LENGTH
from causalweb.core.network.memory import Network
from causalweb.core.progress import Progress
from causalweb.core.text.documents import WEB_ADDRESS

VERSION = 3
MAX_HEADER_BYTES = 500_000_000
MAX_ASSESSMENT_BYTES = 50_000_000

_ASSESSMENTS = "assessments.json"
_UNSTORABLE = re.compile("[\0\t\n\r\ud800-\udfff]")

MAX_CLAIMS = 100_000_000
MAX_COLUMN_BYTES = 2_000_000_000

_MARKS = [bytes([byte]) for byte in range(0xF5, 0x100)]
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 9, "lc": 4, "pb": 0, "dict_size": 2**25}]
_DECODER_BYTES = 2**27
_FLAGS = {"relation": len(RELATIONS), "stance": len(STANCES), "hedged": 2, "cause_first": 2}

Forms = Callable[[bytes], Iterable[bytes]]


def read(path: Path) -> Network:
    with _opened(path) as archive:
        return _read_archive(archive, path)


def read_assessments(path: Path) -> list[Assessment]:
    with _opened(path) as archive:
        if _ASSESSMENTS not in archive.namelist():
            return []
        if archive.getinfo(_ASSESSMENTS).file_size > MAX_ASSESSMENT_BYTES:
            raise ValueError("the assessments are longer than any that a network holds")
        try:
            return list(map(Assessment.from_record, json.loads(archive.read(_ASSESSMENTS))))
        except InputError as error:
            raise InputError(f"its judges' answers cannot be used. {error}", path=path) from error


def write(
    network: Network, path: Path, progress: Progress, assessments: Sequence[Assessment] = ()
) -> None:
    corrections = [correction.as_record() for correction in network.corrections]
    header = {
        # The lowest that holds it all: an older release reads what it can, and drops nothing.
        "version": 3 if corrections or assessments else 2 if network.links else 1,
        "terms": network.vocabulary.terms,
        "groups": list(network.groups),
        "recipe": network.recipe,
        **({"corrections": corrections} if corrections else {}),
    }
    if links := network.links:
        header["links"] = {n: len(getattr(links, n)) for n in ("concepts", "documents", "claims")}
    layers = list(network.groups.values()) or [network.counts]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        # With sorted keys, and no date in a bare ZipInfo, one network always gives the same bytes.
        text = json.dumps(header, sort_keys=True)
        archive.writestr(zipfile.ZipInfo("network.json"), text, zipfile.ZIP_LZMA)
        if assessments:
            text = json.dumps([each.as_record() for each in assessments], sort_keys=True)
            archive.writestr(zipfile.ZipInfo(_ASSESSMENTS), text, zipfile.ZIP_LZMA)
        for index, layer in enumerate(layers):
            progress("Packing counts", index, len(layers))
            for name, values in _arrays(layer).items():
                member = zipfile.ZipInfo(f"{index}/{name}")
                archive.writestr(member, _to_planes(values), zipfile.ZIP_LZMA)
        for name, column in _members(links) if links else ():
            progress("Packing links")
            packed = lzma.compress(column, filters=_FILTERS)
            archive.writestr(zipfile.ZipInfo(f"links/{name}"), packed)
    with write_bytes(path) as stream:
        stream.write(content.getbuffer())


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    with open_bytes(path) as stream:
        content = io.BytesIO(stream.read())
    try:
        yield zipfile.ZipFile(content)
    except ZIP_DAMAGE as error:
        raise InputError("this is not a whole .cwn network file.", path=path) from error


def _read_archive(archive: zipfile.ZipFile, path: Path) -> Network:
    if archive.getinfo("network.json").file_size > MAX_HEADER_BYTES:
        raise InputError(f"the terms pass the limit of {MAX_HEADER_BYTES:,} bytes.", path=path)
    # An edge takes at most 4 bytes of gap and 8 of count.
    if sum(member.file_size for member in archive.infolist()) > 12 * MAX_EDGES:
        raise InputError(f"the file passes the limit of {MAX_EDGES:,} edges.", path=path)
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


def _read_links(archive: zipfile.ZipFile, sizes: dict[str, int], path: Path) -> Links:
    """Raises ValueError for anything that `_members` would not have given."""
    if (size := sizes["claims"]) > MAX_CLAIMS:
        raise InputError(f"the file passes the limit of {MAX_CLAIMS:,} claims.", path=path)
    if not (0 < sizes["concepts"] <= 2 * size and 0 < sizes["documents"] <= size):
        raise ValueError("the sizes do not fit each other")
    concepts = _read_concepts(archive, sizes["concepts"])
    flags = _numbers(archive, "flags", size, below=math.prod(list(_FLAGS.values())))
    claims = {
        "cause": _numbers(archive, "cause", size, below=len(concepts)).cumsum(),
        "effect": _numbers(archive, "effect", size, below=len(concepts)),
        "document": _numbers(archive, "document", size, below=sizes["documents"]),
        **dict(zip(_FLAGS, np.unravel_index(flags, list(_FLAGS.values())), strict=True)),
        "is_source": np.zeros(size, dtype=bool),
        "cue": _checked(_texts(archive, "cue", size), columns.MAX_PHRASE_LENGTH),
    }
    for end in ("cause", "effect"):
        ends = map(concepts.__getitem__, claims[end].tolist())
        phrases = _expanded(_texts(archive, f"{end}_phrase", size), ends, _concept_forms)
        claims[f"{end}_phrase"] = _checked(phrases, columns.MAX_PHRASE_LENGTH)
    part = (
        _checked(concepts, columns.MAX_CONCEPT_LENGTH),
        _read_documents(archive, sizes["documents"]),
        pa.table(claims).select(columns.CLAIMS.names).cast(columns.CLAIMS),
    )
    return Links(*columns.arranged([part]))


def _members(links: Links) -> Iterator[tuple[str, bytes]]:
    concepts = _encoded(links.concepts)
    shared = [_shared(*pair) for pair in pairwise([b"", *concepts])]
    yield "shared", _to_planes(np.array(shared))
    yield "concepts", _joined(name[start:] for name, start in zip(concepts, shared, strict=True))

    documents = {name: _encoded(links.documents[name]) for name in columns.DOCUMENT_FIELDS}
    documents["url"] = list(_shortened(documents["url"], documents["title"], _title_forms))
    yield from ((f"document_{name}", _joined(texts)) for name, texts in documents.items())

    flags = np.ravel_multi_index(list(map(links.column, _FLAGS)), list(_FLAGS.values()))
    yield "flags", _to_planes(np.asarray(flags))
    yield "cause", _to_planes(np.diff(links.column("cause"), prepend=0))
    yield from ((name, _to_planes(links.column(name))) for name in ("effect", "document"))
    yield "cue", _joined(_encoded(links.claims["cue"]))
    for end in ("cause", "effect"):
        ends = map(concepts.__getitem__, links.column(end).tolist())
        phrases = _encoded(links.claims[f"{end}_phrase"])
        yield f"{end}_phrase", _joined(_shortened(phrases, ends, _concept_forms))


def _shared(before: bytes, name: bytes) -> int:
    most = min(len(before), len(name), 255)
    return next((place for place in range(most) if before[place] != name[place]), most)


def _read_concepts(archive: zipfile.ZipFile, size: int) -> list[bytes]:
    shared, name = _numbers(archive, "shared", size, below=256).tolist(), b""
    rests = _texts(archive, "concepts", size)
    return [name := name[:start] + rest for start, rest in zip(shared, rests, strict=True)]


def _read_documents(archive: zipfile.ZipFile, size: int) -> pa.Table:
    texts = {name: _texts(archive, f"document_{name}", size) for name in columns.DOCUMENT_FIELDS}
    texts["url"] = list(_expanded(texts["url"], texts["title"], _title_forms))
    documents = {name: _checked(texts[name], columns.MAX_DOCUMENT_LENGTH) for name in texts}
    if not pc.all(pc.match_substring_regex(documents["url"], f"^$|{WEB_ADDRESS}")).as_py():
        raise ValueError("a URL is not a web page's")
    return pa.table(documents)


def _concept_forms(concept: bytes) -> Iterator[bytes]:
    yield concept
    yield concept.capitalize()
    for word in sorted(concept.split(), key=len, reverse=True):
        yield word
        yield word.capitalize()


def _title_forms(title: bytes) -> Iterator[bytes]:
    yield (joined := title.replace(b" ", b"_"))
    yield title.replace(b" ", b"%20")
    yield quote_from_bytes(joined, safe="/:(),").encode()
    yield quote_from_bytes(joined).encode()
    yield quote_from_bytes(title).encode()


def _shortened(texts: Iterable[bytes], known: Iterable[bytes], forms: Forms) -> Iterator[bytes]:
    for text, original in zip(texts, known, strict=True):
        for mark, form in zip(_MARKS, forms(original) if original else (), strict=False):
            text = text.replace(form, mark)
        yield text


def _expanded(texts: Iterable[bytes], known: Iterable[bytes], forms: Forms) -> Iterator[bytes]:
    for text, original in zip(texts, known, strict=True):
        for mark, form in zip(_MARKS, forms(original), strict=False):
            if text.isascii():
                break
            text = text.replace(mark, form)
        if len(text) > 4 * columns.MAX_DOCUMENT_LENGTH:
            raise ValueError("a text is too long")
        yield text


def _encoded(column: pa.Array | pa.ChunkedArray) -> list[bytes]:
    return list(column.cast(pa.large_binary()).to_pylist())


def _joined(texts: Iterable[bytes]) -> bytes:
    return b"\0".join([*texts, b""])


def _checked(texts: Iterable[bytes], longest: int) -> pa.Array:
    column = pa.array(texts, pa.large_binary()).cast(columns.TEXT)  # which refuses bad UTF-8
    if pc.max(pc.utf8_length(column)).as_py() > longest:
        raise ValueError("a text is too long")
    return column


def _texts(archive: zipfile.ZipFile, name: str, size: int) -> list[bytes]:
    longest = 4 * columns.MAX_DOCUMENT_LENGTH
    content = _unpacked(archive, name, most=min(size * (longest + 1), MAX_COLUMN_BYTES))
    if content.count(b"\0") != size:
        raise ValueError("a column has another length than the header gives")
    if max(map(len, texts := content.split(b"\0")[:size])) > longest:
        raise ValueError("a text is too long")
    return texts


def _numbers(archive: zipfile.ZipFile, name: str, size: int, *, below: int) -> Integers:
    values = _from_planes(_unpacked(archive, name, most=4 * size), size)
    if values.max() >= below:
        raise ValueError("a number points to nothing")
    return values


def _unpacked(archive: zipfile.ZipFile, name: str, *, most: int) -> bytes:
    decoder = lzma.LZMADecompressor(lzma.FORMAT_XZ, _DECODER_BYTES)
    content = decoder.decompress(archive.read(f"links/{name}"), most + 1)
    if not decoder.eof:
        raise ValueError("a column is cut off, or longer than its values can be")
    return content


def _to_planes(values: Integers) -> bytes:
    width = np.min_scalar_type(values.max(initial=0)).itemsize
    return values.astype("<i8").view(np.uint8).reshape(-1, 8)[:, :width].T.tobytes()


def _from_planes(content: bytes, size: int) -> Integers:
    planes = np.frombuffer(content, dtype=np.uint8).reshape(-1 if size else 0, size)
    padded = np.zeros((size, 8), dtype=np.uint8)
    padded[:, : len(planes)] = planes.T
    return padded.view("<i8").ravel()
