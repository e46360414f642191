"""The stages of a student's program for linear regression."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.numerals import show
from mlchalk.engine.runs import pictures
from mlchalk.engine.runs.findings import Finding, Picture, absent, right
from mlchalk.engine.runs.on_examples import DATA_ROLES, PREDICTIONS, OnExamples
from mlchalk.engine.runs.other_inputs import unless_for_other_inputs
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.rounded_by_hand import as_rounded, is_rounding_of, rounding_unit
from mlchalk.engine.runs.rules import fit_rule, is_near, written
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import difference, judge_values

from . import algorithm
from .result import Result

_WEIGHT, _BIAS = "theta|beta|w|weights?|coefs?|params?|slope", "b|bias|intercept"
_HISTORY = "s|hist(ory)?|path|trace|list"
WEIGHTS = Role("weights", "θ, or the weights w", f"({_WEIGHT}|coefficients)(hat|ols|ridge|lasso)?")
INTERCEPT = Role("intercept", "the intercept b", f"{_BIAS}|w0|theta0|beta0")
ITERATES = Role("iterates", "θ or w at each step", f"({_WEIGHT})({_HISTORY})|history|iterates|path")
INTERCEPTS = Role("intercepts", "b at each step", f"({_BIAS})({_HISTORY})")
ERROR = Role("error", "the error", "(train)?(mse|rss|sse|loss|cost|j|err(or)?)(train)?")
_OF_DESCENT = re.compile(r"eta|lr|alpha|.*rate|step.*|.*epochs?|.*iter.*", re.IGNORECASE)
_COST_HISTORY = re.compile(r"(j|cost|loss)_?(hist(ory)?|trace)", re.IGNORECASE)
_MAX_STEPS = 30  # of a descent that are repeated


class Reading(NamedTuple):
    """One way to read one or two arrays as θ, or as a θ in each row."""

    values: Array  # (d + 1,) or (steps, d + 1), with b first
    arrays: dict[Role, Stored]
    is_named: bool

    @property
    def error(self) -> Array:
        return np.asarray(np.max([each.error(self.values) for each in self.arrays.values()], 0))


class Stages(OnExamples[Result]):
    roles = (*DATA_ROLES, ITERATES, INTERCEPTS, WEIGHTS, INTERCEPT, PREDICTIONS, ERROR)
    variables = ("X", "y", "theta", "theta_history", "y_pred", "mse")
    tip = "If you use gradient descent, save θ after every step too."
    _iterates: Reading | None = None
    _theta: Reading | None = None

    def _candidates(self, role: Role) -> list[Stored]:
        if not len(self.state.points):
            raise InputError("The tab has no points. Open the data that the program used.")
        return [as_rounded(each) for each in self.run.candidates(role)]

    def _readings(self, joined: Role, apart: Role, axes: int) -> Iterator[Reading]:
        """Arrays of this many `axes` with b at either end, or with b in an array of its own."""
        d = self.state.points.d
        intercepts = [each for each in self._candidates(apart) if len(each.shape) == axes - 1]
        for stored in self._candidates(joined):
            is_named = self.run.is_named(joined, stored)
            if "[" in stored.name and joined.name not in self.run.chosen:
                continue
            values = stored.values[..., None] if len(stored.shape) == axes - 1 else stored.values
            for table in (values, values.T)[: axes if values.ndim == axes else 0]:
                if table.shape[-1] == d + 1:
                    yield Reading(table, {joined: stored}, is_named)
                    yield Reading(np.roll(table, 1, axis=-1), {joined: stored}, is_named)
                elif table.shape[-1] == d:
                    fitting = [
                        b
                        for b in intercepts
                        if b.shape == table.shape[:-1] and b.name != stored.name
                    ]
                    named = [b for b in fitting if self.run.is_named(apart, b)]
                    for b in (named or fitting)[:12]:
                        both = np.concatenate([b.values[..., None], table], axis=-1)
                        yield Reading(both, {joined: stored, apart: b}, is_named and bool(named))

    def _take(self, reading: Reading) -> None:
        for role, stored in reading.arrays.items():
            self.run.take(role, stored)

    @property
    def _share(self) -> float:
        return max(1e-7, 200 * self.run.epsilon, 30 * self.data_error)

    def _slip_sets(self) -> list[tuple[Slip, ...]]:
        """No slip, each one, and the pair that gives the common loss (1/2n)Σr²."""
        slips = [each for each in self.topic.slips if each.name != "intercept-last"]
        pair = tuple(each for each in slips if each.name in ("half-loss", "mean-loss"))
        return [(), *((each,) for each in slips), pair]

    def _steps(self, path: Reading) -> tuple[Array, Array, Array]:
        """θ before and after each of the first finite steps, and the room for rounding."""
        count = np.logical_and.accumulate((np.abs(path.values) < 1e30).all(axis=1)).sum()
        thetas = path.values[: min(count, _MAX_STEPS + 1)]
        steps = np.abs(np.diff(thetas, axis=0)).max(axis=1, keepdims=True)
        rounding = path.error[: len(thetas)].max(axis=1, keepdims=True)
        return thetas[:-1], thetas[1:], self._share * steps + 10 * (rounding[1:] + rounding[:-1])

    def _kind_of_descent(self, path: Reading, result: Result) -> str:
        """Which descent gives every step from the one before, or "" if none does."""
        X, y, rule = result.design, self.state.points.y, result.rule()
        every = np.arange(len(y))

        def by_each_example(theta: Array) -> Array:
            pull = rule.lam * (np.sign(theta) if rule.lasso else 2 * theta) / len(y)
            return np.asarray(theta - rule.eta * (2 * X * (X @ theta - y)[:, None] + pull))

        kinds: dict[str, Callable[[Array], Array]] = {
            "a batch update": lambda theta: result.batch_step(X, y, theta, rule),
            "a stochastic update": by_each_example,
            "an epoch of stochastic updates": lambda theta: algorithm.stochastic_steps(
                X, y, theta, *rule, every
            ),
        }
        steps = list(zip(*self._steps(path), strict=True))
        for kind, step in kinds.items():
            if all((abs(step(a) - b) <= room).all(axis=-1).any() for a, b, room in steps):
                return kind
        return ""

    def _has_moved(self, path: Reading) -> bool:
        """Whether the steps are long enough beside rounding to tell one rule from another."""
        before, after, room = self._steps(path)
        return bool((np.abs(after - before) > 30 * room).any())

    @stage("Update")
    def update(self) -> Finding | None:
        paths = [each for each in self._readings(ITERATES, INTERCEPTS, 2) if len(each.values) > 1]
        named = [each for each in paths if each.is_named]
        paths = [each for each in (named or paths)[:24] if self._has_moved(each)]
        for slips in self._slip_sets() if paths else ():
            result = self.theirs(*slips)
            for path in paths:
                if kind := self._kind_of_descent(path, result):
                    self._take(path)
                    self._iterates = path
                    if not slips:
                        return self._judge_later_steps(path, kind)
                    advice = " ".join(each.advice for each in slips)
                    return Finding("wrong", f"Each step is {kind}, with the wrong rule.", advice)
        for path in paths:
            if found := self._fitted_rule(path):
                self._take(path)
                self._iterates = path
                return found
        if not named:
            return absent("θ after each step") if self.state.show == "descent" else None
        self._take(named[0])
        text = "Its steps are not shown to be batch descent, or stochastic descent in row order."
        return Finding("unsure", f"{text} Mini-batches or a changing η would also do that.")

    def _judge_later_steps(self, path: Reading, kind: str) -> Finding:
        """The first steps are right. The last ones may not be, if η or the rule changes."""
        last = path._replace(values=path.values[-_MAX_STEPS - 1 :])
        if self._has_moved(last) and self._kind_of_descent(last, self.theirs()) != kind:
            return Finding(
                "unsure", f"Each of the first steps is {kind}, but the last ones differ."
            )
        return right(f"Each step is {kind}.")

    def _fitted_rule(self, path: Reading) -> Finding | None:
        """The batch rule that the steps follow, where it is not one of the known ones."""
        (before, after, room), result = self._steps(path), self.theirs()
        X, y, eta = result.design, self.state.points.y, self.state.eta
        is_weight = np.arange(X.shape[1]) > 0
        penalty = "sign(w)" if self.state.penalty == "lasso" else "w"
        slope = (before @ X.T - y) @ X
        terms = {"Xᵀ(Xθ − y)": slope, "w": before * is_weight, "b": before * ~is_weight}
        terms |= {"sign(w)": np.sign(before) * is_weight, "Σ(ŷ − y) for b": slope * ~is_weight}
        if not (rule := fit_rule(after - before, terms, room)) or "Xᵀ(Xθ − y)" not in rule:
            return None
        wanted = {"Xᵀ(Xθ − y)": -2 * eta}
        if result.lam:
            wanted[penalty] = -eta * result.lam * (2 if penalty == "w" else 1)
        used = -rule["Xᵀ(Xθ − y)"] / 2
        is_scaled = rule.keys() == wanted.keys() and all(
            is_near(rule[name], wanted[name] * used / eta) for name in rule
        )
        rules = ((written("θ ← θ", rule), written("θ ← θ", wanted)),)
        if is_scaled and used > 0:
            cause = f"They are right for η = {show(used)}, and η is {show(eta)} here."
            settings = {"eta": float(f"{used:.4g}")}
            return Finding("wrong", "The steps have another length.", cause, rules, settings)
        return Finding("wrong", "The steps follow another rule.", "Compare the two rules.", rules)

    def _agrees(self, reading: Reading, theta: Array | None) -> bool:
        if theta is None:
            return False
        room = 10 * self._share * (np.abs(theta) + 1e-3 * np.abs(theta).max()) + 2 * reading.error
        return bool((np.abs(reading.values - theta) <= room).all())

    def _right_thetas(self, result: Result) -> Iterator[tuple[str, Array | None]]:
        yield "It minimises J.", result.solution
        if self.state.show == "descent":
            yield "It is where batch descent ends.", result.batch_theta
            yield "It is where stochastic descent ends.", result.stochastic_theta

    def _adopt(self, reading: Reading) -> None:
        self._take(reading)
        if np.isfinite(reading.values).all():
            self._theta, self.own["solution"] = reading, reading.values

    @stage("Weights")
    def weights(self) -> Finding:
        readings = list(self._readings(WEIGHTS, INTERCEPT, 1))
        named = [each for each in readings if each.is_named]
        readings = named or [each for each in readings if each.values.any()]
        result = self.theirs()
        for reading in readings if self._iterates else ():
            assert self._iterates is not None
            if self._agrees(reading, self._iterates.values[-1]):
                self._adopt(reading)
                J = result.objectives(reading.values[None])[0]
                return right(
                    f"It is your last step: J = {show(J)}, and min J = {show(result.objective)}."
                )
        for slips in self._slip_sets() if readings else ():
            for text, theta in self._right_thetas(self.theirs(*slips)):
                for reading in (each for each in readings if self._agrees(each, theta)):
                    self._adopt(reading)
                    if not slips:
                        return right(text)
                    advice = " ".join(each.advice for each in slips)
                    return Finding("wrong", self._difference(reading, result), advice)
        if not named:
            return self._judge_weights_alone()
        for reading in named:
            if is_rounding_of(reading.values, result.solution):
                unit = rounding_unit(reading.values)
                arrays = {role: replace(each, unit=unit) for role, each in reading.arrays.items()}
                self._adopt(reading._replace(arrays=arrays))
                return right("It minimises J, to the digits that you kept.")
        best = min(
            [each for each in named if self._gives_their_predictions(each)] or named,
            key=lambda each: np.nan_to_num(result.objectives(each.values[None])[0], nan=np.inf),
        )
        self._adopt(best)
        return self._judge_unmatched(best, result)

    def _gives_their_predictions(self, reading: Reading) -> bool:
        """Far from the minimum, only their predictions show at which end of θ the intercept is."""
        fitted = self.theirs().design @ reading.values
        saved = self.run.vectors(PREDICTIONS, len(fitted))
        return any(np.allclose(each.values, fitted, 1e-4, 1e-6) for each in saved)

    def _difference(self, reading: Reading, result: Result) -> str:
        ended = result.batch_theta if self.state.show == "descent" else None
        wanted = result.solution if ended is None else ended
        return f"With b first: {difference(reading.values, wanted)}"

    def _judge_unmatched(self, reading: Reading, result: Result) -> Finding:
        excess = result.objectives(reading.values[None])[0] - result.objective
        scale, text = result.reduced.total, self._difference(reading, result)
        if excess <= 1e-12 * scale and len(result.free_directions()):
            return right("It is one of the many θ that minimise J.")
        if excess <= 1e-5 * scale or result.reduced.condition**2 * self.run.epsilon > 1e-3:
            return Finding("unsure", f"{text} A solver's tolerance or rounding could do that.")
        if not self._iterates and (costs := self._rising_costs()):
            cause = (
                f"{costs.name} rises at every step: the step's sign is wrong, or η is too large."
            )
            return Finding("wrong", text, cause)
        names = (each.name for each in self.run.arrays)
        if self._iterates or self.state.show == "descent" or any(map(_OF_DESCENT.fullmatch, names)):
            return Finding("unsure", f"{text} Descent may not have got there: save every step.")
        return Finding("wrong", text)

    def _rising_costs(self) -> Stored | None:
        """Their list of the cost after each step, if it only rises."""
        for stored in self.run.arrays:
            is_list = len(stored.shape) == 1 and stored.shape[0] > 3
            if (
                is_list
                and _COST_HISTORY.fullmatch(stored.name)
                and (np.diff(stored.values) > 0).all()
            ):
                return stored
        return None

    def _judge_weights_alone(self) -> Finding:
        """Judge a w that comes with no intercept."""
        named = [each for each in self._candidates(WEIGHTS) if self.run.is_named(WEIGHTS, each)]
        if not named:
            return absent("weights")
        found = self.judge_part(WEIGHTS, lambda result: result.w, 1e-6, among=named).finding
        if found.status == "wrong" and not found.cause:
            return Finding("unsure", f"{found.text} Save the intercept too, as b.")
        return found

    def _from_theta(self, found: Finding) -> Finding:
        """Without their θ, a later difference may come from it."""
        if found.status == "wrong" and (self._theta is None or self.matrix is None):
            return Finding("unsure", f"{found.text} To settle this, save X, y and θ.")
        return found

    def _rounding_of_fit(self) -> float:
        """How far the rounding of their θ and their data can move a prediction."""
        result = self.theirs()
        errors = self._share * np.abs(result.solution) + (self._theta.error if self._theta else 0)
        return float((np.abs(result.design) @ errors).max())

    @stage("Predictions")
    def predictions(self) -> Finding:
        result, points = self.theirs(), self.state.points
        vectors = [each for each in self._candidates(PREDICTIONS) if each.shape == (len(points),)]
        named = [each for each in vectors if self.run.is_named(PREDICTIONS, each)]
        if not named:
            return absent("predictions on the training set")
        wanted = result.predict(points)
        slips = {"You left the intercept b out of the predictions.": wanted - result.b}
        others = (
            {"They match, on the test set.": result.predict(points.test)} if points.test else {}
        )
        share = 2 * self._rounding_of_fit() / (np.abs(wanted).max() or 1)
        found = judge_values(
            self.run, PREDICTIONS, wanted, slips.copy, share=share, also_right=others, among=named
        )
        if found.finding.status == "wrong" and found.is_theirs:
            self.own["residuals"] = points.y - found.values
        return self._from_theta(unless_for_other_inputs(found.finding, self.run, len(points)))

    @stage("Error")
    def error(self) -> Finding:
        named = [each for each in self._candidates(ERROR) if self.run.is_named(ERROR, each)]
        named = [each for each in named if not each.shape and "[" not in each.name]
        if not named:
            return absent("error")
        stored = max(named, key=lambda each: "mse" in each.name.lower())
        result, n = self.theirs(), len(self.state.points)
        rss, J, mse = result.rss, result.objective, result.rss / n
        forms = {
            "It is the sum of squares, not divided by n.": rss,
            "It is the objective J.": J,
            "It is half the mean squared error.": mse / 2,
            "It is half the sum of squares.": rss / 2,
            self.advice("root-mean"): np.sqrt(mse),
        }
        is_mse = "mse" in stored.name.lower()
        others = {} if is_mse else dict(forms)
        if result.test_mse is not None:
            others["It is the test mean squared error."] = result.test_mse
        moved = self._rounding_of_fit()
        if np.sqrt(mse) <= moved and np.sqrt(abs(stored.values)) <= 2 * moved:
            self.run.take(ERROR, stored)
            return right("It is 0, but for rounding.")
        share = min(0.01, 4 * moved / (np.sqrt(mse) or 1))
        found = judge_values(
            self.run, ERROR, mse, forms.copy, share=share, also_right=others, among=[stored]
        ).finding
        if found.status == "wrong" and not found.cause and (not is_mse or self._iterates):
            return Finding(
                "unsure", f"If {stored.name} is the final mean squared error: {found.text}"
            )
        return self._from_theta(found)

    def picture(self) -> Picture | None:
        points = self.ours.state.points
        if points.d > 1 or self._theta is None:
            return None
        x = np.array([points.x.min(), points.x.max()])
        ends = algorithm.with_ones(x)
        return pictures.curves(points, x, ends @ self.ours.solution, ends @ self._theta.values)
