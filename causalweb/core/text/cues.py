"""Cues, and the files that list them."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path

from causalweb.core.errors import InputError, quoted
from causalweb.core.files import read_entries

_HEADER = "causalweb cues 1"
_BUILT_IN = ("paper", "extended")
_CLASSES = {"DET": "a/an/the/one", "BE": "is/are/was/were"}
_MOST_WORDINGS = 1_000
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")


@dataclass(frozen=True, slots=True)
class Wording:
    """One way to spell a cue out: `opening` span `middle` span `closing`."""

    opening: str
    middle: str
    closing: str
    cause_first: bool

    @property
    def words(self) -> str:
        """What the scan looks for, and what a statement names as its cue."""
        return (self.opening or self.closing or self.middle).strip(", ")


@dataclass(frozen=True, slots=True)
class Cue:
    """A pattern such as "B caused by A", where A is the cause span and B the effect span."""

    pattern: str
    group: str

    def wordings(self) -> list[Wording]:
        tokens = self.pattern.replace(",", " , ").split()
        if tokens.count("A") != 1 or tokens.count("B") != 1:
            raise ValueError("needs one A for the cause and one B for the effect")
        first, second = sorted((tokens.index("A"), tokens.index("B")))
        parts = tokens[:first], tokens[first + 1 : second], tokens[second + 1 :]
        if parts[0] and parts[2]:
            raise ValueError("may have words before its spans or after them, but not both")
        choices = [[_choices(token) for token in part] for part in parts]
        if prod(len(choice) for part in choices for choice in part) > _MOST_WORDINGS:
            raise ValueError(f"can be spelled out in more than {_MOST_WORDINGS:,} ways")
        spelled = ([" ".join(filter(None, words)) for words in product(*part)] for part in choices)
        wordings = [Wording(a, b, c, tokens[first] == "A") for a, b, c in product(*spelled)]
        if not all(wording.middle and wording.words for wording in wordings):
            raise ValueError("needs a word to look for, and a word or a comma between A and B")
        return wordings


@dataclass(frozen=True, slots=True)
class CueSet:
    name: str
    cues: tuple[Cue, ...]

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(cue.group for cue in self.cues))

    @property
    def digest(self) -> str:
        """The same for the same cues, whatever the file's name, comments or spacing."""
        lines = "".join(f"{cue.group}\t{cue.pattern}\n" for cue in self.cues)
        return hashlib.sha256(lines.encode()).hexdigest()


def load_cues(source: str | Path) -> CueSet:
    """The cue set `paper` or `extended`, or the one in a cue file."""
    if source in _BUILT_IN:
        path = Path(__file__).parent / "data" / f"{source}.cues"
    elif not (path := Path(source)).exists():
        raise InputError(f"{quoted(source)} is no cue set. Give paper, extended or a cue file.")
    cues = tuple(dict.fromkeys(_read_cues(path)))
    if not cues:
        raise InputError('there is no cue in it. Add a line such as "A causes B".', path=path)
    return CueSet(str(source) if source in _BUILT_IN else path.name, cues)


def _read_cues(path: Path) -> Iterator[Cue]:
    group = "other"
    for number, line in read_entries(path, _HEADER, "cue"):
        if heading := re.fullmatch(r"\[ ?([^\]]+?) ?\]", line):
            group = heading[1]
        elif line.lower().removeprefix("include ") in _BUILT_IN:
            yield from load_cues(line.lower().removeprefix("include ")).cues
        else:
            cue = Cue(line, group)
            try:
                cue.wordings()
            except ValueError as error:
                problem = f'the cue {quoted(line)} {error}. A cue reads like "A leads to B".'
                raise InputError(problem, path=path, line=number) from error
            yield cue


def _choices(token: str) -> list[str]:
    """The words that a token stands for: "of/for", "reason(s)" and "(of)" each stand for two."""
    if token == ",":
        return [token]
    words: list[str] = []
    for choice in _CLASSES.get(token, token).lower().split("/"):
        optional = re.fullmatch(r"([^(]*)\((.+)\)", choice)
        words += [optional[1], optional[1] + optional[2]] if optional else [choice]
    if not all(_WORD.fullmatch(word) for word in words if word):
        raise ValueError(f"holds {quoted(token)}, which is not a word")
    return words
