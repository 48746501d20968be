"""The words around a cue, and the spans that its wording gives on its two sides."""

import re
from functools import cache

from causalweb.core.text.cues import Wording
from causalweb.core.text.wordlists import word_set

_REACH = 60
# The pattern matches reversed text too, which is how the words before a cue are found.
_TOKEN = r"\w++(?:'\w++)*+|--|\S"
_TOKENS = re.compile(_TOKEN)
_NEXT_TWO = re.compile(rf" ?({_TOKEN}|) ?({_TOKEN}|)")

Span = tuple[int, int]

_EDGE_MARKS = ".,:!?…\"'“”‘’()[]_*-—–"
_PAUSES = frozenset((",", ";", ":", "--", "—", "–", "-"))
_CLAUSE_OPENERS = word_set("""
    and but or for so that yet then now because although though however thus therefore since while
    whereas also which who where
""")
_LEAD_INS = word_set("only just partly largely mainly perhaps mostly simply even")
# A comma before one of these goes on with the first clause, or with a list in it.
_GOES_ON = (
    r"(?!(?:and|or|but|nor|which|who|such as|including|like|especially|as well as|however)\b"
    r"|(?:[\w'-]+(?: [\w'-]+)?, ){0,4}[\w'-]+(?: [\w'-]+)?,? (?:and|or) [\w'-]+(?: [\w'-]+){0,2},)"
)


class Context:
    """The two words or marks on each side of a cue, nearest first, with "" where there is none."""

    __slots__ = ("_ahead", "_behind", "after", "before", "words")

    def __init__(self, sentence: str, start: int, end: int) -> None:
        """`sentence` is in lower case, with single spaces and straight apostrophes."""
        self.words = sentence[start:end]
        self._behind = sentence[:start][: -_REACH - 1 : -1]
        self._ahead = sentence[end : end + _REACH]
        behind, ahead = _NEXT_TWO.match(self._behind), _NEXT_TWO.match(self._ahead)
        assert behind
        assert ahead
        self.before: tuple[str, ...] = behind[1][::-1], behind[2][::-1]
        self.after: tuple[str, ...] = ahead.groups()

    def all_before(self) -> list[str]:
        """Like `before`, for the few rules that look further."""
        return [token[::-1] for token in _TOKENS.findall(self._behind)]

    def all_after(self) -> list[str]:
        return _TOKENS.findall(self._ahead)


def fit(
    wording: Wording, sentence: str, cue: Span, context: Context, *, length: int
) -> tuple[Span, Span] | None:
    """The first and the second span, if the sentence has the wording's shape around the cue."""
    start, end = cue
    if wording.opening:
        middle = _middle(wording.middle).search(sentence, end, _clause_end(sentence, end))
        if not middle or not _opens_clause(context):
            return None
        first = _first_words(sentence, end, middle.start(), length)
        return first, _first_words(sentence, middle.end(), len(sentence), length)
    if wording.closing:
        middles = list(_closing_middle(wording.middle).finditer(sentence, 0, start))
        if not middles or not _closes_clause(context):
            return None
        first = _last_words(sentence, 0, middles[-1].start(), length)
        return first, _last_words(sentence, middles[-1].end(), start, length)
    if wording.middle.startswith(",") and not _follows_pause(context):
        return None
    first = _last_words(sentence, 0, start, length)
    return first, _first_words(sentence, end, len(sentence), length)


def stripped(sentence: str, start: int, end: int) -> Span:
    """The span without the spaces and marks at its edges."""
    text = sentence[start:end].lstrip(" " + _EDGE_MARKS)
    start = end - len(text)
    return start, start + len(text.rstrip(" " + _EDGE_MARKS))


def _opens_clause(context: Context) -> bool:
    before = context.before[context.before[0] in _LEAD_INS]
    return not before[:1].isalnum() or before in _CLAUSE_OPENERS


def _closes_clause(context: Context) -> bool:
    before = context.before[0]
    return before.isalnum() and before not in _CLAUSE_OPENERS and not context.after[0].isalnum()


def _follows_pause(context: Context) -> bool:
    return context.before[context.before[0] == "and"] in _PAUSES


def _clause_end(sentence: str, start: int) -> int:
    end = sentence.find(";", start)
    return end if end >= 0 else len(sentence)


@cache
def _middle(words: str) -> re.Pattern[str]:
    """What parts the two spans of a cue that opens its clause. Before a word, a comma may lack."""
    if words == ",":
        return re.compile(",[\"'”’]? " + _GOES_ON)
    return re.compile(rf" {re.escape(words.strip(', ').replace(' ,', ','))}\b")


@cache
def _closing_middle(words: str) -> re.Pattern[str]:
    return re.compile("[,;] ") if words == "," else _middle(words)


@cache
def _words(length: int) -> re.Pattern[str]:
    """Up to `length` words, as far as a semicolon. A mark that stands alone is not a word."""
    return re.compile(rf"\W*+((?:[^\w;]*+\w[^ ;]*+){{0,{length}}})")


def _first_words(sentence: str, start: int, end: int, length: int) -> Span:
    # An underscore is a mark, though `\w` takes it for a letter.
    words = _words(length).match(sentence.replace("_", "-"), start, end)
    assert words
    first = words.start(1)
    return first, first + len(words[1].rstrip(_EDGE_MARKS))


def _last_words(sentence: str, start: int, end: int, length: int) -> Span:
    backwards = sentence[start:end][::-1]
    near, far = _first_words(backwards, 0, len(backwards), length)
    return end - far, end - near
