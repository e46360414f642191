"""A layer that counts the examples which lie on top of each other on categorical axes."""

import numpy as np

from mlchalk.engine.data.plane import Plane

from .annotations import Labels

_MAX_STACKS, _MAX_CLASSES = 30, 3


class StackCounts(Labels):
    """Writes the size of each class under each place, if every feature shown is a category."""

    def set_plane(self, plane: Plane) -> None:
        data = plane.data
        is_stacked = data.categories and all(data.categories[j] for j in plane.columns)
        if not is_stacked or data.target is None or data.k > _MAX_CLASSES:
            self.hide()
            return
        xy = plane.places(data)
        is_drawn = np.isfinite(xy).all(axis=1)
        places, stack = np.unique(xy[is_drawn], axis=0, return_inverse=True)
        if len(places) > _MAX_STACKS:
            self.hide()
            return
        counts = np.zeros((len(places), data.k), int)
        np.add.at(counts, (stack, data.target[is_drawn]), 1)
        texts = [
            "\n".join(f"{n:,} {name[:12]}" for n, name in zip(row, data.classes, strict=True) if n)
            for row in counts.tolist()
        ]
        self.set(places[:, 0], places[:, 1], texts, "below")
