"""Keeps a fitted curve visible among many points."""

from collections.abc import Iterable

from .layer import Layer
from .shapes import Dots

_MAX_POINTS_ON_TOP = 120


def raise_above_dense_points(layers: Iterable[Layer], points: int) -> None:
    """Put `layers` above the dots if there are so many points that the dots would hide them."""
    for order, layer in enumerate(layers):
        layer.set_depth(
            (Dots.depth + 1.5 if points > _MAX_POINTS_ON_TOP else layer.depth + 0.5) + order / 10
        )
