"""A second parse for a sentence whose verb was taken for a noun: "wind and rain cause floods".

The verb gives way to one that can be nothing else, and the sentence takes over that parse.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from causalweb.core.parsing.pipeline import load_pipeline

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_PARSE: list[int | str] = ["TAG", "POS", "HEAD", "DEP"]


def parse_as_verbs(sentences: Sequence[Sequence["Token"]]) -> None:
    """Each entry holds the tokens of one sentence that must be verbs in the present tense."""
    parses = load_pipeline().pipe(map(_with_stand_ins, sentences))
    for verbs, parse in zip(sentences, parses, strict=True):
        doc = verbs[0].doc
        doc.from_array(_PARSE, parse.to_array(_PARSE))  # type: ignore[arg-type]
        for token, parsed in zip(doc, parse, strict=True):
            token.lemma = parsed.lemma if token not in verbs else token.lemma


def _with_stand_ins(verbs: Sequence["Token"]) -> "Doc":
    from spacy.tokens import Doc

    doc = verbs[0].doc
    words = [token.text for token in doc]
    for verb in verbs:
        stand_in = "belong" if verb.nbor().tag_ in ("IN", "TO") else "bring"
        words[verb.i] = stand_in + "s" * verb.lower_.endswith("s")
    return Doc(doc.vocab, words, [bool(token.whitespace_) for token in doc])
