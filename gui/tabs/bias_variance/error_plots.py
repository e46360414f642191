"""The error against the degree, along x, for each fold, and against the number of points."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.bias_variance.narration import fold_scores
from mlchalk.engine.topics.bias_variance.result import Result, lowest
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Band, Bars, Dots

_PARTS = {"noise": "muted", "bias²": "negative", "variance": "model"}  # from the bottom up
_WAITING = "updating…"


class _ErrorPlot(Plot):
    """A plot of squared error, which can show it in three parts."""

    def __init__(self, title: str, x: Axis | str) -> None:
        super().__init__(title, x, "squared error")
        self.bands = [Band(self, name, role=role, opacity=0.4) for name, role in _PARTS.items()]
        self.lines = [Curve(self, name, role=role, width=1.6) for name, role in _PARTS.items()]

    def use_log_scale(self, log: bool) -> None:
        self.set_axes(y=Axis("squared error", log=log))

    def hide_parts(self) -> None:
        for layer in (*self.bands, *self.lines):
            layer.hide()

    def draw_parts(self, x: Array, noise: float, bias2: Array, variance: Array) -> None:
        """Stack the parts. Heights do not add up on a log scale, so there each is a line."""
        parts, base = np.array([np.full(len(x), noise), bias2, variance]), np.zeros(len(x))
        for band, line, part in zip(self.bands, self.lines, parts, strict=True):
            if self.axes[1].log:
                band.hide()
                line.set(x, part)
            else:
                line.hide()
                band.set(x, base, base := base + part)

    def fit_errors(self, x: list[float], errors: Array, top: float) -> None:
        """A linear axis stops at `top`, so that an explosion does not flatten all the rest."""
        errors = errors[np.isfinite(errors) & (errors > 0)]
        if not len(errors):
            self.fit(x, [0.1, 1], (0.03, 0.05))
        elif self.axes[1].log:
            self.fit(x, [errors.min() / 4, errors.max()], (0.03, 0.08))
        else:
            self.fit(x, [0, min(errors.max(), top or np.inf)], (0.03, 0.05))


class DegreePlot(_ErrorPlot):
    def __init__(self, move: Callable[[Pair], None]) -> None:
        super().__init__("Error against degree", Axis("degree", whole=True))
        self.test = Curve(self, "test", role="ink")
        self.training = Curve(self, "training", role="positive", dash="dash", width=1.6)
        self.best = Dots(self, role="good", symbol="star", size=11)
        self.threshold, self.label = (
            Line(self, role="gold", width=1.2, dash="dot"),
            Labels(self, role="gold"),
        )
        self.handle = Handle(self, "", move, along="x")

    def draw(self, result: Result) -> None:
        state, is_measured = result.state, result.state.shows_validation_curve
        sweep = result.validation_curve if is_measured else result.errors_by_degree
        errors = sweep.so_far if sweep else np.empty((0, 2))
        self.set_note(_WAITING if sweep and not sweep.done else "")
        if errors is None:  # the last curves stay until the new ones come
            return
        degrees, test = np.arange(len(errors)), errors[:, -2]
        self.test.update_style(f"{result.folds.max() + 1:,}-fold" if is_measured else "test")
        self.test.set(degrees, test)
        self.training.set(degrees, errors[:, -1])
        self.best.at([(best := lowest(test), test[best])] if len(test) else [])
        if is_measured:
            self.hide_parts()
        else:
            self.draw_parts(degrees, result.noise_variance(), errors[:, 0], errors[:, 1])
        self.fit_errors([0, state.highest], test, 1.3 * test[:2].max(initial=0))
        self._mark_interpolation(result.distinct - 1, test if not is_measured else test[:0])

    def _mark_interpolation(self, degree: int, test: Array) -> None:
        if degree < len(test):
            self.threshold.vertical(degree)
            self.label.set(degree, test[degree], "interpolation point", "right")
        else:
            self.threshold.hide()
            self.label.hide()


class AlongPlot(_ErrorPlot):
    def __init__(self) -> None:
        super().__init__("Error at each x", "x")
        self.spread = Band(self, opacity=0.4)
        self.probe = Line(self, role="probe", width=1.4, dash="dash")
        for layer in (*self.bands, *self.lines):
            layer.update_style("")

    def draw(self, result: Result) -> None:
        x, fits = result.grid, result.resampled_fits
        self.probe.vertical(result.probe_x[0])
        self.set_title("Error at each x" if result.model else "Variance of the bootstrap fits")
        self.set_axes(result.state.plane.axes[0], "squared error" if result.model else "variance")
        with np.errstate(all="ignore"):
            if result.model and result.split_along_x and result.probe_split:
                bias, variance = result.split_along_x
                self.spread.hide()
                self.draw_parts(x, result.noise_variance(), bias**2, variance)
                total = result.noise_variance() + bias**2 + variance
                self.set_note(f"{show(result.probe_split[2], 3)} at the probe")
            else:
                self.hide_parts()
                self.set_note("" if fits.done else _WAITING)
                if not fits.done or fits.so_far is None:
                    self.spread.hide()
                    return
                self.spread.set(x, 0, total := fits.so_far.var(axis=0, ddof=1))
        self.fit_errors([x[0], x[-1]], total, 6 * float(np.nan_to_num(np.median(total))))


class FoldPlot(Plot):
    def __init__(self, choose: Callable[[int], None]) -> None:
        super().__init__("Error on each fold", Axis("fold", whole=True), "squared error")
        self.bars, self.current = (
            Bars(self, role="muted", opacity=0.45),
            Bars(self, role="negative"),
        )
        self.mean = Line(self, role="ink", width=1.4, dash="dash")
        self.picks = DragHandles(self, pick=lambda index: choose(index + 1), along="x", reach=20)

    def draw(self, result: Result, step: int) -> None:
        k, scores = result.state.folds, fold_scores(result)
        errors, numbers = np.array([score.error for score in scores]), np.arange(1, len(scores) + 1)
        self.bars.set(numbers[:step], errors[:step])
        self.current.set(numbers[step - 1 : step], errors[step - 1 : step])
        self.picks.set(np.column_stack([numbers, errors]))
        if 0 < step <= len(scores):
            mean = np.average(errors[:step], weights=[len(each.truth) for each in scores[:step]])
            self.mean.horizontal(mean)
            self.set_note(f"{'mean' if step == k else 'mean so far'} {show(mean, 3)}")
        else:
            self.mean.hide()
            self.set_note(_WAITING if step else "")
        if len(scores):
            self.fit([0.5, k + 0.5], np.append(errors, 0), (0.01, 0.05))


class LearningPlot(_ErrorPlot):
    def __init__(self) -> None:
        super().__init__("Learning curves", Axis("training points", whole=True))
        self.gap = Band(self, opacity=0.12)
        self.test = Curve(self, "test", role="ink", width=2.4)
        self.training = Curve(self, "training", role="positive", dash="dash")
        self.noise = Line(self, "noise σ²", role="muted", width=1.4, dash="dot")
        self.now = Dots(self, role="negative")

    def draw(self, result: Result, step: int) -> None:
        errors = result.learning_curve.so_far
        self.set_note("" if result.learning_curve.done else _WAITING)
        if errors is None or not len(errors):
            return
        sizes, (test, training) = result.sizes[: len(errors)], errors.T
        self.test.update_style("test" if result.model else "held out")
        self.test.set(sizes, test)
        self.training.set(sizes, training)
        self.gap.set(sizes, training, test)
        self.now.set(np.repeat(sizes[step - 1 : step], 2), errors[step - 1 : step].ravel())
        if result.model:
            self.noise.horizontal(result.noise_variance())
        else:
            self.noise.hide()
        self.fit_errors([0, result.sizes[-1]], errors.ravel(), 3 * test[-1])
