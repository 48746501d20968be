"""Reading a file as batches of documents, each of which can be worked on alone.

Reading only cuts a file up. What takes time, such as removing markup, is left to `Batch.read`,
which the workers call.
"""

import codecs
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from causalweb.core.corpus.readers import plain, records, web, wikipedia
from causalweb.core.corpus.readers.language import is_foreign
from causalweb.core.errors import InputError
from causalweb.core.files import check_expansion, ending, open_bytes
from causalweb.core.text.wordlists import word_set
from causalweb.core.text.wrapping import unwrap

BATCH_CHARACTERS = 1_000_000

# Text files go by endings of every sort, so it is the formats known to be something else that
# are listed. Their markup would be harvested as words, without any sign that something is wrong.
_UNREADABLE = word_set("""
    .7z .cues .cwn .doc .docx .epub .gif .jpeg .jpg .odt .pdf .png .rtf .tar .tgz .wat .xls .xlsx
    .zip
""")


@dataclass(frozen=True)
class Batch:
    documents: list[Any]
    to_text: Callable[[Any], str]

    @property
    def size(self) -> int:
        return sum(map(len, self.documents))

    def read(self, *, any_language: bool) -> list[str]:
        """The text of each document that is kept, with a passage a line."""
        texts = map(self.to_text, self.documents)
        return [unwrap(text) for text in texts if any_language or not is_foreign(text)]


def check_format(path: Path) -> None:
    if ending(path) in _UNREADABLE:
        problem = (
            f"a {ending(path)} file cannot be harvested. Give plain text, JSON Lines, CSV, "
            "Parquet, HTML, WARC, WET or a Wikipedia dump."
        )
        raise InputError(problem, path=path)


def read_batches(path: Path, text_column: str | None = None) -> Iterator[Batch]:
    """The ending picks the format. The same file always gives the same batches."""
    check_format(path)
    check_expansion(path)
    documents, to_text = _documents(path, text_column)
    batch: Batch | None = None
    for held in _batched(documents):
        yield (batch := Batch(held, to_text))
    if batch is None:
        raise InputError("the file is empty, or holds no text.", path=path)


def _documents(path: Path, column: str | None) -> tuple[Iterable[Any], Callable[[Any], str]]:
    # The parts of a large dump have endings such as ".xml-p1p41242".
    match ending(path).partition("-")[0]:
        case ".json" | ".jsonl" | ".ndjson":
            return records.json_lines(path, column), str
        case ".csv" | ".tsv":
            return records.delimited(path, column), str
        case ".parquet":
            return records.parquet(path, column), str
        case ".warc" | ".wet":
            return web.archived_pages(path), web.page_text
        case ".htm" | ".html":
            return web.saved_page(path), web.page_text
        case ".xml":
            return wikipedia.articles(path), wikipedia.article_text
    # A page's address seldom has an ending, and its markup must not be harvested as words.
    with open_bytes(path) as stream:
        start = stream.read(200).removeprefix(codecs.BOM_UTF8).lstrip().lower()
    if start.startswith((b"<!doctype html", b"<html")):
        return web.saved_page(path), web.page_text
    if start.startswith(b"warc/1."):
        return web.archived_pages(path), web.page_text
    return plain.blocks(path, BATCH_CHARACTERS), str


def _batched(documents: Iterable[Any]) -> Iterator[list[Any]]:
    held, size = [], 0
    for document in documents:
        if document and not document.isspace():
            held.append(document)
            size += len(document)
        if size >= BATCH_CHARACTERS:
            yield held
            held, size = [], 0
    if held:
        yield held
