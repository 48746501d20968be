"""The runs of this app: how each is queued, and what the worker then does."""

from dataclasses import asdict
from functools import partial
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from causalweb.accounts.models import User
from causalweb.core.claims import load_patterns
from causalweb.core.errors import Conflict, InputError, NotFound, about, quoted
from causalweb.core.network.memory import check_parts
from causalweb.core.progress import Progress
from causalweb.core.tables import Choices
from causalweb.core.text import load_cues
from causalweb.networks import actions, catalog, corpora
from causalweb.networks.models import Network
from causalweb.networks.queries import get_network, lock_network
from causalweb.networks.term_spaces import chosen_models, is_prepared, prepare
from causalweb.runs.actions import enqueue
from causalweb.runs.execution import execute_now
from causalweb.runs.files import discard, work_folder
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run
from causalweb.runs.once import enqueue_once
from causalweb.runs.queries import active_runs
from causalweb.web import uploads
from causalweb.web.names import first_free
from causalweb.web.previews import filled_in, form_of_upload


def start_harvest(upload: str, *, name: str, user: User, **options: Any) -> Run:
    arguments = _harvest_arguments(name, **options) | {"upload": upload}
    return _start(HARVEST, f"Harvest the network {name}", arguments, user=user)


def start_corpus(
    key: str, *, name: str = "", files: int | None = None, user: User, **options: Any
) -> Run:
    with about("files"):
        portion, name = corpora.portion_of(key, files), name or key
    arguments = _harvest_arguments(name, **options) | {"corpus": key, "files": portion.files}
    return _start(HARVEST, f"Harvest the network {name} from {portion}", arguments, user=user)


def harvest_under_way(name: str) -> Run | None:
    return _making(name).filter(kind=HARVEST.name).first()


def start_import(
    name: str, *, upload: str = "", published: str = "", choices: Choices | None = None, user: User
) -> Run:
    if bool(upload) == bool(published):
        raise InputError("Give either a file, or the key of a published network.")
    arguments: dict[str, Any] = {"name": name, "published": published, "upload": upload}
    arguments["choices"] = asdict(choices or Choices())
    return _start(IMPORT, f"Import the network {name}", arguments, user=user)


def start_merge(name: str, networks: list[str], *, user: User) -> Run:
    title, arguments, parts = _merge_of(name, networks)
    return _start(MERGE, title, arguments, uses=parts, user=user)


def merge_now(name: str, networks: list[str], progress: Progress) -> Network:
    """For the command. As a run, it keeps its parts from being deleted meanwhile."""
    actions.check_free(name)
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


def _start(kind: RunKind, title: str, arguments: dict[str, Any], **options: Any) -> Run:
    """Whoever asks again for a network that is made, or is being made, is given the same run."""
    named = Network.objects.filter(name=arguments["name"])

    def stands(run: Run) -> bool:
        return named.filter(pk=(run.result or {})["id"]).exists()

    return enqueue_once(kind, title, arguments, stands=stands, **options)


def _making(name: str) -> QuerySet[Run]:
    """The runs under way that will store a network under this name."""
    makers = active_runs().filter(kind__in=[HARVEST.name, IMPORT.name, MERGE.name])
    return makers.filter(arguments__name=name, cancel_requested=False)


def _check_name(run: Run) -> None:
    actions.check_free(name := run.arguments["name"])
    if _making(name).exists():
        problem = f"A run is already making a network called {quoted(name)}. Choose another name."
        raise Conflict(problem, field="name")


def _check_import(run: Run) -> None:
    _check_name(run)
    if published := run.arguments["published"]:
        catalog.local_copy(published)


def _merge_of(name: str, networks: list[str]) -> tuple[str, dict[str, Any], list[Network]]:
    with about("networks"):
        parts = list(map(get_network, networks))
        check_parts([(part.digest, part.recipe) for part in parts])
    return f"Merge networks into {name}", {"name": name, "networks": [p.pk for p in parts]}, parts


def _harvest_arguments(
    name: str,
    *,
    cues: str,
    cue_file: UploadedFile | None = None,
    pattern_file: UploadedFile | None = None,
    cue_upload: str | None = None,
    pattern_upload: str | None = None,
    **options: Any,
) -> dict[str, Any]:
    """The options are those of `harvest_network`. A cue file takes the place of `cues`.

    An `upload` is the key of an earlier run's file, which serves where no file is given.
    """
    if (pattern_file or pattern_upload) and not options.get("claims", True):
        problem = "Patterns are for claims. Read claims, or leave the pattern file out."
        raise InputError(problem, field="pattern_file")
    arguments: dict[str, Any] = {"name": name, "cues": cues, "options": options}
    arguments["cue_upload"] = uploads.keep_for(name, cue_file) if cue_file else cue_upload
    arguments["pattern_upload"] = (
        uploads.keep_for(name, pattern_file) if pattern_file else pattern_upload
    )
    _cues_and_patterns(arguments)  # so that a bad file is refused on the form
    return arguments


