import re

_REACH = 60
# It reads the same backwards.
_TOKEN = r"\w++(?:'\w++)*+|--|\S"
_TOKENS = re.compile(_TOKEN)
_NEXT_TWO = re.compile(rf" ?({_TOKEN}|) ?({_TOKEN}|)")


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
