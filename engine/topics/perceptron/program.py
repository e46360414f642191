"""The stages of a student's perceptron, plain or with a kernel."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.numerics.kernel_text import MAX_WRITTEN, first_entries
from mlchalk.engine.runs import pictures
from mlchalk.engine.runs.findings import Finding, Picture, absent, right
from mlchalk.engine.runs.on_examples import DATA_ROLES, OnExamples
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.rules import fit_rule, written
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import unless_caused

from .result import Result

ITERATES = Role("iterates", "w at each step", "(w|weight|theta)(s|hist(ory)?|list|path)|hist(ory)?")
WEIGHTS = Role("weights", "the last w", "w|weights?|theta")
COUNTS = Role("counts", "the mistakes on each point", "c|counts?|alphas?")


def _path(result: Result) -> Array:
    """The weights (k + 1, d) at the start and after each of the k mistakes."""
    run = result.run
    points = run.steps % len(run.X)
    steps = run.y[points, None] * run.kernel.features(run.X[points])
    return np.vstack([np.zeros(steps.shape[1]), steps.cumsum(axis=0)])


def _shown(w: Array, digits: int = 6) -> str:
    return show(first_entries(w), digits)


def _counts(result: Result) -> Array:
    return result.run.counts(result.passes() * result.rows_used)


def _changes(W: Array) -> Array:
    """The rows that differ from the one before them, starting from w = 0."""
    W = np.vstack([0 * W[0], W])
    return np.asarray(W[np.append(True, np.diff(W, axis=0).any(axis=1))])


class Stages(OnExamples[Result]):
    """The order of the points matters, so each stage follows the student's own order."""

    roles = (*DATA_ROLES, ITERATES, WEIGHTS, COUNTS)
    variables = ("X", "y", "w")
    tip = "Keep w after every point, and save that list as well, to see the first wrong update."
    _score: Callable[[Array], Array] | None = None
    _fault = ""  # the stage, if any, which shows that the program made other updates

    def _are_steps(self, steps: Array) -> bool:
        """Whether there are steps (k, d), and each is a multiple of some point's features."""
        phi = self.theirs().kernel().features(self.state.points.X)
        lengths = np.outer(np.linalg.norm(steps, axis=1), np.linalg.norm(phi, axis=1))
        cosines = np.nan_to_num(np.abs(steps @ phi.T) / lengths)
        return len(steps) > 0 and bool((cosines.max(axis=1) > 1 - 1e-7).all())

    @cached_property
    def _iterates(self) -> tuple[Stored, Array] | None:
        """The table whose first change is a multiple of some point's features, or a named one."""
        phi = self.theirs().kernel().features(self.state.points.X)
        found = []
        for stored in self.run.candidates(ITERATES):
            tables = (stored.values, stored.values.T) if len(stored.shape) == 2 else ()
            for table in (each for each in tables if each.shape[1] == phi.shape[1]):
                W = _changes(table)
                is_aligned = self._are_steps(np.diff(W[:6], axis=0))
                if score := 2 * self.run.is_named(ITERATES, stored) + is_aligned:
                    found.append((score, stored, W))
        best = max(found, key=lambda option: option[0], default=None)
        return best and best[1:]

    @stage("Updates")
    def updates(self) -> Finding | None:
        if not self.theirs().kernel().is_listed(self.state.points.d):
            return None
        if self._iterates is None:
            return absent("w for each step")
        (stored, W), wanted = self._iterates, _path(self.theirs())
        self.run.take(ITERATES, stored)
        if not np.isfinite(W).all():
            self._fault = "the updates"
            return Finding("wrong", "Some of your weights are not finite.")
        self._keep_weights(W[-1])
        share = 1e-9 + 30 * (self.run.epsilon + self.data_error) * np.sqrt(len(W))
        room = share * np.abs(W).max() + 4 * stored.error(np.abs(W).max()) + 1e-30

        def follows(path: Array) -> bool:
            """Whether W is the path, or its ends of passes."""
            place = 0
            for w in W:
                while place < len(path) and not (np.abs(path[place] - w) <= room).all():
                    place += 1
            return place < len(path) and bool((np.abs(path[-1] - W[-1]) <= room).all())

        if follows(wanted):
            return right(f"Your weights follow the {counted(len(wanted) - 1, 'update')}.")
        self._fault = "the updates"
        causes = [advice for advice, path in self.under_slips(_path).items() if follows(path)]
        shared = min(len(W), len(wanted))
        differs = ~(np.abs(W[:shared] - wanted[:shared]) <= room).all(axis=1)
        if not differs.any():
            text = f"You make {counted(len(W) - 1, 'update')}, and not {len(wanted) - 1:,}."
            return Finding("wrong", text, next(iter(causes), "Look at the number of passes."))
        t = int(differs.argmax())
        point = int(self.theirs().run.steps[t - 1]) % len(self.state.points)
        text = (
            f"Update {t:,} should be on your point {point + 1:,}, and take w from "
            f"{_shown(wanted[t - 1], 4)} to {_shown(wanted[t])}. Yours goes to {_shown(W[t])}."
        )
        if len(W[t]) > MAX_WRITTEN:
            j = int(np.abs(W[t] - wanted[t]).argmax())
            text += f" Entry {j + 1:,} should be {show(wanted[t, j], 6)}, not {show(W[t, j], 6)}."
        if causes:
            return Finding("wrong", text, causes[0])
        if not self._are_steps(W[1:2]) and self._are_steps(np.diff(W[1:6], axis=0)):
            return Finding("wrong", f"Your w starts at {_shown(W[1], 4)}.", "Start from w = 0.")
        return self._with_rule(Finding("wrong" if self.has_own_data else "suspect", text), W, room)

    def _with_rule(self, found: Finding, W: Array, room: float) -> Finding:
        """Take each change to be on the point that it is most nearly parallel to, and fit it."""
        points, steps = self.state.points, np.diff(W[:40], axis=0)
        phi = self.theirs().kernel().features(points.X)
        used = np.nan_to_num(np.abs(steps @ phi.T) / np.linalg.norm(phi, axis=1)).argmax(axis=1)
        x, y = phi[used], points.y[used, None]
        terms = {"y·x": y * x, "x": x, "y·x/‖x‖": y * x / np.linalg.norm(x, axis=1, keepdims=True)}
        rule = fit_rule(steps, terms, np.array(2 * room), most=2)
        if rule is None:
            return found
        rules = ((written("w ← w", rule), "w ← w + y·x"),)
        if rules[0][0] == rules[0][1]:
            cause = "Each update adds y·x, so look at the test for a mistake, which is y·(w·x) ≤ 0."
            return replace(found, cause=cause)
        return Finding("wrong", found.text, "Compare the two rules.", rules)

    def _keep_weights(self, w: Array) -> None:
        kernel = self.theirs().kernel()
        self._score = lambda at: kernel.feature_products(w, at)

    @stage("Last weights")
    def weights(self) -> Finding | None:
        if not self.theirs().kernel().is_listed(self.state.points.d):
            return None
        if self._iterates:
            if not np.isfinite(self._iterates[1]).all():
                return absent("finite weights")
            self.own["w"] = self._iterates[1][-1]
        found = self.judge_part(WEIGHTS, lambda result: result.w, 1e-9 * len(self.state.points))
        if found.finding.status == "wrong":
            self._fault = self._fault or "the last weights"
        if found.is_theirs:
            self._keep_weights(found.values)
        elif self.matrix and self.matrix.ones and found.finding.status == "absent":
            text = "Your features have a column of ones, so your w has a bias."
            return Finding("wrong", text, "This perceptron has no bias. Leave that column out.")
        return found.finding

    @stage("Mistakes on each point")
    def counts(self) -> Finding:
        points, kernel = self.state.points, self.theirs().kernel()
        if self.matrix is None:
            return absent("features, without which counts cannot be paired with points")
        signed = {"They match, each times its label.": _counts(self.theirs()) * points.y}
        found = self.judge_part(
            COUNTS, _counts, also_right=signed, is_plausible=lambda c: (c == np.round(c)).all()
        )
        if found.is_theirs and self._score is None:
            self._score = lambda at: kernel.weighted_sum(found.values * points.y, points.X, at)
        return unless_caused(found.finding, self._fault)

    def picture(self) -> Picture | None:
        points, c = self.ours.state.points, _counts(self.ours)

        def ours(at: Array) -> Array:
            return self.ours.kernel().weighted_sum(c * points.y, points.X, at)

        return self._score and pictures.boundaries(points, ours, self._score)
