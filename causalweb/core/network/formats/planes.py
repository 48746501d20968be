"""Integers as 64 bits, little-endian, stored a byte plane at a time, which compresses well.

The high planes that are all zero are left out.
"""

import numpy as np

from causalweb.core.network.counts import Integers


def to_planes(values: Integers) -> bytes:
    width = np.min_scalar_type(values.max(initial=0)).itemsize
    return values.astype("<i8").view(np.uint8).reshape(-1, 8)[:, :width].T.tobytes()


def from_planes(content: bytes, size: int) -> Integers:
    planes = np.frombuffer(content, dtype=np.uint8).reshape(-1 if size else 0, size)
    padded = np.zeros((size, 8), dtype=np.uint8)
    padded[:, : len(planes)] = planes.T
    return padded.view("<i8").ravel()
