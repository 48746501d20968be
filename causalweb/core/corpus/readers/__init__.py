"""Reading a file as batches of documents, each of which can be worked on alone.

Reading only cuts a file up. What takes time, such as removing markup, is left to `Batch.read`,
which the workers call.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from causalweb.core.corpus.readers import mediawiki, records, web, wikiextractor
from causalweb.core.corpus.readers.documents import RawDocument, Unread, with_counts
from causalweb.core.corpus.readers.language import is_foreign
from causalweb.core.errors import InputError
from causalweb.core.files import (
    MAX_LINE_LENGTH,
    check_expansion,
    check_text,
    ending,
    line_too_long,
    open_bytes,
    open_text,
)
from causalweb.core.tables import Account, Choices, Match, json_records
from causalweb.core.tables.account import account_of
from causalweb.core.text import Document
from causalweb.core.text.line_breaks import unwrap
from causalweb.core.text.sentences import ends_in_stop
from causalweb.core.text.wordlists import word_set

BATCH_CHARACTERS = 1_000_000
# A harvest resumes only from shards of this version. Raise it whenever some file would give other
# batches or texts, and whenever a class that is pickled in a shard is renamed or moved.
VERSION = 6

# Text files go by endings of every sort, so it is the formats known to be something else that
# are listed. Their markup would be harvested as words, without any sign that something is wrong.
_UNREADABLE = word_set("""
    .7z .cues .cwn .doc .docx .epub .gif .jpeg .jpg .odt .pdf .png .rtf .tar .tgz .wat .xls .zip
""")

_HTML = re.compile(r"<!doctype html|<html", re.IGNORECASE)

_TABLES = (".csv", ".tsv", ".xlsx", ".parquet", ".json", ".jsonl", ".ndjson")
_UNAIDED = Choices()


class _OpenFile(NamedTuple):
    """A file's documents, and the function that removes their markup, if they have any."""

    account: Account
    entries: Iterable[RawDocument | Unread]
    unmark: Callable[[RawDocument], RawDocument] | None = None


class Text(NamedTuple):
    """A document's plain text, with a passage a line."""

    content: str
    document: Document


class BatchTexts(NamedTuple):
    """The text of each document that is kept, and counts of the rest."""

    texts: list[Text]
    foreign: int
    passed_over: Counter[str]


@dataclass(frozen=True)
class Batch:
    account: Account
    unmark: Callable[[RawDocument], RawDocument] | None
    entries: list[RawDocument] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)

    @property
    def size(self) -> int:
        return sum(len(entry.content) for entry in self.entries)

    def unmarked(self) -> Iterator[RawDocument]:
        """The entries that hold text once their markup is gone."""
        entries = map(self.unmark, self.entries) if self.unmark else self.entries
        return (entry for entry in entries if not _is_blank(entry.content))

    def read(self, source: str, *, any_language: bool) -> BatchTexts:
        entries = list(self.unmarked())
        texts = [
            Text(unwrap(entry.content), entry.document(source))
            for entry in entries
            if any_language or not is_foreign(entry.content)
        ]
        empty = Counter({Unread.EMPTY.value: len(self.entries) - len(entries)})
        return BatchTexts(texts, len(entries) - len(texts), self.passed_over + empty)


def check_format(path: Path) -> None:
    if ending(path) in _UNREADABLE:
        problem = (
            f"a {ending(path)} file cannot be harvested. Give plain text, a table, JSON, "
            "HTML, WARC, WET or a Wikipedia dump."
        )
        raise InputError(problem, path=path)


def read_batches(path: Path, choices: Choices = _UNAIDED) -> Iterator[Batch]:
    """The same file always gives the same batches."""
    check_format(path)
    check_expansion(path)
    batches = _batched(_open(path, choices))
    if not (first := next(batches)).entries:
        reasons = f" ({with_counts(first.passed_over)})" if first.passed_over else ""
        raise InputError(f"the file is empty, or holds no text{reasons}.", path=path)
    yield first
    yield from (batch for batch in batches if batch.entries or batch.passed_over)


