"""Claims as Arrow columns, and the one arrangement of them that `Links` holds."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from causalweb.core.claims.claim import ClaimStance, Relation, SourcedClaim
from causalweb.core.text import Document
from causalweb.core.text.documents import WEB_ADDRESS

MAX_SOURCES = 5
MAX_CONCEPT_LENGTH = 200
MAX_PHRASE_LENGTH = 500
MAX_DOCUMENT_LENGTH = 2000

TEXT = pa.large_string()
WORDING = ("cause_phrase", "cue", "effect_phrase")
SOURCES_OWN = ("cause_first", *WORDING)
DOCUMENT_FIELDS = ("source", "id", "title", "url")
CLAIMS = pa.schema(
    {
        "cause": pa.int32(),
        "effect": pa.int32(),
        "document": pa.int32(),
        "relation": pa.int8(),
        "stance": pa.int8(),
        "hedged": pa.bool_(),
        "is_source": pa.bool_(),
        "cause_first": pa.bool_(),
        **dict.fromkeys(WORDING, TEXT),
    }
)

# Concepts, documents, and the claims that point into both.
Part = tuple[pa.Array, pa.Table, pa.Table]

_RELATIONS = {relation: number for number, relation in enumerate(Relation)}
_STANCES = {stance: number for number, stance in enumerate(ClaimStance)}
_NUL = pa.scalar("\0", TEXT)


def tabulated(claims: Sequence[SourcedClaim]) -> Part:
    """The claims in their own order, with nothing in them that cannot be stored or shown."""
    concepts: dict[str, int] = {}
    documents: dict[Document, int] = {}
    rows = {
        "cause": [concepts.setdefault(claim.cause, len(concepts)) for claim in claims],
        "effect": [concepts.setdefault(claim.effect, len(concepts)) for claim in claims],
        "document": [documents.setdefault(claim.document, len(documents)) for claim in claims],
        "relation": [_RELATIONS[claim.relation] for claim in claims],
        "stance": [_STANCES[claim.stance] for claim in claims],
        "hedged": [claim.hedged for claim in claims],
        "is_source": [False] * len(claims),
        "cause_first": [claim.cause_first for claim in claims],
        **{name: storable(map(attrgetter(name), claims), MAX_PHRASE_LENGTH) for name in WORDING},
    }
    return storable(concepts, MAX_CONCEPT_LENGTH), document_table(documents), pa.table(rows, CLAIMS)


def document_table(documents: Iterable[Document]) -> pa.Table:
    """The documents as a table. Pages link to a URL, so any but a web address is dropped."""
    listed = list(documents)
    fields = {n: storable(map(attrgetter(n), listed), MAX_DOCUMENT_LENGTH) for n in DOCUMENT_FIELDS}
    is_web = pc.match_substring_regex(fields["url"], WEB_ADDRESS)
    return pa.table(fields | {"url": pc.if_else(is_web, fields["url"], "")})


def storable(texts: Iterable[str], longest: int) -> pa.Array:
    """The texts, cut to length and without NUL or lone surrogates, which Postgres refuses."""
    column = pa.array([text[:longest].encode(errors="replace") for text in texts], TEXT)
    return pc.replace_substring(column, "\0", "?")


def arranged(parts: Iterable[Part]) -> Part:
    """All the parts' claims in canonical form, whatever their order and their numbering."""
    concepts, documents, claims = _stacked([tabulated([]), *parts])
    concepts, (causes, effects) = _sorted_set(concepts, claims["cause"], claims["effect"])
    names, (places,) = _sorted_set(document_names(documents), claims["document"])
    documents = _documents_named(names)
    claims = replaced(claims, cause=causes, effect=effects, document=places)
    claims = _with_sources(claims, documents)
    order = [(name, "descending" if name == "is_source" else "ascending") for name in CLAIMS.names]
    return concepts, documents, claims.sort_by(order).combine_chunks()


def document_names(documents: pa.Table) -> pa.Array:
    """Each document as one text. They sort as the documents do."""
    fields = documents.select(DOCUMENT_FIELDS).columns
    return pc.binary_join_element_wise(*fields, _NUL).combine_chunks()


def as_bytes(column: pa.Array | pa.ChunkedArray) -> bytes:
    """The column's values, whatever its layout in memory. A NUL ends each text."""
    if column.type != TEXT:
        return bytes(integers(column).astype("<i8").data)
    steps = (column.slice(start, 100_000).to_pylist() for start in range(0, len(column), 100_000))
    return b"".join("\0".join([*texts, ""]).encode() for texts in steps)


