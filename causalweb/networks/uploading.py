"""The runs that make a network from what the site was given."""

from dataclasses import asdict
from functools import partial
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.urls import reverse

from causalweb.accounts.models import User
from causalweb.core.errors import InputError, NotFound
from causalweb.core.progress import Progress
from causalweb.core.tables import Choices
from causalweb.core.text import CueSet, load_cues
from causalweb.networks import actions, catalog
from causalweb.networks.merging import merge
from causalweb.networks.models import Network
from causalweb.networks.queries import get_network
from causalweb.runs.actions import enqueue
from causalweb.runs.kinds import Kind
from causalweb.runs.models import Run
from causalweb.web import uploads


def start_harvest(
    upload: str,
    *,
    name: str,
    cues: str,
    cue_file: UploadedFile | None = None,
    user: User,
    **options: Any,
) -> Run:
    """The options are those of `core.corpus.harvest`. A cue file takes the place of `cues`."""
    actions.check_free(name)
    cue_upload = uploads.keep([cue_file]) if cue_file else None
    arguments = {"name": name, "cues": cues, "cue_upload": cue_upload, "options": options}
    _cue_set(arguments)  # so that a bad cue file is refused on the form
    arguments["upload"] = upload
    return enqueue(HARVEST, f"Harvest the network {name}", arguments, user=user)


def start_import(
    name: str, *, upload: str = "", published: str = "", choices: Choices | None = None, user: User
) -> Run:
    actions.check_free(name)
    if bool(upload) == bool(published):
        raise InputError("Give either a file, or the key of a published network.")
    if published:
        catalog.local_copy(published)  # so that a missing file is refused on the form
    arguments: dict[str, Any] = {"name": name, "published": published, "upload": upload}
    arguments["choices"] = asdict(choices or Choices())
    return enqueue(IMPORT, f"Import the network {name}", arguments, user=user)


def start_merge(name: str, networks: list[str], *, user: User) -> Run:
    actions.check_free(name)
    arguments = {"name": name, "networks": [get_network(part).pk for part in networks]}
    return enqueue(MERGE, f"Merge networks into {name}", arguments, user=user)


def _harvest(run: Run, progress: Progress) -> dict[str, Any]:
    paths, name = uploads.paths(run.arguments["upload"]), run.arguments["name"]
    options = run.arguments["options"] | {"cues": _cue_set(run.arguments)}
    return _finish(run, actions.harvest_network(paths, name, progress=progress, **options))


def _import(run: Run, progress: Progress) -> dict[str, Any]:
    upload = run.arguments["upload"]
    path = uploads.paths(upload)[0] if upload else catalog.local_copy(run.arguments["published"])
    name, choices = run.arguments["name"], Choices(**run.arguments.get("choices", {}))
    return _finish(run, actions.import_network(path, name, choices, progress=progress))


def _merge(run: Run, progress: Progress) -> dict[str, Any]:
    ids = run.arguments["networks"]
    found = Network.objects.in_bulk(ids)
    if found.keys() != set(ids):
        raise NotFound("One of the networks has been deleted since the merge was asked for.")
    return _finish(run, merge([found[pk] for pk in ids], run.arguments["name"], progress=progress))


def _cue_set(arguments: dict[str, Any]) -> CueSet:
    upload = arguments["cue_upload"]
    try:
        return load_cues(uploads.paths(upload)[0] if upload else arguments["cues"])
    except InputError as error:
        raise InputError(uploads.without_folders(str(error))) from error


def _finish(run: Run, network: Network) -> dict[str, Any]:
    if upload := run.arguments.get("upload"):
        transaction.on_commit(partial(uploads.discard, upload))
    warning = {"warning": network.warning} if network.warning else {}
    return {"id": network.pk, "name": network.name, **warning}


def _result_url(run: Run) -> str:
    network = Network.objects.filter(pk=(run.result or {})["id"]).first()
    return network.get_absolute_url() if network else reverse("networks:index")


HARVEST = Kind(name="harvest", work=_harvest, result_url=_result_url, is_long=True)
IMPORT = Kind(name="import_network", work=_import, result_url=_result_url, is_long=True)
MERGE = Kind(name="merge_networks", work=_merge, result_url=_result_url, is_long=True)
