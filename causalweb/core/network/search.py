"""From what someone typed to a network's term, or to why there is none and which are near."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from causalweb.core.network.counts import Counts
from causalweb.core.text import Lexicon, Status, Word
from causalweb.core.text.peoples import names_a_people

_LAST_CHARACTER = "\U0010ffff"
_ARTICLES = ("a", "an", "the")
_OPENING_ARTICLE = re.compile(f"^(?:{'|'.join(_ARTICLES)}) ")
# Each search for near spellings reads the whole vocabulary, so a text gets only so many.
_WORDS_RESPELLED = 8
_SPELLINGS_A_WORD = 3


class Searchable(Counts, Protocol):
    @property
    def lexicon(self) -> Lexicon: ...


class Reason(StrEnum):
    STOP_WORD = "a stop word"
    UNKNOWN = "not in the vocabulary"
    UNSEEN = "never seen with a cue"
    SEVERAL = "more than one term"


@dataclass(frozen=True)
class MissingWord:
    """A word as it was typed, which the network has no term for."""

    word: str
    reason: Reason

    def __str__(self) -> str:
        return f"“{self.word}” is {self.reason}."


@dataclass(frozen=True)
class Gaps:
    """The words of some texts that a network cannot weigh, and near spellings by unknown word."""

    missing: list[MissingWord]
    stop_words: list[str]
    suggestions: dict[str, list[str]]


@dataclass(frozen=True)
class Lookup:
    """The term that a text stands for or, in `missing`, what keeps it from being one.

    `alike` are terms that resemble the whole text, and `parts` are terms for one word of it.
    """

    typed: str
    term: str | None
    missing: list[MissingWord]
    alike: list[str]
    parts: list[str]

    @property
    def reason(self) -> Reason | None:
        return self.missing[0].reason if self.missing else None

    @property
    def problem(self) -> str:
        return " ".join(map(str, self.missing))

    @property
    def suggestions(self) -> list[str]:
        return [*self.alike, *self.parts]


def whole_term(network: Searchable, typed: str) -> str:
    """The term for all of the text in any inflection, or else the text. The network may lack it.

    No word is passed over but an article before another word: "Zika virus", "no rain" and
    "vitamin A" are other questions than "virus", "rain" and "vitamin".
    """
    text = " ".join(typed.lower().split())
    bare = _OPENING_ARTICLE.sub("", text)
    for form in (typed, text, bare):
        if form in network.vocabulary:
            return form
    return next((t for t in network.lexicon.terms(bare) if _spans(network.lexicon, t, bare)), text)


def find_term(network: Searchable, typed: str) -> str | None:
    term = whole_term(network, typed)
    return term if term in network.vocabulary else None


def look_up(network: Searchable, typed: str, *, limit: int = 8) -> Lookup:
    """With up to `limit` suggestions. Those for the whole text come first."""
    text = " ".join(typed.lower().split())
    starting = completions(network, text, limit=limit)
    if term := find_term(network, typed):
        return Lookup(typed, term, [], _distinct([term, *starting])[:limit], [])
    # In lower case, as `whole_term` reads it: with a capital, "Jack" would be a name.
    found = [term for term in network.lexicon.terms(text) if term in network.vocabulary]
    gaps = gaps_in(network, [text])
    parts = []
    if len(network.lexicon.words(_OPENING_ARTICLE.sub("", text))) > 1:
        parts = _distinct([*found, *(term for near in gaps.suggestions.values() for term in near)])
    if len(starting) < limit:
        starting += near_spellings(network, _OPENING_ARTICLE.sub("", text), limit=limit)
    alike = [term for term in _distinct(starting) if term not in found]
    # However many terms are spelled much like a phrase, its own words get a place.
    alike = alike[: max(limit - len(found), limit // 2, 1)]
    parts = [term for term in parts if term not in alike][: limit - len(alike)]
    return Lookup(typed, None, _obstacles(typed, found, gaps), alike, parts)


def gaps_in(network: Searchable, texts: Iterable[str]) -> Gaps:
    reasons = {
        word.text: reason
        for text in texts
        for word in _outside_phrases(network, text)
        if (reason := _why_missing(network, word))
    }
    # Every short word is a slip away from any letter or number.
    unknown = [w for w, why in reasons.items() if why is Reason.UNKNOWN and len(w) > 2]
    spellings = {
        word: near_spellings(network, word.lower(), limit=_SPELLINGS_A_WORD)
        for word in unknown[:_WORDS_RESPELLED]
    }
    return Gaps(
        missing=[MissingWord(w, why) for w, why in reasons.items() if why is not Reason.STOP_WORD],
        stop_words=[word for word, why in reasons.items() if why is Reason.STOP_WORD],
        suggestions={word: near for word, near in spellings.items() if near},
    )


def whole_word(word: str) -> str:
    """A pattern that finds the word, and not the same letters within a longer one."""
    return rf"(?<!\w){re.escape(word)}(?!\w)"


def total_count(network: Counts, term: str) -> int:
    """A term's summed count, as cause and as effect together."""
    term_id = network.vocabulary.id(term)
    return int(network.marginals.causes[term_id] + network.marginals.effects[term_id])


