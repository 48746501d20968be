"""Telling the documents that are plainly not English."""

import pycld2

from causalweb.core.text import Status, default_lexicon

_PIECES, _PIECE_LENGTH = 8, 500
_FEW_WORDS = 5
# Scots is what the detector calls much old or odd English.
_MAY_BE_ENGLISH = ("en", "sco", "un")


def is_foreign(text: str) -> bool:
    """Whether the text is plainly in another language. Text too short to tell is not."""
    step = max(_PIECE_LENGTH, len(text) // _PIECES)
    sample = "".join(text[start : start + _PIECE_LENGTH] for start in range(0, len(text), step))
    if not (sample := " ".join(sample.split())).isprintable():
        sample = "".join(filter(str.isprintable, sample))  # pycld2 refuses the others.
    reliable, size, languages = pycld2.detect(sample, isPlainText=True)
    english = sum(share for _, code, share, _ in languages if code in _MAY_BE_ENGLISH)
    foreign = sum(share for _, code, share, _ in languages if code not in _MAY_BE_ENGLISH)
    if english >= 20 or foreign < 50 or not (reliable or size >= 200):
        return False
    return len(sample) >= _PIECE_LENGTH or not _has_english_words(sample)


def _has_english_words(text: str) -> bool:
    """Whether most words are English. The detector takes a line of medical English for Latin.

    Names do not count either way, and nor do short words such as "a" and "no", which many languages
    have.
    """
    words = [word for word in default_lexicon().words(text) if word.text[0].isalpha()]
    english = sum(word.status is not Status.UNKNOWN and len(word.text) > 2 for word in words)
    others = sum(word.status is Status.UNKNOWN and not word.text[0].isupper() for word in words)
    return english > others or (0 < english == others and len(words) <= _FEW_WORDS)
