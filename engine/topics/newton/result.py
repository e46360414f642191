"""The paths of Newton's method and of gradient descent, and how fast each converges.

On a quadratic, Newton's method runs in exact fractions, so "reaches the minimum" and "singular"
need no tolerance. Everything else is in floats.
"""

import bisect
import math
from typing import Any, Literal, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.results import Timeline, output, part

from .algorithm import gradient_descent, line_search
from .objectives import NON_QUADRATIC, Quadratic
from .shape import ShapeResult, is_singular

MAX_NEWTON_STEPS = 100
TOLERANCE = 1e-12  # the distance from x* at which Newton has converged, if f is not quadratic
MAX_NEWTON_X, MAX_NEWTON_F, MAX_DESCENT_X = 1e50, 1e150, 1e100  # beyond these, a run has diverged
MAX_ERROR_IN_VIEW = 3  # as a multiple of the error at the start


class NewtonRun(NamedTuple):
    """The points that Newton's method visits, and why it stops."""

    points: list[Array]
    step_sizes: list[float]  # for each step, the fraction of the full Newton step that is taken
    ending: Literal["stationary", "singular", "uphill", "diverged", "unfinished"]


class QuadraticModel(NamedTuple):
    """The second-order Taylor approximation of f at x, and the step to its stationary point."""

    x: Array
    value: Any
    gradient: Array
    hessian: Array
    step: Array | None

    def grid(self, xs: Array, ys: Array) -> Array:
        """The model's height above f(x), with shape (len(ys), len(xs))."""
        return Quadratic(self.hessian, self.gradient, 0).grid(xs - self.x[0], ys - self.x[1])

    def along_step(self, t: Array) -> Array:
        """The model's value at x + t·step, for each t."""
        return np.asarray(self.value + (t - t**2 / 2) * (self.gradient @ self.step))


def _first_wrong_step(result: "Result", wrong: tuple[int, ...]) -> str:
    """Say what the first wrong entry in a list of errors points to."""
    if wrong[0] == 1:
        return "The first entry is the error at the start, so check x* and the norm."
    return f"The errors are right up to step {wrong[0] - 2}, so check step {wrong[0] - 1}."


