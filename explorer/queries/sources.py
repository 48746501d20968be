"""Claims as a reader opens them: in their own words, with the document that they stand in."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from urllib.parse import quote

from causalweb.core.claims import ClaimStance
from causalweb.networks.claims import StoredClaims
from causalweb.networks.models import Claim, Document

# A longer sentence is more likely to hold a footnote's mark, and then it would not be found.
_LONGEST_QUOTED = 200


@dataclass(frozen=True)
class Source:
    """`cause` and `effect` are the forms that this claim has. `repeats` are the document's other
    sentences that say the same."""

    cause: str
    effect: str
    claim: Claim
    document: Document
    repeats: tuple["Source", ...] = ()

    @property
    def address(self) -> str:
        """The document's URL, with text fragments that a browser scrolls to.

        A browser takes the first that it finds. Other words may stand between a phrase and its
        cue, so they run from the most exact to the surest.
        """
        url, sentence, texts = self.document.url, self.claim.sentence, dict(self.claim.wording)
        if not (url and texts) or ":~:" in url:
            return url
        words = list(texts.values())
        longest = max(texts.get("cause", ""), texts.get("effect", ""), key=len)
        quoted = sentence if len(sentence) <= _LONGEST_QUOTED else ""
        tried = quoted, " ".join(words), " ".join(words[1:]), " ".join(words[:2]), longest
        directives = (f"text={_escaped(text)}" for text in dict.fromkeys(tried) if text)
        return f"{url}{'' if '#' in url else '#'}:~:{'&'.join(directives)}"


def each_as_a_source(claims: StoredClaims, found: Iterable[Claim]) -> list[Source]:
    found = list(found)
    names = claims.names(end for claim in found for end in (claim.cause, claim.effect))
    cited = claims.network.document_set.filter(number__in=frozenset(c.document for c in found))
    documents = {document.number: document for document in cited}
    return [Source(names[c.cause], names[c.effect], c, documents[c.document]) for c in found]


def by_document(sources: Iterable[Source]) -> list[Source]:
    """One for each document, relation and stance. What counts and can be opened comes first."""
    alike: dict[tuple[str, str, int], dict[str, Source]] = defaultdict(dict)
    # A document that says it once without a hedge does not hedge.
    for source in sorted(sources, key=lambda source: (source.claim.hedged, _worse(source))):
        claim = source.claim
        alike[claim.relation, claim.stance, claim.document_key].setdefault(claim.sentence, source)
    return sorted((_with_repeats(*same.values()) for same in alike.values()), key=_worse)


def _with_repeats(first: Source, *rest: Source) -> Source:
    return replace(first, repeats=tuple(source for source in rest if source.claim.sentence))


def _worse(source: Source) -> tuple[object, ...]:
    """An article on either concept is a better source than one that names them in passing."""
    claim, document = source.claim, source.document
    lacks = not claim.cause_phrase, not document.url, not document.title
    title = set(re.findall(r"\w+", document.title.lower()))
    in_passing = not any(title.issuperset(end.split()) for end in (source.cause, source.effect))
    narrowness = (claim.cause_lineage + claim.effect_lineage).count(" ")
    return claim.stance != ClaimStance.ASSERTED, *lacks, in_passing, narrowness, claim.number


def _escaped(text: str) -> str:
    return quote(text, safe="").replace("-", "%2D")