def _harvest(run: Run, progress: Progress) -> dict[str, Any]:
    """Its upload stays, for a harvest of the same text with other settings."""
    arguments, name = run.arguments, run.arguments["name"]
    options = arguments["options"] | _cues_and_patterns(arguments) | {"progress": progress}
    with work_folder(run) as folder:
        options["work_folder"] = folder
        if key := arguments.get("corpus"):
            return _made(corpora.portion_of(key, arguments["files"]).harvest(name, **options))
        return _made(actions.harvest_network(uploads.paths(arguments["upload"]), name, **options))


def _import(run: Run, progress: Progress) -> dict[str, Any]:
    upload = run.arguments["upload"]
    path = uploads.paths(upload)[0] if upload else catalog.local_copy(run.arguments["published"])
    name, choices = run.arguments["name"], Choices(**run.arguments.get("choices", {}))
    network = actions.import_network(path, name, choices, progress=progress)
    transaction.on_commit(partial(discard, run))  # unless another import of it is waiting
    return _made(network)


def _merge(run: Run, progress: Progress) -> dict[str, Any]:
    parts = list(map(_network, run.arguments["networks"]))
    return _made(actions.merge_networks(parts, run.arguments["name"], progress=progress))


def _prepare(run: Run, progress: Progress) -> dict[str, Any]:
    network = _network(run.arguments["network"])
    return {"network": network.name, "terms": len(prepare(network, progress).ids)}


def _network(pk: int) -> Network:
    if network := Network.objects.filter(pk=pk).first():
        return network
    raise NotFound("A network that this run needs has been deleted.")


def _cues_and_patterns(arguments: dict[str, Any]) -> dict[str, Any]:
    cues, patterns = arguments["cue_upload"], arguments.get("pattern_upload")
    with uploads.by_their_names():
        with about("cue_file"):
            cues = load_cues(uploads.paths(cues)[0] if cues else arguments["cues"])
        with about("pattern_file"):
            patterns = load_patterns(uploads.paths(patterns)[0]) if patterns else None
    return {"cues": cues, "patterns": patterns}


def _made(network: Network) -> dict[str, Any]:
    warning = {"warning": network.warning} if network.warning else {}
    return {"id": network.pk, "name": network.name, **warning}


def _result_url(run: Run) -> str:
    made_or_prepared = (run.result or {}).get("id") or run.arguments["network"]
    network = Network.objects.filter(pk=made_or_prepared).first()
    return network.get_absolute_url() if network else ""


def _harvest_form(run: Run) -> str:
    asked = run.arguments
    values = asked["options"] | {"name": _next_name(run), "cues": asked["cues"]}
    values |= {key: asked.get(key) for key in ("cue_upload", "pattern_upload", "corpus", "files")}
    values["claims"] = "true" if values.get("claims", True) else "false"
    if corpus := asked.get("corpus"):
        return reverse("networks:harvest", query=filled_in(values), fragment=corpus)
    return text_form_url("networks:harvest", asked["upload"], values)


def _import_form(run: Run) -> str:
    asked = run.arguments
    if run.state == Run.State.DONE:  # the same file would give the same network
        return ""
    if published := asked["published"]:
        return reverse("networks:import", query={"name": _next_name(run), "published": published})
    choices = Choices(**asked.get("choices", {}))
    values = {"name": _next_name(run), "shape": choices.shape, "sheet": choices.sheet}
    return form_of_upload("networks:import", asked["upload"], values | dict(choices.columns))


def _merge_form(run: Run) -> str:
    parts = Network.objects.filter(pk__in=run.arguments["networks"])
    query = {"name": _next_name(run), "networks": [part.name for part in parts]}
    return reverse("networks:merge", query=query)


def text_form_url(page: str, upload: str, options: dict[str, Any]) -> str:
    """`form_of_upload` for a preview of text, whose control for `text_column` is called `text`."""
    values = options | {"text": options.get("text_column") or None, "text_column": None}
    return form_of_upload(page, upload, values)


def _next_name(run: Run) -> str:
    return first_free(run.arguments["name"], Network.objects.values_list("name", flat=True))


_kind = partial(RunKind, result_url=_result_url, is_long=True)
HARVEST = _kind(name="harvest", work=_harvest, form_url=_harvest_form, check=_check_name)
IMPORT = _kind(name="import_network", work=_import, form_url=_import_form, check=_check_import)
MERGE = _kind(name="merge_networks", work=_merge, form_url=_merge_form, check=_check_name)
PREPARE = _kind(name="prepare_network", work=_prepare)
