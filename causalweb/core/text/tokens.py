"""Cutting a chunk, which is a run of text with no white space, into words.

spaCy's tokenizer cuts prose the same way, but takes each worker longer to import than to harvest
50 MB, and cuts "x-ray" and "won't" into pieces that mean something else.
"""

import re
import unicodedata

# Longer chunks are addresses, sequences or junk.
LONGEST_CHUNK = 80

_LETTERS = r"[^\W_](?:[^\W_]|[\u0300-\u036f])*+"  # with any combining accents
_CLITIC = r"['’](?i:s|d|m|ll|re|ve)\b"
_WORD = re.compile(
    rf"""(?:https?://|www\.|[\w.+-]++@)\S*[^\W_]
    |(?<=\w){_CLITIC}
    |{_LETTERS}(?:(?:
        -
        |(?!{_CLITIC})['’]
        |(?<![a-z])\.|\.(?![A-Z])  # "U.S" and "notes.txt" go on, but "rain.The" lacks a space.
        |(?<=\d),(?=\d)
    ){_LETTERS})*""",
    re.VERBOSE,
)


def word_spans(chunk: str) -> list[tuple[int, int]]:
    """Where each word of the chunk starts and ends. A hyphenated compound is one word."""
    if chunk.isalpha() or len(chunk) > LONGEST_CHUNK:
        return [(0, len(chunk))]
    return [word.span() for word in _WORD.finditer(chunk)]


def normal_form(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().replace("’", "'")
