"""The fits that the player steps through, each to the first few points only."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

import numpy as np

from mlchalk.engine.core.progress import Experiment

T = TypeVar("T")
MAX_STEPS = 200


def sample_sizes(m: int) -> list[int]:
    """The number of points at each step. Past `MAX_STEPS` points, later steps add several."""
    first = min(m, MAX_STEPS // 2)
    later = np.linspace(first, m, min(m, MAX_STEPS) - first + 1)
    return [*range(first), *later.round().astype(int).tolist()]


class Replay(Experiment[None], Generic[T]):
    """Computes `fit(step)` for each of `count` steps in the background.

    The step `on_show` is computed at once, so that the picture keeps up with a drag.
    """

    def __init__(self, fit: Callable[[int], T], count: int, on_show: int | None) -> None:
        self._fit, self.on_show = fit, on_show
        self._fits = {on_show: fit(on_show)} if on_show is not None and on_show < count else {}
        super().__init__("Fitting each step", self._fit_all(count))

    def _fit_all(self, count: int) -> Iterator[tuple[float, None]]:
        while missing := [step for step in range(count) if step not in self._fits]:
            step = wanted if (wanted := self.on_show) in missing else missing[0]
            self._fits[step] = self._fit(step)
            yield len(self._fits) / count, None

    def finish(self) -> None:
        """A script or an export seldom wants every step, so `at` now computes those asked for."""
        self.done = True

    def at(self, step: int) -> T | None:
        """The fit at `step`, or None while the background work has yet to reach it."""
        if self.done and step not in self._fits:
            self._fits[step] = self._fit(step)
        return self._fits.get(step)
