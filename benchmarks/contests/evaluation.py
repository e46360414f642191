"""Evaluation against scikit-learn and matplotlib."""

from argparse import Namespace
from collections.abc import Iterator

import numpy as np

from benchmarks import baselines
from benchmarks.drags import Row, drag_handle
from mlchalk.engine import topics
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.output.session import Snapshot
from mlchalk.engine.topics.evaluation.scores import scored
from scripts.driver import Driver


def _notebook(points: Dataset) -> float:
    """Draw the histograms and curves once. For each threshold, count and move only the markers."""
    from sklearn import metrics

    canvas, single = baselines.figure()
    single.remove()
    scores, matrix, roc, precision = canvas.figure.subplots(2, 2).flat
    s, y = points.x, points.y > 0
    scores.hist([s[~y], s[y]], 36, histtype="stepfilled", alpha=0.5)
    roc.plot(*metrics.roc_curve(y, s)[:2])
    precision.plot(*metrics.precision_recall_curve(y, s)[1::-1])
    line, image = scores.axvline(0.5), matrix.imshow(np.eye(2), vmin=0, vmax=len(s))
    texts = [matrix.text(j, i, "") for i, j in np.ndindex(2, 2)]
    markers = [axes.plot(0, 0, "o")[0] for axes in (roc, precision)]

    def redraw(threshold: float) -> None:
        counts = metrics.confusion_matrix(y, s >= threshold)
        TN, FP, FN, TP = counts.flat
        line.set_xdata([threshold] * 2)
        image.set_data(counts)
        for text, count in zip(texts, counts.flat, strict=True):
            text.set_text(count)
        markers[0].set_data([FP / (FP + TN)], [TP / (TP + FN)])
        markers[1].set_data([TP / (TP + FN)], [TP / (TP + FP)])
        canvas.draw()

    return baselines.median_ms(redraw, np.linspace(0.4, 0.6, 11))


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    for count in (200, 2000):
        y = np.arange(count) % 2
        points = scored(np.random.default_rng(args.seed).normal(0.4 + 0.2 * y, 0.13), y)
        state = topics.load("evaluation").start().changed({"points": points})
        ours, theirs = (
            drag_handle(driver, Snapshot("evaluation", state), "scores"),
            _notebook(points),
        )
        yield f"Evaluation, drag the threshold, {count:,} scores", theirs, ours, theirs / ours
