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
from mlchalk.engine.runs.values import difference, judge_values, unless_caused

from . import algorithm
from .local_lines import Grouped, lines_at
from .result import Line, Result

WEIGHTS = Role("weights", "the weights at one query", "w|weights?")
THETA = Role("theta", "the local θ", "theta|beta")
QUERIES = Role("queries", "the queries", "x?(q|quer(y|ies)|grid|test|plot|new|s)")
_SHOW_QUERY = "If your query is another, save its weights too."


def _is_evenly_spaced(values: Array) -> bool:
    return bool(np.allclose(np.diff(values, 2), 0, atol=1e-3))


class Stages(OnExamples[Result]):
    """A loop over queries leaves the weights and θ of its last one, which the weights give away."""

    roles = (*DATA_ROLES, WEIGHTS, THETA, QUERIES, PREDICTIONS)
    variables = ("x", "y", "w", "theta", "queries", "predictions")
    _weights: Array | None = None
    _line: Array | None = None  # θ at the query that the weights show
    _share = 1e-6  # how far rounding can move θ, as a share of it
    _fault = ""  # a stage that is wrong in a way that we cannot repeat at other queries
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
        # A straight line, as exp(−|x − q|) gives at an end of the data, has its peak nowhere near.
        has_peak = curvature < 0 and abs(slope / curvature) < 1000 * np.ptp(x)
        if not has_peak or not np.allclose(fitted, w, 1e-4, 1e-5 * w.max() + 20 * stored.unit):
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
            self._fault = "the weights"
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
        x, y = self.state.points.xy.T
        q, weights = self.state.probe, self._weights
        if weights is None:
            if not any(self.run.is_named(THETA, each) for each in self.run.vectors(THETA, 2)):
                return absent("local θ with its weights")
            weights = algorithm.weights(x, q, self.state.tau)
        if not (np.abs(weights) < 1e100).all():
            return absent("finite weights, from which θ follows")

        def solved(w: Array) -> Array:
            return np.asarray(np.linalg.lstsq(*algorithm.normal_equations(x, y, w))[0])

        wanted = solved(weights)
        slips = {
            "You scaled the rows of X and Y by w, which squares it. Scale them by √w.": solved(
                weights**2
            ),
            self.advice("weights-left-out"): solved(np.ones(len(x))),
        }
        stored = self.run.taken_for(WEIGHTS)
        # The further the weighted points are from x = 0, the more the equations magnify rounding.
        condition = np.linalg.cond(algorithm.normal_equations(x, y, weights)[0])
        self._share += min(0.01, condition * self.run.epsilon)
        share = self._share + 100 * (self.data_error + (stored.relative_error if stored else 0))
        others = {
            "It matches, with the slope first.": wanted[::-1],
            "It matches, with x measured from the query.": [wanted @ [1, q], wanted[1]],
        }
        found = judge_values(self.run, THETA, wanted, slips.copy, share=share, also_right=others)
        if self._weights is None and found.finding.status != "right":
            text = f"For q = {show(q)}: {found.finding.text} {_SHOW_QUERY}"
            return Finding("unsure", text)
        self._line = found.values
        if found.finding.status == "wrong":
            self._fault = self._fault or "the local line"
        return found.finding

    def _predicted(self, result: Result, queries: Array) -> Array:
        data, tau = Grouped.of(self.state.points.xy), result.bandwidth(self.state.tau)
        lines = lines_at(data, queries, tau)
        return np.array([result.predicted(Line(*line)) for line in np.transpose(lines).tolist()])

    def _is_data(self, stored: Stored) -> bool:
        """Whether the vector is only a copy of x or of y."""
        is_copy = any(np.array_equal(stored.values, column) for column in self.state.points.xy.T)
        return is_copy and not self.run.is_named(PREDICTIONS, stored)

    def _queries(self) -> tuple[Array, Stored | None, Stored] | None:
        """The queries, their array unless they are x, and the likeliest predictions."""
        x, options = self.state.points.x, []
        vectors = [each for each in self.run.candidates(PREDICTIONS) if len(each.shape) == 1]
        vectors = [each for each in vectors if not self._is_data(each)]
        grids = [
            each
            for each in self.run.candidates(QUERIES)
            if len(each.shape) == 1 and np.isfinite(each.values).all()
            if self.run.is_named(QUERIES, each)
            or (_is_evenly_spaced(each.values) and not self.run.is_named(PREDICTIONS, each))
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
        if found is None or not self.run.is_named(PREDICTIONS, found[2]):
            single = self._judge_single()
            if found is None or single.status != "absent":
                return unless_caused(single, self._fault)
        queries, grid, stored = found
        if grid:
            self.run.take(QUERIES, grid)
        self._curve = queries, stored.values
        outcome = self.judge_part(
            PREDICTIONS, lambda r: self._predicted(r, queries), self._share, among=[stored]
        ).finding
        if outcome.status == "wrong" and not self.run.is_named(PREDICTIONS, stored):
            return Finding("unsure", f"If {stored.name} holds your predictions: {outcome.text}")
        return unless_caused(outcome, self._fault)

    def _judge_single(self) -> Finding:
        """Judge one number with a usual name as the prediction at the query of the local line."""
        numbers = [each for each in self.run.candidates(PREDICTIONS) if not each.shape]
        named = [each for each in numbers if self.run.is_named(PREDICTIONS, each)]
        if not named or not self.theirs().data:
            return absent("predictions with their queries")
        if self._line is None:
            q = np.array([self.state.probe])
            found = self.judge_part(PREDICTIONS, lambda r: self._predicted(r, q)[0], among=named)
            text = f"For q = {show(q[0])}: {found.finding.text} {_SHOW_QUERY}"
            return found.finding if found.finding.status == "right" else Finding("unsure", text)
        terms = self._line * [1, self.state.probe]
        room = (self._share + 100 * self.data_error + 1e-4) * np.abs(terms).sum()
        share = room / (abs(terms.sum()) or 1)
        return judge_values(self.run, PREDICTIONS, terms.sum(), share=share, among=named).finding

    def picture(self) -> Picture | None:
        points = self.ours.state.points
        if self.ours.curve is None or self.theirs().data is None:
            return None
        x = np.linspace(points.x.min(), points.x.max(), 200)
        x, theirs = self._curve or (x, self._predicted(self.theirs(), x))
        return pictures.curves(points, x, self.ours.curve(x), theirs)
