"""The settings that every topic on trees has."""

from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import MAX_CLASSES, DatasetKind
from mlchalk.engine.data.settings import POINT, ValidationSettings

from .features import Features
from .growth import Rules, grow

_MAX_CELLS = 200_000  # of a table on which a first tree is quick to grow
_KIND = DatasetKind("classes", max_classes=MAX_CLASSES, any_features=True, categories=True)


@dataclass(frozen=True)
class TreeSettings(ValidationSettings):
    points: Dataset = setting(Dataset.of([], []), _KIND, "Points", "The training set", place="view")
    probe: tuple[float, ...] = setting(
        (0.0, 0.0), POINT, "Probe", "The point to classify", place="more"
    )

    def with_best_features(self) -> Self:
        """Show the first two features that a tree asks about, so that its cuts are in sight."""
        state, data = super().with_best_features(), self.points
        if data.d <= 2 or not 0 < data.features.size <= _MAX_CELLS:
            return state
        tree = grow(Features.of(data), Rules("entropy", 3))
        shown = dict.fromkeys([*(tree.feature[tree.splits] + 1).tolist(), *state.shown])
        return replace(state, shown=tuple(shown)[:2])

    def validated(self, changed: frozenset[str]) -> Self:
        """On a categorical feature, the probe moves to the nearest value."""
        state = super().validated(changed)
        if not any(categories := state.points.categories):
            return state
        pairs = zip(state.probe, categories, strict=True)
        probe = (float(min(max(round(x), 0), len(words) - 1)) if words else x for x, words in pairs)
        return replace(state, probe=tuple(probe))
