"""A network's terms as vectors. They can be made again, so they are files that no backup holds."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from causalweb.core.pretrained import Models, TermSpace, load_encoder, prepare_space
from causalweb.core.pretrained.space import STAND_INS
from causalweb.core.progress import Progress, silent
from causalweb.networks.cache import kept
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network


def chosen_models() -> Models:
    return Models(encoder=settings.ENCODER or Models.encoder, lm=settings.LM or Models.lm)


def is_prepared(network: Network) -> bool:
    return _path(network).exists()


def prepare(network: Network, progress: Progress = silent, encoder: str = "") -> TermSpace:
    """The network's space, which is made first if need be. Of two who ask at once, one waits."""
    encoder = encoder or chosen_models().encoder
    path = _path(network, encoder)
    lock = FileLock(path.with_suffix(".lock"), timeout=1)
    while not path.exists():
        progress(f"Preparing {network}")
        with suppress(Timeout), lock:
            if not path.exists():
                draft = path.with_suffix(".draft")
                prepare_space(counts_of(network), load_encoder(encoder), progress).save(draft)
                draft.replace(path)
    return _read(path)


def forget_space(network: Network) -> None:
    if not Network.objects.filter(digest=network.digest).exists():
        shutil.rmtree(_path(network).parent, ignore_errors=True)


def _path(network: Network, encoder: str = "") -> Path:
    stem = hashlib.sha256((encoder or chosen_models().encoder).encode()).hexdigest()[:16]
    return settings.HOME / "prepared" / network.digest / f"{stem}-v{TermSpace.VERSION}.npz"


def _bytes(space: TermSpace) -> int:
    """With what its first search adds: the stand-ins in twice the width, and each term's place."""
    return space.vectors.nbytes + 2 * space.vectors[:STAND_INS].nbytes + 130 * len(space.ids)


@kept(size=_bytes)
def _read(path: Path) -> TermSpace:
    return TermSpace.load(path)
