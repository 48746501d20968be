"""Cutting text into words, and which words are terms, by the lexicon and a user's own lists."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import chain, islice, product, zip_longest
from pathlib import Path
from typing import Any, Self, TypeVar

from causalweb.core.errors import InputError, quoted
from causalweb.core.files import read_lines
from causalweb.core.text.wordlists import (
    DETERMINERS,
    GIVEN_NAMES,
    NAMES,
    NOT_TERMS,
    SHORT_TERMS,
    STOP_WORDS,
)
from causalweb.core.text.wordnet import WordNet, wordnet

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

# The recipe holds the lists, so that texts can later be read as the corpus was.
MOST_ENTRIES = 100_000
LONGEST_PHRASE = 8

_LISTS = ("terms", "stop_words", "events")

T = TypeVar("T")

_REMEMBERED, _REMEMBERED_IN_A_VIEW = 2**18, 2**13
# WordNet spells "café" and "naïve" without their accents.
_UNACCENTED = str.maketrans("àáâäçèéêëíîïñóôöúûü", "aaaaceeeeiiinooouuu")
# What could be a term of some field: "microplastic", "h5n1", "sars-cov-2".
_WORDLIKE = re.compile(r"[^\W\d_][^\W_]{2,39}|[^\W\d_][\w-]{0,36}-\d{1,2}")
# Most chunks are one plain word, with at most these around it, and need no cutting.
_MARKS = ',.:;!?()"“”'
_PLURAL = re.compile(r"(?<=\w{3}[^siu])s$")


def word_spans(chunk: str) -> list[tuple[int, int]]:
    """Where each word of a chunk, a run of text with no white space, starts and ends.

    A hyphenated compound is one word. spaCy's tokenizer takes a worker longer to import than to
    harvest 50 MB, and cuts "x-ray" and "won't" into pieces that mean something else.
    """
    if chunk.isalpha() or len(chunk) > LONGEST_CHUNK:
        return [(0, len(chunk))]
    return [word.span() for word in _WORD.finditer(chunk)]


def normal_form(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().replace("’", "'")


@dataclass(frozen=True)
class TermChoices:
    """Additions to the lexicon's `terms` and `stop_words`. A word in both is a term.

    Each of the `events` is two lemmas, which make one term wherever they stand together.
    """

    terms: frozenset[str] = frozenset()
    stop_words: frozenset[str] = frozenset()
    open_vocabulary: bool = False
    events: frozenset[str] = frozenset()

    @classmethod
    def from_files(
        cls, terms: Path | None, stop_words: Path | None, *, open_vocabulary: bool = False
    ) -> Self:
        return cls(
            _read_list(terms, longest=LONGEST_PHRASE) if terms else frozenset(),
            _read_list(stop_words, longest=1) if stop_words else frozenset(),
            open_vocabulary,
        )

    @classmethod
    def from_recipe(cls, recipe: Mapping[str, Any]) -> Self:
        lists = {key: frozenset(recipe.get(key, ())) for key in _LISTS}
        return cls(**lists, open_vocabulary=recipe.get("open_vocabulary", False))

    def recipe(self) -> dict[str, Any]:
        lists = {key: sorted(getattr(self, key)) for key in _LISTS}
        entries = {**lists, "open_vocabulary": self.open_vocabulary}
        return {key: value for key, value in entries.items() if value}


class Status(StrEnum):
    TERM = "term"
    STOP_WORD = "stop word"
    UNKNOWN = "not in the vocabulary"


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: int
    end: int
    lemma: str
    status: Status


class Lexicon:
    """Terms are WordNet's nouns, verbs, adjectives and adverbs, less function words and names."""

    # Recipes record this. Raise it whenever some text would give other terms.
    version = "1"

    def __init__(
        self, wordnet: WordNet, choices: TermChoices, vocabulary: Collection[str] | None = None
    ) -> None:
        self._wordnet = wordnet
        self._choices = choices
        self._stop_words = STOP_WORDS | choices.stop_words
        self._vocabulary = vocabulary
        self._listed = choices.terms if vocabulary is None else vocabulary
        spaces = max((term.count(" ") for term in self._listed), default=0)
        self._longest_phrase = min(spaces + 1, LONGEST_PHRASE)
        # A process may keep the views of many networks, and only a harvest reads much text.
        most = _REMEMBERED if vocabulary is None else _REMEMBERED_IN_A_VIEW
        self.chunk_terms = _Memo(self._read_terms, most).__getitem__
        self._chunk_losses = _Memo(self._read_losses, most).__getitem__
        self._bases = _Memo(lambda word: tuple(wordnet.bases(word.lower())), most).__getitem__
        self._parts = _Memo(wordnet.parts_of_speech, most)
        self._look_up = _Memo(self._read_word, most).__getitem__

    def terms(self, text: str) -> tuple[str, ...]:
        """The text's distinct terms, in order, and after them any terms of several words."""
        if self._choices.events:
            found = self._terms_and_events(text)
        else:
            found = chain.from_iterable(filter(None, map(self.chunk_terms, text.split())))
        if self._longest_phrase > 1:
            found = chain(found, self._phrases(text))
        return tuple(dict.fromkeys(found))

    def term(self, text: str) -> str | None:
        """The one term that the whole text stands for, if there is one."""
        terms = self.terms(text)
        whole = [term for term in terms if len(term.split()) == len(text.split()) > 1] or terms
        return whole[0] if len(whole) == 1 else None

    def words(self, text: str) -> list[Word]:
        """Every word of the text, with what became of it. Punctuation is left out."""
        return [
            Word(chunk[0][start:end], chunk.start() + start, chunk.start() + end, lemma, status)
            for chunk in re.finditer(r"\S+", text)
            for start, end, lemma, status in self._read(chunk[0])
        ]

    def lost(self, text: str) -> Iterator[str]:
        """Each word that an open vocabulary would have kept, but for the names that we know."""
        return chain.from_iterable(filter(None, map(self._chunk_losses, text.split())))

    def parts_of_speech(self, term: str) -> frozenset[str]:
        """Those of noun, verb, adjective and adverb under which WordNet lists the term."""
        return self._parts[term]

    def within(self, vocabulary: Collection[str], *, version: str | None = None) -> "Lexicon":
        """A view that finds a network's own terms, whatever lemmas its makers chose.

        A word keeps our lemma if the network has it. Otherwise it takes another of its forms that
        the network has, and failing that it reads as it does here. `version` is the lexicon
        version in the network's recipe, if it has one: a network that this lexicon harvested
        needs no view, and its lack of "flooding" must not turn that word into "flood".
        """
        return (
            self if version == self.version else Lexicon(self._wordnet, self._choices, vocabulary)
        )

    def _terms_and_events(self, text: str) -> Iterator[str]:
        """An event takes the place of its two words. Only a determiner may stand between them."""
        words = [word for word in self.words(text) if word.lemma not in DETERMINERS]
        taken = None
        for word, following in zip_longest(words, words[1:]):
            if word is taken or word.status is not Status.TERM:
                continue
            if following and (event := self._event(text, word, following)):
                taken = following
                yield event
            else:
                yield word.lemma

    def _event(self, text: str, first: Word, second: Word) -> str | None:
        if not DETERMINERS.issuperset(text[first.end : second.start].lower().split()):
            return None
        # The lemma of "catching" is the noun, so each word's other bases are tried too.
        lemmas = product(*((word.lemma, *self._bases(word.text)) for word in (first, second)))
        return next((e for e in map(" ".join, lemmas) if e in self._choices.events), None)

    def _phrases(self, text: str) -> Iterator[str]:
        """Runs of words that the vocabulary has: as written, or with their first or last lemma."""
        words = self.words(text)
        for first, word in enumerate(words):
            for last in words[first + 1 : first + self._longest_phrase]:
                between = text[word.end : last.start]
                ends = product((word.text, word.lemma), (last.text, *self._bases(last.text)))
                phrases = (" ".join(f"{a}{between}{b}".lower().split()) for a, b in ends)
                yield from islice((p for p in phrases if p in self._listed), 1)

    def _read_terms(self, chunk: str) -> tuple[str, ...]:
        if (word := chunk.strip(_MARKS)).isalpha() and len(chunk) <= LONGEST_CHUNK:
            lemma, status = self._look_up(word)
            return (lemma,) if status is Status.TERM else ()
        return tuple([lemma for _, _, lemma, status in self._read(chunk) if status is Status.TERM])

    def _read_losses(self, chunk: str) -> tuple[str, ...]:
        if chunk.strip(_MARKS).isalpha() and self.chunk_terms(chunk):
            return ()
        unknown = [form for _, _, form, status in self._read(chunk) if status is Status.UNKNOWN]
        wordlike = filter(_is_wordlike, unknown)
        return tuple([form for form in wordlike if form not in NAMES and form not in GIVEN_NAMES])

    def _read(self, chunk: str) -> Iterator[tuple[int, int, str, Status]]:
        for start, end in word_spans(chunk):
            lemma, status = self._look_up(word := chunk[start:end])
            if status is Status.UNKNOWN and "-" in word:
                for part in re.finditer("[^-]+", word):
                    yield start + part.start(), start + part.end(), *self._look_up(part[0])
            else:
                yield start, end, lemma, status

    def _read_word(self, word: str) -> tuple[str, Status]:
        form = normal_form(word)
        if form in self._choices.terms:
            return form, Status.TERM
        if form in self._stop_words or form.endswith("n't"):
            return form, Status.STOP_WORD
        lemma = self._wordnet.lemma(form if form.isascii() else form.translate(_UNACCENTED))
        if lemma in self._stop_words and lemma not in self._choices.terms:
            return lemma, Status.STOP_WORD
        known = self._is_term(lemma) and not (form in GIVEN_NAMES and word.istitle())
        if self._listed and (self._vocabulary is not None or not known):
            for other in chain((lemma, form), self._wordnet.bases(form), [form.removesuffix("s")]):
                if other in self._listed:
                    return other, Status.TERM
        if known:
            return lemma, Status.TERM
        if self._choices.open_vocabulary and _is_wordlike(form):
            lemma = lemma if lemma in self._wordnet else _PLURAL.sub("", form)
            return lemma, Status.STOP_WORD if lemma in self._stop_words else Status.TERM
        return form, Status.UNKNOWN

    def _is_term(self, lemma: str) -> bool:
        if len(lemma) <= 2:
            return lemma in SHORT_TERMS
        listed = lemma[0].isalpha() and lemma in self._wordnet
        return listed and lemma not in NOT_TERMS and lemma not in NAMES


