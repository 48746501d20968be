"""Concepts: normalised phrases, known by their names alone.

A name keeps its writer's wording, as "loss of hair" does. Its gist is what it has in common with
other wordings of the same thing: a tuple of words with the head last, here ("hair", "loss").
"""

import re
import unicodedata
from functools import lru_cache

from causalweb.core.claims import words
from causalweb.core.text.wordnet import wordnet

Gist = tuple[str, ...]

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


def noun_of(concept: str) -> str:
    """The word that the rest depends on: the "lack" of "severe lack of sleep"."""
    return _LINK.split(concept)[0].rpartition(" ")[2]


def is_among(concept: str, nouns: frozenset[str]) -> bool:
    """Whether its noun is listed, by itself or with the word before it, as "kidney stone" is."""
    *modifiers, noun = _LINK.split(concept)[0].split(" ")
    return noun in nouns or " ".join([*modifiers[-1:], noun]) in nouns


def head_of(concept: str) -> str:
    """What a concept shares with all that fall under it."""
    return gist_of(concept)[-1]


def falls_under(concept: str, broader: str) -> bool:
    """As "heavy rainfall" does under "rain", and "lack of rain" and "less rain" do not."""
    own, other = gist_of(concept), gist_of(broader)
    extra = own[: -len(other)]
    return own[-len(other) :] == other and _OPPOSING.isdisjoint(extra)


_OPPOSING = frozenset(("low", "no", "non", "anti", "poor", "false"))
DIRECTIONS = _OPPOSING | {"high"}


@lru_cache(maxsize=2**16)
def gist_of(concept: str) -> Gist:
    concept = words.SYNONYMS.get(concept, concept)
    parts = (
        [concept] if concept in words.COMPOUNDS and " of " not in concept else _LINK.split(concept)
    )
    gist: list[str] = []
    for part in reversed(parts):
        gist = _joined(gist, part)
    return tuple(gist) or (concept,)


def _joined(complement: list[str], phrase: str) -> list[str]:
    """The gist of a phrase, given that of what follows its "of"."""
    *modifiers, head = _plain_words(phrase)
    high = not words.MORE.isdisjoint(modifiers)
    low = not words.LOW.isdisjoint(modifiers) and words.PLACES.isdisjoint(modifiers)
    lacking = not words.LACKING.isdisjoint(modifiers) or phrase.startswith("too little ")
    excessive = not words.EXCESSIVE.isdisjoint(modifiers) or phrase.startswith("too m")
    rest = complement + [
        word for word in modifiers if word not in _DIRECTIONS or (word == "lower" and not low)
    ]
    if rest and head in words.RISES | words.FALLS:
        high, low = head in words.RISES, head in words.FALLS
    elif rest and head in words.LACKS:
        lacking = True
    elif rest and head == "excess":
        excessive = True
    elif not (rest and head in words.AMOUNTS | words.INTAKES):
        rest.append(head)
    return ["high"] * high + ["low"] * low + rest + ["lack"] * lacking + ["excess"] * excessive


_DIRECTIONS = (
    words.MORE | words.LOW | words.LACKING | words.EXCESSIVE | {"too", "much", "many", "little"}
)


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
    """A heavy metal is not a metal that is heavy, but a severe burn is a burn."""
    return " ".join(found) in words.COMPOUNDS and found[-1] not in words.KINDS["outcome"]
