"""Small pictures of digits, generated from pen strokes."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import frozen
from mlchalk.engine.data.dataset import Dataset

_SIDE = 8
# The corners of each digit's stroke, as a column from 0 to 2 and a row from 0 to 4.
_STROKES = (
    "10 01 03 14 23 21 10",
    "01 10 14",
    "01 10 21 04 24",
    "00 20 12 23 14 04",
    "10 03 23 21 24",
    "20 00 02 12 23 14 04",
    "20 02 03 14 23 12 02",
    "00 20 14",
    "10 01 23 14 03 21 10",
    "22 12 01 10 21 22 14",
)


def digits(count: int, seed: int) -> Dataset:
    """Pictures of 8 × 8 pixels from 0 to 1, each from a stroke whose corners are moved a little."""
    rng, labels = np.random.default_rng(seed), np.arange(count) % len(_STROKES)
    rows, columns = np.divmod(np.arange(_SIDE**2), _SIDE)
    pictures = []
    for label in labels:
        corners = np.array([1.9 * int(c[0]) + 1.4j * int(c[1]) for c in _STROKES[label].split()])
        shifts = rng.normal(0, 0.25, (len(corners), 2)) + rng.normal(0, 0.3, 2)
        corners += 1.6 + 0.7j + shifts @ (1, 1j)
        ink = np.linspace(corners[:-1], corners[1:], 8).reshape(-1, 1)
        pictures.append(np.exp(-1.6 * np.abs(columns + 1j * rows - ink).min(axis=0) ** 2))
    data = Dataset.of(np.round(pictures, 2))
    return replace(data, target=frozen(labels, int), classes=tuple("0123456789"))
