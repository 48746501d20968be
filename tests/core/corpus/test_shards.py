import zipfile
from dataclasses import dataclass, field

import pytest

from causalweb.core.corpus import map_corpus, readers
from causalweb.core.errors import Conflict, InputError

LINES = "".join(f"This is the sentence with the number {n:09}.\n" for n in range(300))


class Killed(Exception):
    pass


@dataclass
class Echo:
    dies_after: int = -1
    version: int = 1
    seen: list = field(default_factory=list)

    def __call__(self, texts):
        text = "\n".join(text.content for text in texts)
        if len(self.seen) == self.dies_after:
            raise Killed
        self.seen.append(text)
        return text

    def recipe(self):
        return {"version": self.version}


@pytest.fixture
def run(tmp_path, small_batches):
    def run(job, *paths, **options):
        with map_corpus(job, paths, step="", work_folder=tmp_path / "work", **options) as mapped:
            return [shard.load() for shard in mapped.shards], mapped.recipe

    return run


def test_work_resumes_from_its_finished_shards_and_then_clears_up(run, write, tmp_path):
    path = write("a.txt", LINES)
    with pytest.raises(Killed):
        run(Echo(dies_after=4), path)
    shards, _ = run(again := Echo(), path)
    assert "\n".join(shards).split() == LINES.split()
    assert again.seen == shards[4:]
    assert not list((tmp_path / "work").iterdir())


@pytest.mark.parametrize("changed", ["file", "recipe", "readers"])
def test_stale_shards_are_not_used(run, write, monkeypatch, changed):
    with pytest.raises(Killed):
        run(Echo(dies_after=4), path := write("a.txt", LINES))
    if changed == "file":
        write("a.txt", "First.\n" + LINES)
    if changed == "readers":
        monkeypatch.setattr(readers, "VERSION", readers.VERSION + 1)
    again = Echo(version=1 + (changed == "recipe"))
    assert run(again, path)[0] == again.seen


def test_a_file_that_breaks_late_is_skipped_whole_and_recorded(run, write):
    good, bad = write("good.txt", "Rain."), write("bad.txt", LINES.encode() + b"\0")
    with pytest.raises(InputError, match=r"bad\.txt, line 301"):
        run(Echo(), good, bad)
    shards, recipe = run(Echo(), good, bad, write("c.pdf", "x"), skip_broken=True)
    assert shards == ["Rain."]
    assert [source["name"] for source in recipe["sources"]] == ["good.txt"]
    assert [file["name"] for file in recipe["skipped"]] == ["bad.txt", "c.pdf"]
    assert recipe["skipped"][0]["problem"].startswith("bad.txt, line 301: this is not text")
    with pytest.raises(InputError, match="Every file is broken"):
        run(Echo(), bad, skip_broken=True)


def test_a_recipe_names_no_folder_of_this_machine(run, write, tmp_path):
    good, bad = write("in/good.txt", "Rain."), write("in/deep/bad.txt.gz", "Rain.")
    with zipfile.ZipFile(archive := tmp_path / "books.zip", "w") as books:
        books.writestr("rotten.txt", "Rain.")
    archive.write_bytes(archive.read_bytes().replace(b"Rain.", b"Ruin."))
    paths = good.parent, bad.as_uri(), f"zip://*.txt::{archive}"
    _, recipe = run(Echo(), *paths, skip_broken=True)
    names = [file["name"] for file in recipe["skipped"]]
    assert names == ["bad.txt.gz", "deep/bad.txt.gz", "zip://rotten.txt"]
    assert str(tmp_path) not in str(recipe)


def test_the_same_work_does_not_run_twice_at_once(run, write, tmp_path):
    path = write("a.txt", "Rain.")
    with map_corpus(Echo(), [path], step="", work_folder=tmp_path / "work"):
        with pytest.raises(Conflict, match="already under way"):
            run(Echo(), path)
        assert run(Echo(), path, label="another")[0] == ["Rain."]
