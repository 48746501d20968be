"""spaCy's trained English pipeline: the installed package, or conda-forge's, fetched once."""

import sys
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from filelock import FileLock
from platformdirs import user_cache_path

from causalweb.core.errors import CausalwebError
from causalweb.core.progress import Progress, silent

if TYPE_CHECKING:
    from spacy.language import Language

PACKAGE = "en_core_web_sm"
RELEASE = f"{PACKAGE}-3.8.0"
FILE = f"noarch/spacy-model-{RELEASE}-pyhd8ed1ab_0.conda"
SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def pipeline_name() -> str:
    """The pipeline's name and release, for recipes: another release would tag words otherwise."""
    return f"{PACKAGE}-{version(PACKAGE)}" if find_spec(PACKAGE) else RELEASE


def find_pipeline(progress: Progress = silent) -> str | Path:
    """The package or folder to give `spacy.load`. It is fetched if there is neither."""
    if find_spec(PACKAGE):
        return PACKAGE
    folder = user_cache_path("causalweb", appauthor=False) / RELEASE
    if not folder.exists():
        progress("Fetching spaCy's English pipeline from conda-forge (13 MB, once)")
        try:
            _fetch(folder)
        except (CausalwebError, OSError) as error:
            raise CausalwebError(
                f"This needs spaCy's English pipeline, which could not be fetched from conda-forge "
                f"({error}). Try again, or install it with: "
                f"{sys.executable} -m spacy download {PACKAGE}"
            ) from error
    return folder


@cache
def load_pipeline() -> "Language":
    import spacy  # takes seconds

    return spacy.load(find_pipeline(), exclude=["ner", "senter"])


def _fetch(folder: Path) -> None:
    from causalweb.core.conda import CondaPackage  # slow to import, and needed once

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"), TemporaryDirectory(dir=folder.parent) as scratch:
        if not folder.exists():
            CondaPackage(FILE, SHA256).unpack(Path(scratch))
            Path(scratch, "site-packages", PACKAGE, RELEASE).rename(folder)
