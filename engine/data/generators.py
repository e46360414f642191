"""Seeded point sets. Each takes a count, a noise level and a seed."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array

from .dataset import Dataset


def _two_classes(
    place: Callable[[Array, Array], tuple[Array, Array]],
) -> Callable[[int, float, int], Dataset]:
    """A generator from `place`(t, y), where t runs from 0 to 1 within each class y."""

    def generate(count: int, noise: float, seed: int) -> Dataset:
        rng = np.random.default_rng(seed)
        y = np.resize([1.0, -1.0], count)
        t = (np.arange(count) // 2 + rng.random(count)) / max(1, (count + 1) // 2)
        xy = np.column_stack(place(t, y)) + noise * rng.standard_normal((count, 2))
        order = rng.permutation(count)
        return Dataset.of(xy.round(3)[order], y[order])

    return generate


@_two_classes
def blobs(t: Array, y: Array) -> tuple[Array, Array]:
    radius, angle = 0.55 * np.sqrt(t), 2.4 * np.arange(len(t))
    return 0.9 * y + radius * np.cos(angle), 0.6 * y + radius * np.sin(angle)


@_two_classes
def rings(t: Array, y: Array) -> tuple[Array, Array]:
    radius = np.where(y > 0, 0.55, 1.45)
    return radius * np.cos(2 * np.pi * t), radius * np.sin(2 * np.pi * t)


@_two_classes
def moons(t: Array, y: Array) -> tuple[Array, Array]:
    return y * (0.5 - np.cos(np.pi * t)), y * (0.25 - np.sin(np.pi * t))


@_two_classes
def xor(t: Array, y: Array) -> tuple[Array, Array]:
    side = np.where(t < 0.5, 1.0, -1.0)
    radius, angle = 0.45 * np.sqrt(2 * t % 1), 2.4 * np.arange(len(t))
    return side + radius * np.cos(angle), side * y + radius * np.sin(angle)


@_two_classes
def spirals(t: Array, y: Array) -> tuple[Array, Array]:
    radius, angle = 0.25 + 1.6 * t, 2.6 * np.pi * t
    return y * radius * np.cos(angle), y * radius * np.sin(angle)


def whole_points(low: int, high: int) -> Array:
    """Every pair of whole numbers from `low` to `high`, but the origin: for problems on paper."""
    span = range(low, high + 1)
    return np.array([(a, b) for a in span for b in span if a or b])


def along(curve: Callable[[Array], Array]) -> Callable[[int, float, int], Dataset]:
    """A generator of regression data: x uniform on [−2, 2], and y = `curve`(x) + noise."""

    def generate(count: int, noise: float, seed: int) -> Dataset:
        rng = np.random.default_rng(seed)
        x = rng.uniform(-2, 2, count).round(3)
        return Dataset.of_values(x, (curve(x) + noise * rng.standard_normal(count)).round(3))

    return generate


line = along(lambda x: 0.5 + 0.8 * x)
wave = along(lambda x: np.sin(2 * x))
bump = along(lambda x: 2 * np.exp(-4 * x**2))
parabola = along(lambda x: 0.6 * x**2 - 1)

SHAPES = {"Blobs": blobs, "Rings": rings, "Moons": moons, "XOR": xor, "Spirals": spirals}
CURVES = {"Line": line, "Wave": wave, "Bump": bump, "Parabola": parabola}


def _unlabelled(
    shape: Callable[[int, float, int], Dataset],
) -> Callable[[int, float, int], Dataset]:
    return lambda count, noise, seed: Dataset.of(shape(count, noise, seed).X)


def clumps(count: int, noise: float, seed: int, k: int = 3) -> Dataset:
    """Unlabelled points in k round Gaussian clumps, which stand in a ring."""
    rng = np.random.default_rng(seed)
    angles = 2 * np.pi * (np.arange(count) % k + 0.25) / k
    centres = np.sqrt(k) * 0.75 * np.column_stack([np.cos(angles), np.sin(angles)])
    return Dataset.of((centres + (0.15 + noise) * rng.standard_normal((count, 2))).round(3))


def gaussians(clusters: Sequence[tuple[ArrayLike, ArrayLike, int]], seed: int) -> Dataset:
    """Unlabelled points. A cluster is its mean, rows that are one deviation long, and its size."""
    rng = np.random.default_rng(seed)
    drawn = [
        rng.standard_normal((size, len(np.asarray(axes)))) @ np.asarray(axes) + mean
        for mean, axes, size in clusters
    ]
    return Dataset.of(np.vstack(drawn).round(2))


def ellipse(count: int, noise: float, seed: int) -> Dataset:
    """Unlabelled Gaussian points along a line at a seeded angle, with `noise` across it."""
    rng = np.random.default_rng(seed)
    angle = rng.uniform(0, np.pi)
    along_line = rng.standard_normal((count, 1)) * (np.cos(angle), np.sin(angle))
    return Dataset.of((along_line + noise * rng.standard_normal((count, 2))).round(3))


CLOUDS: dict[str, Callable[[int, float, int], Dataset]] = {
    "Three clumps": clumps,
    "Five clumps": partial(clumps, k=5),
    "Ellipse": ellipse,
    **{name: _unlabelled(shape) for name, shape in SHAPES.items()},
}
