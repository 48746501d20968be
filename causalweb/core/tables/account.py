"""An account of what was read from a user's file, which pages, commands and routes all give."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypedDict

from causalweb.core.errors import listed, quoted


class Account(TypedDict):
    """`columns` has the title that was read for each role, or a list if there are several."""

    format: str
    sheet: str | None
    columns: dict[str, str | list[str]]
    unread_columns: list[str]
    count_from: int | None
    left_out: dict[str, int]


def account_of(format_name: str) -> Account:
    """The account of a file in a fixed format, which has no columns to match."""
    return Account(
        format=format_name, sheet=None, columns={}, unread_columns=[], count_from=None, left_out={}
    )


def joined(accounts: Sequence[Account]) -> Account:
    """One account of several files. A role whose title differs among them has all its titles."""
    columns: dict[str, list[str]] = {}
    for account in accounts:
        for role, titles in account["columns"].items():
            columns[role] = _distinct([*columns.get(role, ()), *_as_list(titles)])
    firsts = {account["count_from"] for account in accounts} - {None}
    return Account(
        format=", ".join(_distinct(account["format"] for account in accounts)),
        sheet=", ".join(_distinct(filter(None, (a["sheet"] for a in accounts)))) or None,
        columns={role: titles if titles[1:] else titles[0] for role, titles in columns.items()},
        unread_columns=_distinct(title for a in accounts for title in a["unread_columns"]),
        count_from=firsts.pop() if len(firsts) == 1 else None,
        left_out=dict(sum((Counter(a["left_out"]) for a in accounts), Counter())),
    )


def in_words(account: Account) -> list[str]:
    """The account as sentences, for a page or a terminal."""
    sentences = []
    if account["format"] != "table":
        sentences.append(f"Format: {account['format']}.")
    if account["sheet"]:
        sentences.append(f"Sheet: {quoted(account['sheet'])}.")
    if columns := account["columns"].items():
        roles = (f"{role} from {listed(_as_list(titles))}" for role, titles in columns)
        sentences.append(f"Read {'; '.join(roles)}.")
    if account["unread_columns"]:
        sentences.append(f"Not read: {listed(account['unread_columns'])}.")
    if (first := account["count_from"]) is not None:
        sentences.append(f"{first} is the first answer, and {first + 1} the second.")
    return sentences + [f"Left out {n:,}: {reason}." for reason, n in account["left_out"].items()]


def _as_list(titles: str | list[str]) -> list[str]:
    return [titles] if isinstance(titles, str) else titles


def _distinct(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(values))