def match_table(path: Path, choices: Choices) -> Match | None:
    """The file's columns if it is a table, as told by its ending or its content."""
    check_format(path)
    return records.match_text(path, choices) if _is_table(path, _start(path)) else None


def _open(path: Path, choices: Choices) -> _OpenFile:
    if _is_table(path, start := _start(path)):
        match = records.with_provenance(records.match_text(path, choices))
        if wikiextractor.is_its_json(match.table):
            account = match.account() | {"format": "WikiExtractor"}
            return _OpenFile(account, records.entries(match), wikiextractor.unmark)
        return _OpenFile(match.account(), records.entries(match))
    if _is_crawl(path):
        return _OpenFile(account_of("a crawl"), web.archived_pages(path), web.unmark)
    # The parts of a large dump have endings such as ".xml-p1p41242".
    kind = ending(path).partition("-")[0]
    if kind in (".htm", ".html") or _HTML.match(start):
        return _OpenFile(account_of("a web page"), web.saved_page(path), web.unmark)
    if wikiextractor.OPENING_TAG.match(start):
        articles = wikiextractor.articles(path)
        return _OpenFile(account_of("WikiExtractor"), articles, wikiextractor.unmark)
    if kind == ".xml" or start.startswith("<mediawiki"):
        pages = mediawiki.articles(path)
        return _OpenFile(account_of("a MediaWiki dump"), pages, mediawiki.unmark)
    # Each block stands for a document. The first has no id, as most files have no other.
    blocks = enumerate(plain_blocks(path, BATCH_CHARACTERS), 1)
    entries = (RawDocument(block, str(number) if number > 1 else "") for number, block in blocks)
    return _OpenFile(account_of("plain text"), entries)


def _is_table(path: Path, start: str) -> bool:
    return ending(path) in _TABLES or bool(json_records.OPENING.match(start))


def _is_crawl(path: Path) -> bool:
    with open_bytes(path) as stream:
        return ending(path) in (".warc", ".wet") or stream.read(7) == b"WARC/1."


def _start(path: Path) -> str:
    """The first of a file's text, unless it is a table or a crawl, which need not be text."""
    if ending(path) in _TABLES or _is_crawl(path):
        return ""
    with open_text(path) as text:
        return text.read(2000).lstrip()


def _batched(reader: _OpenFile) -> Iterator[Batch]:
    """Full batches, and then what is left, even if that is nothing."""
    batch, size = Batch(reader.account, reader.unmark), 0
    for entry in reader.entries:
        if isinstance(entry, Unread):
            batch.passed_over[entry.value] += 1
        elif _is_blank(entry.content):
            batch.passed_over[Unread.EMPTY.value] += 1
        else:
            batch.entries.append(entry)
            size += len(entry.content)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = Batch(reader.account, reader.unmark), 0
    yield batch


def _is_blank(content: object) -> bool:
    return not content or (isinstance(content, str) and content.isspace())


def plain_blocks(path: Path, length: int) -> Iterator[str]:
    """Plain text, which has no documents, in blocks that end where a passage does."""
    with open_text(path) as text:
        number = 1
        while block := text.read(length):
            pieces, size, line = [block], len(block), ""
            while size < 4 * length and not (len(pieces) > 2 and _ends_passage(line)):
                if not (line := text.readline(MAX_LINE_LENGTH)):
                    break
                if len(line) == MAX_LINE_LENGTH:
                    raise line_too_long(path, number + "".join(pieces).count("\n"))
                pieces.append(line)
                size += len(line)
            block = "".join(pieces)
            check_text(block, path, number)
            number += block.count("\n")
            yield block


def _ends_passage(line: str) -> bool:
    """Whether no wrapped sentence can go on after it. A short last word may be "Mr." or "e.g."."""
    return line.isspace() or (ends_in_stop(line) and len(line.rsplit(None, 1)[-1]) > 7)
