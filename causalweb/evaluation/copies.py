"""Items that another dataset has too, whatever their ids, case, punctuation and order."""

import hashlib
from collections import defaultdict

from causalweb.core.items.kinds import plain_pairs
from causalweb.datasets.models import Dataset, Split
from causalweb.datasets.queries import core_items
from causalweb.evaluation.rows import item_digests
from causalweb.networks.cache import kept


def counted_together(dataset: Dataset) -> set[str]:
    """Its digest, and those of the test sets that it is a sample, a copy or the whole of."""
    tests = Dataset.objects.filter(kind=dataset.kind, split=Split.TEST)
    others = tests.exclude(digest=dataset.digest)
    return {dataset.digest, *(other.digest for other in others if _are_akin(dataset, other))}


def keys_in(dataset: Dataset, other: Dataset) -> dict[str, str]:
    """By the other's keys, each item's key in this dataset, or its digest if it is not there.

    Several items may have one text, so those that also have the same id are paired first.
    """
    own, theirs = item_digests(dataset), item_digests(other)
    same = {key for key, digest in theirs.items() if own.get(key) == digest}
    unpaired = defaultdict(list)
    for key, text in reversed(_texts(dataset).items()):
        if key not in same:
            unpaired[text].append(key)
    return {
        key: key if key in same else unpaired[text].pop() if unpaired[text] else theirs[key]
        for key, text in _texts(other).items()
    }


@kept()
def _are_akin(first: Dataset, second: Dataset) -> bool:
    """Whether most of the smaller is in the larger. Unrelated sets may share a few items."""
    ours, theirs = set(_texts(first).values()), set(_texts(second).values())
    return 2 * len(ours & theirs) > min(len(ours), len(theirs))


@kept()
def _texts(dataset: Dataset) -> dict[str, bytes]:
    """A hash of what each item asks, by its key."""
    return {
        item.key: hashlib.sha256(repr(sorted(plain_pairs(item))).encode()).digest()
        for item in core_items(dataset.items.all())
    }
