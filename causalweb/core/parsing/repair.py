"""A second parse for a sentence whose verb was taken for a noun, or whose noun for a verb.

"Wind and rain cause wear" has no word that settles what the others are. So the doubtful ones give
way to words that can be only one thing, and the sentence takes over the parse of that.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from causalweb.core.parsing.pipeline import load_pipeline

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

StandIns = Mapping["Token", str]

_VERBS_BEFORE = {"to": "belong", "in": "occur", "from": "come", "against": "belong"}
_PARSE: list[int | str] = ["TAG", "POS", "HEAD", "DEP"]


def as_verb(token: "Token") -> StandIns:
    verb = _VERBS_BEFORE.get(token.nbor().lower_, "bring")
    return {token: verb + "s" * token.lower_.endswith("s")}


def as_noun(token: "Token") -> StandIns:
    return {token: "infection"}


def as_modifiers(*tokens: "Token") -> StandIns:
    return dict.fromkeys(tokens, "chronic")


def parse_again(sentences: Sequence[StandIns]) -> None:
    """Each entry holds the stand-ins of one sentence, which is changed in place."""
    parses = load_pipeline().pipe(map(_rewritten, sentences))
    for stand_ins, parse in zip(sentences, parses, strict=True):
        doc = next(iter(stand_ins)).doc
        doc.from_array(_PARSE, parse.to_array(_PARSE))  # type: ignore[arg-type]
        for token, parsed in zip(doc, parse, strict=True):
            token.lemma = token.lemma if token in stand_ins else parsed.lemma


def _rewritten(stand_ins: StandIns) -> "Doc":
    from spacy.tokens import Doc

    doc = next(iter(stand_ins)).doc
    words = [stand_ins.get(token, token.text) for token in doc]
    return Doc(doc.vocab, words, [bool(token.whitespace_) for token in doc])
