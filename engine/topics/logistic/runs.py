"""The outputs that emails and numbers share, read from the runs that `descent` makes."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import Timeline, output, part
from mlchalk.engine.numerics.design_matrix import gram

from . import inspection
from .algorithm import sigmoid
from .descent import Data, Descent, Run, cross_entropies, largest_eigenvalue
from .feedback import pattern_by_eta, pattern_by_lam
from .state import (
    COURSE_ETAS,
    COURSE_LAMS,
    State,
    has_curves,
    has_numbers,
    shows_etas,
    shows_lams,
)

MAX_SCORES_AT_ONCE = 500_000


class Confusion(NamedTuple):
    """On numbers, ham is the class y = 0 and spam is y = 1."""

    ham_kept: int
    ham_blocked: int
    spam_missed: int
    spam_caught: int

    @property
    def errors(self) -> int:
        return self.ham_blocked + self.spam_missed


class AtStep(NamedTuple):
    scores: Array
    confusions: list[Confusion | None]
    update: inspection.Update | None


def _never(state: State) -> bool:
    return False


def confusion(data: Data, theta: Array) -> Confusion | None:
    """Count each kind of outcome. Give None if there are no examples, or the scores overflow."""
    with np.errstate(all="ignore"):
        return _counted(data.y, data.X @ theta)


def _counted(y: Array, z: Array) -> Confusion | None:
    if not len(z) or not np.isfinite(z).all():
        return None
    return Confusion(*np.bincount(2 * (y > 0) + (z > 0), minlength=4).tolist())


def loss_on(data: Data, thetas: Array) -> Array:
    """Compute the cross-entropy (m,) at each row of `thetas` (m, d + 1)."""
    losses, chunk = [], max(1, MAX_SCORES_AT_ONCE // len(data.y))
    for start in range(0, len(thetas), chunk):
        checkpoint(start / len(thetas))
        with np.errstate(all="ignore"):
            p = sigmoid(data.X @ thetas[start : start + chunk].T)
        losses.append(cross_entropies(p, data.y[:, None]))
    return np.concatenate(losses)


class Runs(Descent):
    def norm(self, theta: Array) -> float:
        """‖w‖, scaled first so that it does not overflow before w does."""
        size = float(np.abs(theta[:-1]).max())
        return size * float(np.linalg.norm(theta[:-1] / size)) if 0 < size < np.inf else size

    def training_loss(self, run: Run) -> Array:
        return run.objective

    def test_losses(self, runs: list[Run]) -> Array | None:
        return loss_on(self.test, np.array([r.theta for r in runs])) if len(self.test.y) else None

    def by_eta(self) -> list[Pair]:
        etas = self.headings.get("eta", COURSE_ETAS)[: self.entry_count]
        return [(eta, self.state.lam) for eta in etas]

    def by_lam(self) -> list[Pair]:
        lams = self.headings.get("lam", COURSE_LAMS)[: self.entry_count]
        return [(self.state.eta, lam) for lam in lams]

    @part
    def batched_run(self) -> Run:
        """The same as `run`. It is computed first, so that one batch makes every run in sight."""
        if not self.is_cached(Runs.run):
            settings = [(self.state.eta, self.state.lam)]
            for group, pairs in (
                (Runs.pinned_runs, self.state.pins),
                (Runs.runs_by_eta, self.by_eta()),
                (Runs.runs_by_lam, self.by_lam()),
            ):
                if group.needed(self.state) and not self.is_cached(group):
                    settings.extend(pairs)
            self.runs(settings, record=True)
        return self.run

    @part
    def run(self) -> Run:
        return self.runs([(self.state.eta, self.state.lam)], record=True)[0]

    @part.when(shows_etas)
    def runs_by_eta(self) -> list[Run]:
        return self.runs(self.by_eta())

    @part.when(shows_lams)
    def runs_by_lam(self) -> list[Run]:
        return self.runs(self.by_lam())

    @part.when(has_curves)
    def pinned_runs(self) -> list[Run]:
        return self.runs(self.state.pins)

    @property
    def trace(self) -> Array:
        assert self.run.trace is not None
        return self.run.trace

    @output("‖w‖ at the end")
    def norm_w(self) -> float:
        return self.norm(self.run.theta)

    @output("Bias b at the end")
    def b(self) -> float:
        return float(self.run.theta[-1])

    @output("Training loss at the end")
    def final_objective(self) -> float:
        return float(self.objective[-1])

    @output("Test cross-entropy")
    def test_cross_entropy(self) -> float | None:
        losses = self.test_losses([self.run])
        return None if losses is None else float(losses[0])

    @output("Test errors")
    def test_errors(self) -> int | None:
        return self._errors(self.test, self.run)

    @output("Training errors")
    def training_errors(self) -> int | None:
        return self._errors(self.train, self.run)

    def _errors(self, data: Data, run: Run) -> int | None:
        counts = confusion(data, run.theta)
        return counts.errors if counts else None

    @output(
        "‖w‖ for the five η", when=_never, needed=shows_etas, pattern=pattern_by_eta, over="eta"
    )
    def norm_by_eta(self) -> list[float]:
        return [self.norm(run.theta) for run in self.runs_by_eta]

    @output("‖w‖ for the six λ", when=_never, needed=shows_lams, pattern=pattern_by_lam, over="lam")
    def norm_by_lam(self) -> list[float]:
        return [self.norm(run.theta) for run in self.runs_by_lam]

    @output(
        "Test cross-entropy, six λ",
        when=_never,
        needed=shows_lams,
        pattern=pattern_by_lam,
        over="lam",
    )
    def test_cross_entropy_by_lam(self) -> Array | None:
        return self.test_losses(self.runs_by_lam)

    @output(
        "Test loss with λ‖w‖², six λ",
        when=_never,
        needed=shows_lams,
        pattern=pattern_by_lam,
        over="lam",
    )
    def test_objective_by_lam(self) -> list[float] | None:
        if self.test_cross_entropy_by_lam is None:
            return None
        both = zip(self.test_cross_entropy_by_lam.tolist(), self.runs_by_lam, strict=True)
        return [loss + run.lam * float(run.norm2[-1]) for loss, run in both]

    @part.when(shows_lams)
    def test_errors_by_lam(self) -> list[int | None]:
        return [self._errors(self.test, run) for run in self.runs_by_lam]

    @output("Training loss at each step", when=_never)
    def objective(self) -> Array:
        return self.training_loss(self.run)

    @part.when(has_curves)
    def _test_curves(self) -> Callable[[Pair], Array]:
        """The test loss at each step of a run. Like `finished`, it lasts as long as its inputs."""
        finished, test = self.finished, self.test

        @lru_cache(maxsize=200)
        def curve(pair: Pair) -> Array:
            trace = finished.runs([pair], record=True)[0].trace
            assert trace is not None
            return loss_on(test, trace)

        return curve

    @part.when(lambda state: has_curves(state) and state.test_curve)
    def test_curve(self) -> Array | None:
        return self._test_curves((self.state.eta, self.state.lam)) if len(self.test.y) else None

    def best_step(self, step: int) -> int | None:
        """The step with the lowest test loss so far, or None unless the loss has risen since."""
        if self.test_curve is None:
            return None
        losses = self.test_curve[: self.finite_step(step) + 1]
        return int(losses.argmin()) if losses[-1] > 1.001 * losses.min() else None

    @output("First overshoot, at step")
    def overshoot_step(self) -> int | None:
        rises = self.run.rises(self.updates())
        return int(rises[0]) if len(rises) else None

    @output("Loss overflows at step")
    def overflow_step(self) -> int | None:
        steps = np.flatnonzero(~np.isfinite(self.run.objective))
        return int(steps[0]) if len(steps) else None

    def finite_step(self, step: int) -> int:
        """Limit `step` to the last step before the run overflowed."""
        return min(step, self.overflow_step - 1) if self.overflow_step else step

    @part
    def spectral_norm2(self) -> float:
        if not has_numbers(self.state):
            return largest_eigenvalue(self.train.X)
        X = self.dense_features
        return float(np.linalg.eigvalsh(gram(X if len(X) > X.shape[1] else X.T))[-1])

    @output("Descent guaranteed for η below")
    def safe_eta(self) -> float:
        """2/L, where L = ‖[X 1]‖²/4 + 2λ bounds the curvature everywhere."""
        return 2 / (self.spectral_norm2 / 4 + 2 * self.state.lam)

    @part.when(has_curves)
    def by_weight(self) -> Array:
        """Every column, from the lowest final weight to the highest."""
        return np.argsort(self.trace[self.finite_step(self.updates()), :-1])

    @output("Rows used", when=_never)
    def rows_used(self) -> int:
        return len(self.state.dataset if has_numbers(self.state) else self.emails())

    @part
    def timeline(self) -> Timeline | None:
        """The steps to play. Some pictures show only the end of the run, and have none."""
        updates = self.state.iterations
        if not updates or self.state.picture in ("test-loss", "words", "penalty"):
            return None
        return Timeline(updates, steps_per_second=max(min(updates / 3, 8), updates / 8, 1))

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        return {"eta": {"guaranteed": self.safe_eta}}

    def step_at(self, step: int) -> int:
        """The step to show: the player's `step`, or the last if there is no player."""
        return step if self.timeline else self.state.iterations

    def short_name(self, column: int) -> str:
        """A dictionary word or a feature's name, cut to fit in a label or a sentence."""
        word = self.column_name(column)
        return word if len(word) <= 16 else word[:15] + "…"

    def theta(self, step: int) -> Array:
        return np.asarray(self.trace[self.finite_step(step)])

    def at_step(self, step: int) -> AtStep:
        """What the pictures and the tables need of one step. The last one is kept as a part."""
        if step == self.state.iterations:
            return self.at_end
        return self.cached(("step", step), lambda result: result._worked_out(step))

    @part
    def at_end(self) -> AtStep:
        return self._worked_out(self.state.iterations)

    def _worked_out(self, step: int) -> AtStep:
        sets, t = (self.train, self.test), max(self.finite_step(step), 1) - 1
        with np.errstate(all="ignore"):
            scores = [data.X @ self.theta(step) for data in sets]
            update = inspection.update_from(t, self.train, self.run, self.trace)
        counts = [_counted(data.y, z) for data, z in zip(sets, scores, strict=True)]
        return AtStep(np.concatenate(scores), counts, update)

    def compute_step(self, step: int) -> None:
        self.at_step(self.step_at(step))

    def is_step_ready(self, step: int) -> bool:
        return self.step_at(step) == self.state.iterations or self.is_cached(("step", step))

    def scores(self, step: int) -> Array:
        """The score b + wᵀx of every example, the training ones first."""
        return self.at_step(step).scores

    def confusions(self, step: int) -> list[Confusion | None]:
        """The confusion counts of the training set and of the test set."""
        return self.at_step(step).confusions

    def worked_update(self, step: int) -> inspection.Update | None:
        """The update that leads to `step`. At the start, it is the one about to be made."""
        return self.at_step(step).update
