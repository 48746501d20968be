import pytest

from causalweb.core.errors import InputError
from causalweb.core.evaluation import evaluate
from causalweb.core.systems.answers import read_answers
from tests.evaluation.conftest import choice, pairs

ITEMS = [choice(key, "Mud.", "Rain.", "Sun.", "1") for key in "123"]


def read(tmp_path, text, items=ITEMS):
    (path := tmp_path / "model.csv").write_text(text)
    return read_answers(path, items)


@pytest.mark.parametrize(
    "text",
    [
        "1 1 0\n2 0 1\n3 1 0\n",
        "\n3\t1\t0\r\n2\t0\t1\r\n1\t1\t0\r\n",
        "id,answer\n1,1\n2,2\n3,1\n",
        "My model\n\nID;Score1;Score2\n1;0,9;0,1\n2;-2;-1\n3;1e-3;0\n",
    ],
)
def test_each_form_gives_the_same_picks(tmp_path, text):
    assert evaluate(read(tmp_path, text), ITEMS).credits == [1, 0, 1]


def test_answers_to_pairs_need_no_tuning_but_scores_do(tmp_path):
    items = pairs(("rain", "mud", "yes"), ("mud", "rain", "no"))
    answered = evaluate(read(tmp_path, "id,answer\n0,Yes\n1,no\n", items), items).figures
    scored = evaluate(read(tmp_path, "id,score\n0,0.9\n1,0.2\n", items), items).figures
    assert (answered.accuracy.value, scored.accuracy.value, scored.auc.value) == (1, None, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 1 0\n1 0 1\n9 1 0\n", "Missing ids: '2', '3'. Repeated ids: '1'. Unknown ids: '9'."),
        ("1 1 0\n2 0\n3 1 0\n", "line 2: expected an id and 1 0 or 0 1"),
        ("id,score1,score2\n1,nan,0\n2,0,1\n3,0,1\n", "line 2: the score 'nan' is no number"),
        ("id,answer\n1,1\n2,maybe\n3,1\n", "line 3: the answer is 'maybe'"),
        ("id,guess\n1,1\n2,1\n3,1\n", "either score1 and score2 or answer"),
    ],
)
def test_a_bad_file_is_told_its_fault(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
