import re
from dataclasses import dataclass

_REACH = 60
_TOKEN = re.compile(r"\w+(?:'\w+)*|--|\S")


@dataclass(slots=True)
class Context:
    """The words and marks around a cue, in lower case and nearest first, padded with ""."""

    words: str
    before: list[str]
    after: list[str]

    @classmethod
    def of(cls, sentence: str, start: int, end: int) -> "Context":
        """`sentence` is in lower case, with straight apostrophes."""
        before = _TOKEN.findall(sentence, max(0, start - _REACH), start)[::-1]
        after = _TOKEN.findall(sentence, end, end + _REACH)
        return cls(sentence[start:end], [*before, "", "", ""], [*after, "", "", ""])
