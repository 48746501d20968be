"""The folder `links/` of a .cwn file: a column of `Links` in each member, compressed as xz.

A column of text is UTF-8, with a NUL after each value. Bytes that UTF-8 never uses stand for what
the reader has already: in a URL the forms of its title, and in a phrase those of its concept.
Each concept leaves out the bytes that it shares with the one before, and `shared` counts them.
Numbers are stored as in `planes`, causes as the gap from the one before. Which claims are sources
is not stored, since it follows from the rest.
"""

import lzma
import math
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from urllib.parse import quote_from_bytes

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from causalweb.core.claims import columns
from causalweb.core.claims.links import RELATIONS, STANCES, Links
from causalweb.core.network.counts import Integers
from causalweb.core.network.formats.planes import from_planes, to_planes
from causalweb.core.progress import Progress
from causalweb.core.text.documents import WEB_ADDRESS

MAX_CLAIMS = 100_000_000
MAX_COLUMN_BYTES = 2_000_000_000

_MARKS = [bytes([byte]) for byte in range(0xF5, 0x100)]
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 9, "lc": 4, "pb": 0, "dict_size": 2**25}]
_DECODER_BYTES = 2**27
_FLAGS = {"relation": len(RELATIONS), "stance": len(STANCES), "hedged": 2, "cause_first": 2}

Forms = Callable[[bytes], Iterable[bytes]]


def sizes(links: Links) -> dict[str, int]:
    """What the file's header says of the links."""
    return {name: len(getattr(links, name)) for name in ("concepts", "documents", "claims")}


def write(links: Links, archive: zipfile.ZipFile, progress: Progress) -> None:
    for name, content in _members(links):
        progress("Packing links")
        archive.writestr(zipfile.ZipInfo(f"links/{name}"), lzma.compress(content, filters=_FILTERS))


def read(archive: zipfile.ZipFile, sizes: dict[str, int]) -> Links:
    """Raises ValueError for anything that `write` would not have written."""
    size = sizes["claims"]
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
    yield "shared", to_planes(np.array(shared))
    yield "concepts", _joined(name[start:] for name, start in zip(concepts, shared, strict=True))

    documents = {name: _encoded(links.documents[name]) for name in columns.DOCUMENT_FIELDS}
    documents["url"] = list(_shortened(documents["url"], documents["title"], _title_forms))
    yield from ((f"document_{name}", _joined(texts)) for name, texts in documents.items())

    flags = np.ravel_multi_index(list(map(links.column, _FLAGS)), list(_FLAGS.values()))
    yield "flags", to_planes(np.asarray(flags))
    yield "cause", to_planes(np.diff(links.column("cause"), prepend=0))
    yield from ((name, to_planes(links.column(name))) for name in ("effect", "document"))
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
    values = from_planes(_unpacked(archive, name, most=4 * size), size)
    if values.max() >= below:
        raise ValueError("a number points to nothing")
    return values


def _unpacked(archive: zipfile.ZipFile, name: str, *, most: int) -> bytes:
    decoder = lzma.LZMADecompressor(lzma.FORMAT_XZ, _DECODER_BYTES)
    content = decoder.decompress(archive.read(f"links/{name}"), most + 1)
    if not decoder.eof:
        raise ValueError("a column is cut off, or longer than its values can be")
    return content
