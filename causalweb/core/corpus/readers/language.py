"""Telling the documents that are plainly not English."""

from collections import Counter
from string import ascii_letters

from resiliparse.parse.lang import detect_fast

from causalweb.core.text import Status, default_lexicon

_PIECES, _PIECE_LENGTH = 8, 500
# How far a text's trigrams may lie from English ones, for that alone to settle it.
_PLAINLY_ENGLISH = 700
# Fewer unknown words than this may be the jargon of one English sentence.
_LEAST_UNKNOWN = 3


def is_foreign(text: str) -> bool:
    """Whether the text is plainly in another language. Text too short to tell is not."""
    sample = _sample_of(text)
    # The detector is far quicker than the lexicon, but takes much short English for Latin.
    language, _ = detect_fast(sample, cutoff=_PLAINLY_ENGLISH)
    return language != "en" and _has_foreign_words(sample)


def _sample_of(text: str) -> str:
    """Pieces from all over a long text. A word that was cut would count as unknown, so it goes."""
    if len(text) <= _PIECES * _PIECE_LENGTH:
        return text
    starts = range(0, len(text), len(text) // _PIECES)
    return " ".join(text[start : start + _PIECE_LENGTH].strip(ascii_letters) for start in starts)


def _has_foreign_words(text: str) -> bool:
    """Whether unknown words outweigh English ones, of which "the" and its like weigh most.

    Names do not count either way, and nor do short words such as "a" and "no", which many languages
    have.
    """
    words = {w.text: w.status for w in default_lexicon().words(text) if w.text[0].isalpha()}
    unknown = [
        word
        for word, status in words.items()
        if status is Status.UNKNOWN and len(word) > 1 and not word[0].isupper()
    ]
    if len(unknown) < _LEAST_UNKNOWN and "".join(unknown).isascii():
        return False
    known = Counter(status for word, status in words.items() if len(word) > 2)
    terms, stop_words = known[Status.TERM], known[Status.STOP_WORD]
    return len(unknown) > terms + 2 * stop_words or (len(unknown) == terms and not stop_words)
