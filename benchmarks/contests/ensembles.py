"""Forests and AdaBoost against scikit-learn: the fit alone, and a frame of a drag."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from benchmarks import baselines
from benchmarks.drags import Row, slide
from mlchalk.engine import topics
from mlchalk.engine.data.generators import moons
from mlchalk.engine.output.session import Snapshot
from scripts.driver import Driver

from .trees import drag_a_point, redraw

ROUNDS = 50


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    for count in (200, 2000):
        for method, name in (("adaboost", "AdaBoost"), ("forest", "Forest")):
            yield from _contest(driver, method, name, count, args.seed)


def _contest(driver: Driver, method: str, name: str, count: int, seed: int) -> Iterator[Row]:
    from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier

    def model(rounds: int) -> Any:
        kind = AdaBoostClassifier if method == "adaboost" else RandomForestClassifier
        return kind(n_estimators=rounds)

    topic, points, size = (
        topics.load("ensembles"),
        moons(count, 0.3, seed + count),
        f"{count:,} moons",
    )
    state = topic.state().changed({"points": points, "method": method, "rounds": ROUNDS})
    # Ours also gives the errors after every round, and a forest's out-of-bag error.
    ours = baselines.median_ms(lambda _: topic.result(state).finished(), range(5))
    theirs = baselines.median_ms(lambda _: model(ROUNDS).fit(points.X, points.y), range(5))
    yield f"{name}, fit {ROUNDS} rounds, {size}", theirs, ours, theirs / ours
    ours, rounds = slide(driver, Snapshot("ensembles", state), "rounds")
    theirs = redraw(points, model, sorted(rounds)[2::6])
    yield f"{name}, move the rounds (to the first picture), {size}", theirs, ours, theirs / ours
    ours, theirs = drag_a_point(driver), redraw(points, model, [ROUNDS] * 3)
    yield f"{name}, drag a point (to the first picture), {size}", theirs, ours, theirs / ours
