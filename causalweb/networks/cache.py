"""The one cache in which a process keeps what it has read or worked out of networks.

It is bounded in bytes, and drops what was used longest ago. A network never changes, so nothing in
it goes stale.
"""

import gc
import pickle
import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

from cachetools import LRUCache, cached

BUDGET = 200_000_000
# What the cache itself spends on an entry, beside its key and its value.
_OVERHEAD = 600

P = ParamSpec("P")
T = TypeVar("T")


class _Kept(NamedTuple):
    value: Any
    size: int


class _Entries(LRUCache[Hashable, _Kept]):
    """`dropped` counts the bytes that it has let go since the last garbage collection."""

    dropped = 0

    def popitem(self) -> tuple[Hashable, _Kept]:
        key, entry = super().popitem()
        self.dropped += entry.size
        return key, entry


# An entry never counts as more than 9/10 of the budget. So a larger one is kept too, in the place
# of nearly all else, and is not read again for each use.
_entries = _Entries(BUDGET, getsizeof=lambda entry: min(entry.size, BUDGET * 9 // 10))
_condition = threading.Condition()


def kept(size: Callable[[Any], int] | None = None) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Cache a function by its positional arguments, or by their `cache_key` where they have one.

    `size` gives the bytes of a result. Without it the result is kept pickled, so that its size is
    exact and it holds on to nothing else. Threads that want one result at once compute it once.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        def key(*arguments: Any) -> Hashable:
            return function, *(getattr(each, "cache_key", each) for each in arguments)

        @cached(_entries, key=key, condition=_condition)
        def entry(*arguments: Any) -> _Kept:
            result = cast(Callable[..., T], function)(*arguments)
            value: Any = result if size else pickle.dumps(result)
            beside = len(repr(key(*arguments))) + _OVERHEAD
            return _Kept(value, (size or len)(value) + beside)

        @wraps(function)
        def remembered(*arguments: P.args, **keywords: P.kwargs) -> T:
            value = entry(*arguments, **keywords).value
            # A lexicon refers to itself, so only a collection frees it and its network's terms.
            if _entries.dropped > BUDGET // 8:
                _entries.dropped = 0
                gc.collect()
            return value if size else pickle.loads(value)

        return remembered

    return decorate
