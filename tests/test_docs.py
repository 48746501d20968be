"""The manual against the product."""

import importlib
import re
import shutil

import pytest
from django.core.management import get_commands

from causalweb.cli import OUR_PACKAGES
from causalweb.networks.starter import DATA
from tests.conftest import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
REFERENCE = (REPOSITORY / "docs" / "reference.md").read_text()


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text()))
    assert linked == {page.name for page in PAGES[1:]}


def test_the_reference_lists_every_command():
    table = REFERENCE.partition("| Command |")[2].partition("\n\n")[0]
    ours = {name for name, app in get_commands().items() if app.startswith(OUR_PACKAGES)}
    assert set(re.findall(r"`(\w+)", table)) == ours


def test_every_public_name_exists():
    rows = re.findall(r"^\| `(causalweb\.[\w.]+)` \| (.+)", REFERENCE, re.MULTILINE)
    assert rows
    for module, names in rows:
        assert set(re.findall(r"`(\w+)`", names)) <= set(dir(importlib.import_module(module)))


def test_the_python_example_prints_what_its_comments_say(tmp_path, monkeypatch, capsys):
    [example] = re.findall(r"```python\n(.*?)```", REFERENCE, re.DOTALL)
    shutil.copy(DATA / "starter.cwn", tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.+)", example)


def test_the_design_names_files_that_exist():
    named = re.findall(r"`([\w/]+/(?:\w+\.py)?)`", (REPOSITORY / "docs" / "design.md").read_text())
    assert len(named) > 20
    roots = (REPOSITORY, REPOSITORY / "causalweb")
    assert [name for name in named if not any((root / name).exists() for root in roots)] == []
