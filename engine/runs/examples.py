"""Our training set, as the first two stages of a program are compared with it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset

from .rows import Sparse, sparse

MISSING = -1.0  # stands for a missing value of a categorical feature


@dataclass(frozen=True)
class Examples:
    X: Sparse  # (n, d)
    y: Array  # (n,), the class index if there are classes, and otherwise the response
    classes: Sequence[str]
    columns: Sequence[str]  # the name of each feature
    name_of: Callable[[int], str]  # of a row, for use within a sentence
    noun: str = "point"
    column_noun: str = "feature"
    held_out: Sparse | None = None
    # What X would be under known slips, each with its advice. They are made only if needed.
    variants: Callable[[], Iterable[tuple[str, Sparse]]] = tuple

    @classmethod
    def of(cls, data: Dataset) -> "Examples":
        def raw() -> list[tuple[str, Sparse]]:
            advice = "Yours are in the file's own units, and this tab has standardised them."
            return [(advice, sparse(data.features))] if data.scaling else []

        return cls(
            sparse(np.nan_to_num(data.X, nan=MISSING)),
            1.0 * (data.y > 0) if data.k == 2 else 1.0 * data.y,
            data.classes,
            data.feature_names,
            lambda row: f"point {row + 1:,}",
            variants=raw,
        )

    @property
    def n(self) -> int:
        return int(self.X.shape[0])

    @property
    def d(self) -> int:
        return int(self.X.shape[1])

    @property
    def is_wide(self) -> bool:
        """Whether there are so many features that a matrix of another width can be meant as X."""
        return self.d >= 20
