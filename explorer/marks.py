"""A statement or a claim as HTML, with its cue, its cause and its effect marked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from causalweb.core import text
from causalweb.core.network.search import whole_word
from causalweb.networks.models import Claim, Statement

_MARK = '<mark class="{}">{}</mark>'
# How many places of a phrase in its sentence are tried.
_REPEATS = 8


def marked(
    statement: Statement | text.Statement, lexicon: text.Lexicon, cause: str, effect: str
) -> SafeString:
    """The words that stand for `cause` and `effect` in their spans are set in bold."""
    spans = [
        (tuple(statement.cause_span), "cause", cause),
        (tuple(statement.cue_span), "cue", ""),
        (tuple(statement.effect_span), "effect", effect),
    ]
    sentence = statement.sentence
    marks = (
        (start, end, part, _joined(list(_emphasised(sentence[start:end], term, lexicon))))
        for (start, end), part, term in spans
    )
    return _with_marks(sentence, marks)


def marked_claim(claim: Claim) -> SafeString:
    """Its sentence, or without one its phrases and cue, which need not have stood side by side."""
    if not (sentence := claim.sentence):
        return format_html_join(" … ", _MARK, claim.wording)
    places = _places(sentence, claim.wording)
    return _with_marks(sentence, ((*place, sentence[place[0] : place[1]]) for place in places))


def _with_marks(sentence: str, marks: Iterable[tuple[int, int, str, str]]) -> SafeString:
    """Each mark is a start, an end, a part's name and its content. One that overlaps is dropped."""
    pieces, done = [], 0
    for start, end, part, content in sorted(marks):
        if start >= done:
            pieces += [sentence[done:start], format_html(_MARK, part, content)]
            done = end
    return _joined([*pieces, sentence[done:]])


def _places(sentence: str, wording: list[tuple[str, str]]) -> list[tuple[int, int, str]]:
    """Where a text occurs twice, take the places that lie closest together."""
    found = (
        [(*match.span(), part) for match in re.finditer(whole_word(text), sentence)][:_REPEATS]
        for part, text in wording
    )
    choices = product(*filter(None, found))
    return list(min(choices, key=lambda places: places and max(places)[1] - min(places)[0]))


def _emphasised(span: str, term: str, lexicon: text.Lexicon) -> Iterator[str]:
    done = 0
    for word in lexicon.words(span) if term else ():
        if word.lemma in term.split():
            yield span[done : word.start]
            yield format_html("<b>{}</b>", word.text)
            done = word.end
    yield span[done:]


def _joined(pieces: Sequence[str]) -> SafeString:
    return format_html_join("", "{}", ([piece] for piece in pieces))
