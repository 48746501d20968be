from pathlib import Path
from tempfile import TemporaryDirectory

from django.http import FileResponse

from causalweb.core.errors import InputError, NotFound, quoted
from causalweb.core.network import write_network
from causalweb.core.network.formats import ENDINGS
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network

MAX_DOWNLOAD_EDGES = 5_000_000


def edges_download(network: Network, ending: str) -> FileResponse:
    if f".{ending}" not in ENDINGS:
        raise NotFound(f"There is no format {quoted(ending)}. Use one of {', '.join(ENDINGS)}.")
    filename = f"{network.name}.{ending}"
    if network.edges > MAX_DOWNLOAD_EDGES:
        raise InputError(
            f"A download holds at most {MAX_DOWNLOAD_EDGES:,} edges. "
            f"For this network, run: causalweb export_network {network.name} {filename}"
        )
    with TemporaryDirectory() as folder:
        path = Path(folder, filename)
        write_network(counts_of(network).load(), path)
        return FileResponse(path.open("rb"), as_attachment=True)
