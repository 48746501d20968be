"""Network files. The ending picks the format."""

from os import PathLike
from pathlib import Path

from causalweb.core.errors import InputError
from causalweb.core.files import ending
from causalweb.core.network.formats import causalnet, cwn
from causalweb.core.network.memory import Network
from causalweb.core.progress import Progress, silent

_WRITERS = {".tsv": causalnet.write, ".txt": causalnet.write, ".cwn": cwn.write}


def read_network(path: str | PathLike[str], *, progress: Progress = silent) -> Network:
    path = Path(path)
    return cwn.read(path) if ending(path) == ".cwn" else causalnet.read(path, progress)


def write_network(
    network: Network, path: str | PathLike[str], *, progress: Progress = silent
) -> None:
    path = Path(path)
    if ending(path) not in _WRITERS:
        problem = "the ending picks the format: use .tsv for the paper's, or .cwn for ours."
        raise InputError(problem, path=path)
    _WRITERS[ending(path)](network, path, progress)
