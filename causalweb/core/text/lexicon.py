"""Which words of a text are terms, and under which lemma."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import chain, islice, product

from causalweb.core.text.tokens import LONGEST_CHUNK, word_spans
from causalweb.core.text.wordlists import NOT_TERMS, SHORT_TERMS, STOP_WORDS
from causalweb.core.text.wordnet import WordNet

_REMEMBERED_CHUNKS = 2**19
_LONGEST_PHRASE = 8
# WordNet spells "café" and "naïve" without their accents.
_UNACCENTED = str.maketrans("àáâäçèéêëíîïñóôöúûü", "aaaaceeeeiiinooouuu")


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
    """Terms are WordNet's nouns, verbs, adjectives and adverbs, less the function words."""

    # Recipes record it. It changes whenever some text would give other terms.
    version = "1"

    def __init__(self, wordnet: WordNet, vocabulary: Collection[str] | None = None) -> None:
        self._wordnet = wordnet
        self._vocabulary = vocabulary
        spaces = max((term.count(" ") for term in vocabulary or ()), default=0)
        self._longest_phrase = min(spaces + 1, _LONGEST_PHRASE)
        self._chunk_terms = _Memo(self._read_terms).__getitem__

    def terms(self, text: str) -> tuple[str, ...]:
        """The text's distinct terms, in order, and after them any terms of several words."""
        found = chain.from_iterable(map(self._chunk_terms, text.split()))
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
        chunks = re.finditer(r"\S+", text)
        return [word for chunk in chunks for word in self._read(chunk[0], chunk.start())]

    def parts_of_speech(self, term: str) -> frozenset[str]:
        """Those of noun, verb, adjective and adverb under which WordNet lists the term."""
        return self._wordnet.parts_of_speech(term)

    def within(self, vocabulary: Collection[str], *, version: str | None = None) -> "Lexicon":
        """A view that finds a network's own terms, whatever lemmas its makers chose.

        A word keeps our lemma if the network has it. Otherwise it takes another of its forms that
        the network has, and failing that it reads as it does here. `version` is the lexicon
        version in the network's recipe, if it has one: a network that this lexicon harvested
        needs no view, and its lack of "flooding" must not turn that word into "flood".
        """
        return Lexicon(self._wordnet, vocabulary) if version != self.version else self

    def _phrases(self, text: str) -> Iterator[str]:
        """Runs of words that the vocabulary has: as written, or with their first or last lemma."""
        words = self.words(text)
        for first, word in enumerate(words):
            for last in words[first + 1 : first + self._longest_phrase]:
                between = text[word.end : last.start]
                ends = product((word.text, word.lemma), self._forms(last.text))
                phrases = (" ".join(f"{a}{between}{b}".lower().split()) for a, b in ends)
                yield from islice((p for p in phrases if p in (self._vocabulary or ())), 1)

    def _forms(self, word: str) -> Iterator[str]:
        yield word
        yield from self._wordnet.bases(word.lower())

    def _read_terms(self, chunk: str) -> tuple[str, ...]:
        return tuple(word.lemma for word in self._read(chunk, 0) if word.status is Status.TERM)

    def _read(self, chunk: str, offset: int) -> Iterator[Word]:
        for start, end in word_spans(chunk):
            whole = self._word(chunk[start:end], offset + start)
            if whole.status is Status.UNKNOWN and "-" in whole.text:
                for part in re.finditer("[^-]+", whole.text):
                    yield self._word(part[0], whole.start + part.start())
            else:
                yield whole

    def _word(self, text: str, start: int) -> Word:
        form = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
        return Word(text, start, start + len(text), *self._look_up(form))

    def _look_up(self, form: str) -> tuple[str, Status]:
        if form in STOP_WORDS or form.endswith("n't"):
            return form, Status.STOP_WORD
        lemma = self._wordnet.lemma(form.translate(_UNACCENTED))
        if lemma in STOP_WORDS:
            return lemma, Status.STOP_WORD
        if self._vocabulary is not None:
            for other in chain((lemma, form), self._wordnet.bases(form), [form.removesuffix("s")]):
                if other in self._vocabulary:
                    return other, Status.TERM
        return (lemma, Status.TERM) if self._is_term(lemma) else (form, Status.UNKNOWN)

    def _is_term(self, lemma: str) -> bool:
        if len(lemma) <= 2:
            return lemma in SHORT_TERMS
        return lemma[0].isalpha() and lemma in self._wordnet and lemma not in NOT_TERMS


class _Memo(dict[str, tuple[str, ...]]):
    """Each chunk's terms. Unlike `lru_cache`, it bounds the size of what it keeps."""

    def __init__(self, read: Callable[[str], tuple[str, ...]]) -> None:
        self._read = read

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        terms = self._read(chunk)
        if len(self) >= _REMEMBERED_CHUNKS:
            self.clear()
        if len(chunk) <= LONGEST_CHUNK:
            self[chunk] = terms
        return terms


@cache
def default_lexicon() -> Lexicon:
    return Lexicon(WordNet())
