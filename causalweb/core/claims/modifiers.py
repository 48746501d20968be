"""The words before a noun: which of them belong to its concept, and which are names."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import TYPE_CHECKING

from causalweb.core.claims import words
from causalweb.core.claims.concepts import concept_named
from causalweb.core.parsing.grammar import singular
from causalweb.core.text.peoples import names_a_people
from causalweb.core.text.wordlists import GIVEN_NAMES, NAMES, word_set
from causalweb.core.text.wordnet import wordnet

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_MODIFIERS = word_set("compound amod nmod nummod poss npadvmod")
_FUNCTION_WORDS = word_set("ADV DET PRON ADP SCONJ PUNCT SYM NUM")
# What follows one of these is kept, whatever it is.
_BEFORE_LABELS = words.BEFORE_LABELS | {"too"}
_DATE = re.compile(r"\d{4}|\d+(?:st|nd|rd|th)\b|[\d.,$–-]+$")
_DASHES = word_set("- – /")


def modified(noun: "Token", end: int) -> Iterator[tuple[int, str]]:
    """Where the noun's phrase starts, and its concept: one for each of "lung and breast cancer"."""
    before = _before(noun)
    own = noun.doc[noun.i : end]
    *others, last = _listed(before)
    start = before[0].start if before else noun.i
    # The parser reads "light, water and carbon dioxide" as three sorts of dioxide.
    is_apart = _concept([*last, own]) in words.COMPOUNDS and singular(noun) not in words.OUTCOMES
    for choice in filter(None, others):
        shared = last[1:] if len(choice) == 1 else []
        if is_apart and choice[-1].text.lower() in wordnet() and len(others) > 1:
            yield start, _concept(choice)
        else:
            yield start, _concept([*_telling([*choice, *shared], noun), own])
    yield start, _concept([*_telling(last, noun), own])


def is_name(token: "Token") -> bool:
    """Whether it names a person, a place or an organisation. A capital alone does not tell."""
    if is_numeral(token):
        return True
    if not _has_capital(token):
        return False
    if token.lower_ in NAMES or token.lower_ in GIVEN_NAMES:
        return True
    is_known = singular(token) in wordnet()
    if token.pos_ != "PROPN" or singular(token) in words.OUTCOMES:
        return False
    return token.left_edge.i > 0 or (token.i > 0 and not is_known and token.nbor(-1).is_title)


def is_numeral(token: "Token") -> bool:
    """Whether it is a Roman numeral after a name, and not a label as in "type II"."""
    if not token.i or not re.fullmatch(r"[IVX]+\.?", token.text):
        return False
    return _has_capital(token.nbor(-1)) and token.nbor(-1).lower_ not in words.BEFORE_LABELS


def _has_capital(token: "Token") -> bool:
    return token.text[0].isupper() and not token.text.isupper() and token.text.isalpha()


def _before(noun: "Token") -> list["Span"]:
    """The words from its first modifier on. A hyphenated one is several tokens."""
    start = noun.i
    for child in reversed(list(noun.lefts)):
        if child.dep_ in _MODIFIERS or child.lower_ in ("-", "too"):
            start = child.left_edge.i
        elif child.text != "," or child.i == 0 or child.nbor(-1).tag_ not in ("JJ", "VBN", "VBG"):
            break
    doc = noun.doc
    found: list[Span] = []
    for token in doc[start : noun.i]:
        last = doc[token.i - 1]
        if found and not last.whitespace_ and _DASHES & {last.text, token.text}:
            found[-1] = doc[found[-1].start : token.i + 1]
        else:
            found.append(doc[token.i : token.i + 1])
    return list(dropwhile(lambda word: word[0].tag_ in ("DT", "PRP$") or word[0].is_punct, found))


def _listed(modifiers: list["Span"]) -> list[list["Span"]]:
    choices: list[list[Span]] = [[]]
    is_list = any(word[0].pos_ == "CCONJ" for word in modifiers)
    for word in modifiers:
        if is_list and (word[0].pos_ == "CCONJ" or word.text == ","):
            choices.append([])
        else:
            choices[-1].append(word)
    return choices


def _telling(modifiers: list["Span"], noun: "Token") -> list["Span"]:
    """The modifiers that say what kind of thing it is. An event, but no illness, loses its name."""
    is_illness = singular(noun) in words.ILLNESSES or singular(noun) in words.GERMS
    keeps_names = is_illness or singular(noun) not in words.EVENTS
    kept: list[Span] = []
    for word in modifiers:
        text = word.text.lower()
        if word[0].tag_ == "POS":
            is_eponym = is_illness and kept and _has_capital(kept[-1][0])
            kept = [*kept, word] if is_eponym else []
        elif (
            text in _BEFORE_LABELS
            or text in words.LESS
            or (kept and kept[-1].text.lower() in _BEFORE_LABELS)
        ):
            kept.append(word)
        elif text in words.IDLE or (len(word) == 1 and word[0].pos_ in _FUNCTION_WORDS):
            continue
        elif is_illness or (keeps_names and not _DATE.match(text)) or not _is_proper(word[0], noun):
            kept.append(word)
    return kept


def _is_proper(token: "Token", noun: "Token") -> bool:
    """As in "the Thera eruption" and "the 1906 earthquake"."""
    if not _has_capital(token):
        return token.text[0].isdigit()
    if singular(noun) not in wordnet():
        return False
    if token.lower_ in NAMES or token.lower_ in GIVEN_NAMES or names_a_people(token.lower_):
        return True
    is_known = singular(token) in wordnet()
    if noun.is_title:
        return False  # "Great Depression" is one name
    return token.i > 0 or _has_capital(token.nbor()) or (not is_known and token.pos_ == "PROPN")


def _concept(parts: Sequence["Span"]) -> str:
    """Two parts that touch in the sentence, as "Alzheimer" and "'s" do, stay one word."""
    text = ""
    for before, part in zip([None, *parts], parts, strict=False):
        touches = before is not None and before.end_char == part.start_char
        text += part.text if touches else f" {part.text}"
    return concept_named(text.replace("–", "-"))
