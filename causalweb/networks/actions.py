"""Makes, changes and deletes networks."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypedDict, Unpack

from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.models import Model, Q
from django.urls import reverse

from causalweb.core import network as core
from causalweb.core.claims import PatternSet, SourcedClaim
from causalweb.core.corpus import harvest
from causalweb.core.errors import CausalwebError, Conflict, quoted
from causalweb.core.experiments.events import harvest_events
from causalweb.core.network.assessments import Assessment
from causalweb.core.network.formats import read_assessments, read_sentences
from causalweb.core.parsing.pipeline import find_pipeline
from causalweb.core.progress import Progress, counted, silent
from causalweb.core.tables import Choices
from causalweb.networks import catalog
from causalweb.networks.assessments.actions import store_assessments
from causalweb.networks.assessments.queries import portable
from causalweb.networks.bulk import copy_statements, store_counts, store_statements
from causalweb.networks.corrections.actions import store_corrections
from causalweb.networks.counts import load_network
from causalweb.networks.models import (
    STARTER,
    Adjacency,
    Claim,
    Concept,
    Document,
    Network,
    Statement,
)
from causalweb.networks.queries import lock_network
from causalweb.networks.term_spaces import forget_space
from causalweb.runs.holds import delete_unless_used
from causalweb.runs.models import Run
from causalweb.web.names import check_name


class NetworkChanges(TypedDict, total=False):
    name: str
    description: str
    published: bool


def harvest_network(
    paths: Sequence[Path | str],
    name: str,
    *,
    claims: bool = True,
    patterns: PatternSet | None = None,
    events: bool = False,
    description: str = "",
    progress: Progress = silent,
    **options: Any,
) -> Network:
    """Harvest text into a new network. The options are those of `core.corpus.harvest`.

    With `events`, they are those of `core.experiments.events.harvest_events`. A window gives no
    claims, and without spaCy's pipeline the report has `no_pipeline` in their place.

    A `str` may be a pattern or a URL, so nothing that a visitor typed may come as one.
    """
    check_free(name)
    defaults: dict[str, Any] = {
        "memory_mb": settings.HARVEST_MEMORY_MB,
        "work_folder": settings.HOME / "shards",
    }
    options = defaults | {key: value for key, value in options.items() if value is not None}
    claims = claims and "window" not in options
    lacks = {"no_pipeline": True} if claims and not _has_pipeline(progress) else {}
    if claims and not lacks:
        options |= {"claims": True, "patterns": patterns}
    make = harvest_events if events else harvest
    with make(paths, label=name, progress=progress, **options) as result, transaction.atomic():
        found = result.report.statements
        if not options.get("count_unasserted"):
            found += result.report.denied + result.report.asked
        share = min(1, settings.MAX_STATEMENTS / found) if found else 0
        stored = store_network(
            result.network,
            name,
            progress=progress,
            description=description,
            report=asdict(result.report) | lacks,
            statement_share=share,
            said=result.claims(),
        )
        kept = min(found, settings.MAX_STATEMENTS)
        statements = counted(result.statements(share), progress, "Storing statements", kept)
        store_statements(stored, result.network.vocabulary, statements)
        _analyze(Statement, columns=("network_id", "stance", "cause_terms", "effect_terms"))
    return stored


def import_network(
    path: Path, name: str, choices: Choices | None = None, *, progress: Progress = silent
) -> Network:
    check_free(name)
    network = core.read_network(path, choices, progress=progress)
    return store_network(
        network,
        name,
        progress=progress,
        description=catalog.credit_for(path),
        said=read_sentences(path),
        assessments=read_assessments(path),
    )


@transaction.atomic
def merge_networks(parts: Sequence[Network], name: str, *, progress: Progress = silent) -> Network:
    """Statements come along only if all of them can, since a count must equal its statements.

    Claims keep their sentences up to the limit.
    """
    from causalweb.networks.links import claims_with_sentences

    check_free(name)
    merged = core.merge_networks([load_network(part, progress) for part in parts])
    statements = Statement.objects.filter(network__in=parts).count()
    are_whole = all(part.statement_share == 1 for part in parts if part.edges)
    is_whole = are_whole and 0 < statements <= settings.MAX_STATEMENTS
    stored = store_network(
        merged,
        name,
        progress=progress,
        description=_sum_described(parts),
        statement_share=int(is_whole),
        said=(claim for part in parts for claim in claims_with_sentences(part)),
        assessments=portable(*parts),
    )
    if is_whole:
        copy_statements(parts, stored, progress)
    return stored


@transaction.atomic
def store_network(
    network: core.Network,
    name: str,
    *,
    progress: Progress = silent,
    description: str = "",
    report: dict[str, Any] | None = None,
    statement_share: float = 0,
    said: Iterable[SourcedClaim] = (),
    assessments: Iterable[Assessment] = (),
) -> Network:
    """`said` are the network's claims with their sentences, where those are known."""
    groups = [
        {"name": group, "edges": counts.nnz, "evidences": int(counts.sum())}
        for group, counts in network.groups.items()
    ]
    try:
        stored = Network.objects.create(
            name=name,
            description=description,
            digest=network.digest,
            recipe=dict(network.recipe),
            report=report or {},
            terms=len(network.vocabulary),
            edges=network.counts.nnz,
            evidences=network.marginals.total,
            groups=groups,
            statement_share=statement_share,
            claims=network.links.claim_count if network.links else 0,
            links=network.links.link_count if network.links else 0,
        )
    except IntegrityError as error:
        raise _taken(name) from error
    store_counts(stored, network, progress)
    _analyze(Adjacency, columns=("network_id", "role", "term"))
    if network.links:
        from causalweb.networks.links import store_links

        stored.claim_sentences = store_links(stored, network.links, said, progress)
        stored.save(update_fields=["claim_sentences"])
        _analyze(Claim, Concept, Document)
        store_assessments(stored, assessments)
    store_corrections(stored, network.corrections)
    return stored


