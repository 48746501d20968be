"""CauseNet (Heindorf et al. 2020): JSON Lines, or one JSON array.

Each source of a relation is a claim, and adds one to the count of an edge.
"""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote

from causalweb.core.claims import ClaimStance, Relation, SourcedClaim
from causalweb.core.claims.concepts import concept_named
from causalweb.core.errors import InputError, located
from causalweb.core.network.formats.edge_list import Block, EdgeList
from causalweb.core.text import Document

_SHAPE = "CauseNet gives a causal_relation with a cause and an effect, each with a concept."
_WIKIPEDIA = "https://en.wikipedia.org"


def recognises(opening: Block) -> bool:
    start = opening.text[:10_000]
    return start.lstrip().startswith(("{", "[")) and '"causal_relation"' in start


def read(
    blocks: Iterator[Block], path: Path, edges: EdgeList | None = None
) -> Iterator[SourcedClaim]:
    """The file's claims. Its edges are added to `edges` as they pass."""
    for number, relation in _relations(blocks, path):
        with located(path, number):
            cause, effect, sources = _parts(relation)
            if edges is not None:
                edges.add(cause, effect, len(sources) or 1)
        for source in sources or [None]:
            payload = _field(source, "payload")
            yield SourcedClaim(
                relation=Relation.CAUSES,
                cause=concept_named(cause) or cause,
                effect=concept_named(effect) or effect,
                stance=ClaimStance.ASSERTED,
                hedged=False,
                cause_phrase=cause,
                cue="",
                effect_phrase=effect,
                cause_first=True,
                # The first release has the sentence's parse beside its text.
                sentence=_text(payload, "sentence")
                or _text(_field(payload, "sentence"), "surface"),
                document=_document(payload, path.name),
            )


def _relations(blocks: Iterator[Block], path: Path) -> Iterator[tuple[int | None, Any]]:
    """Each with its line, if it has one to itself."""
    opening = next(blocks)
    if opening.text.lstrip().startswith("["):
        if any(blocks):
            problem = "a JSON array this long is not read. Save it as JSON Lines."
            raise InputError(problem, path=path)
        yield from ((None, relation) for relation in _parsed(opening.text, path))
        return
    for number, line in chain.from_iterable(map(Block.lines, chain([opening], blocks))):
        if line.strip():
            yield number, _parsed(line, path, number)


def _parsed(text: str, path: Path, line: int | None = None) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not whole JSON ({error}).", path=path, line=line) from error


def _parts(relation: Any) -> tuple[str, str, list[Any]]:
    ends = _field(relation, "causal_relation")
    cause, effect = (_field(_field(ends, end), "concept") for end in ("cause", "effect"))
    are_named = isinstance(cause, str) and isinstance(effect, str)
    if not (are_named and isinstance(sources := relation.get("sources", []), list)):
        raise InputError(_SHAPE)
    return _term(cause), _term(effect), sources


def _term(concept: str) -> str:
    # JSON can spell NUL and half a surrogate pair, which no database stores.
    text = concept.encode(errors="replace").decode().replace("\0", "?")
    return text.replace("_", " ").strip() or text


def _document(payload: Any, file: str) -> Document:
    page, title = _text(payload, "wikipedia_page_id"), _text(payload, "wikipedia_page_title")
    if not (page or title):
        url = _text(payload, "clueweb12_page_reference")
        return Document(file, _text(payload, "clueweb12_page_id"), url=url)
    if (revision := _text(payload, "wikipedia_revision_id")).isdecimal():
        url = f"{_WIKIPEDIA}/w/index.php?oldid={revision}"  # which still has the sentence
    else:
        url = title and f"{_WIKIPEDIA}/wiki/{quote(title.replace(' ', '_'), errors='replace')}"
    return Document(file, page, title, url)


def _field(record: Any, name: str) -> Any:
    return record.get(name) if isinstance(record, dict) else None


def _text(record: Any, name: str) -> str:
    value = _field(record, name)
    return str(value) if isinstance(value, str | int) else ""
