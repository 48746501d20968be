"""Tables for a paper. They need the LaTeX package booktabs, and no other."""

import re
from collections.abc import Iterable, Sequence

_MATH = {
    **{"<": "<", ">": ">", "|": "|", "−": "-", "±": r"\pm", "×": r"\times", "²": "^2"},
    **{"→": r"\rightarrow", "≤": r"\leq", "≥": r"\geq", "α": r"\alpha", "κ": r"\kappa"},
    **{"λ": r"\lambda", "π": r"\pi", "ρ": r"\rho"},
}
_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"${command}$" for sign, command in _MATH.items()},
        # After a line break, [ and * would be read as its options.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        **{chr(code): " " for code in (*range(32), 127)},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "–": "--",
    }
)
_FIGURE = re.compile(r"[-+−–<\d.,%±()\s]*(to [-+−\d.,%)]+)?")


def escape_latex(text: str) -> str:
    return text.translate(_ESCAPES)


def latex_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, caption: str) -> str:
    """A table environment. Cells are plain text, so round numbers first; None is an empty cell.

    A column of nothing but figures is set flush right.
    """
    body = [["" if cell is None else str(cell) for cell in row] for row in rows]
    columns = "".join(
        "r" if all(_FIGURE.fullmatch(row[column]) for row in body) else "l"
        for column in range(len(header))
    )
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        _line(header),
        r"\midrule",
        *map(_line, body),
        r"\bottomrule",
        r"\end{tabular}",
        rf"\caption{{{escape_latex(caption)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _line(cells: Sequence[str]) -> str:
    return " & ".join(map(escape_latex, cells)) + r" \\"
