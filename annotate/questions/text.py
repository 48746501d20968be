"""An answer in the judge's own words."""

from collections.abc import Mapping
from typing import Any

from annotate.questions import Scheme
from causalweb.core.errors import InputError

MAX_LENGTH = 5000


class Text(Scheme):
    title = "Text"
    widget = "annotate/questions/text.html"
    max_length = MAX_LENGTH

    def clean(self, given: object, what: str, item: Mapping[str, Any]) -> str:
        if not (isinstance(given, str) and given.strip()) or "\0" in given:
            raise self.refusal(given, what, "text")
        if len(text := given.replace("\r\n", "\n").strip()) > MAX_LENGTH:
            raise InputError(f"{what} has {len(text):,} characters. The limit is {MAX_LENGTH:,}.")
        return text

    def in_words(self, answer: str, item: Mapping[str, Any]) -> str:
        return answer


SCHEME = Text
