"""One spelling for each label, judge and item, however they were typed or saved."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from causalweb.core.errors import InputError, listed
from causalweb.core.stats.ratings import FEW_LABELS, NO_ANSWER, as_number
from causalweb.core.tables.values import ERROR, SCIENTIFIC, YES_OR_NO, as_ids, whole

# A comma before three digits may mark thousands, so such a label stays text.
_DECIMAL = re.compile(r"(-?\d+)(?:\.|,(?!\d{3}$))(\d+)")
_MARK = re.compile(r"[-–—_.?/*]+|n\.a\.?|missing", re.IGNORECASE)
# Between the options of an answer that has several, but not within brackets.
_BETWEEN_OPTIONS = re.compile(r"\s*[,;|]\s*(?![^(]*\))")


def plain_label(label: str) -> str:
    """Without what saving or typing changes: case, spacing, a full stop, a decimal comma, ".0"."""
    label = unicodedata.normalize("NFKC", label).replace("−", "-").replace("’", "'")
    label = label.rstrip(".!") or label
    if SCIENTIFIC.fullmatch(label):
        label = str(float(label))
    if number := _DECIMAL.fullmatch(label):
        return f"{number[1]}.{number[2].rstrip('0')}".rstrip(".")
    return " ".join(label.casefold().split())


def is_answer(label: str) -> bool:
    return bool(label) and label.casefold() not in NO_ANSWER and not ERROR.fullmatch(label)


def possible_gaps(labels: Collection[str]) -> list[str]:
    """Cells that may be a label or a gap: "NA" among words, -99 on a short scale, or a stray word.

    One word among numbers makes all of them mere names, between which there is no distance.
    """
    if "None" in labels and _numbers(set(labels) - {"None"}):  # Python's, or the word
        return ["None"]
    answers = _plain_answers(labels)
    words = [label for label, plain in answers.items() if as_number(plain) is None]
    if 0 < len(words) <= FEW_LABELS < len(answers) - len(words):
        return words
    if not (numbers := _numbers(labels)):
        return [label for label in labels if label.casefold() in NO_ANSWER and label[0] != "#"]
    codes = [label for label in numbers if re.fullmatch(r"-9+|99+", numbers[label])]
    rest = [float(numbers[label]) for label in numbers if label not in codes]
    return codes if rest and min(rest) > -8 and max(rest) <= 11 else []


def label_spellings(labels: Counter[str], *, na_is_missing: bool) -> dict[str, str]:
    """The commonest spelling of each label, or "" if it is no answer."""
    gaps, spellings = possible_gaps(labels), dict.fromkeys(labels, "")
    missing = set(gaps if na_is_missing else ())
    kept = {*filter(is_answer, labels), *gaps} - missing
    if numbers := _numbers(labels.keys() - missing):
        _check_codes(numbers)
        return spellings | {label: numbers[label] for label in kept & numbers.keys()}
    plain = {label: plain_label(label) for label in kept}
    if set(plain.values()) <= YES_OR_NO.keys():
        plain = {label: YES_OR_NO[plain[label]] for label in kept}
    options = {label: tuple(_BETWEEN_OPTIONS.split(plain[label])) for label in kept}
    _check_orders(set(options.values()))
    commonest: dict[frozenset[str], str] = {}
    for label in sorted(kept, key=lambda label: (-labels[label], len(label), label)):
        commonest.setdefault(frozenset(options[label]), label)
    return spellings | {label: commonest[frozenset(options[label])] for label in kept}


def name_spellings(uses: Iterable[tuple[str, str]]) -> tuple[dict[str, str], list[list[str]]]:
    """The commonest spelling of each name, given each use of it and what it was used with.

    Spellings that were used with the same thing stay apart, and are listed.
    """
    company: dict[str, set[str]] = defaultdict(set)
    for name, other in uses:
        company[name].add(other)
    groups = defaultdict(list)
    for name in sorted(company, key=lambda name: (-len(company[name]), name)):
        groups[whole(" ".join(unicodedata.normalize("NFKC", name).casefold().split()))].append(name)
    spellings: dict[str, str] = {}
    met, ids = [], as_ids(company)
    for names in groups.values():
        sets = [company[name] for name in names]
        if have_met := len(names) > 1 and sum(map(len, sets)) > len(set().union(*sets)):
            met.append(names)
        spellings |= {name: name if have_met else ids[names[0]] for name in names}
    return spellings, met


def _numbers(labels: Collection[str]) -> dict[str, str]:
    """Each answer as a plain number, if all are numbers."""
    plain = _plain_answers(labels)
    return plain if all(as_number(number) is not None for number in plain.values()) else {}


def _plain_answers(labels: Collection[str]) -> dict[str, str]:
    """Without mere marks, which are gaps among numbers."""
    answers = (label for label in labels if is_answer(label) and not _MARK.fullmatch(label))
    return {label: plain_label(label) for label in answers}


def _check_codes(labels: Collection[str]) -> None:
    """Refuse labels such as 1.1 and 1.10, which may be one number or two codes."""
    for label in sorted(labels):
        if re.fullmatch(r"\d+\.[1-9]0", label) and label[:-1] in labels:
            raise InputError(
                f"the labels {listed([label[:-1], label], last='and')} may be one number or two "
                "codes. Write a number in one way, or put a letter in front of codes."
            )


def _check_orders(answers: set[tuple[str, ...]]) -> None:
    """Refuse the same options in two orders, unless some option stands alone as a ticked box."""
    orders = defaultdict(list)
    for options in sorted(answers):
        orders[frozenset(options)].append(",".join(options))
    alone = {options[0] for options in answers if len(options) == 1}
    if not any(options & alone for options in orders if len(options) > 1):
        for spelled in orders.values():
            if len(spelled) > 1:
                raise InputError(
                    f"the labels {listed(spelled, last='and')} may be one set of options, or two "
                    "orders. Write a set in one order, or put > between options that are ranked."
                )
