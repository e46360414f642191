"""One example for each thing that k-means shows."""

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import clumps, gaussians, rings
from mlchalk.engine.data.picture import Picture


def _sunset(height: int = 96, width: int = 128) -> Picture:
    """A drawn picture whose colours change smoothly, as those of a photograph do."""
    y, x = np.meshgrid(np.linspace(0, 1, height), np.linspace(0, 1, width), indexing="ij")

    def blend(amount: Array, *stops: tuple[int, int, int]) -> Array:
        places = np.linspace(0, 1, len(stops))
        return np.stack([np.interp(amount, places, each) for each in np.transpose(stops)], axis=-1)

    def cover(under: Array, over: Array, depth: Array) -> Array:
        return np.asarray(under + (over - under) * (60 * depth).clip(0, 1)[..., None])

    from_sun = np.hypot(1.33 * (x - 0.62), y - 0.47)
    sky = blend(
        1.15 * from_sun + 0.5 * (0.5 - y),
        (255, 205, 90),
        (240, 110, 80),
        (130, 70, 140),
        (30, 45, 110),
    )
    pixels = cover(sky, blend(7 * from_sun, (255, 252, 225), (255, 225, 120)), 0.11 - from_sun)
    hills = y - 0.5 - 0.05 * np.sin(9 * x) - 0.2 * x + 0.09
    pixels = cover(pixels, blend(4 * hills + x / 3, (95, 60, 120), (35, 40, 80)), hills)
    glitter = np.abs(x - 0.62) * (2.6 + 0.9 * np.sin(95 * y)) + y - 0.66
    water = blend(glitter, (255, 200, 110), (60, 130, 160), (15, 60, 110))
    pixels = cover(pixels, water, y - 0.66)
    bank = y - 0.72 - 0.6 * x**1.5 - 0.015 * np.sin(40 * x)
    pixels = cover(pixels, blend(4 * bank + x, (110, 160, 70), (15, 60, 40)), bank)
    return Picture(frozen(pixels.round(), np.uint8))


_FIVE = clumps(150, 0.14, 3, k=5)
_LONG = [[1.25, 0.4], [0, 0.15]]

EXAMPLES = (
    Example(
        "steps",
        "Assign, then move",
        "The trails show the centres walking from their start to the three clumps. Press play, or "
        "drag a pink starting centre.",
        {"points": clumps(120, 0.3, 4), "start": ((-2.1, 1.5), (-1.0, 1.9), (-2.3, 0.5))},
    ),
    Example(
        "bad-start",
        "A bad start, and restarts",
        "Two centres share one clump while another covers two: a local minimum. Click a restart "
        "below to try its start.",
        {
            "points": _FIVE,
            "start": ((2.2, 1.1), (2.3, 0.0), (0.4, 2.2), (-2.0, -0.6), (1.3, -2.0)),
            "show": "restarts",
        },
    ),
    Example(
        "elbow",
        "Choosing k: the elbow",
        "More centres always fit better. The inertia falls steeply until there is one centre for "
        "each clump, and slowly after that.",
        {"points": _FIVE, "k": 5, "seed": 1, "show": "elbow"},
    ),
    Example(
        "picture",
        "A picture in k colours",
        "Each pixel is a point with three features: red, green and blue. Move k, or open a picture "
        "of your own.",
        {"picture": _sunset(), "k": 6},
    ),
    Example(
        "rings",
        "It fails on rings",
        "Cells have straight edges, so no start can separate one ring from another round it.",
        {"points": Dataset.of(rings(140, 0.08, 1).X), "start": ((-0.3, 0.2), (1.7, 1.2))},
    ),
    Example(
        "stretched",
        "It fails on long clusters",
        "Cutting both clusters across gives a lower inertia than finding them. A Gaussian mixture "
        "can learn their shape.",
        {
            "points": gaussians([((0, 0.65), _LONG, 70), ((0, -0.65), _LONG, 70)], 2),
            "start": ((-0.8, 1.7), (0.8, -1.7)),
        },
    ),
    Example(
        "empty",
        "An empty cluster",
        "One centre is nearest to no point, so it has no mean to move to. Drag it closer.",
        {"points": clumps(120, 0.3, 4), "start": ((0.2, 1.9), (-0.9, -1.3), (3.4, -2.9))},
    ),
)
