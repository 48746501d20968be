"""How fast text becomes a network, each time beside a yardstick from the same run.

python benchmarks/harvest.py DATA [ROW...]

DATA holds corpus/whole/ and formats/. With no ROW, all of them run. `postgres` needs zstd and rg,
and `dask` needs the extra of that name.
"""

import argparse
import json
import logging
import multiprocessing
import os
import re
import resource
import shlex
import signal
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import django

from causalweb.core.claims import ClaimExtractor, load_patterns
from causalweb.core.corpus import harvest
from causalweb.core.corpus.readers import read_batches
from causalweb.core.errors import InputError
from causalweb.core.files import write_bytes
from causalweb.core.parsing.pipeline import load_pipeline
from causalweb.core.text import Extractor, default_lexicon, load_cues

CUE_WORDS = r"\b(because|caus(e|es|ed|ing)|le(ad|ads|d) to|due to|if|thus|therefore|hence|result)\b"
HOSTILE = {
    "no full stop": "rain causes floods and ",
    "cues in every word": "if " * 600 + "so. ",
    "nothing but stops": "e.g. a. ",
    "one endless word": "causes!(",
}


@dataclass
class Watch:
    """Seconds by the clock, and of CPU in this process and the children that it waited for."""

    clock: float = 0
    cpu: float = 0

    @contextmanager
    def running(self) -> Iterator["Watch"]:
        clock, cpu = time.perf_counter(), _cpu_seconds()
        yield self
        self.clock += time.perf_counter() - clock
        self.cpu += _cpu_seconds() - cpu

    def __str__(self) -> str:
        return f"{self.clock:.2f} s, {self.cpu:.2f} s of CPU"

    def against(self, other: "Watch") -> str:
        return f"{self.clock / other.clock:.1f} by the clock, {self.cpu / other.cpu:.1f} by CPU"


def _cpu_seconds() -> float:
    return time.process_time() + sum(os.times()[2:4])


