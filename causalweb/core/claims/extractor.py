"""From texts to their claims."""

from collections.abc import Iterable, Iterator

from causalweb.core.claims.claim import Claim, ClaimStance, Relation
from causalweb.core.claims.concepts import concept_named
from causalweb.core.claims.patterns import PatternSet
from causalweb.core.parsing.pipeline import load_pipeline
from causalweb.core.text.scan import Scanner

_VERBS = {"cause": Relation.CAUSES, "prevent": Relation.PREVENTS}


class ClaimExtractor:
    # Recipes record it. It changes whenever some sentence would give other claims.
    version = "1"

    def __init__(self, patterns: PatternSet) -> None:
        self._scanner = Scanner(verb + end for verb in _VERBS for end in ("", "s"))

    def sentences(self, text: str) -> Iterator[str]:
        """Those that hold a cue. No other is parsed."""
        return (sentence for sentence, _ in self._scanner.sentences(text))

    def claims_in(self, texts: Iterable[tuple[str, str]]) -> Iterator[list[Claim]]:
        """The claims of each text, which comes with its title and has been through `unwrap`."""
        for text, _ in texts:
            yield [
                Claim(
                    _VERBS[verb.lemma_],
                    concept_named(a.text),
                    concept_named(b.text),
                    ClaimStance.DENIED if "not" in doc.text.split() else ClaimStance.ASSERTED,
                    "can" in doc.text.split(),
                    *(a.text, verb.text, b.text, True, doc.text),
                )
                for doc in load_pipeline().pipe(self.sentences(text))
                for verb in doc
                for a in verb.lefts
                for b in verb.rights
                if verb.lemma_ in _VERBS and (a.dep_, b.dep_) == ("nsubj", "dobj")
            ]
