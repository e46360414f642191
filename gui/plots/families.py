"""Many graphs of one ink, as a single layer."""

from collections.abc import Callable
from typing import Any

from mlchalk.engine.core.arrays import Array

from .lines import Curve


class Family(Curve):
    def follow(self, function: Callable[[Array], Array]) -> None:
        """One line for each row of `function`(x), across whatever range is on show."""
        self.store(function)

    def place(self, *data: Any) -> None:
        x = self.plot.samples(0, 4)
        super().place(x, data[0](x))