def completions(network: Counts, prefix: str, *, limit: int) -> list[str]:
    """The terms that start with the prefix, the commonest first."""
    terms, marginals = network.vocabulary.terms, network.marginals
    start, end = bisect_left(terms, prefix), bisect_left(terms, prefix + _LAST_CHARACTER)
    totals = marginals.causes[start:end] + marginals.effects[start:end]
    return [terms[start + place] for place in np.argsort(-totals, kind="stable")[:limit]]


def near_spellings(network: Counts, word: str, *, limit: int) -> list[str]:
    """The terms a slip or two of the keyboard away: the nearest first, and then the commonest."""
    slips = 1 if len(word) <= 4 else 2
    found = process.extract(
        word, network.vocabulary.terms, scorer=OSA.distance, score_cutoff=slips, limit=None
    )
    found.sort(key=lambda match: (match[1], -total_count(network, match[0])))
    # A loose match would offer "hmong → cancer" for "smokng → cancer".
    return [term for term, far, _ in found if far < 2 or not names_a_people(term)][:limit]


def sister_forms(network: Counts, term: str) -> list[str]:
    """The network's terms that differ by an -ing alone, as "smoking" does from "smoke"."""
    stem = term.removesuffix("ing")
    bases = [base for base in (stem, stem + "e", stem[:-1]) if term in _ing_forms(base)]
    return [form for form in (*bases, *_ing_forms(term)) if form in network.vocabulary]


def _spans(lexicon: Lexicon, term: str, text: str) -> bool:
    """Whether a term of the text takes in both its ends, and all between them but articles."""
    words = lexicon.words(text)
    if len(words) < 2:
        return True
    shorter = text[words[1].start :], text[: words[-2].end]
    if any(term in lexicon.terms(part) for part in shorter):
        return False
    return sum(word.lemma not in _ARTICLES for word in words) <= len(lexicon.words(term))


def _obstacles(typed: str, terms: list[str], gaps: Gaps) -> list[MissingWord]:
    """Why the text is no term. Stop words are named only where nothing else is wrong."""
    missing = gaps.missing
    if not missing and len(terms) < 2:
        missing = [MissingWord(word, Reason.STOP_WORD) for word in gaps.stop_words]
    if not missing:
        return [MissingWord(typed, Reason.SEVERAL if terms else Reason.UNKNOWN)]
    as_typed = (re.search(whole_word(each.word), typed, re.IGNORECASE) for each in missing)
    return [
        MissingWord(match[0], each.reason) if match else each
        for match, each in zip(as_typed, missing, strict=True)
    ]


def _outside_phrases(network: Searchable, text: str) -> list[Word]:
    """The words outside the network's phrases. It may have "zika virus" and no "zika"."""
    phrases = [t for t in network.lexicon.terms(text) if " " in t and t in network.vocabulary]
    within = {word for phrase in phrases for word in phrase.split()}
    return [w for w in network.lexicon.words(text) if within.isdisjoint((w.lemma, w.text.lower()))]


def _why_missing(network: Counts, word: Word) -> Reason | None:
    if word.status is Status.TERM:
        return None if word.lemma in network.vocabulary else Reason.UNSEEN
    return Reason.STOP_WORD if word.status is Status.STOP_WORD else Reason.UNKNOWN


def _distinct(terms: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(terms))


def _ing_forms(base: str) -> list[str]:
    if len(base) < 3:
        return []
    stems = [base[:-1]] if base.endswith("e") else [base + base[-1]]
    # "hop" doubles its last letter, and leaves "hoping" to "hope".
    if not re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", base):
        stems.append(base)
    return [stem + "ing" for stem in stems]
