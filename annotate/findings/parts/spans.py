"""Findings on a question whose judges mark a cause and an effect in a sentence."""

import re
from collections.abc import Mapping
from itertools import pairwise

from annotate.findings.document import COEFFICIENT, SHARE, Column, Value, cell, counted
from annotate.findings.parts.tables import ITEMS
from annotate.findings.queries import JudgedStudy
from annotate.questions.span import ROLES, Spans
from causalweb.core import stats

MEASURE = (
    "F1 is twice the words that both judges marked, over the words of their two marks. An exact "
    "match has the very same words. Each is averaged over an item's pairs of judges and then over "
    "items, and neither allows for chance. Punctuation is ignored, and a word that is marked in "
    "part counts whole."
)

_WORD = re.compile(r"\w+")
_SCHEME = Spans()

Overlaps = Mapping[str, stats.Overlap]


def figures(judged: JudgedStudy) -> dict[Column, Value]:
    return _figures(_overlaps(judged))


def figures_of(judged: JudgedStudy, answers: Mapping[str, str]) -> dict[Column, Value]:
    """How far these answers, by item, overlap with each of the judges'."""
    sentences, theirs, found = _sentences(judged), judged.given.by_item(), {}
    shared = [
        (sentences[key], answer, theirs[key]) for key, answer in answers.items() if key in theirs
    ]
    for role in ROLES:
        marked = (
            (_words(text, one, role), [_words(text, other, role) for other in others])
            for text, one, others in shared
        )
        found[role] = stats.overlap_with(marked, seed=judged.options.seed)
    return _figures(found)


def summary(judged: JudgedStudy) -> str:
    cause, effect = (found.f1 for found in _overlaps(judged).values())
    if cause.value is None:
        return f"Overlap is undefined: {cause.reason}."
    return (
        f"The words that two judges marked overlap with an F1 of {cell(cause)} for the cause and "
        f"{cell(effect)} for the effect, where 0 is no word in common and 1 is the same words."
    )


def for_methods(judged: JudgedStudy) -> str:
    cause, effect = _overlaps(judged).values()
    if cause.f1.value is None:
        return f"the overlap of the marks is undefined: {cause.f1.reason}"
    return (
        f"we measured agreement by the mean pairwise word-level F1 on {counted(cause.f1.n, 'item')}"
        f", which was {cell(cause.f1)} for the cause and {cell(effect.f1)} for the effect, with "
        f"{cell(cause.exact, SHARE)} and {cell(effect.exact, SHARE)} exact matches"
    )


def pieces(sentence: str, answer: str) -> list[tuple[str, str]]:
    """The sentence cut at the ends of the marks, each piece with its roles. Marks may overlap."""
    spans = {role: range(s["start"], s["end"]) for role, s in _SCHEME.cell(answer).items()}
    cuts = {0, len(sentence), *(end for span in spans.values() for end in (span.start, span.stop))}
    return [
        (sentence[start:end], " ".join(role for role in ROLES if start in spans[role]))
        for start, end in pairwise(sorted(cuts))
    ]


def _figures(overlaps: Overlaps) -> dict[Column, Value]:
    row: dict[Column, Value] = {ITEMS: overlaps[ROLES[0]].f1.n}
    for role, found in overlaps.items():
        row[Column(f"{role}_f1", f"{role.title()}: word F1", COEFFICIENT)] = found.f1
        row[Column(f"{role}_exact", f"{role.title()}: exact match", SHARE)] = found.exact
    return row


def _overlaps(judged: JudgedStudy) -> Overlaps:
    sentences, given = _sentences(judged), judged.given.by_item()
    return {
        role: stats.overlap(
            ([_words(sentences[key], answer, role) for answer in given[key]] for key in given),
            seed=judged.options.seed,
        )
        for role in ROLES
    }


def _sentences(judged: JudgedStudy) -> dict[str, str]:
    return {key: Spans.text_of(item.content()) for key, item in judged.items.items()}


def _words(sentence: str, answer: str, role: str) -> frozenset[int]:
    """Where each word that the mark touches starts."""
    span = _SCHEME.cell(answer)[role]
    return frozenset(
        word.start()
        for word in _WORD.finditer(sentence)
        if word.start() < span["end"] and word.end() > span["start"]
    )
