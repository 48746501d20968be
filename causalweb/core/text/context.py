"""The words around a cue, and whether they assert its link, deny it or ask about it."""

import re
from enum import StrEnum
from itertools import dropwhile

from causalweb.core.text.sentences import is_question
from causalweb.core.text.wordlists import word_set

_REACH = 60
# The pattern matches reversed text too, which is how the words before a cue are found.
_TOKEN = r"\w++(?:'\w++)*+|--|\S"
_TOKENS = re.compile(_TOKEN)
_NEXT_TWO = re.compile(rf" ?({_TOKEN}|) ?({_TOKEN}|)")

_NEGATIONS = word_set("""
    not never cannot neither nor without unlikely no nothing none
    doesnt dont didnt cant wont isnt
""")
# What may stand between a negation and the cue: "is not known to have ever caused".
_BRIDGES = word_set("""
    be been have has had to always ever often even longer itself themselves by in seem seems
    appear appears known thought believed shown proven proved found likely expected going
""")
# "Not only causes" asserts the link, and adds to it.
_ADDITIVE = word_set("only merely simply solely entirely wholly purely surprisingly")
_NO_BRIDGES = _ADDITIVE | _NEGATIONS
_OPENS_A_QUESTION = re.compile(
    r"\W*(?:(?:why|how) )?(?:does|did|(?<=\w )do|can|could|is|are) (?!not )"
)
# These govern a whole clause, so they reach the cue unless a new clause starts first.
_REST_OF_CLAUSE = r"(?:(?! but | and | because )[^,;:])*$"
_DOUBTED = re.compile(
    r"\b(?:whether|(?:ask\w*|wonder\w*|know|unclear|unknown|sure|see|determine) if|knows? what) "
    + _REST_OF_CLAUSE
)
_REFUTED = re.compile(
    r"(?:\bno (?:\w+ )?(?:evidence|proof)|\bmyth|\bmisconception|(?:not|n't) true"
    r"|(?:not|n't) (?:think|believe|mean)) " + _REST_OF_CLAUSE
)
# Quick first tests, which spare most clauses the two slower patterns above.
_MAY_DOUBT = re.compile("whether |what |if ")
_MAY_REFUTE = re.compile("no |not |n't |myth |misconception ")
_NO_SUBJECT = re.compile(r"\W*(?:no(?! doubt| wonder)|neither|none of the) (?:\w+ ){1,3}$")


class Stance(StrEnum):
    ASSERTED = "asserted"
    DENIED = "denied"
    ASKED = "asked"


class Context:
    """The two words or marks on each side of a cue, nearest first, with "" where there is none."""

    __slots__ = ("_ahead", "_behind", "after", "before", "words")

    def __init__(self, sentence: str, start: int, end: int) -> None:
        """`sentence` is in lower case, with single spaces and straight apostrophes."""
        self.words = sentence[start:end]
        self._behind = sentence[:start][: -_REACH - 1 : -1]
        self._ahead = sentence[end : end + _REACH]
        behind, ahead = _NEXT_TWO.match(self._behind), _NEXT_TWO.match(self._ahead)
        assert behind
        assert ahead
        self.before: tuple[str, ...] = behind[1][::-1], behind[2][::-1]
        self.after: tuple[str, ...] = ahead.groups()

    def all_before(self) -> list[str]:
        """Like `before`, for the few rules that look further."""
        return [token[::-1] for token in _TOKENS.findall(self._behind)]

    def all_after(self) -> list[str]:
        return _TOKENS.findall(self._ahead)


def stance_of(sentence: str, start: int, context: Context, *, verbal: bool) -> Stance:
    """`sentence` is in lower case, and its cue is at `start`.

    A `verbal` cue is its clause's verb, so whatever doubts or denies the clause reaches it. In
    "I don't believe him because he lied", nothing denies "because".
    """
    if is_question(sentence) or _OPENS_A_QUESTION.match(sentence):
        return Stance.ASKED
    # "Leads to no harm" denies a link, but "due to no rain" names a cause.
    if _is_negated(context, verbal=verbal and context.words != "due to"):
        return Stance.DENIED
    if verbal:
        clause = sentence[max(0, start - 120) : start]
        if _MAY_DOUBT.search(clause) and _DOUBTED.search(clause):
            return Stance.ASKED
        if _MAY_REFUTE.search(clause) and _REFUTED.search(clause):
            return Stance.DENIED
        if _NO_SUBJECT.match(sentence, 0, start):
            return Stance.DENIED
    return Stance.ASSERTED


def _is_negated(context: Context, *, verbal: bool) -> bool:
    if "not" in context.words and "not" in context.words.split():
        return not _ADDITIVE.intersection(context.words.split())
    if verbal and context.after[0] in ("no", "neither"):
        return context.after[1] not in ("more", "less", "fewer", "end", "small", "little")
    if _is_bridge(word := context.before[0]):
        word = next(dropwhile(_is_bridge, context.all_before()), "")
    if word in ("fail", "fails", "failed"):
        return context.before[0] == "to"
    if verbal:
        return word in _NEGATIONS or word.endswith("n't")
    # In "I didn't because I was ill" it is a verb left unsaid that is negated.
    return word in ("not", "never", "neither", "nor", "isn't", "wasn't", "aren't", "weren't")


def _is_bridge(word: str) -> bool:
    return word in _BRIDGES or (word.endswith("ly") and word not in _NO_BRIDGES)
