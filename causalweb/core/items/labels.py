"""The ways in which tables spell a gold answer."""

from collections.abc import Mapping, Sequence

from causalweb.core.errors import InputError, quoted
from causalweb.core.items.kinds import Kind
from causalweb.core.tables import Table

_PAIR = {
    **dict.fromkeys(("yes", "y", "true", "1", "causal"), "yes"),
    **dict.fromkeys(("no", "n", "false", "0", "not causal", "non-causal"), "no"),
}
_BY_WORD = {"first": "1", "a": "1", "second": "2", "b": "2"}
_FROM_ONE = {"1": "1", "2": "2", **_BY_WORD}
_FROM_ZERO = {"0": "1", "1": "2", "-1": None, **_BY_WORD}  # -1: hidden, in Hugging Face's copies

Spellings = Mapping[str, str | None]


def label_spellings(table: Table, kind: Kind, columns: Mapping[str, int]) -> Spellings:
    """What each label of this table means. Answers may be counted from 1 or from 0."""
    if kind is Kind.PAIR or "label" not in columns:
        return _PAIR
    lines = {_plain(row.cells[columns["label"]]): row.line for row in reversed(table.rows)}
    if "0" in lines and "2" in lines:
        problem = (
            f"the labels include both 0 (line {lines['0']}) and 2 (line {lines['2']}). "
            "Write 1 for the first and 2 for the second, and leave an unknown label empty."
        )
        raise InputError(problem, path=table.path, line=max(lines["0"], lines["2"]))
    # SuperGLUE and e-CARE count from 0, which labels that are all 1 would not show.
    published = table.find("choice1", "hypothesis1") == columns["first"]
    return _FROM_ZERO if "0" in lines or (published and "2" not in lines) else _FROM_ONE


def as_answers(labels: Sequence[str], kind: Kind) -> dict[str, str]:
    """The answer that each label spells, or nothing unless every one of them spells one."""
    plain = {label: _plain(label) for label in labels}
    spellings = _PAIR if kind is Kind.PAIR else _FROM_ZERO if "0" in plain.values() else _FROM_ONE
    answers = {label: answer for label in labels if (answer := spellings.get(plain[label]))}
    return answers if len(answers) == len(labels) else {}


def read_label(cells: Mapping[str, str], spellings: Spellings) -> str | None:
    """A row's gold answer, which may also be spelled as the right alternative's own text."""
    if not (label := cells.get("label", "")):
        return None
    if _plain(label) in spellings:
        return spellings[_plain(label)]
    for answer, part in (("1", "first"), ("2", "second")):
        if label.casefold() == cells.get(part, "").casefold():
            return answer
    wanted = "yes or no" if spellings is _PAIR else "1 for the first or 2 for the second"
    raise InputError(f"the label is {quoted(label)}. Write {wanted}, or leave it empty.")


def _plain(label: str) -> str:
    """Lower case, and 1 for the 1.0 that pandas and spreadsheets make of it."""
    whole, _, fraction = label.lower().replace(",", ".").partition(".")
    return label.lower() if fraction.strip("0") else whole
