"""Arrays of ids and counts as bytes: one byte for the width, then little-endian integers."""

from typing import Any

import numpy as np
from django.db import models

from causalweb.core.network.counts import Integers


def pack(values: Integers) -> bytes:
    width = np.min_scalar_type(values.max(initial=0)).itemsize
    return bytes([width]) + values.astype(f"<u{width}").tobytes()


def unpack(content: memoryview) -> Integers:
    (width,) = bytes(content[:1])
    # Widened, since arithmetic on narrow unsigned integers would wrap around.
    return np.frombuffer(content, dtype=f"<u{width}", offset=1).astype(np.int64)


class PackedField(models.Field):
    def db_type(self, connection: Any) -> str:
        return "bytea"

    def get_prep_value(self, value: Any) -> bytes:
        return pack(value)

    def from_db_value(self, value: memoryview, expression: Any, connection: Any) -> Integers:
        return unpack(value)