class Result(ShapeResult):
    """Both methods, run on f from the same start."""

    # The steps that slips override.

    def newton_step(self, x: Array) -> Array | None:
        H = self.hessian_at(x)
        return None if is_singular(H) else np.asarray(-self.invert(H) @ self.gradient_at(x))

    def stability_limit(self, largest_eigenvalue: float) -> float:
        return 2 / largest_eigenvalue

    # Newton's method.

    @part
    def start(self) -> Array:
        return np.array(self.state.start, dtype=object if self.state.is_quadratic else float)

    @part
    def newton(self) -> NewtonRun:
        """The run of `algorithm.newton`, with a check before each step for a reason to stop."""
        points, sizes, in_floats = [self.start], list[float](), not self.state.is_quadratic
        with np.errstate(all="ignore"):
            while not self._has_converged(x := points[-1]):
                if len(sizes) == MAX_NEWTON_STEPS:
                    return NewtonRun(points, sizes, "unfinished")
                if in_floats and not (max(abs(x)) < MAX_NEWTON_X and self.f.at(x) < MAX_NEWTON_F):
                    return NewtonRun(points, sizes, "diverged")
                if (step := self.newton_step(x)) is None:
                    return NewtonRun(points, sizes, "singular")
                if in_floats and not np.isfinite(step).all():
                    return NewtonRun(points, sizes, "diverged")
                is_damped = in_floats and self.state.line_search
                size = line_search(self.f.at, x, self.gradient_at(x), step) if is_damped else 1
                if not size:
                    return NewtonRun(points, sizes, "uphill")
                points.append(x + size * step)
                sizes.append(size)
        return NewtonRun(points, sizes, "stationary")

    def _has_converged(self, x: Array) -> bool:
        if self.state.is_quadratic:
            return not self.gradient_at(x).any()
        return math.dist(x, NON_QUADRATIC[self.state.function].minimiser) <= TOLERANCE

    def model_at(self, step: int) -> QuadraticModel:
        x = self.newton.points[step]
        with np.errstate(all="ignore"):
            derivatives = self.gradient_at(x), self.hessian_at(x)
            return QuadraticModel(x, self.f.at(x), *derivatives, self.newton_step(x))

    @part
    def newton_path(self) -> Array:
        return np.array(self.newton.points, dtype=float)

    @output("x after one full Newton step")
    def first_iterate(self) -> Array | None:
        with np.errstate(all="ignore"):
            step = self.newton_step(self.start)
        x = None if step is None else (self.start + step).astype(float)
        return x if x is not None and np.isfinite(x).all() else None

    @output("Newton steps to the minimum")
    def newton_steps(self) -> int | None:
        has_converged = self.newton.ending == "stationary" and self.minimum is not None
        return len(self.newton.step_sizes) if has_converged else None

    # Gradient descent.

    @part
    def descent_path(self) -> Array:
        """The points (steps + 1, 2) of gradient descent, ending early if they grow too large."""
        start, state = self.start.astype(float), self.state
        with np.errstate(all="ignore"):
            path = gradient_descent(self.float_f.gradient, start, state.eta, state.iterations)
            return path[np.logical_and.accumulate(np.hypot(*path.T) < MAX_DESCENT_X)]

    @output("x after the last descent step")
    def descent_end(self) -> Array | None:
        path = self.descent_path
        return path[-1] if len(path) > self.state.iterations else None

    @output("Condition number κ")
    def condition_number(self) -> float | None:
        low, high = self.eigenvalues
        return high / low if low > 0 else None

    @output("Best step size")
    def best_step(self) -> float | None:
        return 2 / sum(self.eigenvalues) if self.shape == "bowl" else None

    @output("Largest stable step size")
    def largest_step(self) -> float | None:
        """Descent converges for any η below this. At it, the error neither grows nor shrinks."""
        is_bounded = self.shape in ("bowl", "valley")
        return self.stability_limit(self.eigenvalues[1]) if is_bounded else None

    def error_factors(self, eta: Array | float) -> Array:
        """|1 − ηλ| (2, *eta.shape): what one step multiplies the error by on each eigenvector."""
        return np.asarray(np.abs(1 - np.multiply.outer(self.eigenvalues, eta)))

    @output("Worst factor on the error per step")
    def rate(self) -> float:
        return float(self.error_factors(self.state.eta).max())

    @output("Descent steps for a millionth of the error")
    def descent_steps(self) -> int | None:
        """The count from the closed form of a quadratic's error, or None if it is over 10¹⁵."""
        if self.centre is None or self.shape != "bowl" or self.rate > 1:
            return None
        error = self.eigenvectors @ (self.start - self.centre).astype(float)
        # log1p keeps the digits of a factor that is very near 1.
        shrink = self.state.eta * np.array(self.eigenvalues)
        with np.errstate(divide="ignore"):
            logs = np.log1p(-np.minimum(shrink, 2 - shrink).clip(0, 1)).clip(-1e3)
        goal, max_steps = 1e-6 * math.hypot(*error), 10**15
        steps = bisect.bisect_left(
            range(max_steps), True, key=lambda k: math.hypot(*error * np.exp(k * logs)) <= goal
        )
        return steps if steps < max_steps else None

    # The two compared.

    def _errors(self, path: Array) -> Array:
        """‖x − x*‖ for each row of `path`, or ‖∇f‖ if there is no single x*."""
        if self.stationary_point is not None:
            return np.asarray(np.hypot(*(path - self.stationary_point).T))
        return np.array([math.hypot(*self.float_f.gradient(x)) for x in path])

    @output("Newton's error at each step", pattern=_first_wrong_step)
    def newton_errors(self) -> Array:
        return self._errors(self.newton_path)

    @output("Descent's error at each step", pattern=_first_wrong_step)
    def descent_errors(self) -> Array:
        return self._errors(self.descent_path)

    @part
    def drawn_path(self) -> Array:
        """Newton's path, cut after its first step out of view if it does not converge."""
        errors = self.newton_errors
        far = np.flatnonzero(errors > MAX_ERROR_IN_VIEW * errors[0])
        has_left = self.newton.ending != "stationary" and len(far)
        return self.newton_path[: far[0] + 1] if has_left else self.newton_path

    @part
    def points_in_view(self) -> Array:
        """The points (k, 2) that the plot must show: the start, x*, and Newton's nearby steps."""
        start, goal = self.newton_path[0], self.stationary_point
        if self.ellipse:
            return np.vstack([start, self.ellipse.outline[::8]])
        if line := self.stationary_line:
            normal = np.array(line[:2])
            goal = start - normal * (normal @ start + line[2]) / (normal @ normal)
        goal = start if goal is None else goal
        reach = math.dist(start, goal) or 4
        near = self.newton_path[np.hypot(*(self.newton_path - goal).T) < MAX_ERROR_IN_VIEW * reach]
        return np.vstack([near, goal - reach / 2, goal + reach / 2])

    @part
    def timeline(self) -> Timeline:
        last = max(len(self.descent_path), len(self.newton_path), 2) - 1
        return Timeline(last, steps_per_second=max(4 if self.state.is_quadratic else 2, last / 12))

    def explained_step(self, step: int) -> int:
        """The Newton step to explain: the player's, or the first if the player is at its end."""
        last_taken = max(len(self.newton.step_sizes) - 1, 0)
        return 0 if step == self.timeline.last else min(step, last_taken)

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        steps = {"best": self.best_step, "limit": self.largest_step}
        return {"eta": {name: step for name, step in steps.items() if step}}
