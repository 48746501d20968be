"""Adding stored networks up into a new one."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.conf import settings
from django.db import transaction

from causalweb.core import network as core
from causalweb.core.progress import Progress, counted, silent
from causalweb.networks import actions
from causalweb.networks.copying import copy_rows
from causalweb.networks.counts import counts_of, load_network
from causalweb.networks.models import Network, Statement


@transaction.atomic
def merge(parts: Sequence[Network], name: str, *, progress: Progress = silent) -> Network:
    """Statements come along only if all of them can, since a count must equal its statements.

    Claims keep their sentences up to the limit.
    """
    from causalweb.networks.links import claims_with_sentences

    actions.check_free(name)
    merged = core.merge_networks([load_network(part, progress) for part in parts])
    statements = Statement.objects.filter(network__in=parts).count()
    are_whole = all(part.statement_share == 1 for part in parts if part.edges)
    is_whole = are_whole and 0 < statements <= settings.MAX_STATEMENTS
    stored = actions.store_network(
        merged,
        name,
        progress=progress,
        description=_description(parts),
        statement_share=int(is_whole),
        said=(claim for part in parts for claim in claims_with_sentences(part)),
    )
    if is_whole:
        fields = [field.attname for field in Statement._meta.fields if not field.primary_key]
        rows = (row for part in parts for row in _moved(part, stored, fields))
        copy_rows(Statement, fields, counted(rows, progress, "Storing statements", statements))
    return stored


def _description(parts: Sequence[Network]) -> str:
    described = (f"{part}: {part.description}" for part in parts if part.description)
    return " ".join([f"The sum of {' and '.join(map(str, parts))}.", *described])


def _moved(part: Network, stored: Network, fields: Sequence[str]) -> Iterator[list[Any]]:
    ids = list(map(counts_of(stored).vocabulary.id, counts_of(part).vocabulary))
    for row in part.statement_set.order_by("pk").values(*fields).iterator():
        row["network_id"] = stored.pk
        for side in ("cause_terms", "effect_terms"):
            row[side] = [ids[term] for term in row[side]]
        yield [row[field] for field in fields]
