"""A MediaWiki XML dump's articles."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import IO
from urllib.parse import quote
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, iterparse

from causalweb.core.corpus.readers.documents import RawDocument, Unread
from causalweb.core.errors import InputError
from causalweb.core.files import MAX_LINE_LENGTH, open_bytes


@dataclass
class _Metered:
    """A stream that limits a page's size while it is read, before the parser has it in memory."""

    stream: IO[bytes]
    path: Path
    held: int = 0

    def read(self, size: int = 2**14, /) -> bytes:
        if self.held >= MAX_LINE_LENGTH:
            problem = f"a page reaches the limit of {MAX_LINE_LENGTH:,} bytes."
            raise InputError(problem, path=self.path)
        self.held += size
        return self.stream.read(size)


def articles(path: Path) -> Iterator[RawDocument | Unread]:
    """The latest wikitext of each article."""
    with open_bytes(path) as stream:
        try:
            metered = _Metered(stream, path)
            events = iterparse(metered, events=("start", "end"))
            _, root = next(events)
            if root.tag.rpartition("}")[2] != "mediawiki":
                raise InputError("the only XML that is read is a MediaWiki dump.", path=path)
            _check_parser(path)
            text = base = ""
            for element in (element for event, element in events if event == "end"):
                if element.tag.endswith("siteinfo"):
                    base = element.findtext("{*}base", "")
                elif element.tag.endswith("revision"):
                    text = element.findtext("{*}text", "")
                    element.clear()
                    metered.held = 0
                elif element.tag.endswith("page"):
                    if element.findtext("{*}ns") != "0":
                        yield Unread.NOT_AN_ARTICLE
                    elif element.find("{*}redirect") is not None:
                        yield Unread.REDIRECT
                    else:
                        yield _entry(element, text, base)
                    root.clear()
        except ParseError as error:
            problem = "the XML is broken here, or the file is cut off."
            raise InputError(problem, path=path, line=error.position[0]) from error
        except DefusedXmlException as error:
            raise InputError("XML that defines entities is not read.", path=path) from error


def unmark(entry: RawDocument) -> RawDocument:
    from causalweb.core.corpus.readers.wikitext import article_text  # its parser may be missing

    return entry._replace(content=article_text(entry.content))


def _check_parser(path: Path) -> None:
    if not find_spec("mwparserfromhell"):
        problem = (
            "a MediaWiki dump needs mwparserfromhell, which is not installed since it has no wheel "
            "for this Python. Add it, without a compiler, with: "
            f"WITH_EXTENSION=0 {sys.executable} -m pip install mwparserfromhell"
        )
        raise InputError(problem, path=path)


def _entry(page: Element, text: str, base: str) -> RawDocument:
    """`base` is the URL of the main page, as in "/wiki/Main_Page" or "?title=Main_Page"."""
    title = page.findtext("{*}title", "")
    site, mark, _ = base.rpartition("title=" if "title=" in base else "/")
    url = site + mark + quote(title.replace(" ", "_"), safe="/:,()") if site and title else ""
    return RawDocument(text, page.findtext("{*}id", ""), title, url)
