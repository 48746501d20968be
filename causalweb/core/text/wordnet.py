"""WordNet's words and inflections, from spaCy's tables of them in `data/wordnet`."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from causalweb.core.text.wordlists import LEMMAS, word_set

# In the order in which their rules are tried.
_PARTS = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}
_PLURAL = re.compile(r"(?<=\w{3}[^siu'])(?<!bete)s$")
# WordNet gives each a singular that means something else, or that few would look for.
_PLURALS_ONLY = word_set("""
    aids species news physics mechanics ethics optics statistics genetics politics economics goods
    odds shingles hives measles mumps rickets bacteria algae data media sars mars arms
""")


class WordNet:
    def __init__(self) -> None:
        self._index = {part: frozenset(words) for part, words in _table("index").items()}
        self._words: frozenset[str] = frozenset().union(*self._index.values())
        self._exceptions: dict[str, dict[str, list[str]]] = _table("exc")
        self._rules: dict[str, list[list[str]]] = _table("rules")
        # The exceptions list the real plurals in -ves; the rule only turns "believes" to "belief".
        self._rules["noun"].remove(["ves", "f"])
        self._endings = {part: tuple(old for old, _ in self._rules[part] if old) for part in _PARTS}

    def __contains__(self, word: str) -> bool:
        return word in self._words

    def parts_of_speech(self, word: str) -> frozenset[str]:
        return frozenset(name for part, name in _PARTS.items() if word in self._index[part])

    def lemma(self, word: str) -> str:
        """The likeliest lemma of a lower-case word, chosen without its context."""
        if word in LEMMAS:
            return LEMMAS[word]
        if word in self._exceptions["verb"] and not word.endswith("ing"):
            return self._exceptions["verb"][word][0]
        if word in self._index["noun"]:
            # Only a plural can undo a listed noun: "clothes" is no form of "clothe".
            return next(iter(self._bases(word, "noun")), word) if word.endswith("s") else word
        return next(self.bases(word), word)

    def singular(self, noun: str) -> str:
        """The noun's singular. A word that WordNet lacks loses a plural -s."""
        if noun in _PLURALS_ONLY or (len(noun) < 4 and noun.endswith("s")):  # such as "PMS"
            return noun
        if bases := self._bases(noun, "noun"):
            return bases[0]
        return noun if noun in self._words else _PLURAL.sub("", noun)

    def infinitive(self, verb: str) -> str:
        return verb if verb in self._index["verb"] else next(iter(self._bases(verb, "verb")), verb)

    def inflections(self, word: str) -> set[str]:
        """The word, and every form that it could take as a verb or a noun."""
        stem = word.removesuffix("e")
        regular = {word, f"{word}s", f"{stem}es", f"{stem}ed", f"{stem}ing"}
        if word.endswith("y"):
            regular |= {f"{word[:-1]}ies", f"{word[:-1]}ied"}
        return regular.union(self._irregular.get(word, ()))

    def gerund(self, verb: str) -> str:
        irregular = (form for form in self._irregular.get(verb, ()) if form.endswith("ing"))
        return next(irregular, re.sub(r"(?<=\w[^eoy])e$", "", verb) + "ing")

    @cached_property
    def _irregular(self) -> dict[str, list[str]]:
        forms = defaultdict(list)
        for form, bases in sorted(self._exceptions["verb"].items()):
            forms[bases[0]].append(form)
        return forms

    def bases(self, word: str) -> Iterator[str]:
        """Every listed word of which this one could be an inflection, likeliest first."""
        for part in _PARTS:
            yield from self._bases(word, part)

    def _bases(self, word: str, part: str) -> list[str]:
        forms = self._exceptions[part].get(word) or self._strip_suffixes(word, part)
        return forms and [form for form in forms if form in self._index[part]]

    def _strip_suffixes(self, word: str, part: str) -> list[str]:
        if not word.endswith(self._endings[part]) or word.endswith("ss"):
            return []
        rules = self._rules[part]
        return [word.removesuffix(old) + new for old, new in rules if old and word.endswith(old)]


@cache
def wordnet() -> WordNet:
    return WordNet()


def _table(name: str) -> Any:
    path = files("causalweb.core.text") / "data" / "wordnet" / f"en_lemma_{name}.json.gz"
    return json.loads(gzip.decompress(path.read_bytes()))