def lacks_wording(claims: pa.Table) -> NDArray[np.bool_]:
    return np.asarray(np.all([pc.equal(claims[name], "") for name in WORDING], axis=0))


def worded_if_source(claims: pa.Table) -> pa.Table:
    wording = {name: pc.if_else(claims["is_source"], claims[name], "") for name in WORDING}
    cause_first = pc.if_else(claims["is_source"], claims["cause_first"], True)
    return replaced(claims, cause_first=cause_first, **wording)


def integers(column: pa.Array | pa.ChunkedArray) -> NDArray[np.int64]:
    return np.asarray(column.cast(pa.int64()))


def replaced(claims: pa.Table, **columns: Any) -> pa.Table:
    return pa.table([columns.get(name, claims[name]) for name in CLAIMS.names], schema=CLAIMS)


def _stacked(parts: Sequence[Part]) -> Part:
    concepts, documents, claims = [], [], []
    concepts_before = documents_before = 0
    for own_concepts, own_documents, own in parts:
        moved = {
            "cause": pc.add(own["cause"], concepts_before),
            "effect": pc.add(own["effect"], concepts_before),
            "document": pc.add(own["document"], documents_before),
        }
        concepts.append(own_concepts)
        documents.append(own_documents.select(DOCUMENT_FIELDS))
        claims.append(replaced(own, **moved))
        concepts_before += len(own_concepts)
        documents_before += len(own_documents)
    return pa.concat_arrays(concepts), pa.concat_tables(documents), pa.concat_tables(claims)


def _sorted_set(texts: pa.Array, *columns: pa.ChunkedArray) -> tuple[pa.Array, list[pa.Array]]:
    """The texts that the columns point to, each once, and the columns pointing there."""
    used = np.zeros(len(texts), dtype=bool)
    for column in columns:
        used[column.to_numpy()] = True
    distinct = pc.unique(texts.filter(used)).sort()
    places = pc.index_in(texts, distinct)
    return distinct, [places.take(column) for column in columns]


def _documents_named(names: pa.Array) -> pa.Table:
    split = pc.split_pattern(names, "\0")
    fields = {name: pc.list_element(split, n) for n, name in enumerate(DOCUMENT_FIELDS)}
    keys = (Document(*fields.as_py()).key for fields in split)
    return pa.table(fields | {"key": np.fromiter(keys, np.int64, len(names))})


def _with_sources(claims: pa.Table, documents: pa.Table) -> pa.Table:
    """Choose each link's sources, and take the wording from its other claims.

    Each relation and stance gets its best claim first, even from a document that is already a
    source: one sentence says "necessary but not sufficient". Other documents fill the rest.
    """
    claims = claims.take(_best_first(claims, documents))
    links = integers(claims["cause"]) << 32 | integers(claims["effect"])
    kinds = integers(claims["stance"]) * len(Relation) + integers(claims["relation"])
    leads = _is_first(links, kinds)

    order = np.lexsort((np.where(leads, kinds, len(Relation) * len(ClaimStance)), links))
    keys = integers(documents["key"])[integers(claims["document"])]
    eligible = order[leads[order] | _is_first(links[order], keys[order])]
    ranks = np.arange(len(eligible)) - np.searchsorted(links[eligible], links[eligible])
    is_source = np.zeros(len(claims), dtype=bool)
    is_source[eligible[ranks < MAX_SOURCES]] = True
    return worded_if_source(replaced(claims, is_source=pa.array(is_source)))


def _best_first(claims: pa.Table, documents: pa.Table) -> pa.Array:
    """The order of a link's claims: those with wording first, then with a URL, then a title."""
    lacks = {
        "no_wording": lacks_wording(claims),
        "no_url": pc.equal(documents["url"], "").take(claims["document"]),
        "no_title": pc.equal(documents["title"], "").take(claims["document"]),
    }
    # Keys are hashes, so that no one file supplies all sources by coming first in the alphabet.
    keys = {"key": documents["key"].take(claims["document"])}
    table = pa.table(dict(zip(claims.column_names, claims.columns, strict=True)) | lacks | keys)
    rest = ("document", "relation", "stance", *SOURCES_OWN)
    order = ("cause", "effect", *lacks, "hedged", *keys, *rest)
    return pc.sort_indices(table, [(name, "ascending") for name in order])


def _is_first(links: NDArray[np.int64], values: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Whether no earlier claim of the same link has the same value."""
    order = np.lexsort((values, links))
    links, values = links[order], values[order]
    first = np.ones(len(order), dtype=bool)
    first[order[1:]] = (links[1:] != links[:-1]) | (values[1:] != values[:-1])
    return first
