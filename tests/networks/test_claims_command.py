import pytest
from django.core.management import CommandError, call_command

from tests.planted import need_pipeline

KEYS = "relation", "cause", "effect", "stance", "hedged"


@pytest.fixture(autouse=True)
def _pipeline():
    need_pipeline()


def test_a_text_gives_its_claims_without_a_database(command):
    [claim] = command("claims", "Yeast may be needed for fermentation.")
    assert [claim[key] for key in KEYS] == ["needed", "yeast", "fermentation", "asserted", True]
    assert "line" not in claim


def test_a_file_gives_each_claims_line(command, tmp_path):
    path = tmp_path / "texts.txt"
    path.write_text("Rain causes floods.\r\n\r\nNo cue.\r\nDams prevent floods.\r\n", "utf-16")
    found = [(claim["line"], claim["cause"]) for claim in command("claims", "--file", path)]
    assert found == [(1, "rain"), (4, "dam")]


def test_claims_are_worded(capsys):
    call_command("claims", "Yeast is needed for fermentation. Tea may not cause gout.")
    call_command("claims", "It rained.")
    assert capsys.readouterr().out.splitlines() == [
        "yeast IS NEEDED FOR fermentation  (needed for)",
        "tea CAUSES gout  (cause, hedged, denied)",
        "The text holds no claim.",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "required"), ([" "], "empty"), (["--file", "absent.txt"], "no such file")],
)
def test_no_text_is_an_error(command, arguments, message):
    with pytest.raises(CommandError, match=message):
        command("claims", *arguments)
