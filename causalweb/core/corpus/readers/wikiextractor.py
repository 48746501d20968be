"""What WikiExtractor makes of a dump: articles between <doc> lines, or as JSON Lines."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from causalweb.core.corpus.readers.documents import RawDocument
from causalweb.core.errors import InputError
from causalweb.core.files import MAX_LINE_LENGTH, read_lines
from causalweb.core.tables import Table
from causalweb.core.text.sentences import ends_in_stop

OPENING_TAG = re.compile(r'<doc id="[^>]*>')

_LONGEST_TAG = 3_000
# Some releases leave the quotation marks in a title as they are.
_ATTRIBUTE = re.compile(r' (id|url|title)="(.*?)"(?= \w+="|>\s*$)')
_TAG = re.compile(r"""</?([a-z]\w*)(?:\s+[\w-]+=(?:"[^"<>]*"|[^\s"<>]+))*\s*/?>""", re.IGNORECASE)
# It numbers the formulas and the pieces of code that it takes out.
_PLACEHOLDER = re.compile(r"(?:formula|codice)_\d+")


def is_its_json(table: Table) -> bool:
    """Whether WikiExtractor wrote the table. Its keys are common, but its ?curid= URLs are not."""
    addresses = (address for column in table.called("url") for address in table.cells(column))
    return bool(re.search(r"\?curid=\d+$", next(addresses, "")))


def articles(path: Path) -> Iterator[RawDocument]:
    """What stands between each <doc> line and its </doc>."""
    lines: list[str] = []
    opened, size, tag = 0, 0, ""
    for number, line in read_lines(path):
        if not opened:
            if OPENING_TAG.match(line):
                opened, lines, size, tag = number, [], 0, line[:_LONGEST_TAG]
            elif line.strip():
                raise InputError("this text stands outside any <doc>.", path=path, line=number)
        elif line.strip() == "</doc>":
            opened = 0
            given = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(tag)}
            yield RawDocument("".join(lines), **given)
        elif OPENING_TAG.match(line):
            break
        elif (size := size + len(line)) >= MAX_LINE_LENGTH:
            problem = f"the article reaches the limit of {MAX_LINE_LENGTH:,} characters."
            raise InputError(problem, path=path, line=opened)
        else:
            lines.append(line)
    if opened:
        problem = "this <doc> is never closed, so the file may be cut off."
        raise InputError(problem, path=path, line=opened)


def unmark(entry: RawDocument) -> RawDocument:
    return entry._replace(content=article_text(entry.content))


def article_text(article: str) -> str:
    """Without its title line and its tags. Some releases escape those, links and all."""
    title, blank_line, body = article.partition("\n\n")
    if blank_line and "\n" not in title and not ends_in_stop(title):
        article = body
    text = _TAG.sub(lambda tag: " " * (tag[1].lower() == "br"), html.unescape(article))
    return _PLACEHOLDER.sub("", text)
