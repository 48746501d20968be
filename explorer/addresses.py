"""The addresses of a network's pages, and how a term is written in one."""

import re
from collections.abc import Mapping
from urllib.parse import urlencode

from django.urls import reverse


class TermConverter:
    """A term may hold anything, but servers decode %2F and browsers drop a segment of dots.

    Those are written as ~2F and ~2E instead, and the tilde itself as ~7E.
    """

    regex = ".+"

    def to_python(self, value: str) -> str:
        return re.sub("~(2E|2F|7E)", lambda escape: chr(int(escape[1], 16)), value)

    def to_url(self, value: str) -> str:
        return re.sub(r"[/~]|^\.(?=\.?$)", lambda found: f"~{ord(found[0]):X}", value)


class Addresses:
    """Addresses within one network, each with the λ and α of the page that it stands on."""

    def __init__(self, network: str, query: Mapping[str, object]) -> None:
        self._network = network
        weights = {name: query[name] for name in ("lambda", "alpha") if query.get(name)}
        self._suffix = f"?{urlencode(weights)}" if weights else ""

    def concept(self, concept: str) -> str:
        return reverse("explorer:concept", args=[self._network, concept])

    def link(self, cause: str, effect: str) -> str:
        return reverse("explorer:link", args=[self._network, cause, effect])

    def term(self, term: str) -> str:
        return reverse("explorer:term", args=[self._network, term]) + self._suffix

    def edge(self, cause: str, effect: str) -> str:
        return reverse("explorer:edge", args=[self._network, cause, effect]) + self._suffix
