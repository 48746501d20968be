from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypedDict, Unpack

from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.models import Model

from causalweb.core import network as core
from causalweb.core.claims import PatternSet, SourcedClaim
from causalweb.core.corpus import harvest
from causalweb.core.errors import CausalwebError, Conflict, quoted
from causalweb.core.experiments.events import harvest_events
from causalweb.core.network.formats import read_sentences
from causalweb.core.parsing.pipeline import find_pipeline
from causalweb.core.progress import Progress, counted, silent
from causalweb.core.tables import Choices
from causalweb.networks import catalog
from causalweb.networks.corrections.actions import store_corrections
from causalweb.networks.models import (
    STARTER,
    Adjacency,
    Claim,
    Concept,
    Document,
    Network,
    Statement,
)
from causalweb.networks.renaming import rename_in_runs
from causalweb.networks.storing import store_counts, store_statements
from causalweb.networks.term_spaces import forget_space
from causalweb.runs.holds import delete_unless_used
from causalweb.web.names import check_name


class Changes(TypedDict, total=False):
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
    credit, said = catalog.credit_for(path), read_sentences(path)
    return store_network(network, name, progress=progress, description=credit, said=said)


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
    store_corrections(stored, network.corrections)
    return stored


@transaction.atomic
def change_network(network: Network, **changes: Unpack[Changes]) -> None:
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
    rename_in_runs(network, name)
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
    return Conflict(f"There is already a network called {quoted(name)}. Choose another name.")


def _analyze(*models: type[Model], columns: Sequence[str] = ()) -> None:
    """It takes less time for just the `columns` that queries search."""
    only = f" ({', '.join(columns)})" if columns else ""
    # Until autovacuum comes round, the planner would take the table for as small as it was.
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE {', '.join(model._meta.db_table + only for model in models)}")
