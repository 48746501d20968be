"""A statement's sentence as HTML, with its cue and spans marked."""

from collections.abc import Iterator, Sequence

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from causalweb.core import text
from causalweb.networks.models import Statement


def marked(
    statement: Statement | text.Statement, lexicon: text.Lexicon, cause: str, effect: str
) -> SafeString:
    """The words that stand for `cause` and `effect` in their spans are set in bold."""
    spans = [
        (tuple(statement.cause_span), "cause", cause),
        (tuple(statement.cue_span), "cue", ""),
        (tuple(statement.effect_span), "effect", effect),
    ]
    pieces, done = [], 0
    for (start, end), part, term in sorted(spans):
        inner = _joined(list(_emphasised(statement.sentence[start:end], term, lexicon)))
        pieces += [statement.sentence[done:start], format_html(_MARK, part, inner)]
        done = end
    return _joined([*pieces, statement.sentence[done:]])


_MARK = '<mark class="{}">{}</mark>'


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
