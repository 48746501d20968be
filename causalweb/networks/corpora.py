"""Public corpora that a harvest can fetch by key, as Hugging Face serves them in Parquet.

Each is pinned to a commit, so its files and figures stay as they are written here.
"""

from dataclasses import dataclass
from typing import Any

from django.conf import settings

from causalweb.core.corpus.runners import core_count
from causalweb.core.errors import InputError, NotFound, quoted
from causalweb.networks.actions import harvest_network
from causalweb.networks.models import Network

# What one core takes for a megabyte of prose, by benchmarks/harvest.py.
_PAIR_SECONDS, _CLAIM_SECONDS = 1 / 9, 4


@dataclass(frozen=True, kw_only=True)
class Corpus:
    """`path` gives a file's place from its number. `size` and `text_size` are in bytes."""

    key: str
    title: str
    description: str
    credit: str
    licence: str
    repository: str
    commit: str
    path: str
    files: int
    size: int
    text_size: int

    @property
    def url(self) -> str:
        return f"https://huggingface.co/datasets/{self.repository}"

    @property
    def whole(self) -> "Portion":
        return Portion(self, self.files)

    @property
    def portions(self) -> list["Portion"]:
        return [Portion(self, files) for files in range(1, self.files + 1)]


@dataclass(frozen=True)
class Portion:
    """The first `files` of a corpus. Its figures take all files to be of one size."""

    corpus: Corpus
    files: int

    def __str__(self) -> str:
        title, most = self.corpus.title, self.corpus.files
        return title if self.files == most else f"{title}, {self.files} of {most} files"

    @property
    def urls(self) -> list[str]:
        corpus = self.corpus
        folder = f"{settings.HF_ENDPOINT}/datasets/{corpus.repository}/resolve/{corpus.commit}"
        return [f"{folder}/{corpus.path.format(number)}" for number in range(self.files)]

    @property
    def size(self) -> int:
        return self.corpus.size * self.files // self.corpus.files

    @property
    def size_in_words(self) -> str:
        return f"{self.size / 1e9:.1f} GB" if self.size >= 1e9 else f"{self.size / 1e6:.0f} MB"

    def seconds(self, *, claims: bool = True, cores: int | None = None) -> int:
        """An estimate of the harvest's time, without the download's."""
        megabytes = self.corpus.text_size / 1e6 * self.files / self.corpus.files
        pace = _PAIR_SECONDS + (_CLAIM_SECONDS if claims else 0)
        return round(megabytes * pace / (cores or core_count()))

    def time_in_words(self, *, claims: bool = True, cores: int | None = None) -> str:
        minutes = round(self.seconds(claims=claims, cores=cores) / 60)
        if minutes >= 90:
            return f"{minutes / 60:.0f} hours"
        return f"{minutes} minutes" if minutes > 1 else "a minute"

    def harvest(self, name: str, **options: Any) -> Network:
        """The options are those of `harvest_network`."""
        corpus = self.corpus
        description = f"{self}. Credit: {corpus.credit}, {corpus.url}. Licence: {corpus.licence}."
        return harvest_network(self.urls, name, description=description, **options)


_WIKIPEDIA: dict[str, Any] = {
    "credit": "Wikipedia's contributors and the Wikimedia Foundation",
    "licence": "CC BY-SA 3.0 and GFDL",
    "repository": "wikimedia/wikipedia",
    "commit": "b04c8d1ceb2f5cd4588862100d08de323dccfbaa",
}

CORPORA = (
    Corpus(
        key="simple-wikipedia",
        title="Simple English Wikipedia",
        description="241,787 articles in plain words, as of November 2023. The one to start with.",
        path="20231101.simple/train-{:05}-of-00001.parquet",
        files=1,
        size=156_885_218,
        text_size=267_000_000,
        **_WIKIPEDIA,
    ),
    Corpus(
        key="wikipedia",
        title="English Wikipedia",
        description="6.4 million articles, as of November 2023.",
        path="20231101.en/train-{:05}-of-00041.parquet",
        files=41,
        size=11_630_929_031,
        text_size=20_200_000_000,
        **_WIKIPEDIA,
    ),
    Corpus(
        key="fineweb-edu",
        title="FineWeb-Edu's sample",
        description="9.7 million educational web pages from Common Crawl.",
        credit="Hugging Face's FineWeb team",
        licence="ODC-By 1.0, and Common Crawl's terms of use",
        repository="HuggingFaceFW/fineweb-edu",
        commit="87f09149ef4734204d70ed1d046ddc9ca3f2b8f9",
        path="sample/10BT/{:03}_00000.parquet",
        files=14,
        size=28_518_193_415,
        text_size=46_000_000_000,
    ),
)


def portion_of(key: str, files: int | None = None) -> Portion:
    """The whole corpus, unless a number of files is given."""
    by_key = {corpus.key: corpus for corpus in CORPORA}
    if not (corpus := by_key.get(key)):
        raise NotFound(f"The catalog has no corpus {quoted(key)}. It has {', '.join(by_key)}.")
    if files is None:
        return corpus.whole
    if not 1 <= files <= corpus.files:
        has = f"{corpus.files} files. Take 1 to {corpus.files}" if corpus.files > 1 else "1 file"
        raise InputError(f"Cannot take {files} files: {corpus.title} has {has}.")
    return Portion(corpus, files)
