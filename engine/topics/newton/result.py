"""Newton's method, x ← x − H⁻¹∇f, against gradient descent, x ← x − η∇f, in the plane.

On a quadratic, Newton's method runs in exact fractions, so "lands on the minimum" and "singular"
are facts and not tolerances. Everything else is in floats.
"""

import bisect
import math
from typing import Any, Literal, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.results import Timeline, output, part

from .objectives import CURVED, Quadratic
from .shape import Shape, is_singular

MAX_NEWTON_STEPS = 100
ARRIVED = 1e-12  # the distance from a curved function's minimiser that counts as none
FAR = 1e50
REDUCTION = 1e-6
_NEAR = 3  # times the start's distance from the goal
Ending = Literal["stationary", "singular", "uphill", "diverged", "unfinished"]


class Run(NamedTuple):
    points: list[Array]
    shares: list[float]  # of the full Newton step, for each step taken
    ending: Ending


class Model(NamedTuple):
    """The quadratic that matches f at x, and the step to its stationary point."""

    x: Array
    value: Any
    gradient: Array
    hessian: Array
    step: Array | None

    def grid(self, xs: Array, ys: Array) -> Array:
        """Its height above f(x)."""
        return Quadratic(self.hessian, self.gradient, 0).grid(xs - self.x[0], ys - self.x[1])

    def along(self, t: Array) -> Array:
        """Its value at x + t·step."""
        return np.asarray(self.value + (t - t**2 / 2) * (self.gradient @ self.step))


