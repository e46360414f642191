"""MLChalk against its baselines, over the same values and in the same run."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks import baselines
from benchmarks.drags import Row, slider_path, time_drag
from mlchalk.engine import topics
from mlchalk.engine.data.generators import moons
from mlchalk.engine.data.loading import prepare
from mlchalk.engine.numerics.kernels import Kernel
from mlchalk.engine.numerics.svm_dual import solver
from mlchalk.engine.output.session import Snapshot
from mlchalk.gui.widgets.slider import Slider
from scripts.driver import Driver


def _slide(driver: Driver, snapshot: Snapshot, name: str) -> tuple[float, list[float]]:
    """The median time for a drag over the whole slider, and a sample of the values it took."""
    driver.window.workspace.open_tab(snapshot.topic).store.load(snapshot)
    driver.wait_until_idle()
    slider, values = driver.find(Slider, name), []
    driver.page.store.changed.connect(lambda: values.append(getattr(driver.state, name)))
    times = time_drag(driver, slider, slider_path(slider))
    return float(np.median(times)), values[:-1:2]


def run(args: Namespace) -> Iterator[Row]:
    yield "Work", "Baseline, ms", "MLChalk, ms", "Times faster"
    driver, svm = Driver.open("svm", home=args.folder), topics.load("svm")
    for count in (200, 2000):
        points = moons(count, 0.25, args.seed + count)
        state = svm.start("moons").changed({"points": points, "kernel": "gaussian", "sigma": 1})
        ours, values = _slide(driver, Snapshot("svm", state), "C")
        theirs = baselines.svm_redraw(points, values)
        yield f"SVM, Gaussian, move C, {count:,} moons", theirs, ours, theirs / ours
    for name in baselines.KERNELS:
        theirs, reached = baselines.libsvm(points, name, 1000)
        solve = partial(
            solver.solve, Kernel(name, degree=3, offset=1, sigma=1), points.xy, points.y
        )
        ours = baselines.median_ms(solve, [1000] * 3)
        verdict = "as good or better" if solve(1000).primal <= reached * (1 + 1e-9) else "WORSE"
        yield (
            f"SVM solve, 2,000 moons, C = 1000, {name} (objective {verdict})",
            theirs,
            ours,
            theirs / ours,
        )
    logistic = topics.load("logistic")
    state = prepare(logistic, logistic.start(), args.emails)
    ours, values = _slide(driver, Snapshot("logistic", state), "lam")
    corpus = state.corpus
    X = np.zeros((corpus.train_count, len(corpus.words)))
    for index, row in enumerate(X):
        words, counts = corpus.bag(index)
        row[words] = counts
    theirs = baselines.logistic_redraw(X, corpus.is_spam[: len(X)].astype(float), values)
    yield f"Move λ on {corpus.name}, five curves", theirs, ours, theirs / ours
    driver.window.close()
