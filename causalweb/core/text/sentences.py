"""Splitting sentences, and finding those that hold a cue's words without splitting the rest."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ahocorasick_rs import BytesAhoCorasick, Implementation

from causalweb.core.text.wordlists import word_set

# Letters go to lower case and digits stay. All else becomes a space, which marks a word's edge.
_FOLD = bytes(ord(c.lower()) if c.isascii() and c.isalnum() else 32 for c in map(chr, range(256)))

Hit = tuple[int, int]

_CLOSERS = "\"'”’)]_*"
# A sentence ends at a stop with any closing marks and footnote numbers, at the end of its passage,
# or at a bullet that starts the next entry of a list run into one line.
_STOP = re.compile(
    r"""[.!?…\n•-](?:
        (?<=[.!?…])(?:\[\d+\]|["'”’)\]_*])*+(?=\s)
        |(?<=[\n•])
        |(?<=\ -)(?=\ [A-Z][a-z])
    )""",
    re.VERBOSE,
)
_LAST_MARK = re.compile(r".*[.!?…\n•-]", re.DOTALL)
_ABBREVIATIONS = word_set("""
    mr mrs ms dr prof st mt jr sr rev gen col capt lt sgt gov sen vs cf al approx ca fig figs vol
    pp viz e.g i.e
""")
# These also end sentences, so they do unless the next word is in lower case or a number.
_FINAL_ABBREVIATIONS = word_set("""
    etc inc ltd co corp no oz lb lbs ft hr hrs min sec tsp tbsp sp spp jan feb aug sept oct nov dec
""")
_LONG_TAILS = {word[-4:] for word in _ABBREVIATIONS | _FINAL_ABBREVIATIONS}


class Scanner:
    """Finds phrases in raw text with an Aho-Corasick automaton."""

    def __init__(self, phrases: Iterable[str]) -> None:
        patterns = sorted({_fold(phrase) for phrase in phrases})
        self._automaton = BytesAhoCorasick(patterns, implementation=Implementation.DFA)

    def sentences(self, text: str) -> Iterator[tuple[str, list[Hit]]]:
        """Each sentence that holds a phrase, with its hits: leftmost first, then longest first."""
        found = self._automaton.find_matches_as_indexes(_fold(text), overlapping=True)
        # The space added before the text makes up for the one that each pattern starts with.
        hits = sorted((start, 2 - end) for _, start, end in found)
        sentence, first, last = "", 0, 0
        held: list[Hit] = []
        for start, negated_end in hits:
            if start >= last:
                if held:
                    yield sentence, held
                first, last = sentence_around(text, start, earliest=last)
                first, sentence = trimmed(text, first, last)
                held = []
            held.append((start - first, -negated_end - first))
        if held:
            yield sentence, held


def sentence_around(text: str, place: int, *, earliest: int) -> tuple[int, int]:
    """The bounds of the sentence at `place`, which starts at `earliest` or later."""
    stop = _STOP.search(text, place)
    while stop and not _is_end(stop):
        stop = _STOP.search(text, stop.end())
    return _start(text, place, earliest), stop.end() if stop else len(text)


def split_sentences(text: str) -> list[str]:
    """Every sentence of the text."""
    ends = [stop.end() for stop in _STOP.finditer(text) if _is_end(stop)]
    pieces = (trimmed(text, *bounds)[1] for bounds in pairwise([0, *ends, len(text)]))
    return list(filter(None, pieces))


def trimmed(text: str, start: int, end: int) -> tuple[int, str]:
    """A sentence without the spaces and bullets around it, and where it then starts."""
    sentence = text[start:end].lstrip(" -*•")
    return end - len(sentence), sentence.rstrip(" \n-•")


def ends_in_stop(line: str) -> bool:
    return line.rstrip().rstrip(_CLOSERS).endswith((".", "!", "?", "…"))


def is_question(sentence: str) -> bool:
    return sentence.rstrip(_CLOSERS + "!").endswith("?")


def _fold(text: str) -> bytes:
    """One byte for each character, so that offsets carry over."""
    return f" {text} ".encode("ascii", "replace").translate(_FOLD)


def _start(text: str, place: int, earliest: int) -> int:
    """Backwards, from one mark that could be a stop to the one before."""
    while mark := _LAST_MARK.match(text, earliest, place):
        place = mark.end() - 1
        if (stop := _STOP.match(text, place)) and _is_end(stop):
            return stop.end()
    return earliest


def _is_end(stop: re.Match[str]) -> bool:
    return stop[0] != "." or not _abbreviates(stop.string, stop.start())


def _abbreviates(text: str, dot: int) -> bool:
    tail = text[dot - 4 : dot]
    if tail.isalpha() and tail.islower() and tail not in _LONG_TAILS:
        return False
    *earlier, word = text[max(0, dot - 20) : dot].replace("\n", " ").split(" ")
    word = word.lstrip("(\"'“‘[")
    if word.lower() in _ABBREVIATIONS:
        return True
    initial = len(word) == 1 or word[-2:-1] == "."
    if not initial and word.lower() not in _FINAL_ABBREVIATIONS:
        return False
    following = text[dot + 2 : dot + 3]
    # "John F. Kennedy" goes on, and "a lack of vitamin D. It" does not.
    in_name = len(word) == 1 and word.isupper() and bool(earlier) and earlier[-1].istitle()
    return in_name or following.islower() or following.isdigit()