class _Memo(dict[str, T]):
    """A cache of a function of chunks. Unlike `lru_cache`, it does not keep very long keys."""

    def __init__(self, read: Callable[[str], T], most: int) -> None:
        self._read, self._most = read, most

    def __missing__(self, chunk: str) -> T:
        reading = self._read(chunk)
        if len(self) >= self._most:
            self.clear()
        if len(chunk) <= LONGEST_CHUNK:
            self[chunk] = reading
        return reading


def default_lexicon() -> Lexicon:
    return chosen_lexicon(TermChoices())


@lru_cache(maxsize=4)
def chosen_lexicon(choices: TermChoices) -> Lexicon:
    return Lexicon(wordnet(), choices)


def lexicon_for(recipe: Mapping[str, Any], vocabulary: Collection[str]) -> Lexicon:
    """The lexicon that finds a network's terms in a text."""
    lexicon = chosen_lexicon(TermChoices.from_recipe(recipe))
    return lexicon.within(vocabulary, version=recipe.get("lexicon"))


def _read_list(path: Path, *, longest: int) -> frozenset[str]:
    entries = set()
    for number, line in read_lines(path):
        # A spreadsheet may quote a cell, and pad it with the separators of empty columns.
        entry = normal_form(line.partition("#")[0]).strip('\n\t ,;|"')
        words = list(filter(None, entry.split(" ")))
        if len(words) > longest or any(word_spans(w) != [(0, len(w))] for w in words):
            wanted = "one word" if longest == 1 else f"one term of up to {longest} words"
            problem = f"{quoted(line.strip())} is not {wanted}. Give one a line, and nothing else."
            raise InputError(problem, path=path, line=number)
        if words:
            entries.add(" ".join(words))
        if len(entries) > MOST_ENTRIES:
            raise InputError(f"a list may hold {MOST_ENTRIES:,} entries at most.", path=path)
    if not entries:
        raise InputError("the list is empty.", path=path)
    return frozenset(entries)


def _is_wordlike(form: str) -> bool:
    return form not in NOT_TERMS and bool(_WORDLIKE.fullmatch(form))
