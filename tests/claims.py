"""Claims made without a parser."""

import random
from dataclasses import replace
from typing import Any

from causalweb.core.claims import ClaimStance, Relation, SourcedClaim
from causalweb.core.claims.links import Links
from causalweb.core.network import Network
from causalweb.core.text import Document
from tests.factories import WEATHER, network_of


def page(title: str) -> Document:
    return Document("wiki.jsonl", title.lower(), title, f"https://example.org/{title}")


def claim(cause: str, effect: str, document: Document | str = "Page", **rest: Any) -> SourcedClaim:
    plain = SourcedClaim(
        relation=Relation.CAUSES,
        cause=cause,
        effect=effect,
        stance=ClaimStance.ASSERTED,
        hedged=False,
        cause_phrase=cause.capitalize(),
        cue="causes",
        effect_phrase=effect,
        cause_first=True,
        sentence=f"{cause.capitalize()} causes {effect}.",
        document=page(document) if isinstance(document, str) else document,
    )
    return replace(plain, **rest)


def network_with(claims: list[SourcedClaim], edges: dict = WEATHER) -> Network:
    return replace(network_of(edges), links=Links.from_claims(claims))


def random_claims(seed: int, size: int = 300) -> list[SourcedClaim]:
    """Few enough concepts that links pass five claims, and text that formats trip over."""
    pick = random.Random(seed).choice
    concepts = ["rain", "heavy rain", "flood", "café fire", "=1+1", 'a "b", c\\n']
    titles = ["", "Rain", "R ain", "Flood (1953)", "Tab\tand\nline\r", "Ünï 😀", "\\N", "a\x01\x02"]
    urls = ["", "https://example.org/wiki/Rain", "http://example.org/Flood_(1953)?a=%20"]
    documents = [
        Document(pick(["a.txt", "b.jsonl"]), str(n), pick(titles), pick(urls)) for n in range(25)
    ]

    def one(number: int) -> SourcedClaim:
        cause, effect = pick(concepts), pick(concepts)
        return claim(
            cause,
            effect,
            pick(documents),
            relation=pick([Relation.CAUSES] * 9 + list(Relation)),
            stance=pick([ClaimStance.ASSERTED] * 9 + list(ClaimStance)),
            hedged=pick([False, True]),
            cause_phrase=pick([cause, cause.capitalize(), f"the {cause}s", pick(titles[1:])]),
            cue=pick(["causes", "due to", ""]),
            effect_phrase=pick([effect, effect.upper(), f"{effect} and {effect}", pick(titles)]),
            cause_first=pick([False, True]),
            sentence=f"Sentence {number}\t{pick(titles)}.",
        )

    return [one(number) for number in range(size)]
