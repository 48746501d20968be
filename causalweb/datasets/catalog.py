"""The public benchmarks: where each is published, its licence and credit, and fetching it."""

from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from causalweb.core.errors import InputError, NotFound, quoted
from causalweb.core.files import sha256
from causalweb.core.items import Kind
from causalweb.core.progress import Progress
from causalweb.datasets.models import Details, Split

_GITHUB = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class File:
    """A published file. `path` is its place in CAUSALWEB_DATA."""

    path: str
    url: str
    sha256: str


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    """A public benchmark. `digest` is that of its items, which identifies them in any file."""

    key: str
    title: str
    kind: Kind
    size: int
    digest: str
    files: tuple[File, ...]
    details: Details


def _copa(description: str, split: Split) -> Details:
    return Details(
        description=description,
        split=split,
        licence="BSD 2-clause",
        credit="Roemmele, Bejan and Gordon 2011; © 2010 University of Southern California",
    )


def _conceptnet(description: str, split: str) -> Details:
    return Details(
        description=description,
        split=split,
        licence="CC BY-SA 4.0",
        credit="The volunteers of Open Mind Common Sense; splits by Li et al. 2016",
    )


_COPA = f"{_GITHUB}/drwiner/COPA/0d59e0efc834004be53ba7569a7793ea8fb13741/datasets"
_CKBC = f"{_GITHUB}/Lorraine333/ACL_CKBC/655f3aaf28ff5040f50e72fb8118934766306969/commonsendata"
_DEV1 = File(
    "conceptnet/dev1.txt",
    f"{_CKBC}/Eval/conceptnet/new_omcs_dev1.txt",
    "eb55942d946831e037de63e9dfda4b5a7bbd385682d3803f72acd05228c38a8f",
)
_DEV2 = File(
    "conceptnet/dev2.txt",
    f"{_CKBC}/Eval/conceptnet/new_omcs_dev2.txt",
    "c28a62f11d971d50b9d1694c0e7eab8a71f5e0327b426bc81794e9a26dffc0b0",
)
_NEGATIVES = "The negatives were made by machine, and some of them may well be true."
_COPA_TEST = _copa("Held out. Its authors ask that nobody study or tune on it.", Split.TEST)

