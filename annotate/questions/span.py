"""Marking the cause and the effect in an item's sentence, or in a choice item's premise.

An answer is a JSON object with `cause` and `effect`. Each has its `start` and `end`, counted in
Unicode code points from 0, and the `text` between them.
"""

import json
from collections.abc import Mapping
from typing import Any

from annotate.questions import Scheme, decoded
from causalweb.core.errors import InputError

ROLES = ("cause", "effect")


class Spans(Scheme):
    title = "Mark the cause and the effect"
    widget = "annotate/questions/span.html"

    @staticmethod
    def text_of(item: Mapping[str, Any]) -> str:
        return str(item.get("sentence") or item.get("premise") or "")

    def clean(self, given: object, what: str, item: Mapping[str, Any]) -> str:
        marked, text = decoded(given), self.text_of(item)
        if not isinstance(marked, dict) or marked.keys() - set(ROLES):
            raise self.refusal(given, what, "a cause and an effect, each with its start and end")
        spans = {role: _span(marked.get(role), text, f"{what} needs its {role}") for role in ROLES}
        return json.dumps(spans, ensure_ascii=False)

    def cell(self, answer: str) -> dict[str, dict[str, Any]]:
        return dict(json.loads(answer))

    def in_words(self, answer: str, item: Mapping[str, Any]) -> str:
        return " → ".join(self.cell(answer)[role]["text"] for role in ROLES)


def _span(given: object, text: str, lack: str) -> dict[str, Any]:
    """Without the spaces at its ends, which would make two judges differ over nothing."""
    match given:
        case {"start": int(start), "end": int(end)} | [int(start), int(end)] if (
            0 <= start < end <= len(text) and (words := text[start:end].strip())
        ):
            start = text.index(words, start)
            return {"start": start, "end": start + len(words), "text": words}
    raise InputError(f"{lack} marked, within the sentence's {len(text):,} characters.")


SCHEME = Spans