def megabytes_of(data: Path, *, every: int) -> list[str]:
    """An even sample of the corpus, a megabyte at a time."""
    files = sorted((data / "corpus/whole").iterdir())
    batches = (batch for file in files for batch in read_batches(file))
    return [batch.entries[0].content for n, batch in enumerate(batches) if n % every == every // 2]


def size_of(texts: list[str]) -> float:
    return sum(len(text.encode()) for text in texts) / 1e6


def postgres(data: Path, _scratch: Path) -> None:
    """The whole command with --no-claims on 2 workers, against a search for the cues' words."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "causalweb.settings")
    django.setup()
    from causalweb.networks.models import Network
    from causalweb.web.setup import prepare

    prepare()
    corpus, name = data / "corpus/whole", f"benchmark-{uuid.uuid4().hex[:8]}"
    search = f"zstd -dc {shlex.quote(str(corpus))}/*.zst | rg -ic --no-unicode '{CUE_WORDS}'"
    command = f"-m causalweb harvest --no-claims --json --workers 2 --name {name}".split()
    searches = [_timed("sh", "-c", search)[0] for _ in range(5)]
    theirs = sorted(searches, key=lambda watch: watch.clock)[2]
    ours, output = _timed(sys.executable, *command, str(corpus))
    Network.objects.get(name=name).delete()
    print(f"  zstd | rg, the median of five: {theirs}")
    print(f"  harvest, {json.loads(output)['statements']:,} statements: {ours} outside Postgres")
    print(f"  ratio: {ours.against(theirs)}")


def _timed(*command: str) -> tuple[Watch, bytes]:
    with Watch().running() as watch:
        return watch, subprocess.run(command, check=True, capture_output=True).stdout


def statements(data: Path, _scratch: Path) -> None:
    """Text to statements on one core, from empty caches, against spaCy."""
    from spacy.lang.en import English
    from spacy.matcher import Matcher, PhraseMatcher

    cues, nlp, texts = load_cues("paper"), English(), megabytes_of(data, every=4)
    phrases = [nlp(words) for words in {w.words for cue in cues.cues for w in cue.wordings()}]
    by_phrase, by_token = PhraseMatcher(nlp.vocab, attr="LOWER"), Matcher(nlp.vocab)
    by_phrase.add("cue", phrases)
    by_token.add("cue", [[{"LOWER": token.text} for token in phrase] for phrase in phrases])
    extractor, found = Extractor(cues, default_lexicon()), 0
    ours, tokenizer, phrase_matcher, matcher = Watch(), Watch(), Watch(), Watch()
    # They take turns, so that a change in the machine's load falls on all alike.
    for text in texts:
        with ours.running():
            found += sum(1 for _ in extractor.statements(text))
        with tokenizer.running():
            documents = list(map(nlp.tokenizer, text.splitlines()))
        with phrase_matcher.running():
            list(map(by_phrase, documents))
        with matcher.running():  # on a tenth, as it would take minutes
            list(map(by_token, documents[::10]))
        del documents
    size = size_of(texts)
    print(f"  {size:.0f} MB, {found:,} statements: {size / ours.cpu:.1f} MB a CPU second")
    for name, matching in ("PhraseMatcher", phrase_matcher.cpu), ("Matcher", 10 * matcher.cpu):
        theirs = tokenizer.cpu + matching
        print(f"  tokenizer and {name}: {size / theirs:.2f}, ratio: {theirs / ours.cpu:.1f} by CPU")


def claims(data: Path, scratch: Path) -> None:
    """Both layers of a tenth of the text on 2 workers, against spaCy on its sentences with cues."""
    (path := scratch / "tenth.txt").write_text("".join(megabytes_of(data, every=10)), "utf-8")
    extractor = ClaimExtractor(load_patterns())
    texts = (text for batch in read_batches(path) for text in batch.read("", any_language=False)[0])
    sentences = [sentence for text in texts for sentence in extractor.sentences(text.content)]
    # Both sides start their workers, and load the pipeline in each.
    spawning = multiprocessing.get_context("spawn")
    with Watch().running() as theirs, ProcessPoolExecutor(2, spawning) as pool:
        list(pool.map(_parse, [sentences[::2], sentences[1::2]]))
    with Watch().running() as ours, harvest([path], claims=True, workers=2) as result:
        found = sum(result.report.claims.values())
    print(f"  nlp.pipe, {len(sentences):,} sentences: {theirs}")
    print(f"  harvest, {path.stat().st_size / 1e6:.0f} MB, {found:,} claims: {ours}")
    by_clock, by_cpu = theirs.clock / ours.clock, theirs.cpu / ours.cpu
    print(f"  share of spaCy's speed: {by_clock:.0%} by the clock, {by_cpu:.0%} by CPU")


def _parse(sentences: list[str]) -> None:
    for _ in load_pipeline().pipe(sentences):
        pass


def tenfold(data: Path, scratch: Path) -> None:
    """Ten times the text, with distinct sentences, at --memory 8."""
    _tenfold("".join(megabytes_of(data, every=10)), scratch)


def tenfold_claims(data: Path, scratch: Path) -> None:
    """The same with claims, on less text."""
    _tenfold("".join(megabytes_of(data, every=50)), scratch, claims=True)


def _tenfold(text: str, scratch: Path, **options: Any) -> None:
    for copy in range(10):
        # A number makes no new term or claim, so the corpus grows and the network does not.
        numbered = re.sub(r"(?=[.!?]*\n|[.!?] )(?<![.!?\n])", f" {copy}", text)
        (scratch / f"{copy}.txt").write_text(numbered, "utf-8")
    once, once_peak = _apart(scratch / "0.txt", **options)
    ten_times, ten_times_peak = _apart(scratch, **options)
    print(f"  ratio: {ten_times.against(once)}, {ten_times_peak / once_peak:.2f} by peak memory")


def _apart(path: Path, **options: Any) -> tuple[Watch, float]:
    """In a process that inherits neither caches nor a peak of memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_on_one_core, path, memory_mb=8, **options).result()


