"""The tags and filters of the explorer's templates: addresses, and sentences with their marks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from urllib.parse import urlencode

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from causalweb.core import text
from causalweb.core.network.search import whole_word
from causalweb.networks.corpora import CORPORA
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Claim, Network, Statement
from causalweb.networks.runs import harvest_under_way
from causalweb.web.numbers import significant
from explorer.limits import longer
from explorer.parameters import TEXTS
from explorer.queries.terms import Terms

_MARK = '<mark class="{}">{}</mark>'
# How many places of a phrase in its sentence are tried.
_REPEATS = 8

register = template.Library()
register.filter("more", longer)


@register.simple_tag(takes_context=True)
def term_url(context: Context, term: str) -> str:
    return context["addresses"].term(term)


@register.simple_tag(takes_context=True)
def edge_url(context: Context, cause: str, effect: str) -> str:
    return context["addresses"].edge(cause, effect)


@register.simple_tag(takes_context=True)
def downloads(context: Context, route: str, *terms: str, **changes: object) -> SafeString:
    """Links to a list's route, as JSON and as CSV, with the page's parameters."""
    query = {**context["request"].GET.dict(), **changes}
    query = {name: value for name, value in query.items() if value != "" and name != "page"}
    addresses = (
        reverse(f"api:explorer:{route}", args=[context["network"].name, *terms], query=asked)
        for asked in (query, {**query, "format": "csv"})
    )
    links = '<span class="downloads"><a href="{}">JSON</a> <a href="{}">CSV</a></span>'
    return format_html(links, *addresses)


@register.simple_tag(takes_context=True)
def in_network(context: Context, name: str) -> str:
    """This page, in another network."""
    match, query = context["request"].resolver_match, context["request"].GET.copy()
    query.pop("page", None)
    if query.get("other") == name:  # the two networks of a comparison change places
        query["other"] = context["network"].name
    view = match.view_name if match.kwargs else "explorer:network"
    return reverse(view, kwargs={**match.kwargs, "network": name}, query=query)


@register.simple_tag(takes_context=True)
def instead(context: Context, terms: Terms) -> SafeString:
    """A link to this page with other terms, each in the place where the page takes it."""
    match, query = context["request"].resolver_match, context["request"].GET.dict()
    places = match.kwargs
    if match.url_name == "search":
        query["q"] = " -> ".join(terms.values())
    elif terms.keys() <= places.keys():
        places = places | terms
    else:
        query |= terms
    address = reverse(match.view_name, kwargs=places, query=query)
    return format_html('<a href="{}">{}</a>', address, " → ".join(terms.values()))


@register.simple_tag(takes_context=True)
def respelled(context: Context, word: str, term: str) -> str:
    """This page, with a term in the place of one word of its texts."""
    query = context["request"].GET.dict()
    for name in query.keys() & TEXTS:
        query[name] = re.sub(whole_word(word), lambda _: term, query[name])
    return f"?{urlencode(query)}"


@register.simple_tag
def harvest_offer() -> dict[str, object]:
    """The catalog's first corpus, and the network or the run that already has its name."""
    corpus = CORPORA[0]
    network = Network.objects.filter(name=corpus.key).first()
    return {"corpus": corpus, "network": network, "run": harvest_under_way(corpus.key)}


@register.simple_tag
def figure_cell(colour: str, value: float, top: float) -> SafeString:
    """A table cell with a figure, and a bar for its share of the largest."""
    cell = '<td class="number barred {}" style="--share: {}">{}</td>'
    return format_html(cell, colour, f"{value / top:.2f}", significant(value))


@register.filter
def network_name(network: Network | str) -> SafeString:
    """A name that is cut short where it has no room, with the whole as its title."""
    return format_html('<span class="network-name" title="{0}">{0}</span>', network)


@register.simple_tag(takes_context=True)
def url_with(context: Context, page: str, **query: object) -> str:
    """A page of this network, with a query."""
    return reverse(page, args=[context["network"].name], query=query)


@register.simple_tag(takes_context=True)
def correction_url(context: Context, page: str, **query: object) -> str:
    """The form for a correction, which comes back to this page."""
    return url_with(context, f"networks:{page}", **query, next=context["request"].get_full_path())


@register.simple_tag(takes_context=True)
def with_length(context: Context, name: str, length: int) -> str:
    """This page, with one of its lists at another length. That one is named last."""
    query = context["request"].GET.copy()
    query.pop(name, None)
    query[name] = length
    return f"?{query.urlencode()}"


@register.filter
def site(url: str) -> str:
    """What stands between the scheme and the path. `urlsplit` refuses some stored URLs."""
    return url.split("/")[2].removeprefix("www.")


@register.simple_tag(takes_context=True, name="sentence")
def marked_statement(
    context: Context, statement: Statement | text.Statement, cause: str = "", effect: str = ""
) -> SafeString:
    """The words that stand for `cause` and `effect` in their spans are set in bold."""
    spans = [
        (tuple(statement.cause_span), "cause", cause),
        (tuple(statement.cue_span), "cue", ""),
        (tuple(statement.effect_span), "effect", effect),
    ]
    sentence, lexicon = statement.sentence, counts_of(context["network"]).lexicon
    marks = (
        (start, end, part, _joined(list(_emphasised(sentence[start:end], term, lexicon))))
        for (start, end), part, term in spans
    )
    return _with_marks(sentence, marks)


@register.filter("marked")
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
