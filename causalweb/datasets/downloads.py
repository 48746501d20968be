from django.db.models import QuerySet
from django.http import FileResponse

from causalweb.core.items import Kind, items_table
from causalweb.datasets.models import Dataset, Item
from causalweb.datasets.queries import core_items, has_claims
from causalweb.web.downloads import table_download


def items_download(dataset: Dataset, items: QuerySet[Item], ending: str) -> FileResponse:
    """A table that imports as the same items, in a file that is named after its dataset."""
    header, rows = items_table(
        Kind(dataset.kind), core_items(items), has_claims=has_claims(dataset)
    )
    return table_download(f"{dataset.name}.{ending}", header, rows)
