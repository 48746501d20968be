"""The kinds of item, and the files that they are read from."""

from causalweb.core.items.formats import read_items
from causalweb.core.items.kinds import (
    AnyItem,
    ChoiceItem,
    DirectionItem,
    Kind,
    PairItem,
    digest,
    item_from_json,
)
from causalweb.core.items.tabular import items_table

__all__ = [
    "AnyItem",
    "ChoiceItem",
    "DirectionItem",
    "Kind",
    "PairItem",
    "digest",
    "item_from_json",
    "items_table",
    "read_items",
]
