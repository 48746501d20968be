"""A concept's default lists: its causes, effects, preventers and prerequisites."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from causalweb.core.claims.claim import ClaimStance
from causalweb.core.text.peoples import names_a_people


class Mention(NamedTuple):
    """A claim seen from the concept asked about: `own` is the form that it has there, `other` is
    the far end, and `document` is a `Document.key`."""

    own: str
    other: str
    stance: ClaimStance
    hedged: bool
    document: int


@dataclass(frozen=True)
class Entry:
    """`forms` are the concepts that it gathers, the best attested first."""

    concept: str
    documents: int
    forms: tuple[str, ...]


def default_list(concept: str, mentions: Iterable[Mention]) -> list[Entry]:
    documents: dict[str, set[int]] = defaultdict(set)
    for mention in mentions:
        if mention.stance is ClaimStance.ASSERTED and not names_a_people(mention.other):
            documents[mention.other].add(mention.document)
    entries = [Entry(other, len(keys), (other,)) for other, keys in documents.items()]
    return sorted(entries, key=lambda entry: (-entry.documents, entry.concept))
