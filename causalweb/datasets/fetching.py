"""Finding a benchmark's files on this machine, or else downloading them."""

from pathlib import Path

from django.conf import settings

from causalweb.core.errors import InputError
from causalweb.core.files import sha256
from causalweb.core.progress import Progress
from causalweb.datasets.catalog import File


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
