import re

from hypothesis import given
from hypothesis import strategies as st

from causalweb.core.tables import latex_table


def test_figures_are_set_right_and_words_left():
    table = latex_table(["System", "n"], [["λ_1", "1,000"], ["b", None]], caption="50% & up")
    assert r"\begin{tabular}{lr}" in table
    assert r"$\lambda$\_1 & 1,000 \\" in table
    assert r"\caption{50\% \& up}" in table


@given(st.text(alphabet="\\{}$&#%_^~[]\n input"))
def test_a_cell_stays_one_cell_of_text(text):
    row = latex_table(["a", "b"], [[text, "end"]], caption="").splitlines()[6]
    plain = re.sub(r"\\text(backslash|asciitilde|asciicircum)\{\}|\\[&%$#_{}]|\{[][]\}", "", row)
    assert re.fullmatch(r"[ input]* & end \\\\", plain)