class Result(Shape):
    def newton_step(self, x: Array) -> Array | None:
        H = self.hessian_at(x)
        return None if is_singular(H) else np.asarray(-self.inverse(H) @ self.gradient(x))

    def stable_limit(self, largest: float) -> float:
        return 2 / largest

    @part
    def start(self) -> Array:
        return np.array(self.state.start, dtype=object if self.is_quadratic else float)

    # Newton's method.

    def model_at(self, step: int) -> Model:
        x = self.newton.points[step]
        with np.errstate(all="ignore"):
            derivatives = self.gradient(x), self.hessian_at(x)
            return Model(x, self.f.value(*x), *derivatives, self.newton_step(x))

    def along(self, model: Model, t: Array) -> Array:
        """The true value at x + t·step."""
        with np.errstate(all="ignore"):
            return np.asarray(self.f.value(*(model.x + t[:, None] * model.step).T))

    def _has_arrived(self, x: Array) -> bool:
        if self.is_quadratic:
            return not self.gradient(x).any()
        return math.dist(x, CURVED[self.state.function].minimiser) <= ARRIVED

    def _share(self, x: Array, step: Array) -> float:
        """The first of 1, ½, ¼, … at which f does not rise, and 0 if the step points uphill."""
        if self.is_quadratic or not self.state.line_search:
            return 1
        share, height = float(self.gradient(x) @ step < 0), self.f.value(*x)
        while share and not self.f.value(*(x + share * step)) <= height:
            share /= 2
        return share

    @part
    def newton(self) -> Run:
        points, shares = [self.start], list[float]()
        with np.errstate(all="ignore"):
            while not self._has_arrived(x := points[-1]):
                if len(shares) == MAX_NEWTON_STEPS:
                    return Run(points, shares, "unfinished")
                if not self.is_quadratic and not (abs(x).max() < FAR and self.f.value(*x) < FAR**3):
                    return Run(points, shares, "diverged")
                if (step := self.newton_step(x)) is None:
                    return Run(points, shares, "singular")
                if not self.is_quadratic and not np.isfinite(step).all():
                    return Run(points, shares, "diverged")
                if not (share := self._share(x, step)):
                    return Run(points, shares, "uphill")
                points.append(x + share * step)
                shares.append(share)
        return Run(points, shares, "stationary")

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
        has_arrived = self.newton.ending == "stationary" and self.minimum is not None
        return len(self.newton.shares) if has_arrived else None

    # Gradient descent.

    @part
    def descent_path(self) -> Array:
        """It ends early if it runs out of range."""
        x, eta, gradient = self.start.astype(float), self.state.eta, self.rounded_f.gradient
        points = [x]
        with np.errstate(all="ignore"):
            for _ in range(self.state.iterations):
                x = x - eta * gradient(x)
                if not math.hypot(*x) < FAR**2:
                    break
                points.append(x)
        return np.array(points)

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
        """The limit itself is excluded: there the error neither grows nor shrinks."""
        is_bounded = self.shape in ("bowl", "valley")
        return self.stable_limit(self.eigenvalues[1]) if is_bounded else None

    def factors(self, eta: Array | float) -> Array:
        """|1 − ηλ|, a row for each eigenvalue: what a step does to the error along its axis."""
        return np.asarray(np.abs(1 - np.multiply.outer(self.eigenvalues, eta)))

    @output("Worst factor on the error per step")
    def rate(self) -> float:
        return float(self.factors(self.state.eta).max())

    @output("Descent steps for a millionth of the error")
    def descent_steps(self) -> int | None:
        """From the closed form of a quadratic's error. None if it takes over 10¹⁵, or for ever."""
        if self.centre is None or self.shape != "bowl" or self.rate > 1:
            return None
        parts = self.axes @ (self.start - self.centre).astype(float)
        # log1p keeps the digits of a factor that is very near 1.
        shrink = self.state.eta * np.array(self.eigenvalues)
        with np.errstate(divide="ignore"):
            logs = np.log1p(-np.minimum(shrink, 2 - shrink).clip(0, 1)).clip(-1e3)
        goal, most = REDUCTION * math.hypot(*parts), 10**15
        steps = bisect.bisect_left(
            range(most), True, key=lambda k: math.hypot(*parts * np.exp(k * logs)) <= goal
        )
        return steps if steps < most else None

    # The two compared.

    def _errors(self, path: Array) -> Array:
        """‖x − x*‖, or ‖∇f‖ where there is no single x*."""
        if self.stationary_point is not None:
            return np.asarray(np.hypot(*(path - self.stationary_point).T))
        return np.array([math.hypot(*self.rounded_f.gradient(x)) for x in path])

    @output("Newton's error at each step")
    def newton_errors(self) -> Array:
        return self._errors(self.newton_path)

    @output("Descent's error at each step")
    def descent_errors(self) -> Array:
        return self._errors(self.descent_path)

    @part
    def drawn_path(self) -> Array:
        """Newton's path, ending at its first long leap if it never comes back."""
        errors = self.newton_errors
        leaps = np.flatnonzero(errors > _NEAR * errors[0])
        has_left = self.newton.ending != "stationary" and len(leaps)
        return self.newton_path[: leaps[0] + 1] if has_left else self.newton_path

    @part
    def landmarks(self) -> Array:
        """What a picture should hold: the start, the goal, and those Newton steps that are near."""
        start, goal = self.newton_path[0], self.stationary_point
        if self.ellipse:
            return np.vstack([start, self.ellipse.outline[::8]])
        if self.floor:
            normal = np.array(self.floor[:2])
            goal = start - normal * (normal @ start + self.floor[2]) / (normal @ normal)
        goal = start if goal is None else goal
        reach = math.dist(start, goal) or 4
        near = self.newton_path[np.hypot(*(self.newton_path - goal).T) < _NEAR * reach]
        return np.vstack([near, goal - reach / 2, goal + reach / 2])

    @part
    def timeline(self) -> Timeline:
        last = max(len(self.descent_path), len(self.newton_path), 2) - 1
        return Timeline(last, steps_per_second=max(4 if self.is_quadratic else 2, last / 12))

    def examined(self, step: int) -> int:
        """The Newton step to look into: the player's, or the first while it rests at the end."""
        return 0 if step == self.timeline.last else min(step, max(len(self.newton.shares) - 1, 0))

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        steps = {"best": self.best_step, "limit": self.largest_step}
        return {"eta": {name: step for name, step in steps.items() if step}}
