"""The choice of claims and of patterns, in the harvest's command, form and route."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from causalweb.core.errors import CausalwebError
from causalweb.networks import actions
from causalweb.networks.models import Network
from tests.uploads import send

pytestmark = pytest.mark.django_db

PATTERNS = b"causalweb patterns 1\n[causes]\nA brew B\n"
TEXT = b"Smoking causes lung cancer. Coffee does not cause cancer. Poverty brews resentment."
PAGE, ROUTE = "/networks/-/harvest/", "/api/v1/networks/-/harvest/"


@pytest.fixture
def text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_bytes(TEXT)
    (tmp_path / "mine.patterns").write_bytes(PATTERNS)
    return "a.txt"


def form(patterns=None, **fields):
    own = {"pattern_file": SimpleUploadedFile("mine.patterns", patterns)} if patterns else {}
    return {"name": "mine", "files": SimpleUploadedFile("a.txt", TEXT)} | own | fields


@pytest.mark.parametrize(
    ("options", "stances"),
    [
        ([], {"asserted": 1, "denied": 1}),
        (["--patterns", "mine.patterns"], {"asserted": 2, "denied": 1}),
        (["--no-claims"], {}),
        (["--window", "3"], {}),
    ],
)
def test_the_command(command, text, options, stances):
    result = command("harvest", text, "--name", "mine", *options)
    assert {stance: n for stance, n in result["claim_stances"].items() if n} == stances
    assert result["claims"] == result["links"] == sum(stances.values())
    assert "warning" not in result


def test_without_the_pipeline_the_command_says_what_is_missing(command, text, monkeypatch):
    def fail(progress):
        raise CausalwebError

    monkeypatch.setattr(actions, "find_pipeline", fail)
    result = command("harvest", text, "--name", "mine")
    call_command("harvest", text, "--name", "again", stdout=(output := io.StringIO()))
    assert (result["claims"], result["links"], result["no_pipeline"]) == (0, 0, True)
    for said in (result["warning"], output.getvalue()):
        assert "word pairs but no claims" in said
        assert "python -m spacy download en_core_web_sm" in said


@pytest.mark.parametrize(
    ("fields", "claims"),
    [({}, 2), ({"claims": "false"}, 0), ({"claims": ["false", "true"], "patterns": PATTERNS}, 3)],
    ids=["unsaid", "unticked", "ticked, with patterns"],
)
def test_the_form(staff_client, drain, fields, claims):
    send(staff_client, PAGE, form(**fields))
    drain()
    assert Network.objects.get().claims == claims


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"patterns": PATTERNS + b"brew\n"}, "mine.patterns, line 4: "),
        ({"patterns": PATTERNS, "claims": "false"}, "Patterns are for claims"),
    ],
)
def test_patterns_that_cannot_be_used_are_refused_at_once(staff_client, fields, problem):
    [refusal] = send(staff_client, PAGE, form(**fields)).context["refusals"]
    assert (refusal.field, refusal.message.startswith(problem)) == ("pattern_file", True)
    assert staff_client.post(ROUTE, form(**fields)).json()["detail"].startswith(problem)
