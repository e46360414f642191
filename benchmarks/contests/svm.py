"""The SVM against scikit-learn."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from benchmarks import baselines
from benchmarks.drags import Row, slide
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
        ours, values = slide(driver, Snapshot("svm", state), "C")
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
