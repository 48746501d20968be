"""What a feature says on a machine that lacks a part of it."""

import os
import platform
import subprocess
import sys

import pytest

from causalweb.core import classifier
from causalweb.core.corpus.readers import read_batches
from causalweb.core.errors import InputError
from causalweb.core.pretrained import checkpoints
from tests.conftest import REPOSITORY

WITHOUT_THE_PARSER = """
import sys
sys.modules["mwparserfromhell"] = None
import causalweb.core.corpus
"""


def test_only_a_dump_asks_for_its_parser(tmp_path, monkeypatch):
    assert subprocess.run([sys.executable, "-c", WITHOUT_THE_PARSER]).returncode == 0
    monkeypatch.setitem(sys.modules, "mwparserfromhell", None)
    (dump := tmp_path / "a.xml").write_text("<mediawiki/>")
    with pytest.raises(InputError, match=r"WITH_EXTENSION=0 .* -m pip install mwparserfromhell$"):
        next(read_batches(dump))


def test_the_classifier_asks_for_openmp(tmp_path, monkeypatch):
    (tmp_path / "xgboost.py").write_text("raise ValueError('libomp.dylib was not found')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "xgboost", raising=False)
    with pytest.raises(InputError, match="brew install libomp"):
        classifier.boost([], [])


def test_an_intel_mac_is_told_why_it_has_no_models(monkeypatch):
    monkeypatch.setattr(checkpoints, "find_spec", lambda name: None)
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    for machine, words in {"x86_64": "not built for Intel Macs", "arm64": "make models"}.items():
        monkeypatch.setattr(platform, "machine", lambda machine=machine: machine)
        assert words in checkpoints.missing_extra.__wrapped__()


@pytest.mark.parametrize(
    ("target", "words"),
    [("install", "needs PyPI in reach"), ("models", "make models TORCH=torch")],
)
def test_make_takes_wheels_alone_and_says_why_it_cannot(tmp_path, target, words):
    (tmp_path / ".venv" / "bin").mkdir(parents=True)
    failing_pip = '#!/bin/sh\n[ "$2" != pip ] || { echo "only $PIP_ONLY_BINARY"; exit 1; }'
    (python := tmp_path / ".venv" / "bin" / "python").write_text(failing_pip)
    python.chmod(0o755)
    done = ["created", "installed"] if target == "models" else ["created"]
    for name in ["pyproject.toml", "requirements.txt", *(f".venv/{step}" for step in done)]:
        (tmp_path / name).touch()
    made = subprocess.run(
        ["make", "-f", REPOSITORY / "Makefile", target],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
    )
    assert made.returncode != 0
    assert "only :all:" in made.stdout
    assert words in made.stderr
