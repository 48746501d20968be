"""The prose in a MediaWiki article's markup."""

import re
from itertools import pairwise

from mwparserfromhell import nodes, parse
from mwparserfromhell.wikicode import Wikicode

from causalweb.core.text.wordlists import word_set

# This marks where something was taken out, so that the words on its two sides stay apart.
_GAP = "\0"
_GAP_IN_WORD = re.compile(r"\0(?<=\w\0)\0*+(?=\w)")
_STYLES_AND_SWITCHES = re.compile("''+|__[A-Z]+__")
_NOT_A_WORD = re.compile(r"\s*(?:file|image|category)\s*:", re.IGNORECASE)

_NOT_PROSE = word_set("""
    ref references table caption figcaption gallery imagemap mapframe graph timeline math chem ce
    hiero score source syntaxhighlight categorytree inputbox templatedata includeonly
""")
_BLOCKS = word_set("blockquote center dd div dt h1 h2 h3 h4 h5 h6 hr li p poem")

# A dump's templates are programs, which only MediaWiki can run. These are the English Wikipedia's
# commonest within a sentence, by what they show.
_SHOW_FIRST = word_set("abbr ill tooltip vanchor")
_SHOW_LAST = word_set("big em lang mvar nobr nowrap sic small smallcaps strong transl w")
_QUOTATIONS = word_set("blockquote bquote cquote quotation quote")
_MEASURES = word_set("convert cvt")
_MARKS = {"'": "'", "'s": "'s", "mdash": "—", "ndash": "–", "snd": " – ", "spaced ndash": " – "}
_NOTE = re.compile(r"(?:anchor|cit|clarif|cn$|efn|fact$|harv|ipa|note|r$|ref|rp$|sfn|#)")
_AFTER_A_WORD = re.compile(r"[\w,] $")
_BEFORE_A_WORD = re.compile(r" [a-z]")


def article_text(wikitext: str) -> str:
    # One unclosed run of italics would make the parser give up on all the markup around it.
    code = parse(_STYLES_AND_SWITCHES.sub("", wikitext), skip_style_tags=True)
    text = _GAP_IN_WORD.sub(" ", _prose(code)).replace(_GAP, "")
    return text.encode(errors="replace").decode()  # An entity can spell half a surrogate pair.


def _prose(code: Wikicode) -> str:
    pieces, before = [], ""
    for node, following in pairwise([*code.nodes, None]):
        if isinstance(node, nodes.Template):
            after = following.value if isinstance(following, nodes.Text) else ""
            leads_words = not before[-1:].strip() and _BEFORE_A_WORD.match(after)
            piece = _template(node, as_word=bool(_AFTER_A_WORD.search(before[-2:]) or leads_words))
        else:
            piece = _node(node)
        before = before[-2:] + piece
        pieces.append(piece)
    return "".join(pieces)


def _node(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            return node.value
        case nodes.HTMLEntity():
            return node.normalize()
        case nodes.Comment():
            return ""
        case nodes.Heading():
            return _prose(node.title)
        case nodes.Wikilink() if not _NOT_A_WORD.match(str(node.title)):
            return _prose(node.text or node.title)
        case nodes.ExternalLink() if node.title:
            return _prose(node.title)
        case nodes.Tag():
            return _tag(node)
    return _GAP


def _tag(tag: nodes.Tag) -> str:
    name = str(tag.tag).lower()
    if name in _NOT_PROSE:
        return _GAP
    if name == "br":
        return " "
    edge = "\n" if name in _BLOCKS else _GAP if name == "sup" else ""
    return edge + _prose(tag.contents) + edge if tag.contents else edge


def _template(template: nodes.Template, *, as_word: bool) -> str:
    """A template's text. An unknown one shows its only argument if it stands `as_word`."""
    name = _prose(template.name).strip().lower().replace("_", " ")
    named = {str(param.name).strip(): param.value for param in template.params}
    values = [value for key, value in named.items() if key.isdigit()]
    if name in _MARKS:
        return _MARKS[name]
    if name in _QUOTATIONS and (quotation := named.get("text") or named.get("1")):
        return f"\n{_prose(quotation)}\n"
    if name in _MEASURES:
        shown = values[:2]
    elif name in _SHOW_FIRST:
        shown = values[:1]
    elif name in _SHOW_LAST or (as_word and len(named) == 1 and not _NOTE.match(name)):
        shown = values[-1:]
    else:
        shown = []
    return " ".join(map(_prose, shown)) or _GAP
