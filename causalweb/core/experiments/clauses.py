"""The two clauses that a connective links, found in a parse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from causalweb.core.experiments.samples import Draw, Sentence

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

_CONNECTIVE = re.compile(r"\b(?:because|but)\b|(?<=, )so\b", re.IGNORECASE)
# With one of these beside it, the word starts no clause, or one that is not given as a reason.
_QUALIFIED = re.compile(
    r"\b(?:not|just|only|is|was|are|be|partly|and|or|'s|’s) because|because of|but also"
    r"|, so (?:that|as|far|long|much|many|am|is|are|was|were|do|does|did|has|have|can|will)\b",
    re.IGNORECASE,
)
_SUBJECTS = frozenset(("nsubj", "nsubjpass", "csubj", "expl"))
_MARKS = " ,.!?…;:-–—"


class Clauses(NamedTuple):
    """The (start, end) of each clause in the sentence. The connective stands between them."""

    first: tuple[int, int]
    second: tuple[int, int]


@dataclass(frozen=True)
class ByConnective:
    """Sorts the sentences that have one connective, in their middle, by that word."""

    wanted: tuple[str, ...]

    def __call__(self, sentence: str) -> str | None:
        match _CONNECTIVE.findall(sentence):
            case [word] if word in self.wanted and not _QUALIFIED.search(sentence):
                return word
        return None


def clause_pairs(drawn: Draw, word: str) -> Iterator[tuple[Sentence, str, str]]:
    """Each drawn sentence in which the word links two clauses, with their texts."""
    sentences = drawn.sentences[word]
    texts = [sentence.text for sentence in sentences]
    parses = drawn.parse(linked_clauses, texts, f'Parsing sentences with "{word}"')
    for sentence, text, clauses in zip(sentences, texts, parses, strict=True):
        if clauses:
            yield sentence, text[slice(*clauses.first)], text[slice(*clauses.second)]


def linked_clauses(doc: "Doc") -> Clauses | None:
    """The clauses on the connective's two sides, if each has a subject of its own."""
    found = _CONNECTIVE.search(doc.text)
    if not found or not (word := doc.char_span(*found.span())):
        return None
    stops = [token.i for token in doc if token.text in (";", ":")]
    first = doc[max((i + 1 for i in stops if i < word.start), default=0) : word.start]
    second = doc[word.end : min((i for i in stops if i > word.start), default=len(doc))]
    if has_subject(first) and _opens_with_clause(second):
        return Clauses(bounds(first), bounds(second))
    return None


def has_subject(span: "Span") -> bool:
    return any(t.dep_ in _SUBJECTS and span.start <= t.head.i < span.end for t in span)


def bounds(span: "Span") -> tuple[int, int]:
    """The span's (start, end) in characters, without the marks at its edges."""
    start = span.start_char + len(span.text) - len(span.text.lstrip(_MARKS))
    return start, start + len(span.text.strip(_MARKS))


def _opens_with_clause(span: "Span") -> bool:
    """Whether a clause starts the span, unlike after "but" in "a small but strong dog he likes"."""
    opening = next((token for token in span if not token.is_punct), None)
    heads = [opening, *opening.ancestors] if opening is not None else []
    return any(
        child.dep_ in _SUBJECTS and child.i >= span.start
        for head in heads
        if span.start <= head.i < span.end
        for child in head.children
    )
