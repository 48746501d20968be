"""Cutting a chunk, which is a run of text with no white space, into words."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

# Longer chunks are addresses, sequences or junk, and spaCy takes quadratic time over some.
LONGEST_CHUNK = 80

# Importing spaCy takes seconds, so the chunks of ordinary prose are cut without it.
_PLAIN = re.compile(
    r"""["'“‘(\[]*
    (?:(?P<word>[A-Za-z]+n['’]t|[A-Za-z]+(?:-[A-Za-z]+)*)(?P<clitic>['’](?:s|d|m|ll|re|ve))?
      |\$?(?P<number>[0-9]+(?:[.,][0-9]+)*)%?)
    ["'”’)\]]*[.,;:!?]?["'”’)\]]*
    (?:\[[0-9]+\]?)*  # Footnote numbers, which spaCy would leave stuck to the word.""",
    re.VERBOSE,
)
_WORD = re.compile(r"['’]?[^\W_](?:.*[^\W_])?")


def word_spans(chunk: str) -> list[tuple[int, int]]:
    """Where each word of the chunk starts and ends. A hyphenated compound is one word."""
    if len(chunk) > LONGEST_CHUNK:
        return [(0, len(chunk))]
    if plain := _PLAIN.fullmatch(chunk):
        return [plain.span(part) for part, text in plain.groupdict().items() if text]
    return spacy_word_spans(chunk) if _WORD.search(chunk) else []


def spacy_word_spans(chunk: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    # spaCy raises on the lone surrogates that stand for a command line's undecodable bytes.
    for token in _tokenizer()(chunk.encode(errors="replace").decode()):
        if word := _WORD.search(chunk, token.idx, token.idx + len(token)):
            start, end = word.span()
            # spaCy cuts "x-ray" and "won't" apart, into pieces that mean something else.
            if spans and (chunk[spans[-1][1] : start] == "-" or word[0].lower() in ("n't", "n’t")):
                start = spans.pop()[0]
            spans.append((start, end))
    return spans


@cache
def _tokenizer() -> Callable[[str], Iterable[Any]]:
    from spacy.lang.en import English

    tokenizer: Any = English().tokenizer
    # These special cases guess at a lost apostrophe, and so read "wed" as "we'd".
    tokenizer.rules = {text: rule for text, rule in tokenizer.rules.items() if not text.isalpha()}
    return tokenizer
