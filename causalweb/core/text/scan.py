"""A compiled scan of raw text for the words of cues."""

from collections.abc import Iterable, Iterator

from ahocorasick_rs import BytesAhoCorasick, Implementation

from causalweb.core.text.sentences import sentence_around, trimmed

# Letters go to lower case and digits stay. All else becomes a space, which marks a word's edge.
_FOLD = bytes(ord(c.lower()) if c.isascii() and c.isalnum() else 32 for c in map(chr, range(256)))

Hit = tuple[int, int]


class Scanner:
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


def _fold(text: str) -> bytes:
    """One byte for each character, so that offsets carry over."""
    return f" {text} ".encode("ascii", "replace").translate(_FOLD)
