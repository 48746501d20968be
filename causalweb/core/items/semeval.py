"""SemEval-2010 task 8: a numbered sentence, its relation and a comment, a line each.

Its <e1> and <e2> marks are also how a table gives the segments of a sentence.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from causalweb.core.errors import InputError, located, quoted
from causalweb.core.files import read_lines
from causalweb.core.items.kinds import DirectionItem, Records, Span

# Quotation marks inside the sentence are not escaped, so this is not a job for the csv module.
_SENTENCE = re.compile(r'(\d+)\s+"(.*<e[12]>.*)"')
_RELATION = re.compile(r"Other|\w+-\w+\((e1,e2|e2,e1)\)")
_COMMENT = re.compile(r"Comment:?\s*(.*)")
_LABELS = {"Cause-Effect(e1,e2)": "1", "Cause-Effect(e2,e1)": "2"}
_MARK = re.compile(r"</?e[12]>")
_MARK_ORDERS = (["<e1>", "</e1>", "<e2>", "</e2>"], ["<e2>", "</e2>", "<e1>", "</e1>"])


def recognises(head: list[str]) -> bool:
    return bool(_SENTENCE.fullmatch(head[0].strip()))


def read(path: Path) -> Records:
    lines = ((number, line.strip()) for number, line in read_lines(path) if line.strip())
    for number, line in lines:
        if not (sentence := _SENTENCE.fullmatch(line)):
            raise _unexpected(path, number, line, "a number and a quoted sentence")
        relation = _next(path, lines, number, _RELATION, "a relation such as Cause-Effect(e1,e2)")
        comment = _next(path, lines, number, _COMMENT, 'a line that starts with "Comment:"')
        if relation[0] not in _LABELS:
            yield number, "not Cause-Effect"
            continue
        with located(path, number):
            text, spans = unmark(sentence[2])
            first, second = (text[start:end] for start, end in spans)
            item = DirectionItem(
                key=sentence[1],
                first=first,
                second=second,
                sentence=text,
                spans=spans,
                label=_LABELS[relation[0]],
                note=comment[1],
            )
        yield number, item


def is_marked(sentence: str) -> bool:
    return bool(_MARK.search(sentence))


def unmark(marked: str) -> tuple[str, tuple[Span, Span]]:
    """A sentence without its <e1> and <e2> marks, and the two spans that they enclosed."""
    if (marks := _MARK.findall(marked)) not in _MARK_ORDERS:
        raise InputError("the sentence must mark <e1>one segment</e1> and <e2>another</e2>.")
    pieces = _MARK.split(marked)
    at = {mark: len("".join(pieces[:number])) for number, mark in enumerate(marks, 1)}
    return "".join(pieces), ((at["<e1>"], at["</e1>"]), (at["<e2>"], at["</e2>"]))


def mark(item: DirectionItem) -> str:
    """The reverse of `unmark`."""
    return "".join(f"<e{n}>{text}</e{n}>" if n else text for text, n in item.pieces())


def _next(
    path: Path, lines: Iterator[tuple[int, str]], start: int, form: re.Pattern[str], wanted: str
) -> re.Match[str]:
    number, line = next(lines, (start, ""))
    if match := form.fullmatch(line):
        return match
    raise _unexpected(path, number, line, wanted)


def _unexpected(path: Path, number: int, line: str, wanted: str) -> InputError:
    found = quoted(line) if line else "the end of the file"
    problem = (
        f"expected {wanted}, but found {found}. The file is cut off, or is not one with the "
        "relations in it, such as TRAIN_FILE.TXT or TEST_FILE_FULL.TXT."
    )
    return InputError(problem, path=path, line=number)
