"""The SVM against scikit-learn."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from benchmarks import baselines
from benchmarks.contests.many_features import contest, tables
from benchmarks.drags import Row, nudge, slide
from mlchalk.engine import topics
from mlchalk.engine.data.generators import moons
from mlchalk.engine.numerics.kernels import Kernel
from mlchalk.engine.numerics.svm_dual import solver
from mlchalk.engine.output.session import Snapshot
from scripts.driver import Driver


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    svm = topics.load("svm")
    for count in (200, 2000):
        points = moons(count, 0.25, args.seed + count)
        state = svm.start("moons").changed({"points": points, "kernel": "gaussian", "sigma": 1})
        for how, move in (("key", nudge), ("drag", slide)):
            ours, values = move(driver, Snapshot("svm", state), "C")
            theirs = baselines.svm_redraw(points, values)
            yield f"SVM, Gaussian, C by {how}, {count:,} moons", theirs, ours, theirs / ours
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
    yield from _large_fits(args.seed)


def _large_fits(seed: int) -> Iterator[Row]:
    from sklearn.svm import SVC

    for data in tables(seed):
        for name, options in baselines.KERNELS.items():
            model = SVC(**options | ({"gamma": 1 / data.d} if name == "gaussian" else {}))
            ours = partial(solver.solve, Kernel(name, sigma=data.d**0.5), data.X, data.y, 1)
            yield contest(f"SVM solve, {name}", data, partial(model.fit, data.X, data.y), ours)
    data = moons(20_000, 0.25, seed)
    ours = partial(solver.solve, Kernel("gaussian", sigma=0.2), data.X, data.y, 1)
    theirs = partial(SVC(gamma=25).fit, data.X, data.y)
    yield contest("SVM solve, Gaussian, σ = 0.2", data, theirs, ours, 1)
