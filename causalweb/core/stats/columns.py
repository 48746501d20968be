"""Callers' columns of numbers, checked so that a slip fails loudly instead of skewing a figure."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# numpy's own annotations lose track of a dtype at nearly every step, so these only document it.
Floats = NDArray[Any]
Ints = NDArray[Any]


def columns(*values: ArrayLike) -> list[Floats]:
    """Equally long columns of finite numbers, with a row for each item."""
    arrays = [np.asarray(column, dtype=np.float64) for column in values]
    if any(array.ndim != 1 or array.shape != arrays[0].shape for array in arrays):
        raise ValueError(f"Expected one number an item, got shapes {[a.shape for a in arrays]}.")
    if not all(np.isfinite(array).all() for array in arrays):
        raise ValueError("Expected finite numbers. Leave out the items that have none.")
    return arrays


def require_among(column: Floats, allowed: tuple[float, ...], *, name: str) -> None:
    stray = column[~np.isin(column, allowed)]
    if stray.size:
        raise ValueError(f"A {name} is one of {allowed}, not {stray[0]}.")
