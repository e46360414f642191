"""The figure that the baselines of the regression tabs draw on."""

from typing import Any

from benchmarks import baselines
from mlchalk.engine.data.dataset import Dataset


def three_plots(points: Dataset) -> tuple[Any, list[Any]]:
    """A canvas with the points on its left, and two empty plots on its right."""
    canvas, single = baselines.figure()
    single.remove()
    plots = list(canvas.figure.subplot_mosaic("AB;AC").values())
    plots[0].scatter(points.x, points.y, s=12)
    for each in plots:
        each.set(title="Title", xlabel="across", ylabel="up")
    return canvas, plots
