"""Clause pairs in context with no connective between them, for judges (Grivaz 2012, §3.4)."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, Any, Unpack

from causalweb.core.corpus import Options
from causalweb.core.corpus.sources import Given
from causalweb.core.errors import InputError
from causalweb.core.experiments.clauses import ByConnective, bounds, clause_pairs, has_subject
from causalweb.core.experiments.samples import Draw, Sentence, draw
from causalweb.core.items import DirectionItem
from causalweb.core.progress import Progress, silent

if TYPE_CHECKING:
    from spacy.tokens import Doc

ABSENT = "none"
# The direction that the writer gave: "2" makes the second clause the cause.
LABELS = {"because": "2", "so": "1", "but": None, ABSENT: None}
DEFAULT_SIZE = 25
LARGEST_SIZE = 1000

# About a third of the sentences that are drawn pass the parse and have text before them.
_DRAWN_AN_ITEM = 12
_BY_CONNECTIVE = ByConnective(("because", "so", "but"))
_PLAIN = re.compile(r"[A-Z][\w ,'’%$-]{15,200}\.")
_LINKING = re.compile(
    r"\b(?:after|also|although|as a result|because|before|but|caus\w+|consequently|due to|finally"
    r"|for (?:example|instance|this reason)|hence|however|if|instead|later|since|so|then|therefore"
    r"|though|thus|when|while|why|yet)\b|^(?:and|or|as)\b",
    re.IGNORECASE,
)
_LONGEST_CONTEXT = 500


def sample_implicit(
    paths: Iterable[Given],
    *,
    size: int = DEFAULT_SIZE,
    seed: int = 0,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> tuple[list[DirectionItem], dict[str, Any]]:
    """Up to `size` items for each of `LABELS`, shuffled and tagged with it, and their recipe.

    A connective gives way to a full stop, so that nothing shows which items once had one.
    """
    if not 1 <= size <= LARGEST_SIZE:
        raise InputError(f"A sample cannot have {size:,} of each sort. Give 1 to {LARGEST_SIZE:,}.")
    wanted = max(size * _DRAWN_AN_ITEM, 200)
    with draw(plain_sentence, paths, size=wanted, seed=seed, progress=progress, **options) as drawn:
        cases = [
            (word, *case)
            for word in LABELS
            for case in islice(_adjacent(drawn) if word == ABSENT else _unlinked(drawn, word), size)
        ]
    if not cases:
        raise drawn.refusal(
            'no two clauses are linked by "because", "so" or "but", or stand side by side in a '
            "paragraph. Give running English text."
        )
    Random(seed).shuffle(cases)
    return [_item(str(key), *case) for key, case in enumerate(cases, 1)], drawn.recipe


def plain_sentence(sentence: str) -> str | None:
    """Short statements, with no quotation or bracket that a cut could leave open."""
    if not _PLAIN.fullmatch(sentence):
        return None
    return _BY_CONNECTIVE(sentence) or (None if _LINKING.search(sentence) else ABSENT)


def whole_clause(doc: "Doc") -> str | None:
    return doc.text[slice(*bounds(doc[:]))] if has_subject(doc[:]) else None


_Case = tuple[Sentence, str, str, tuple[str, ...]]


def _unlinked(drawn: Draw, word: str) -> Iterator[_Case]:
    found = [(s, first, second, s.before[-1:]) for s, first, second in clause_pairs(drawn, word)]
    # Those with text around them come first. A sentence on a line of its own has none.
    yield from sorted(found, key=lambda case: not (case[0].before or case[0].after))


def _adjacent(drawn: Draw) -> Iterator[_Case]:
    seconds = [
        s for s in drawn.sentences[ABSENT] if s.before and plain_sentence(s.before[-1]) == ABSENT
    ]
    texts = [text for second in seconds for text in (second.before[-1], second.text)]
    clauses = drawn.parse(whole_clause, texts, "Parsing sentences with no connective")
    for sentence, first, second in zip(seconds, clauses[::2], clauses[1::2], strict=True):
        if first and second:
            yield sentence, first, second, sentence.before[:-1]


def _item(
    key: str, word: str, sentence: Sentence, first: str, second: str, before: tuple[str, ...]
) -> DirectionItem:
    second = second[0].upper() + second[1:]
    opening = "".join(f"{text} " for text in before if len(text) <= _LONGEST_CONTEXT)
    closing = sentence.after if len(sentence.after) <= _LONGEST_CONTEXT else ""
    start = len(f"{opening}{first}. ")
    return DirectionItem(
        key=key,
        first=first,
        second=second,
        sentence=f"{opening}{first}. {second}. {closing}".rstrip(),
        spans=((len(opening), len(opening) + len(first)), (start, start + len(second))),
        label=LABELS[word],
        tags=(word,),
        note=sentence.source + ("" if word == ABSENT else f": {sentence.text}"),
    )
