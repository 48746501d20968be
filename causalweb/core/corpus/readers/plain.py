"""Plain text, which has no documents, in blocks that end where a passage does."""

from collections.abc import Iterator
from pathlib import Path

from causalweb.core.corpus.readers.documents import RawDocument
from causalweb.core.files import MAX_LINE_LENGTH, check_text, line_too_long, open_text
from causalweb.core.text.sentences import ends_in_stop


def entries(path: Path, length: int) -> Iterator[RawDocument]:
    """Each block stands for a document. The first has no id, as most files have no other."""
    for number, block in enumerate(blocks(path, length), 1):
        yield RawDocument(block, str(number) if number > 1 else "")


def blocks(path: Path, length: int) -> Iterator[str]:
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
