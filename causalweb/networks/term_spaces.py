"""A network's terms as vectors. They can be made again, so they are files that no backup holds."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from filelock import FileLock, Timeout

from causalweb.core.errors import NotFound
from causalweb.core.pretrained import Models, TermSpace, load_encoder, prepare_space
from causalweb.core.pretrained.space import STAND_INS
from causalweb.core.progress import Progress, silent
from causalweb.networks.cache import kept
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network
from causalweb.runs.actions import enqueue
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run


def chosen_models() -> Models:
    return Models(encoder=settings.ENCODER or Models.encoder, lm=settings.LM or Models.lm)


def is_prepared(network: Network) -> bool:
    return _path(network).exists()


def prepare(network: Network, progress: Progress = silent) -> TermSpace:
    """The network's space, which is made first if need be. Of two who ask at once, one waits."""
    path = _path(network)
    lock = FileLock(path.with_suffix(".lock"), timeout=1)
    while not path.exists():
        progress(f"Preparing {network}")
        with suppress(Timeout), lock:
            if not path.exists():
                encoder = load_encoder(chosen_models().encoder)
                draft = path.with_suffix(".draft")
                prepare_space(counts_of(network), encoder, progress).save(draft)
                draft.replace(path)
    return _read(path)


@transaction.atomic
def start_preparing(network: Network) -> Run:
    """The run that prepares the network. One that was stopped stays so until staff run it again.

    Any visitor's page may call this, so it must not queue a run each time.
    """
    arguments = {"network": network.pk, "encoder": chosen_models().encoder}
    Network.objects.select_for_update(no_key=True).get(pk=network.pk)  # one caller at a time
    latest = Run.objects.filter(kind=PREPARE.name, arguments=arguments).first()
    if latest and (latest.state != Run.State.DONE or is_prepared(network)):
        return latest
    return enqueue(PREPARE, f"Prepare {network} for similar terms", arguments)


def forget_space(network: Network) -> None:
    if not Network.objects.filter(digest=network.digest).exists():
        shutil.rmtree(_path(network).parent, ignore_errors=True)


def _path(network: Network) -> Path:
    encoder = hashlib.sha256(chosen_models().encoder.encode()).hexdigest()[:16]
    return settings.HOME / "prepared" / network.digest / f"{encoder}-v{TermSpace.VERSION}.npz"


def _bytes(space: TermSpace) -> int:
    """With what its first search adds: the stand-ins in twice the width, and each term's place."""
    return space.vectors.nbytes + 2 * space.vectors[:STAND_INS].nbytes + 130 * len(space.ids)


@kept(size=_bytes)
def _read(path: Path) -> TermSpace:
    return TermSpace.load(path)


def _work(run: Run, progress: Progress) -> dict[str, Any]:
    if not (network := Network.objects.filter(pk=run.arguments["network"]).first()):
        raise NotFound("The network has been deleted.")
    return {"network": network.name, "terms": len(prepare(network, progress).ids)}


def _network_url(run: Run) -> str:
    return reverse("networks:detail", args=[(run.result or {})["network"]])


PREPARE = RunKind(name="prepare_network", work=_work, result_url=_network_url, is_long=True)