def _on_one_core(path: Path, **options: Any) -> tuple[Watch, float]:
    default_lexicon()
    if options.get("claims"):
        load_pipeline()
    with (
        TemporaryDirectory() as work,
        Watch().running() as watch,
        harvest([path], workers=1, work_folder=Path(work), **options) as result,
    ):
        shards = sum(file.stat().st_size for file in Path(work).glob("*/*/[0-9]*"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak_mb = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(
        f"  {result.report.statements:,} statements, {result.network.counts.nnz:,} edges: {watch}, "
        f"{peak_mb:.0f} MB at the peak, {shards / 1e6:.0f} MB of shards",
        flush=True,
    )
    return watch, peak_mb


def dask(data: Path, _scratch: Path) -> None:
    """A local cluster of 2 with one worker killed midway, which must give the same digest."""
    from distributed import LocalCluster

    logging.disable(logging.WARNING)  # Dask tells of every connection.
    corpus = [data / "corpus/whole"]
    with Watch().running() as local, harvest(corpus, workers=2) as here:
        print(f"  local:   {here.network.digest}")
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        dashboard=False,
    ) as cluster:
        victims = [cluster.workers[0].pid]

        def kill_one(step: str, done: int = 0, total: int | None = None) -> None:
            if victims and total and done > total / 2:
                os.kill(victims.pop(), signal.SIGKILL)
                print(f"  killed a worker at {done / total:.0%} of: {step}")

        on_dask = harvest(corpus, scheduler=cluster.scheduler_address, progress=kill_one)
        with Watch().running() as remote, on_dask as there:
            print(f"  cluster: {there.network.digest}")
    if victims or there.network.digest != here.network.digest:
        sys.exit("No worker was killed, or the networks differ.")
    print(f"  the same network; ratio: {remote.clock / local.clock:.1f} by the clock")


def formats(data: Path, scratch: Path) -> None:
    """From a file to a network on one core, in megabytes of content a CPU second."""
    from fastwarc.warc import WarcRecord, WarcRecordType

    texts = megabytes_of(data, every=10)
    pages = re.findall(r"(?s).{5000}[^\n]*", "".join(texts))
    with write_bytes(scratch / "plain.txt.zst") as file:
        file.write("".join(texts).encode())
    with write_bytes(scratch / "pages.warc.wet.gz") as file:
        for page in pages:
            record = WarcRecord()
            record.init_headers(WarcRecordType.conversion)
            record.set_bytes_content(page.encode())
            record.write(file)
    dump = data / "formats/enwiki-pages-articles-sample.xml.bz2"
    for path in *sorted(scratch.iterdir()), dump:
        size = sum(batch.size for batch in read_batches(path)) / 1e6
        print(f"  {path.name}, {size:.1f} MB: {size / _apart(path)[0].cpu:.1f} MB a CPU second")


def limits(_data: Path, scratch: Path) -> None:
    """How soon bad input is refused, and how the time of the worst text grows with its length."""
    (scratch / "long-line.txt").write_text("rain causes floods, " * 5_000_000)
    (scratch / "malformed.jsonl").write_text('{"text": "Rain causes floods."}\n' * 999 + "{\n")
    with write_bytes(endless := scratch / "endless.txt.zst") as file:
        file.write(b"Rain causes floods.\n" * 5_000_000)
    endless.write_bytes(endless.read_bytes() * 1000)  # 100 GB
    for path in sorted(scratch.iterdir()):
        print(f"  {_refusal(path)}")
    extractor = Extractor(load_cues("paper"), default_lexicon())
    for name, unit in HOSTILE.items():
        quarter, whole = Watch(), Watch()
        for watch, size in (quarter, 250_000), (whole, 1_000_000):
            with watch.running():
                list(extractor.statements(unit * (size // len(unit))))
        print(f"  {name}: {whole.cpu:.2f} s a MB, {whole.cpu / quarter.cpu:.1f} times a quarter")


def _refusal(path: Path) -> str:
    with Watch().running() as watch:
        try:
            with harvest([path]):
                sys.exit(f"{path.name} was not refused.")
        except InputError as error:
            message = str(error).replace(str(path), path.name)
    return f"{watch}: {message}"


ROWS = {
    row.__name__: row
    for row in (postgres, statements, claims, tenfold, tenfold_claims, dask, formats, limits)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", metavar="ROW", nargs="*", help=", ".join(ROWS))
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"there is no row called {min(unknown)}")
    for name in options.rows or ROWS:
        print(f"{name}: {ROWS[name].__doc__}", flush=True)
        with TemporaryDirectory() as scratch:
            ROWS[name](options.data, Path(scratch))
        print(f"  {os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}", flush=True)


if __name__ == "__main__":
    main()
