"""A table's cells held column by column, so that numbers need never be written out as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np

from mlchalk.engine.core.arrays import Array

from .cells import number_text, plain_numbers

Column = Array | list[str]  # (n,) numbers with NaN for a missing one, or the cells as text


@dataclass(frozen=True, eq=False)
class ByColumn(Sequence[list[str]]):
    """It reads as rows of text, each of which is made when it is asked for."""

    columns: Sequence[Column]

    def __len__(self) -> int:
        return len(self.columns[0])

    @overload
    def __getitem__(self, index: int) -> list[str]: ...
    @overload
    def __getitem__(self, index: slice) -> list[list[str]]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        cells = (column[index] for column in self.columns)
        return [cell if isinstance(cell, str) else number_text(cell) for cell in cells]


def as_text(column: Column) -> list[str]:
    if isinstance(column, list):
        return column
    values, places = np.unique(column, return_inverse=True)
    texts = [number_text(value) for value in values.tolist()]
    return [texts[place] for place in places.tolist()]


def with_first(cell: str, column: Column) -> Column:
    if not isinstance(column, list) and (first := plain_numbers([cell])) is not None:
        return np.concatenate([first, column])
    return [cell, *as_text(column)]


def one_hot_classes(matrix: Array) -> Array | None:
    """Where each row (n, k) has its 1, from 0. It is None unless the rest of each row is 0."""
    is_one_hot = ((matrix == 0) | (matrix == 1)).all() and (matrix.sum(axis=1) == 1).all()
    return matrix.argmax(axis=1).astype(float) if is_one_hot else None