BENCHMARKS = (
    Benchmark(
        key="copa-dev",
        title="COPA, development set",
        kind=Kind.CHOICE,
        size=500,
        digest="8cb7e927eca1de42877d8769500ca0196e330fefdf64845208db8fb354cfcd5c",
        files=(
            File(
                "copa/copa-dev.xml",
                f"{_COPA}/copa-dev.xml",
                "6251d7d99de4cbc6a2c3323923213e5e73071d286039b97a0908736e2be093bc",
            ),
        ),
        details=_copa("Everyday premises, each with two causes or effects.", Split.DEVELOPMENT),
    ),
    Benchmark(
        key="copa-test",
        title="COPA, test set",
        kind=Kind.CHOICE,
        size=500,
        digest="21e1b1a6d908336730660f53cffd0f9f542cc4fd209fa5dbdaac508fa0a7d116",
        files=(
            File(
                "copa/copa-test.xml",
                f"{_COPA}/copa-test.xml",
                "640824681bde78a7592726504d7d9bab294e5de26072d973307fa80d34919d92",
            ),
        ),
        details=_COPA_TEST,
    ),
    Benchmark(
        key="balanced-copa",
        title="Balanced COPA",
        kind=Kind.CHOICE,
        size=1000,
        digest="64d367d0e9c1482009dea5201ac5b5dd57540c43d8e900fd76e4bc9145751d3a",
        files=(
            File(
                "copa/balanced-copa-dev-all.xml",
                f"{_GITHUB}/Balanced-COPA/Balanced-COPA/92c2ec6d792b3e43a741d4e94ceb731b25f9a719"
                "/balanced-copa-dev-all.xml",
                "2091dce8a2923b8530804644780ebe01fd1ae30342eb2562a3821786274b5b25",
            ),
        ),
        details=Details(
            description="COPA's development set, and for each item a twin whose premise makes "
            "the other alternative right.",
            split=Split.DEVELOPMENT,
            licence="CC BY 4.0",
            credit="Kavumba et al. 2019, on COPA by Roemmele, Bejan and Gordon 2011",
        ),
    ),
    Benchmark(
        key="ecare",
        title="e-CARE, training set",
        kind=Kind.CHOICE,
        size=14_928,
        digest="99216ab77050256d848aac4ba4067b1e3fb4805565cf87323b73e1a2f941d01d",
        files=(
            File(
                "ecare/train.jsonl",
                f"{_GITHUB}/Waste-Wood/e-CARE/c3b52648adcc919303a297a377811e24d703e197"
                "/dataset/Causal_Reasoning/train.jsonl",
                "540f828fe640f0bbef0e16c47a933b65625f49f20aef8a45884a836eb9c034c3",
            ),
        ),
        details=Details(
            description="Questions in COPA's form, and enough of them to tune a parameter.",
            split=Split.DEVELOPMENT,
            licence="MIT",
            credit="Du et al. 2022",
        ),
    ),
    Benchmark(
        key="semeval",
        title="SemEval-2010 task 8",
        kind=Kind.DIRECTION,
        size=1003,
        digest="4813ffcc77a3fc1698e198efbfd7a7df0c68d33866de2f18bb0bbb4e6f4bf84c",
        files=(
            File(
                "semeval/TRAIN_FILE.TXT",
                f"{_GITHUB}/sahitya0000/Relation-Classification"
                "/8eebbf2727013aaaa5ecd18b1f4732bd848e1e1c"
                "/corpus/SemEval2010_task8_training/TRAIN_FILE.TXT",
                "c22fee88957d245a4b1650c6743eb8c594dcdeffc6a2aa1fa6cced059eebf0e3",
            ),
        ),
        details=Details(
            description="The training file's Cause-Effect sentences. Luo et al. 2016 used the "
            "920 that are tagged single-word.",
            licence="CC BY 3.0",
            credit="Hendrickx et al. 2010",
        ),
    ),
    Benchmark(
        key="conceptnet-dev",
        title="ConceptNet, dev1 and dev2",
        kind=Kind.PAIR,
        size=364,
        digest="c791f6a22357c640bdfff45931cb9bcf439470d2c92f354d90e320feb2073aa5",
        files=(_DEV1, _DEV2),
        details=_conceptnet(f"Both files' causal triples. {_NEGATIVES}", Split.DEVELOPMENT),
    ),
    Benchmark(
        key="conceptnet-dev1",
        title="ConceptNet, dev1",
        kind=Kind.PAIR,
        size=179,
        digest="d54b6ab2b2fc99cd57f88a142ff2dec426c7418000416e4937590836d21faf42",
        files=(_DEV1,),
        details=_conceptnet(f"The first file's causal triples. {_NEGATIVES}", Split.DEVELOPMENT),
    ),
    Benchmark(
        key="conceptnet-dev2",
        title="ConceptNet, dev2",
        kind=Kind.PAIR,
        size=185,
        digest="f4684bcbe99555950a6f31d795a7183275a31934d36e092e5e48307637a6472f",
        files=(_DEV2,),
        details=_conceptnet(f"The second file's causal triples. {_NEGATIVES}", Split.DEVELOPMENT),
    ),
    Benchmark(
        key="conceptnet-train",
        title="ConceptNet, training set",
        kind=Kind.PAIR,
        size=11_145,
        digest="696813147c255f7e39b87168d9c9c96390f00bab0520756a5495e79e77eca1cd",
        files=(
            File(
                "conceptnet/train100k.txt.gz",
                f"{_GITHUB}/KhinePisi/ckbc/fc0ab3880532d93a7758776da595d1aeb9c9dfbd"
                "/train100k.txt.gz",
                "a44a27fc0c6f5d4a426a935cdb6c02c101efba69f34346b0b627ee7c7d17a64e",
            ),
        ),
        details=_conceptnet("The causal triples among 100,000, all labelled yes.", ""),
    ),
)

_KNOWN = {benchmark.digest: benchmark.details for benchmark in BENCHMARKS} | {
    # SuperGLUE's copy of the COPA test set, which has no labels
    "f17c36760810a34feb0164107a5c2b161332f55cc8262e3b3751fb70324d7203": _COPA_TEST,
}


def get_benchmark(key: str) -> Benchmark:
    for benchmark in BENCHMARKS:
        if benchmark.key == key:
            return benchmark
    keys = ", ".join(benchmark.key for benchmark in BENCHMARKS)
    raise NotFound(f"The catalog has no {quoted(key)}. It has {keys}.")


def known_details(digest: str) -> Details:
    """What the catalog knows of the items with this digest: often nothing."""
    return _KNOWN.get(digest, Details())


def local_copy(file: File) -> Path | None:
    return next((path for path in _places(file) if path.is_file()), None)


def fetch(file: File, progress: Progress) -> Path:
    if not (path := local_copy(file)):
        progress(f"Downloading {file.path}")
        return _download(file)
    if sha256(path) != file.sha256:
        problem = (
            f"this is not the published file, for its SHA-256 differs. Replace it with {file.url}, "
            "or import it as a file of your own."
        )
        raise InputError(problem, path=path)
    return path


def _places(file: File) -> list[Path]:
    folders = (settings.DATA_FOLDER, settings.HOME / "data")
    return [folder / file.path for folder in folders if folder]


def _download(file: File) -> Path:
    import pooch  # slow to import, and seldom needed

    from causalweb.core.downloads import DownloadError, for_pooch

    pooch.get_logger().disabled = True
    places = _places(file)
    target = places[-1]  # CAUSALWEB_DATA is the user's, and may be read-only
    try:
        pooch.retrieve(
            file.url, f"sha256:{file.sha256}", target.name, target.parent, downloader=for_pooch
        )
    except (DownloadError, OSError, ValueError) as error:
        is_other = isinstance(error, ValueError)
        reason = "other bytes arrived than the published ones" if is_other else error
        raise InputError(
            f"{target.name} could not be downloaded ({reason}). "
            f"Fetch {file.url} some other way, save it as {places[0]} and try again."
        ) from error
    return target
