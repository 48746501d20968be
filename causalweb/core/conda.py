"""Fetching one package from conda-forge, by its file's name and hash."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch
from conda_package_streaming.extract import extract

from causalweb.core.downloads import DownloadError, for_pooch

CHANNEL = "https://conda.anaconda.org/conda-forge"


@dataclass(frozen=True)
class CondaPackage:
    """`file` is its path in the channel, such as "noarch/six-1.16.0-pyh6c4a22f_0.tar.bz2"."""

    file: str
    sha256: str

    def unpack(self, folder: Path) -> None:
        """Raises `DownloadError`, which says why the package could not be had."""
        pooch.get_logger().disabled = True
        url, name = f"{CHANNEL}/{self.file}", Path(self.file).name
        with TemporaryDirectory(dir=folder) as scratch:
            try:
                archive = pooch.retrieve(url, self.sha256, name, scratch, downloader=for_pooch)
            except ValueError as error:
                raise DownloadError("other bytes arrived than the published ones") from error
            extract(archive, folder)
