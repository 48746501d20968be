"""WordNet's words and inflections, from the tables that spacy-lookups-data carries."""

import gzip
import json
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from causalweb.core.text.wordlists import LEMMAS

# In the order in which their rules are tried.
_PARTS = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}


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


def _table(name: str) -> Any:
    path = files("spacy_lookups_data") / "data" / f"en_lemma_{name}.json.gz"
    return json.loads(gzip.decompress(path.read_bytes()))