@transaction.atomic
def change_network(network: Network, **changes: Unpack[NetworkChanges]) -> None:
    lock_network(network)
    if (name := changes.get("name", network.name)) != network.name:
        _refuse_for_starter(network, "renamed")
        rename_network(network, name)
    Network.objects.filter(pk=network.pk).update(**changes)
    network.refresh_from_db()


@transaction.atomic
def rename_network(network: Network, name: str) -> None:
    check_name(name)
    try:
        Network.objects.filter(pk=network.pk).update(name=name)
    except IntegrityError as error:
        raise _taken(name) from error
    _rename_in_runs(network, name)
    network.name = name


def delete_network(network: Network) -> None:
    _refuse_for_starter(network, "deleted")
    delete_unless_used(network)
    forget_space(network)


def check_free(name: str) -> None:
    """Refuse a name before the work that would store under it begins."""
    check_name(name)
    if Network.objects.filter(name=name).exists():
        raise _taken(name)


def _sum_described(parts: Sequence[Network]) -> str:
    described = (f"{part}: {part.description}" for part in parts if part.description)
    return " ".join([f"The sum of {' and '.join(map(str, parts))}.", *described])


def _has_pipeline(progress: Progress) -> bool:
    try:
        find_pipeline(progress)
    except CausalwebError:
        return False
    return True


def _refuse_for_starter(network: Network, change: str) -> None:
    if network.name == STARTER:
        raise Conflict(f"Commands and pages fall back on {STARTER}, so it cannot be {change}.")


def _taken(name: str) -> Conflict:
    problem = f"There is already a network called {quoted(name)}. Choose another name."
    return Conflict(problem, field="name")


def _analyze(*models: type[Model], columns: Sequence[str] = ()) -> None:
    """It takes less time for just the `columns` that queries search."""
    only = f" ({', '.join(columns)})" if columns else ""
    # Until autovacuum comes round, the planner would take the table for as small as it was.
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE {', '.join(model._meta.db_table + only for model in models)}")


def _rename_in_runs(network: Network, new: str) -> None:
    """Keep runs with their network, since its old name may pass to another.

    Rows of other apps point to a network by its id. A run's JSON has it under the key `network`,
    by id or by name, and in the `url`s that its result links to.
    """
    old = network.name
    named = Q(arguments__network=old) | Q(arguments__windows__contains=[old])
    for run in Run.objects.filter(named | Q(arguments__network=network.pk)).defer("log"):
        changed = {key: _renamed(getattr(run, key), old, new) for key in ("arguments", "result")}
        # A run that ends meanwhile keeps the result that it has just written.
        Run.objects.filter(pk=run.pk, state=run.state).update(**changed)


def _renamed(value: Any, old: str, new: str, key: str = "") -> Any:
    match key, value:
        case "network" | "windows", str() if value == old:
            return new
        case "network", {"name": name} if name == old:
            return value | {"name": new}
        case "url", str():
            return _moved(value, old, new)
        case _, dict():
            return {key: _renamed(inner, old, new, key) for key, inner in value.items()}
        case _, list():
            return [_renamed(inner, old, new, key) for inner in value]
    return value


def _moved(url: str, old: str, new: str) -> str:
    for page in ("networks:detail", "explorer:network"):
        if url.startswith(start := reverse(page, args=[old])):
            return reverse(page, args=[new]) + url.removeprefix(start)
    return re.sub(rf"(?<=[?&]network=){re.escape(old)}(?=&|$)", new, url)
