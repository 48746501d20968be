"""A user's changes to what counts as a term."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from causalweb.core.errors import InputError, quoted
from causalweb.core.files import read_lines
from causalweb.core.text.tokens import normal_form, word_spans

# The recipe holds the lists, so that texts can later be read as the corpus was.
MOST_ENTRIES = 100_000
LONGEST_PHRASE = 8

_LISTS = ("terms", "stop_words", "events")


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
