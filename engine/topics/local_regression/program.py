"""The stages of a student's program for locally weighted regression."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.numerals import show
from mlchalk.engine.runs import pictures
from mlchalk.engine.runs.findings import Finding, Picture, absent, right
from mlchalk.engine.runs.on_examples import DATA_ROLES, PREDICTIONS, OnExamples
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.rules import is_near
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import difference, judge_values

from . import algorithm
from .local_lines import Grouped, lines_at
from .result import Line, Result

WEIGHTS = Role("weights", "the weights at one query", "w|weights?")
THETA = Role("theta", "the local θ", "theta|beta")
QUERIES = Role("queries", "the queries", "x?(q|quer(y|ies)|grid|test|plot|new|s)")


class Stages(OnExamples[Result]):
    """A loop over queries leaves the weights and θ of its last one, which the weights give away."""

    roles = (*DATA_ROLES, WEIGHTS, THETA, QUERIES, PREDICTIONS)
    variables = ("x", "y", "w", "theta", "queries", "predictions")
    _weights: Array | None = None
    _is_line_wrong = False
    _curve: tuple[Array, Array] | None = None

    def _weight_vectors(self) -> list[Stored]:
        """The vectors, and the diagonals of matrices W, that could be the weights."""
        n = len(self.state.points)
        squares = [each for each in self.run.candidates(WEIGHTS) if each.shape == (n, n)]
        diagonals = [replace(each, values=np.diag(each.values)) for each in squares]
        return [each for each in (*self.run.vectors(WEIGHTS, n), *diagonals) if not each.is_whole]

    def _bell(self, stored: Stored) -> tuple[float, float] | None:
        """The query and τ for which the weights are a multiple of exp(−(x − q)²/2τ²), if any."""
        x, w = self.state.points.x, stored.values
        used = w > 1e-30 + 1000 * stored.unit
        if not np.isfinite(w).all() or (w < 0).any() or len(np.unique(x[used])) < 4:
            return None
        centre = x[w.argmax()]
        curvature, slope, level = np.polyfit(x[used] - centre, np.log(w[used]), 2, w=w[used] ** 0.1)
        fitted = np.exp(np.polyval([curvature, slope, level], x - centre))
        if curvature >= 0 or not np.allclose(fitted, w, 1e-4, 1e-5 * w.max() + 20 * stored.unit):
            return None
        return float(centre - slope / (2 * curvature)), float(np.sqrt(-0.5 / curvature))

    @stage("Weights")
    def weights(self) -> Finding:
        if self.matrix is None:
            return absent("inputs x, without which weights cannot be paired with points")
        vectors, tau = self._weight_vectors(), self.state.tau
        bells = [(each, bell) for each in vectors if (bell := self._bell(each))]
        named = [each for each in vectors if self.run.is_named(WEIGHTS, each)]
        if not bells and not named:
            return absent("weights")
        stored, x = bells[0][0] if bells else named[0], self.state.points.x
        self.run.take(WEIGHTS, stored)
        self._weights = stored.values
        if not bells:
            q = float(x[np.nan_to_num(stored.values).argmax()])
            text = difference(stored.values, algorithm.weights(x, q, tau))
            return Finding("wrong", f"No query gives these weights. For q = {show(q)}: {text}")
        q, used = bells[0][1]
        self.state = replace(self.state, probe=q)
        if is_near(used, tau):
            return right(f"They are the weights of the query q = {show(round(q, 6))}.")
        self.own["bandwidth"] = lambda result, tau: used
        causes = (s.advice for s in self.topic.slips if is_near(used, self._bandwidth(s, tau)))
        advice = next(causes, "")
        rounded = float(f"{used:.2g}")
        return Finding(
            "wrong",
            difference(stored.values, algorithm.weights(x, q, tau)),
            advice or f"Your weights have the bandwidth {show(used)}, and τ is {show(tau)} here.",
            (
                (
                    f"w = exp(−(x − q)²/{show(2 * used**2)})",
                    f"w = exp(−(x − q)²/{show(2 * tau**2)})",
                ),
            ),
            {"tau": rounded} if is_near(used, rounded) and not advice else {},
        )

    def _bandwidth(self, slip: Slip, tau: float) -> float:
        result = slip.result(self.state)
        assert isinstance(result, Result)
        return result.bandwidth(tau)

    @stage("Local line")
    def theta(self) -> Finding:
        if self._weights is None or not (np.abs(self._weights) < 1e100).all():
            return absent("weights, which show the query that θ belongs to")
        x, y = self.state.points.xy.T

        def solved(w: Array) -> Array:
            return np.asarray(np.linalg.lstsq(*algorithm.normal_equations(x, y, w))[0])

        wanted = solved(self._weights)
        slips = {
            "You scaled the rows of X and Y by w, which squares it. Scale them by √w.": solved(
                self._weights**2
            ),
            self.advice("weights-left-out"): solved(np.ones(len(x))),
        }
        stored = self.run.taken_for(WEIGHTS)
        share = 1e-6 + 100 * (self.data_error + (stored.relative_error if stored else 0))
        flipped = {"It matches, with the slope first.": wanted[::-1]}
        found = judge_values(self.run, THETA, wanted, slips.copy, share=share, also_right=flipped)
        self._is_line_wrong = found.finding.status == "wrong"
        return found.finding

    def _predicted(self, result: Result, queries: Array) -> Array:
        data, tau = Grouped.of(self.state.points.xy), result.bandwidth(self.state.tau)
        lines = lines_at(data, queries, tau)
        return np.array([result.predicted(Line(*line)) for line in np.transpose(lines).tolist()])

    def _queries(self) -> tuple[Array, Stored | None, Stored] | None:
        """The queries, their array unless they are x, and the likeliest predictions."""
        x, options = self.state.points.x, []
        vectors = [each for each in self.run.candidates(PREDICTIONS) if len(each.shape) == 1]
        grids = [
            each
            for each in self.run.candidates(QUERIES)
            if len(each.shape) == 1 and np.isfinite(each.values).all()
            if self.run.is_named(QUERIES, each)
            or np.allclose(np.diff(each.values, 2), 0, atol=1e-3)
        ]
        for stored in [*grids[:4], None] if self.matrix else grids[:4]:
            queries = x if stored is None else stored.values
            stride = 1 + len(queries) // 200
            wanted = self._predicted(self.theirs(), queries[::stride])
            for each in vectors:
                if each.shape == queries.shape and each not in grids and len(queries) > 2:
                    likeness = np.nan_to_num(np.corrcoef(each.values[::stride], wanted)[0, 1])
                    score = likeness + self.run.is_named(PREDICTIONS, each)
                    options.append((score, queries, stored, each))
        best = max(options, key=lambda option: option[0], default=None)
        return best[1:] if best and best[0] > 0.5 else None

    @stage("Predictions")
    def predictions(self) -> Finding:
        found = self._queries() if self.theirs().data else None
        if found is None:
            return absent("predictions with their queries")
        queries, grid, stored = found
        if grid:
            self.run.take(QUERIES, grid)
        self._curve = queries, stored.values
        self.run.chosen = {**self.run.chosen, PREDICTIONS.name: stored.name}
        outcome = self.judge_part(PREDICTIONS, lambda r: self._predicted(r, queries), 1e-6).finding
        if outcome.status == "wrong" and self._is_line_wrong:
            return Finding("unsure", "They cannot be judged apart from the local line.")
        return outcome

    def picture(self) -> Picture | None:
        points = self.ours.state.points
        if self.ours.curve is None or self.theirs().data is None:
            return None
        x = np.linspace(points.x.min(), points.x.max(), 200)
        x, theirs = self._curve or (x, self._predicted(self.theirs(), x))
        return pictures.curves(points, x, self.ours.curve(x), theirs)
