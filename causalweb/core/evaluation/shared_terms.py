"""The option of the paper's own evaluator: ignore a term that two of an item's texts share."""

from collections import Counter
from collections.abc import Container
from dataclasses import replace
from typing import Any

from causalweb.core.items import AnyItem, DirectionItem, Kind
from causalweb.core.text import default_lexicon

_TEXTS = {
    Kind.CHOICE: ("premise", "first", "second"),
    Kind.DIRECTION: ("first", "second"),
    Kind.PAIR: ("cause", "effect"),
}


def without_shared_terms(item: AnyItem) -> AnyItem:
    """The item with each such word blanked out, which works for any system that reads text."""
    texts = {part: getattr(item, part) for part in _TEXTS[item.kind]}
    times = Counter(term for text in texts.values() for term in default_lexicon().terms(text))
    if not (shared := {term for term in times if times[term] > 1}):
        return item
    changes: dict[str, Any] = {part: _blanked(text, shared) for part, text in texts.items()}
    if isinstance(item, DirectionItem):
        changes["spans"] = None  # they mark the texts as they were
    return replace(item, **changes)


def _blanked(text: str, terms: Container[str]) -> str:
    for word in reversed(default_lexicon().words(text)):
        if word.lemma in terms:
            text = f"{text[: word.start]}…{text[word.end :]}"
    return text
