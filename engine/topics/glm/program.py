"""The stages of a student's program that fits a GLM by Newton's method or by gradient ascent."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import abridged, counted, show
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.runs import pictures
from mlchalk.engine.runs.findings import Finding, Picture, absent, right
from mlchalk.engine.runs.on_examples import DATA_ROLES, OnExamples
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.rules import fit_rule, is_near, written
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import difference, judge_values

from . import algorithm
from .result import Result

ITERATES = Role("iterates", "θ at each step", "(theta|w|beta)(s|hist(ory)?|list|path)|history")
THETA = Role("theta", "the fitted θ", "theta|w|beta|coef|params|.+,.+")  # or two arrays
INTERCEPT = Role("intercept", "the intercept", "b|bias|intercept|(theta|beta)0")
SLOPE = Role("slope", "the slope", "w|weights|slopes?|coefs?|(theta|beta)1")
LIKELIHOOD = Role("likelihood", "ℓ at each step", "ll?s?|loglik(elihood)?s?|loss(es)?")
NEWTON, GRADIENT = "H⁻¹∇ℓ", "∇ℓ"
_CONVERGED = 1e-3  # a solver may stop this far from the maximum, as a share of θ
_MAX_QUOTED = 4  # entries of θ in a sentence
_MAX_WORK = 1e10  # products in the Hessians of the steps that are judged
_WRONG_WEIGHTS = {"(−XᵀX)⁻¹∇ℓ": "weights-left-out", "(H with a′ for a″)⁻¹∇ℓ": "differentiated-once"}


def _likeness(first: Array, second: Array) -> float:
    """The size of the correlation between two series."""
    return float(abs(np.nan_to_num(np.corrcoef(first, second)[0, 1]))) if first.size > 2 else 0.0


class Stages(OnExamples[Result]):
    roles = (*DATA_ROLES, ITERATES, THETA, LIKELIHOOD)
    variables = ("X", "y", "theta")
    tip = "Keep θ and ℓ after every step, and save those as well, to have each step judged."
    _theta: Array | None = None
    _is_update_wrong = False

    @cached_property
    def _design(self) -> Array:
        return np.column_stack([np.ones(len(self.state.points)), self.state.points.X])

    @property
    def _width(self) -> int:
        """The length of θ."""
        return int(self._design.shape[1])

    def _terms(self, thetas: Array) -> dict[str, Array]:
        """What the step from each of `thetas` (k, d + 1) might be made of, in that shape."""
        X, y, family = self._design, self.state.points.y, self.ours.family

        def at(theta: Array) -> list[Array]:
            checkpoint()
            eta = X @ theta
            slope = algorithm.gradient(X, y - family.mean(eta))
            weights = family.variance(eta), np.ones(len(y)), family.mean(eta)
            hessians = np.nan_to_num([algorithm.hessian(X, each) for each in weights])
            newton, *others = np.linalg.pinv(hessians, hermitian=True) @ slope
            return [
                newton,
                slope,
                *others,
                hessians[0] @ slope,
                slope / np.diag(hessians[0]),
                theta,
            ]

        names = NEWTON, GRADIENT, *_WRONG_WEIGHTS, "H∇ℓ", "∇ℓ/diag(H)", "θ"
        return dict(zip(names, np.stack([at(theta) for theta in thetas], axis=1), strict=True))

    @cached_property
    def _iterates(self) -> tuple[Stored, Array] | None:
        """The table (k, d + 1), with the intercept first, whose steps best follow a rule."""
        options = []
        for stored in self.run.candidates(ITERATES):
            tables = (stored.values, stored.values.T) if len(stored.shape) == 2 else ()
            for table in (
                each for each in tables if each.shape[1] == self._width and len(each) > 1
            ):
                for thetas in (table, np.roll(table, 1, axis=1)):
                    steps, terms = np.diff(thetas[:4], axis=0), self._terms(thetas[:4][:-1])
                    cosines = [
                        abs(np.vdot(steps, t)) / np.linalg.norm(steps) / np.linalg.norm(t)
                        for t in terms.values()
                    ]
                    likeness = np.nan_to_num(cosines).max()
                    is_named = self.run.is_named(ITERATES, stored)
                    if is_named or (likeness > 0.9999 and len(table) > 2):
                        options.append((likeness + is_named, stored, thetas))
        best = max(options, key=lambda option: option[0], default=None)
        return best and best[1:]

    @stage("Update")
    def update(self) -> Finding:
        if self._iterates is None:
            return absent("θ for each step")
        stored, thetas = self._iterates
        self.run.take(ITERATES, stored)
        thetas = thetas[: np.isfinite(thetas).all(axis=1).cumprod().sum()]
        if len(thetas) < 2:
            return Finding("wrong", "θ is not finite after your first step.")
        made, most = len(thetas) - 1, max(3, int(_MAX_WORK / self._design.size / self._width))
        thetas = thetas[: most + 1]
        steps, terms = np.diff(thetas, axis=0), self._terms(thetas[:-1])
        judged = f"the {'first ' if made > most else ''}{counted(len(steps), 'step')}"
        size = np.abs(thetas[1:]).max(axis=1, keepdims=True) + np.abs(steps)
        share = 1e-7 + 300 * (self.run.epsilon + self.data_error)
        room = share * size + 20 * stored.error(size) + 1e-30
        # Newton's method may halve a step that would overshoot.
        halved = -terms[NEWTON] * 0.5 ** np.arange(30)[:, None, None]
        is_right = (np.abs(steps - halved) <= room).all(axis=2).any(axis=0)
        if is_right.all():
            return right(f"Each of {judged} is Newton's, or a half of it.")
        rule = fit_rule(steps, terms, room, most=2)
        if rule and rule.keys() == {GRADIENT} and rule[GRADIENT] > 0:
            return right(
                f"It is gradient ascent, {written('θ ← θ', rule)}, and not Newton's method.",
                f"Only {judged} were judged." if made > most else "",
            )
        t, self._is_update_wrong = int(is_right.argmin()), True
        text = (
            f"Step {t + 1:,} goes from θ = {show(thetas[t])} to {show(thetas[t + 1], 6)}, and "
            f"Newton's method goes to {show(thetas[t] - terms[NEWTON][t], 6)}."
        )
        if self._width > _MAX_QUOTED:
            wanted = thetas[t] - terms[NEWTON][t]
            text = f"Step {t + 1:,} is not Newton's. {difference(thetas[t + 1], wanted)}"
        if rule is None:
            return Finding("wrong" if self.has_own_data else "suspect", text)
        causes = [self.advice(_WRONG_WEIGHTS[term]) for term in rule if term in _WRONG_WEIGHTS]
        causes += [self.advice("hessian-sign")] if is_near(rule.get(NEWTON, 0), 1) else []
        causes += ["θ moves down ℓ, and it should go up."] if rule.get(GRADIENT, 0) < 0 else []
        rules = ((written("θ ← θ", rule), written("θ ← θ", {NEWTON: -1})),)
        return Finding("wrong", text, " ".join(causes) or "Compare the two rules.", rules)

    def _other_thetas(self, iterates: Stored) -> list[Stored]:
        """The vectors that are named as θ, unless one of them is an iterate or a start at 0."""
        vectors = self.run.vectors(THETA, self._width)
        named = [each for each in vectors if self.run.is_named(THETA, each)]
        is_iterate = any(
            np.isin(each.values, iterates.values).all() or not each.values.any() for each in named
        )
        return [] if is_iterate else named

    def _joined(self) -> Stored | None:
        """θ from two arrays with the usual names of an intercept and of the slopes."""
        shapes = {INTERCEPT: (), SLOPE: (self._width - 1,) if self._width > 2 else ()}
        b, w = (
            next(
                (a for a in self.run.arrays if a.shape == shape and self.run.is_named(role, a)),
                None,
            )
            for role, shape in shapes.items()
        )
        if b is None or w is None:
            return None
        return replace(w, name=f"{b.name}, {w.name}", values=np.append(b.values, w.values))

    @stage("Fit")
    def fit(self) -> Finding:
        wanted = self.theirs().theta
        if self._iterates:
            self._theta = self._iterates[1][-1]
        if wanted is None:
            return Finding("unsure", "ℓ has no maximum on this data, so no θ is the right one.")
        flipped = {"It matches, with the slope first.": np.roll(wanted, -1)}
        if self._width > 2:
            flipped = {"It matches, with the intercept last.": np.roll(wanted, -1)}
        if self.theirs().likelihood.is_ridge:
            return self._judge_on_ridge(wanted)
        if self._iterates:
            if np.abs(self._theta - wanted).max() <= _CONVERGED * np.abs(wanted).max():
                if others := self._other_thetas(self._iterates[0]):
                    return judge_values(
                        self.run, THETA, wanted, share=_CONVERGED, also_right=flipped, among=others
                    ).finding
                return right(f"Your last θ is the maximum, {abridged(wanted, 5)}.")
            text = f"You stop at θ = {show(self._theta, 6)}, and the maximum is {show(wanted, 6)}."
            if self._width > _MAX_QUOTED:
                text = (
                    f"Your last θ is not the maximum. {difference(self._iterates[1][-1], wanted)}"
                )
            if self._is_update_wrong:
                return Finding("unsure", f"{text} Mend the update first.")
            return Finding("wrong", text, "It has not converged. Go on until θ stops changing.")
        found = judge_values(self.run, THETA, wanted, share=_CONVERGED, also_right=flipped)
        if not found.is_theirs and (joined := self._joined()):
            found = judge_values(self.run, THETA, wanted, share=_CONVERGED, among=[joined])
        self._theta = found.values if found.is_theirs else None
        return found.finding

    def _judge_on_ridge(self, wanted: Array) -> Finding:
        """Any θ with the same η as ours is a maximum too."""
        vectors = [*self.run.vectors(THETA, self._width), *filter(None, [self._joined()])]
        named = [each for each in vectors if self.run.is_named(THETA, each)]
        thetas = [each.values for each in named] if self._theta is None else [self._theta]
        if not thetas:
            return absent("fitted θ")
        eta = self._design @ wanted

        def gap(theta: Array) -> float:
            return float(np.nan_to_num(np.abs(self._design @ theta - eta).max(), nan=np.inf))

        if self._theta is None:
            self.run.take(THETA, min(named, key=lambda each: gap(each.values)))
        self._theta = min([*thetas, *(np.roll(theta, 1) for theta in thetas)], key=gap)
        if gap(self._theta) <= _CONVERGED * max(np.abs(eta).max(), 1e-6):
            return right("It is one of a ridge of maxima, which all give the same η.")
        text = "There is a ridge of maxima, but your θ does not give their η at every point."
        is_sure = self.has_own_data and not self._is_update_wrong
        return Finding(
            "wrong" if is_sure else "unsure",
            f"{text} {difference(self._design @ self._theta, eta)}",
        )

    @stage("Log-likelihood")
    def log_likelihood(self) -> Finding:
        if self._theta is None:
            return absent("θ from which to recompute ℓ")
        thetas = self._iterates[1] if self._iterates else self._theta[None]
        y, family = self.state.points.y, self.ours.family
        values = np.array([family.log_p(y, self._design @ theta).sum() for theta in thetas])
        arrays = self.run.candidates(LIKELIHOOD)
        named = [each for each in arrays if self.run.is_named(LIKELIHOOD, each)]
        judged = [(each, self._judge_record(each, values)) for each in named or arrays]
        good = [(each, found) for each, found in judged if found.status == "right"]
        bad = [(each, found) for each, found in judged if found.status in ("wrong", "unsure")]
        if not good and not bad:
            return absent("ℓ at each step")
        stored, found = (bad or good)[0] if named else (good or bad)[0]
        self.run.take(LIKELIHOOD, stored)
        if named and good and bad:
            text = f"{good[0][0].name} is right. If {stored.name} is ℓ too: {found.text}"
            return Finding("unsure", text)
        return found

    def _judge_record(self, stored: Stored, values: Array) -> Finding:
        """Judge one array as ℓ, which a program may record before or after each step."""
        parts = [values, values[1:], values[:-1]] if stored.shape else list(values[::-1][:2])
        parts = [part for part in parts if part.shape == stored.shape]
        parts.sort(key=lambda part: -_likeness(stored.values, part))
        findings = [self._judge_as(stored, part) for part in parts]
        return min(findings, key=lambda found: found.status != "right", default=absent("ℓ"))

    def _judge_as(self, stored: Stored, values: Array) -> Finding:
        """Compare the array with these values of ℓ, and with the losses that follow from them."""
        y = self.state.points.y
        n, base = len(y), self.ours.family.log_b(y).sum()
        losses = {
            "the loss −ℓ": -values,
            "the loss −ℓ without the constant Σ log b(y)": base - values,
        }
        if self.state.family == "gaussian":
            squares = -2 * values - n * np.log(2 * np.pi)
            losses |= {"the squared error": squares, "half the squared error": squares / 2}
        others = {"It matches, without the constant Σ log b(y).": values - base}
        for name, loss in losses.items():
            others[f"It matches, as {name}."] = loss
            others[f"It matches, as {name}, divided by the number of points."] = loss / n
        return judge_values(
            self.run,
            LIKELIHOOD,
            values,
            {self.advice("mean-for-sum"): values / n}.copy,
            share=1e-6 + 300 * self.data_error,
            also_right=others,
            is_plausible=lambda found: _likeness(found, values) > 0.999,
            among=[stored],
        ).finding

    def picture(self) -> Picture | None:
        points, theta = self.ours.state.points, self.ours.theta
        if self._theta is None or theta is None:
            return None
        plane, x = self.ours.state.plane, np.linspace(self.ours.x.min(), self.ours.x.max(), 200)
        X = plane.lift(np.column_stack([x, x]))
        ours, theirs = (
            self.ours.family.mean(each[0] + X @ each[1:]) for each in (theta, self._theta)
        )
        if not plane.is_slice:
            return pictures.curves(points, x, ours, theirs)
        shown = Dataset(self.ours.x[:, None], points.target, plane.axes[:1], points.target_name)
        title = "The fitted curve, on a slice through the probe"
        return pictures.curves(shown, x, ours, theirs)._replace(title=title)
