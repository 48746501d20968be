"""The ways in which tables spell an answer, whether a gold label or a model's."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from unicodedata import normalize

from causalweb.core.errors import InputError, quoted
from causalweb.core.items.kinds import Kind
from causalweb.core.tables.values import YES_OR_NO, whole

# SemEval's relations. Only Cause-Effect has a direction for us.
RELATION = re.compile(r"(?:other|([a-z]+-[a-z]+) ?\((e[12]), ?e[12]\))$", re.IGNORECASE)

_PAIR = YES_OR_NO | {"causal": "yes", "not causal": "no", "non-causal": "no"}
_BY_WORD = {
    **dict.fromkeys(("first", "a", "choice1", "cause-effect(e1,e2)"), "1"),
    **dict.fromkeys(("second", "b", "choice2", "cause-effect(e2,e1)"), "2"),
}
_FROM_ONE = {"1": "1", "2": "2", **_BY_WORD}
_FROM_ZERO = {"0": "1", "1": "2", "-1": None, **_BY_WORD}  # -1: hidden, in Hugging Face's copies

Spellings = Mapping[str, str | None]


def first_number(labels: Iterable[str], chosen: int | None, usual: int | None) -> int | None:
    """The number that stands for the first answer, if the labels are numbers.

    A 0 or a 2 among them shows it. Where all are 1, it is the `usual` one, which may be unknown.
    """
    numbers = set(map(_plain, set(labels))) & {"-1", "0", "1", "2"}
    if not numbers or chosen is not None:
        return chosen if numbers else None
    return 1 if "2" in numbers else 0 if numbers & {"-1", "0"} else usual


def spellings_of(kind: Kind, first: object) -> Spellings:
    """What each label means, where `first` is the number of the first answer."""
    return _PAIR if kind is Kind.PAIR else _FROM_ZERO if first == 0 else _FROM_ONE


def as_answers(labels: Sequence[str], kind: Kind) -> dict[str, str]:
    """The answer that each label spells, or nothing unless every one of them spells one."""
    spellings = spellings_of(kind, first_number(labels, None, 1))
    answers = {label: answer for label in labels if (answer := spellings.get(_plain(label)))}
    return answers if len(answers) == len(labels) else {}


def is_other_relation(label: str) -> bool:
    return bool(RELATION.match(label)) and _plain(label) not in _BY_WORD


def read_label(label: str, spellings: Spellings, alternatives: Sequence[str] = ()) -> str | None:
    """The answer that a cell spells, which may also be an alternative's own text."""
    if not label:
        return None
    if _plain(label) in spellings:
        return spellings[_plain(label)]
    texts = [answer for answer, text in enumerate(alternatives, 1) if _plain(text) == _plain(label)]
    if len(texts) == 1:
        return str(texts[0])
    if _plain(label) in ("na", "n/a", "#n/a", "<na>", "nan", "null"):  # how programs write a gap
        return None
    first = int(spellings is _FROM_ONE)
    wanted = f"{first} for the first or {first + 1} for the second"
    wanted = "yes or no" if spellings is _PAIR else wanted
    raise InputError(f"{quoted(label)} is no answer. Write {wanted}, or leave it empty.")


@lru_cache(maxsize=1000)
def _plain(label: str) -> str:
    """Without case, a full stop, the brackets of "(A)", or the decimals of a whole number."""
    label = re.sub(r"^\((\w)\)$", r"\1", normalize("NFKC", label).casefold().removesuffix("."))
    return label.replace(" ", "") if RELATION.match(label) else whole(label)
