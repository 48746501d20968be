"""A network's links, into the database and out of it.

This imports pyarrow, which is slow, so other modules import it where they use it.
"""

import io
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.conf import settings
from django.db import connection
from django.db.models import Model, QuerySet
from numpy.typing import NDArray
from pyarrow import csv

from causalweb.core import text
from causalweb.core.claims import ClaimStance, Relation, SourcedClaim, columns
from causalweb.core.claims.concepts import lineage_of
from causalweb.core.claims.links import BATCH, RELATIONS, STANCES, Links
from causalweb.core.claims.lists import is_listed
from causalweb.core.claims.quotations import with_sentences
from causalweb.core.network import Role
from causalweb.core.progress import Progress
from causalweb.networks.bulk import copy_command
from causalweb.networks.models import Claim, Concept, Document, Network

_ROWS_AT_ONCE = 50_000
_NAMES = {"relation": pa.array(RELATIONS), "stance": pa.array(STANCES)}
_DOCUMENTS = pa.schema(
    {**dict.fromkeys(("source", "identifier", "title", "url"), columns.TEXT), "key": pa.int64()}
)


def store_links(
    stored: Network, links: Links, said: Iterable[SourcedClaim], progress: Progress
) -> int:
    """Gives how many sentences it stored. `said` are the links' claims with their sentences."""
    progress("Storing concepts and documents")
    concepts = pa.table({"name": links.concepts, "documents": _documents_naming(links)})
    documents = links.documents.rename_columns(_DOCUMENTS.names)
    for model, table in ((Concept, concepts), (Document, documents)):
        _copy(model, stored, table.append_column("number", pa.array(np.arange(len(table)))))

    ends = _ends(links)
    done = sentences = 0
    for claims in with_sentences(links, said, most=settings.MAX_STATEMENTS):
        progress("Storing claims", done, len(links))
        for name, values in _NAMES.items():
            claims = claims.drop_columns(name).append_column(name, values.take(claims[name]))
        for role, fact in product(Role, ends.column_names):
            claims = claims.append_column(f"{role}_{fact}", ends[fact].take(claims[role]))
        keys = links.documents["key"].take(claims["document"])
        _copy(Claim, stored, claims.append_column("document_key", keys))
        done += len(claims)
        sentences += pc.sum(pc.not_equal(claims["sentence"], ""), min_count=0).as_py()
    return sentences


def load_links(network: Network) -> Links:
    concepts = _table(network.concept_set.all(), pa.schema({"name": columns.TEXT}))
    documents = _table(network.document_set.all(), _DOCUMENTS)
    as_stored = pa.schema(
        field.with_type(pa.string()) if field.name in _NAMES else field for field in columns.CLAIMS
    )
    claims = _table(network.claim_set.all(), as_stored)
    numbers = {name: pc.index_in(claims[name], values) for name, values in _NAMES.items()}
    return Links(
        concepts["name"].combine_chunks(),
        documents.rename_columns([*columns.DOCUMENT_FIELDS, "key"]),
        columns.worded_if_source(columns.replaced(claims, **numbers)),
    )


def claims_with_sentences(network: Network) -> Iterator[SourcedClaim]:
    rows = network.claim_set.exclude(sentence="").order_by("pk").iterator()
    while batch := list(islice(rows, BATCH)):
        ends = {end for claim in batch for end in (claim.cause, claim.effect)}
        names = dict(network.concept_set.filter(number__in=ends).values_list("number", "name"))
        cited = network.document_set.filter(number__in={claim.document for claim in batch})
        documents = {d.number: text.Document(d.source, d.identifier, d.title, d.url) for d in cited}
        for claim in batch:
            yield SourcedClaim(
                relation=Relation(claim.relation),
                cause=names[claim.cause],
                effect=names[claim.effect],
                stance=ClaimStance(claim.stance),
                hedged=claim.hedged,
                cause_phrase=claim.cause_phrase,
                cue=claim.cue,
                effect_phrase=claim.effect_phrase,
                cause_first=claim.cause_first,
                sentence=claim.sentence,
                document=documents[claim.document],
            )


def _ends(links: Links) -> pa.Table:
    """For each concept, its lineage and whether it is listed, which its claims repeat."""
    names = (name.as_py() for name in links.concepts)
    facts = ({"lineage": lineage_of(name), "is_listed": is_listed(name)} for name in names)
    return pa.concat_tables(map(pa.Table.from_pylist, iter(lambda: list(islice(facts, BATCH)), [])))


def _documents_naming(links: Links) -> NDArray[np.intp]:
    """For each concept, the distinct documents that have it at either end of a claim."""
    documents = np.unique(links.documents["key"].to_numpy(), return_inverse=True)[1]
    cited = documents[links.column("document")]
    distinct = np.unique(np.concatenate([links.column(role) << 32 | cited for role in Role]))
    return np.bincount(distinct >> 32, minlength=len(links.concepts))


def _copy(model: type[Model], network: Network, table: pa.Table) -> None:
    """Store the table as the network's rows. Its columns are named as the model's."""
    table = table.append_column("network_id", pa.repeat(network.pk, len(table)))
    command = f"{copy_command(model, table.column_names)} (FORMAT csv, HEADER)"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        for batch in table.to_batches(_ROWS_AT_ONCE):
            csv.write_csv(batch, content := io.BytesIO())
            content.seek(0)
            cursor.copy_expert(command, content, size=2**20)


def _table(stored: QuerySet[Any], schema: pa.Schema) -> pa.Table:
    rows = stored.order_by("pk").values_list(*schema.names).iterator(BATCH)
    batches = iter(lambda: list(islice(rows, BATCH)), [])
    tables = [pa.table(list(zip(*batch, strict=True)), schema=schema) for batch in batches]
    return pa.concat_tables(tables).combine_chunks()
