"""Concepts: normalised phrases, known by their names alone.

A name keeps its writer's wording, as "loss of hair" does. Its gist is what it has in common with
other wordings of the same thing: a tuple of words with the head last, here ("hair", "loss").
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from causalweb.core.claims import words
from causalweb.core.text.wordlists import word_set
from causalweb.core.text.wordnet import wordnet

Gist = tuple[str, ...]

# Before a concept, one of these makes its opposite and no narrower form of it.
OPPOSING = word_set("""
    low no non anti poor false not without against quitting stopping avoiding preventing reducing
    lowering decreasing limiting minimizing controlling managing treating curing removing
    eliminating ending fighting combating inhibiting blocking suppressing relieving
""")

_HIGH, _LOW = words.MORE | words.RISES, words.LOW | words.FALLS
_LACK = words.LACKS | words.LACKING
_CHANGES = words.RISES | words.FALLS | words.LACKS | {"excess"}
_MEASURES = words.AMOUNTS | words.INTAKES
_LESS_OF = re.compile(
    rf"(?:{'|'.join(sorted(words.LESS))}) (.+)|(?:\S+ )?(?:decrease|reduction) (?:in|of) (.+)"
)
_WORD = re.compile(r"[^\W_]+(?:[-'./+][^\W_]+)*\+?")
_ARTICLES = ("a", "an", "the")
_LINK = re.compile(rf" (?:{'|'.join(sorted(words.LINKING))}) ")


@lru_cache(maxsize=2**16)
def concept_named(text: str) -> str:
    """The concept that a phrase stands for: in lower case, without articles, and singular."""
    found = _WORD.findall(unicodedata.normalize("NFKC", text).lower().replace("’", "'"))
    kept = []
    for before, word, after in zip(["of", *found], found, [*found[1:], "of"], strict=False):
        if word in _ARTICLES and before in words.LINKING and after not in words.LINKING:
            continue  # and not the "a" of "vitamin A"
        kept.append(wordnet().singular(word) if after in words.LINKING else word)
    return " ".join(kept)


@lru_cache(maxsize=2**16)
def plainest(concept: str) -> str:
    """The concept without the words that its gist ignores.

    A row for "mild injury" counts every injury, so it is called "injury".
    """
    found, gist = concept.split(" "), gist_of(concept)
    spans = sorted(combinations(range(len(found) + 1), 2), key=lambda span: span[1] - span[0])
    parts = (" ".join(found[start:end]) for start, end in spans)
    return next(part for part in parts if gist_of(part) == gist)


def without_complement(concept: str) -> str:
    return _LINK.split(concept)[0]


def noun_of(concept: str) -> str:
    """The word that the rest depends on: the "lack" of "severe lack of sleep"."""
    return without_complement(concept).rpartition(" ")[2]


def is_among(concept: str, nouns: frozenset[str]) -> bool:
    """Whether its noun is listed, by itself or with the word before it, as "kidney stone" is."""
    *modifiers, noun = without_complement(concept).split(" ")
    return noun in nouns or " ".join([*modifiers[-1:], noun]) in nouns


def is_of_kind(concept: str, kind: str) -> bool:
    """Whether it is of a kind in `words.KINDS`.

    A gerund counts as a process, and a word that WordNet lacks as an event, since most such words
    name an illness.
    """
    if is_among(concept, words.KINDS[kind]):
        return True
    noun = noun_of(concept)
    is_gerund = noun.endswith("ing") or concept.partition(" ")[0].endswith("ing")
    if kind == "event":
        return is_gerund or (noun[:1].isalpha() and noun not in wordnet())
    return kind == "process" and is_gerund and noun not in words.ILLNESSES


def lessened_in(concept: str) -> str | None:
    """What it names less of: "stress" in "less stress" and in "reduction in stress"."""
    match = _LESS_OF.fullmatch(concept)
    return match[1] or match[2] if match and not _is_place(concept) else None


def _is_place(concept: str) -> bool:
    """Whether "lower" names a place, as in "lower back pain", and not an amount."""
    first, *rest = without_complement(concept).split(" ")
    if first != "lower" or not rest:
        return False
    return rest[-1] in words.THINGS or (len(rest) > 1 and rest[-1] in words.AILMENTS)


def falls_under(concept: str, broader: str) -> bool:
    """Whether it is a form of `broader`: "heavy rainfall" is of "rain", and "less rain" is not."""
    return lineage_of(concept).startswith(lineage_of(broader))


def lineage_of(concept: str) -> str:
    """Its gist as a text that starts with the lineage of every concept that it falls under.

    "Lung cancer" has "0 cancer lung ". The number is the place of the last opposing word, which
    keeps "low blood pressure" and "quitting smoking" from starting as their opposites do.
    """
    head_first = gist_of(concept)[::-1]
    opposed = max((n for n, word in enumerate(head_first) if n and word in OPPOSING), default=0)
    return f"{opposed} {' '.join(head_first)} "


def upwards(lineage: str) -> Iterator[str]:
    """The lineage, and then each that it falls under."""
    end = len(lineage) - 1
    while end > 0:
        yield lineage[: end + 1]
        end = lineage.rfind(" ", 0, end)


def gist_in(lineage: str) -> Gist:
    return tuple(lineage.split(" ")[-2:0:-1])


@lru_cache(maxsize=2**16)
def gist_of(concept: str) -> Gist:
    gist: list[str] = []
    for phrase in reversed(_LINK.split(words.SYNONYMS.get(concept, concept))):
        gist = _joined(gist, phrase)
    return tuple(gist)


def _joined(complement: list[str], phrase: str) -> list[str]:
    """The gist of a phrase, given that of what follows its "of"."""
    *modifiers, head = _plain_words(phrase)
    ways = set() if _is_place(phrase) else words.DIRECTIONS.intersection(modifiers)
    rest = complement + [word for word in modifiers if word not in ways]
    if rest and head in _CHANGES:
        ways = {head}
    elif not rest or head not in _MEASURES:
        rest.append(head)
    if "too" in ways:
        return [*rest, "lack" if ways & {"little", "few"} else "excess"]
    if ways & _LACK:
        return [*rest, "lack"]
    if ways & words.EXCESSIVE:
        return [*rest, "excess"]
    return ["high"] * bool(ways & _HIGH) + ["low"] * bool(ways & _LOW) + rest


def _plain_words(phrase: str) -> list[str]:
    """Without words of degree, and with the usual word for each that has a synonym."""
    found = phrase.split() or [phrase]
    while len(found) > 1 and found[0] in words.DEGREES and not _is_term(found):
        del found[0]
    for start in range(len(found)):
        if usual := words.SYNONYMS.get(" ".join(found[start:])):
            found[start:] = usual.split()
            break
    return [part.removesuffix("'s") for word in found for part in word.split("-") if part] or found


def _is_term(found: list[str]) -> bool:
    """Whether the words are a fixed compound, as "heavy metal" is and "severe burn" is not."""
    return " ".join(found) in words.COMPOUNDS and found[-1] not in words.OUTCOMES
