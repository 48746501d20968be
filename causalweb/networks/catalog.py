"""Networks that others have published: where users get each, and whose work it is.

None is fetched from here: they are large, and their makers give no hash to check a download by.
"""

from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from causalweb.core.errors import NotFound, quoted

_CAUSENET = "Heindorf, Scholten, Wachsmuth, Ngonga Ngomo and Potthast 2020; CC BY 4.0"


@dataclass(frozen=True, kw_only=True)
class Published:
    """`files` are the names that it goes by, packed and unpacked."""

    key: str
    title: str
    description: str
    credit: str
    url: str
    files: tuple[str, ...]

    @property
    def local_copy(self) -> Path | None:
        places = (folder / name for folder in folders() for name in self.files)
        return next((path for path in places if path.is_file()), None)


CATALOG = (
    Published(
        key="causalnet",
        title="CausalNet",
        description="The paper's own network: 62.7 million edges from 10 TB of web pages.",
        credit="Luo, Sha, Zhu, Hwang and Wang 2016",
        url="https://adapt.seiee.sjtu.edu.cn/causal/",
        files=("cs.tar.bz2", "CausalNet.txt"),
    ),
    Published(
        key="causalbank",
        title="CausalBank's Cause Effect Graph",
        description="89.1 million edges between words, from 5.14 TB of Common Crawl.",
        credit="Li, Ding, Liu, Hu and Van Durme 2020",
        url="https://github.com/eecrazy/CausalBank",
        files=("Lexical_Cause_Effect_Graph.txt",),
    ),
    Published(
        key="causenet-precision",
        title="CauseNet-Precision",
        description="0.2 million well-attested edges between phrases, from the web.",
        credit=_CAUSENET,
        url="https://causenet.org/",
        files=("causenet-precision.jsonl.bz2", "causenet-precision.jsonl"),
    ),
    Published(
        key="causenet-full",
        title="CauseNet-Full",
        description="11.6 million edges between phrases, from the web.",
        credit=_CAUSENET,
        url="https://causenet.org/",
        files=("causenet-full.jsonl.bz2", "causenet-full.jsonl"),
    ),
)


def folders() -> list[Path]:
    """Where a file that is too large to upload can be put."""
    return [root / "networks" for root in (settings.DATA_FOLDER, settings.HOME / "data") if root]


def local_copy(key: str) -> Path:
    by_key = {entry.key: entry for entry in CATALOG}
    if not (entry := by_key.get(key)):
        raise NotFound(f"The catalog has no network {quoted(key)}. It has {', '.join(by_key)}.")
    if path := entry.local_copy:
        return path
    raise NotFound(f"Fetch {entry.files[0]} from {entry.url} and save it in {folders()[0]}.")


def credit_for(path: Path) -> str:
    """A description for a file that has a published network's name, or else an empty one."""
    found = (e for e in CATALOG if path.name.lower() in map(str.lower, e.files))
    return next((f"{entry.title}. Credit: {entry.credit}." for entry in found), "")
