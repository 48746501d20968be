"""What the title of a column in a wide table says: that it is a judge, an item, or neither."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from causalweb.core.tables.table import words_of
from causalweb.core.text import default_lexicon
from causalweb.core.text.wordlists import GIVEN_NAMES, word_set

JUDGE_WORDS = (
    *("judge", "rater", "annotator", "coder", "worker"),
    *("observer", "labeler", "labeller", "reviewer"),
)
LABEL_WORDS = ("label", "rating", "response", "answer", "annotation", "judgment", "judgement")

_ITEM_WORDS = word_set("q qid question item sentence pair stimulus example trial")
# Columns so titled are never a judge's, even though they hold labels.
_REFERENCE_WORDS = word_set("gold truth majority consensus adjudicated adjudication unnamed")
_REMARK_WORDS = word_set("comment comments note notes feedback")
_RESPONDENT_WORDS = word_set("agree consent participate age gender you your")
# Where the dictionary would mislead: names that are also words, and words that it lacks.
_NAMES = GIVEN_NAMES | word_set("""
    amber art bill carol chen dawn don drew eve faith fay gene grace guy heather holly iris ivy jay
    joy june kit lily mark nick pat raj ray rob robin rose ruby sue victor wang wei
""")
_UNLISTED = word_set("""
    acc adj agg all avg cond conf dataset diff email gt id idx maj max med n no nr num pred ref rt
    sd std stdev timestamp url var vs y
""")


class Likeness(IntEnum):
    """How much a title is like a judge's."""

    SERIES = 1  # "student 1", but also "seconds 1"
    NAME = 2  # "Ann", "J1"
    ROLE = 3  # "Rater 1", "label_ann"


class Family(NamedTuple):
    """What the titles of several columns have in common."""

    likeness: Likeness
    words: tuple[str, ...]


def family_of(title: str) -> Family | None:
    """The family of a column's title, or None for an ordinary word such as "Final"."""
    words = words_of(re.sub(rf"(?i)^({'|'.join(JUDGE_WORDS)})([a-z])$", r"\1 \2", title))
    roles = tuple(word for word in words if word in (*JUDGE_WORDS, *LABEL_WORDS))
    rest = ["0" if word.isdigit() else word for word in words if word not in roles]
    if "@" in title:
        return Family(Likeness.NAME, ())
    # A word after the number says what the column holds of that judge, as in "rater1_ms".
    if rest and "0" not in rest[:-1] and _is_name(rest):
        if roles:
            return Family(Likeness.ROLE, roles)
        return Family(Likeness.NAME, tuple(rest) if "0" in rest else ())
    return Family(Likeness.SERIES, (*roles, *rest)) if "0" in rest else None


def is_titled_judge(title: str) -> bool:
    family = family_of(title) if re.search("|".join(JUDGE_WORDS), title.casefold()) else None
    return bool(family and family.likeness is Likeness.ROLE)


def is_numbered_item(title: str) -> bool:
    """Such as "Q1" or "item_12"."""
    words = words_of(title)
    return not _ITEM_WORDS.isdisjoint(words) and any(map(str.isdigit, words))


def is_set_aside(title: str) -> bool:
    """Whether the title is that of gold labels, a verdict on the answers, or remarks."""
    words = words_of(title)
    return 0 < len(words) <= 3 and words[0] in _REFERENCE_WORDS | _REMARK_WORDS


def is_remark(title: str) -> bool:
    return not _REMARK_WORDS.isdisjoint(words_of(title)[-1:])


def about_respondent(questions: Sequence[str]) -> set[str]:
    """The few of a survey's questions that may ask about whoever answers, and not about an item."""
    personal = [text for text in questions if not _RESPONDENT_WORDS.isdisjoint(words_of(text))]
    return set(personal) if len(personal) < len(questions) / 2 else set()


def _is_name(words: Sequence[str]) -> bool:
    """Whether the words look like a person's name. A surname may be any word."""
    return not _is_ordinary(words[0]) and (len(words[0]) > 2 or not any(map(_is_ordinary, words)))


def _is_ordinary(word: str) -> bool:
    if word in _UNLISTED:
        return True
    return len(word) > 2 and word not in _NAMES and bool(default_lexicon().terms(word))
