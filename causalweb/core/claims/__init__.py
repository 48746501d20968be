"""From English sentences to claims about concepts, and from claims to links."""

from causalweb.core.claims.claim import Claim, ClaimStance, Relation, SourcedClaim
from causalweb.core.claims.extractor import ClaimExtractor
from causalweb.core.claims.patterns import PatternSet, load_patterns

__all__ = [
    "Claim",
    "ClaimExtractor",
    "ClaimStance",
    "PatternSet",
    "Relation",
    "SourcedClaim",
    "load_patterns",
]
