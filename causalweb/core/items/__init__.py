"""The kinds of item, and the files that they are read from."""

from causalweb.core.items.kinds import (
    AnyItem,
    ChoiceItem,
    DirectionItem,
    Kind,
    PairItem,
    digest,
    item_from_json,
)

__all__ = ["AnyItem", "ChoiceItem", "DirectionItem", "Kind", "PairItem", "digest", "item_from_json"]
