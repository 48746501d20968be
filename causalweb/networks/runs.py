"""The runs of this app: how each is queued, and what the worker then does."""

from dataclasses import asdict
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.urls import reverse

from causalweb.accounts.models import User
from causalweb.core.claims import load_patterns
from causalweb.core.errors import Conflict, InputError, NotFound, quoted
from causalweb.core.progress import Progress
from causalweb.core.tables import Choices
from causalweb.core.text import load_cues
from causalweb.networks import actions, catalog, corpora
from causalweb.networks.models import Network
from causalweb.networks.queries import get_network, lock_network
from causalweb.networks.term_spaces import chosen_models, is_prepared, prepare
from causalweb.runs.actions import enqueue
from causalweb.runs.execution import execute_now
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run
from causalweb.web import uploads


def start_harvest(upload: str, *, name: str, user: User, **options: Any) -> Run:
    arguments = _harvest_arguments(name, **options) | {"upload": upload}
    return enqueue(HARVEST, f"Harvest the network {name}", arguments, user=user)


def start_corpus(
    key: str, *, name: str = "", files: int | None = None, user: User, **options: Any
) -> Run:
    """Whoever asks again for a harvest that is under way is given the same run."""
    portion, name = corpora.portion_of(key, files), name or key
    arguments = _harvest_arguments(name, **options) | {"corpus": key, "files": portion.files}
    if run := harvest_under_way(name):
        if run.arguments == arguments:
            return run
        raise Conflict(f"A run is already harvesting {quoted(name)}. Choose another name.")
    return enqueue(HARVEST, f"Harvest the network {name} from {portion}", arguments, user=user)


def harvest_under_way(name: str) -> Run | None:
    active = Run.objects.filter(state__in=[Run.State.QUEUED, Run.State.RUNNING])
    return active.filter(kind=HARVEST.name, arguments__name=name, cancel_requested=False).first()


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
    title, arguments, parts = _merge_of(name, networks)
    return enqueue(MERGE, title, arguments, uses=parts, user=user)


def merge_now(name: str, networks: list[str], progress: Progress) -> Network:
    """For the command. As a run, it keeps its parts from being deleted meanwhile."""
    title, arguments, parts = _merge_of(name, networks)
    execute_now(MERGE, title, arguments, uses=parts, progress=progress)
    return get_network(name)


@transaction.atomic
def start_preparing(network: Network) -> Run:
    """The run that prepares the network. One that was stopped stays so until staff run it again.

    Any visitor's page may call this, so it must not queue a run each time.
    """
    arguments = {"network": network.pk, "encoder": chosen_models().encoder}
    lock_network(network)
    latest = Run.objects.filter(kind=PREPARE.name, arguments=arguments).first()
    if latest and (latest.state != Run.State.DONE or is_prepared(network)):
        return latest
    return enqueue(PREPARE, f"Prepare {network} for similar terms", arguments, uses=[network])


def _merge_of(name: str, networks: list[str]) -> tuple[str, dict[str, Any], list[Network]]:
    actions.check_free(name)
    parts = list(map(get_network, networks))
    return f"Merge networks into {name}", {"name": name, "networks": [p.pk for p in parts]}, parts


def _harvest_arguments(
    name: str,
    *,
    cues: str,
    cue_file: UploadedFile | None = None,
    pattern_file: UploadedFile | None = None,
    **options: Any,
) -> dict[str, Any]:
    """The options are those of `harvest_network`. A cue file takes the place of `cues`."""
    actions.check_free(name)
    if pattern_file and not options.get("claims", True):
        raise InputError("Patterns are for claims. Read claims, or leave the pattern file out.")
    arguments: dict[str, Any] = {"name": name, "cues": cues, "options": options}
    for key, file in (("cue_upload", cue_file), ("pattern_upload", pattern_file)):
        arguments[key] = uploads.keep([file]) if file else None
    _cues_and_patterns(arguments)  # so that a bad file is refused on the form
    return arguments


def _harvest(run: Run, progress: Progress) -> dict[str, Any]:
    arguments, name = run.arguments, run.arguments["name"]
    options = arguments["options"] | _cues_and_patterns(arguments) | {"progress": progress}
    if key := arguments.get("corpus"):
        return _finish(run, corpora.portion_of(key, arguments["files"]).harvest(name, **options))
    paths = uploads.paths(arguments["upload"])
    return _finish(run, actions.harvest_network(paths, name, **options))


def _import(run: Run, progress: Progress) -> dict[str, Any]:
    upload = run.arguments["upload"]
    path = uploads.paths(upload)[0] if upload else catalog.local_copy(run.arguments["published"])
    name, choices = run.arguments["name"], Choices(**run.arguments.get("choices", {}))
    return _finish(run, actions.import_network(path, name, choices, progress=progress))


def _merge(run: Run, progress: Progress) -> dict[str, Any]:
    parts = list(map(_network, run.arguments["networks"]))
    return _finish(run, actions.merge_networks(parts, run.arguments["name"], progress=progress))


def _prepare(run: Run, progress: Progress) -> dict[str, Any]:
    network = _network(run.arguments["network"])
    return {"network": network.name, "terms": len(prepare(network, progress).ids)}


def _network(pk: int) -> Network:
    if network := Network.objects.filter(pk=pk).first():
        return network
    raise NotFound("A network that this run needs has been deleted.")


def _cues_and_patterns(arguments: dict[str, Any]) -> dict[str, Any]:
    cues, patterns = arguments["cue_upload"], arguments.get("pattern_upload")
    try:
        return {
            "cues": load_cues(uploads.paths(cues)[0] if cues else arguments["cues"]),
            "patterns": load_patterns(uploads.paths(patterns)[0]) if patterns else None,
        }
    except InputError as error:
        raise InputError(uploads.without_folders(str(error))) from error


def _finish(run: Run, network: Network) -> dict[str, Any]:
    if upload := run.arguments.get("upload"):
        # Robust, since another run of the same upload may have discarded it.
        transaction.on_commit(lambda: uploads.discard(upload), robust=True)
    warning = {"warning": network.warning} if network.warning else {}
    return {"id": network.pk, "name": network.name, **warning}


def _result_url(run: Run) -> str:
    made_or_prepared = (run.result or {}).get("id") or run.arguments["network"]
    network = Network.objects.filter(pk=made_or_prepared).first()
    return network.get_absolute_url() if network else reverse("networks:index")


HARVEST = RunKind(name="harvest", work=_harvest, result_url=_result_url, is_long=True)
IMPORT = RunKind(name="import_network", work=_import, result_url=_result_url, is_long=True)
MERGE = RunKind(name="merge_networks", work=_merge, result_url=_result_url, is_long=True)
PREPARE = RunKind(name="prepare_network", work=_prepare, result_url=_result_url, is_long=True)
