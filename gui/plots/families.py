"""Many function graphs in one style, drawn as a single layer."""

from collections.abc import Callable
from typing import Any

from mlchalk.engine.core.arrays import Array

from .lines import Curve


class Family(Curve):
    """Draws several functions of x, evaluated afresh across the visible range."""

    def follow(self, function: Callable[[Array], Array]) -> None:
        """Draw one line for each row of `function(x)`, which maps (n,) to (lines, n)."""
        self.store(function)

    def place(self, *data: Any) -> None:
        x = self.plot.samples(0, 4)
        super().place(x, data[0](x))
