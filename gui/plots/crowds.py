"""Keeping a fitted curve in sight among many points."""

from collections.abc import Iterable

from .layer import Layer
from .shapes import Dots

_CROWD = 120


def lift_over_crowd(layers: Iterable[Layer], points: int) -> None:
    """Lines lie under a few points, and on top of so many that they would be buried."""
    for order, layer in enumerate(layers):
        layer.set_depth((Dots.depth + 1.5 if points > _CROWD else layer.depth + 0.5) + order / 10)
