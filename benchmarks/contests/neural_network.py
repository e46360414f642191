"""A neural network against scikit-learn's, and its speed while the picture plays."""

import time
import warnings
from argparse import Namespace
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from benchmarks import baselines
from benchmarks.drags import Row, slide
from mlchalk.engine import topics
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import rings, spirals
from mlchalk.engine.output.session import Snapshot
from mlchalk.engine.topics.neural_network.state import State
from scripts.driver import Driver, wait_until

_TOPIC = "neural-network"
_PLAYED_EPOCHS, _PLAYGROUND_EPOCHS_A_SECOND = 10_000, 60


def _fitted(state: State) -> Any:
    """scikit-learn's network, with the same descent and every epoch run."""
    from sklearn.neural_network import MLPClassifier

    model = MLPClassifier(state.hidden, "tanh", solver="sgd", alpha=0, momentum=0)
    model.set_params(batch_size=state.batch_size, learning_rate_init=state.eta)
    model.set_params(max_iter=state.epochs, n_iter_no_change=state.epochs, random_state=0)
    with warnings.catch_warnings(action="ignore"):  # that it has not converged
        return model.fit(state.points.X, state.points.y)


def _redraw(state: State, rates: Iterable[float]) -> float:
    """Fit, evaluate a 100 × 100 surface, and redraw one figure that is kept."""
    canvas, axes = baselines.figure()
    X = state.points.X
    xs, ys = np.meshgrid(*np.linspace(X.min(axis=0), X.max(axis=0), 100).T)

    def redraw(eta: float) -> None:
        p = _fitted(state.changed({"eta": eta})).predict_proba(np.c_[xs.ravel(), ys.ravel()])
        axes.clear()
        axes.contourf(xs, ys, p[:, 1].reshape(xs.shape), cmap="RdBu")
        axes.scatter(*X.T, c=state.points.y, s=12)
        canvas.draw()

    return baselines.median_ms(redraw, rates)


def _until_trained(driver: Driver, rates: Iterable[float]) -> float:
    """From a change of η to the picture of the last epoch."""
    area = driver.page.plot_area

    def change(eta: float) -> None:
        area.edit({"eta": eta})
        wait_until(lambda: not area.solver.busy)

    return baselines.median_ms(change, rates)


def _while_playing(driver: Driver, state: State) -> tuple[float, float]:
    """Milliseconds for each 1,000 epochs that are trained during play, and frames a second."""
    area, frames = driver.page.plot_area, []
    driver.page.store.load(Snapshot(_TOPIC, state.changed({"epochs": _PLAYED_EPOCHS})))
    began = time.perf_counter()
    wait_until(lambda: area.result and area.result.state.epochs == _PLAYED_EPOCHS)
    area.drawn.connect(lambda: frames.append(area.focus.step))
    area.player.toggle()
    wait_until(lambda: area.result.training.done or not area.player.playing)
    seconds = time.perf_counter() - began
    area.player.pause()
    return 1e6 * seconds / area.result.history.last.number, len(set(frames)) / seconds


def _state(points: Dataset, **changes: object) -> State:
    state: State = topics.load(_TOPIC).start().changed({"points": points, **changes})
    return state


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    rates = (0.03, 0.05, 0.2)
    for count in (200, 2000):
        state = _state(rings(count, 0.16, args.seed), epochs=100)
        theirs = _redraw(state, rates)
        ours, _ = slide(driver, Snapshot(_TOPIC, state), "eta")
        yield f"Network, drag η, {count:,} points: the first epochs", theirs, ours, theirs / ours
        ours = _until_trained(driver, rates)
        yield f"Network, set η, {count:,} points: all 100 epochs", theirs, ours, theirs / ours
    state = _state(spirals(250, 0.05, args.seed), hidden=(8, 8), batch=10, epochs=100)
    theirs = baselines.median_ms(_fitted, [state] * 5)
    ours = baselines.median_ms(lambda each: topics.load(_TOPIC).result(each).loss, [state] * 5)
    yield "Network 2-8-8-1, 250 points, batches of 10, 100 epochs", theirs, ours, theirs / ours
    ours, frame_rate = _while_playing(driver, state)
    theirs = 1e6 / _PLAYGROUND_EPOCHS_A_SECOND
    work = f"The same, 1,000 epochs while playing at {frame_rate:.0f} frames a second"
    yield f"{work}, against one epoch a frame", theirs, ours, theirs / ours
