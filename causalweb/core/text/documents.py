"""The document that a sentence came from."""

import hashlib
from dataclasses import dataclass

# Pages make a link of a document's URL, so no other kind is stored.
WEB_ADDRESS = "^(?i:https?)://"


@dataclass(frozen=True, slots=True, order=True)
class Document:
    """A page, article or record. `source` is its file, and what that does not give is empty."""

    source: str
    id: str = ""
    title: str = ""
    url: str = ""

    @property
    def key(self) -> int:
        """A signed 64-bit number that the copies of one document share, so that they count once.

        The title comes first, since corpora hold one article reworded and under several URLs.
        """
        name = "".join(self.title.casefold().split()) or self.url or f"{self.source}\n{self.id}"
        return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)
