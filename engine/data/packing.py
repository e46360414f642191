"""A large matrix in a saved file, as blocks of rows that are each packed without loss.

A block is `[type, places, text]`. The text is the base64 of the zlib of its numbers, row by row, in
that little-endian numpy type. Each is the true number times 10 to the power of `places`.
"""

import base64
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

MIN_NUMBERS = 100_000  # a smaller matrix is saved as plain rows
_BLOCK = 250_000
_WHOLE_TYPES = ("<u1", "<i1", "<i2", "<i4")
_TYPES = (*_WHOLE_TYPES, "<f4", "<f8")
_MAX_PLACES = 9


def packed(features: Array, last: Array | None) -> dict[str, Any]:
    """The matrix `features` (n, d), with any `last` (n,) as one more column."""
    step, blocks = 1 + _BLOCK // features.shape[1], []
    for start in range(0, len(features), step):
        checkpoint()
        rows = slice(start, start + step)
        block = features[rows] if last is None else np.column_stack([features[rows], last[rows]])
        kind, places, numbers = next(_exact_forms(block.ravel()))
        data = numbers.tobytes()
        is_worth_it = 2 * len(zlib.compress(data[:8192], 1)) < len(data[:8192])
        blocks.append(
            [kind, places, base64.b64encode(zlib.compress(data, int(is_worth_it))).decode()]
        )
    return {"shape": [len(features), features.shape[1] + (last is not None)], "blocks": blocks}


def _exact_forms(values: Array) -> Iterator[tuple[str, int, Array]]:
    """The ways of holding these numbers that lose nothing, the smallest first."""
    sample = values[:: 1 + len(values) // 499]
    for places in range(_MAX_PLACES + 1):
        scale = 10.0**places
        if all((np.rint(each * scale) / scale == each).all() for each in (sample, values)):
            whole = np.rint(values * scale)
            for kind in _WHOLE_TYPES:
                if np.iinfo(kind).min <= whole.min() and whole.max() <= np.iinfo(kind).max:
                    yield kind, places, whole.astype(kind)
    if np.array_equal(single := values.astype("<f4"), values, equal_nan=True):
        yield "<f4", 0, single
    yield "<f8", 0, values.astype("<f8")


def unpacked(saved: dict[str, Any], most_rows: int, most_columns: int) -> Array:
    """Raises ValueError, KeyError or TypeError if it is damaged, or larger than these limits."""
    rows, columns = saved["shape"]
    if not (0 < rows <= most_rows and 0 < columns <= most_columns):
        raise ValueError
    values, filled = np.empty(rows * columns), 0
    for kind, places, text in saved["blocks"]:
        checkpoint()
        if kind not in _TYPES or places not in range(_MAX_PLACES + 1):
            raise ValueError
        stream = zlib.decompressobj()
        try:
            data = stream.decompress(base64.b64decode(text), 8 * (_BLOCK + columns) + 1)
        except zlib.error as error:
            raise ValueError from error
        block = np.frombuffer(data, kind)
        if not stream.eof or filled + len(block) > len(values):
            raise ValueError
        np.divide(block, 10.0**places, out=values[filled : filled + len(block)], dtype=float)
        filled += len(block)
    if filled != len(values):
        raise ValueError
    return values.reshape(rows, columns)
