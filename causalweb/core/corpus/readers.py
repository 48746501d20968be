"""Reading a source as batches of plain text, each of which can be harvested alone."""

from collections.abc import Iterator
from pathlib import Path

from causalweb.core.errors import InputError
from causalweb.core.files import ending, read_lines
from causalweb.core.text.sentences import ends_in_stop
from causalweb.core.text.wordlists import word_set

BATCH_CHARACTERS = 1_000_000

# Text files go by endings of every sort, so it is the formats known to be something else that
# are listed. Their markup would be harvested as words, without any sign that something is wrong.
_OTHER_FORMATS = word_set("""
    .7z .csv .cues .cwn .doc .docx .epub .gif .htm .html .jpeg .jpg .json .jsonl .ndjson .odt
    .parquet .pdf .png .rtf .tar .tgz .tsv .warc .wet .xls .xlsx .xml .zip
""")


def read_batches(path: Path) -> Iterator[str]:
    """Refuses a format that it cannot read at once, and reads only when iterated."""
    if ending(path) in _OTHER_FORMATS:
        problem = f"a {ending(path)} file is not plain text. Save its text in a .txt file."
        raise InputError(problem, path=path)
    return _plain_batches(path)


def _plain_batches(path: Path) -> Iterator[str]:
    lines: list[str] = []
    size = 0
    blank = True
    for _, line in read_lines(path):
        lines.append(line)
        size += len(line)
        blank = blank and line.isspace()
        if size >= BATCH_CHARACTERS and (_ends_passage(line) or size >= 4 * BATCH_CHARACTERS):
            yield "".join(lines)
            lines, size = [], 0
    if blank:
        raise InputError("the file is empty.", path=path)
    if lines:
        yield "".join(lines)


def _ends_passage(line: str) -> bool:
    """Whether no wrapped sentence can go on after it. A short last word may be "Mr." or "e.g."."""
    return line.isspace() or (ends_in_stop(line) and len(line.rsplit(None, 1)[-1]) > 7)
