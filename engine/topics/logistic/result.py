"""Logistic regression on bags of words: what is read off the runs of `descent`."""

from typing import Any, NamedTuple, Self

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import Timeline, output, part

from . import inspection
from .descent import Data, Descent, Run, cross_entropy, largest_eigenvalue, sigmoid
from .state import COURSE_ETAS, COURSE_LAMS, State, is_inspecting

_SCORES_AT_ONCE = 500_000
_BY_ETA = ("runs_by_eta", "norm_by_eta")
_BY_LAM = (
    "runs_by_lam",
    "norm_by_lam",
    "test_cross_entropy_by_lam",
    "test_objective_by_lam",
    "test_errors_by_lam",
)


class Confusion(NamedTuple):
    ham_kept: int
    ham_blocked: int
    spam_missed: int
    spam_caught: int

    @property
    def errors(self) -> int:
        return self.ham_blocked + self.spam_missed


def _shown_elsewhere(state: State) -> bool:
    return False


def confusion(data: Data, theta: Array) -> Confusion | None:
    """An email is called spam when its score is above 0."""
    z = data.X @ theta
    if not len(z) or not np.isfinite(z).all():
        return None
    return Confusion(*np.bincount(2 * (data.y > 0) + (z > 0), minlength=4).tolist())


def loss_on(data: Data, thetas: Array) -> Array:
    """The cross-entropy at each row of `thetas`."""
    losses, chunk = [], max(1, _SCORES_AT_ONCE // len(data.y))
    for start in range(0, len(thetas), chunk):
        checkpoint(start / len(thetas))
        p = sigmoid(data.X @ thetas[start : start + chunk].T)
        losses.append(cross_entropy(p, data.y[:, None]))
    return np.concatenate(losses)


class Result(Descent):
    _put_off: tuple[str, ...] = ()  # parts

    def norm(self, theta: Array) -> float:
        """‖w‖, scaled first so that it does not overflow before w does."""
        size = float(np.abs(theta[:-1]).max())
        return size * float(np.linalg.norm(theta[:-1] / size)) if 0 < size < np.inf else size

    def training_loss(self, run: Run) -> Array:
        return run.objective

    def test_losses(self, runs: list[Run]) -> Array | None:
        test = self.sets[1]
        return loss_on(test, np.array([run.theta for run in runs])) if len(test.y) else None

    def counted_emails(self) -> list[Data]:
        """Those in which the commonest words are counted."""
        return [self.sets[0]]

    def _by_eta(self) -> list[Pair]:
        return [(eta, self.state.lam) for eta in COURSE_ETAS]

    def _by_lam(self) -> list[Pair]:
        return [(self.state.eta, lam) for lam in COURSE_LAMS]

    def compute_fast(self) -> Self:
        """A course table that is out of sight is put off, since it costs five runs or six."""
        return self._with_tables(self.state.shows_etas, self.state.shows_lams)

    def compute_all(self) -> Self:
        return self._with_tables(by_eta=True, by_lam=True)

    def _with_tables(self, by_eta: bool, by_lam: bool) -> Self:
        """Whichever runs have changed go in one batch, and not in one for each table."""
        own = [(self.state.eta, self.state.lam), *self.state.pins]
        self.keep_only(own + self._by_eta() + self._by_lam())
        self.runs(own + self._by_eta() * by_eta + self._by_lam() * by_lam, record=True)
        self._put_off = (() if by_eta else _BY_ETA) + (() if by_lam else _BY_LAM)
        for name in self.parts():
            if name not in self._put_off:
                getattr(self, name)
        return self

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.outputs() if name not in self._put_off}

    @part
    def run(self) -> Run:
        return self.runs([(self.state.eta, self.state.lam)], record=True)[0]

    @part
    def runs_by_eta(self) -> list[Run]:
        return [run._replace(trace=None) for run in self.runs(self._by_eta())]

    @part
    def runs_by_lam(self) -> list[Run]:
        return [run._replace(trace=None) for run in self.runs(self._by_lam())]

    @part
    def pinned_runs(self) -> list[Run]:
        return [run._replace(trace=None) for run in self.runs(self.state.pins)]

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
        return self._errors(self.sets[1], self.run)

    @output("Training errors")
    def training_errors(self) -> int | None:
        return self._errors(self.sets[0], self.run)

    def _errors(self, data: Data, run: Run) -> int | None:
        counts = confusion(data, run.theta)
        return counts.errors if counts else None

    @output("‖w‖ for the five η", when=_shown_elsewhere)
    def norm_by_eta(self) -> list[float]:
        return [self.norm(run.theta) for run in self.runs_by_eta]

    @output("‖w‖ for the six λ", when=_shown_elsewhere)
    def norm_by_lam(self) -> list[float]:
        return [self.norm(run.theta) for run in self.runs_by_lam]

    @output("Test cross-entropy, six λ", when=_shown_elsewhere)
    def test_cross_entropy_by_lam(self) -> Array | None:
        return self.test_losses(self.runs_by_lam)

    @output("Test loss with λ‖w‖², six λ", when=_shown_elsewhere)
    def test_objective_by_lam(self) -> list[float] | None:
        if self.test_cross_entropy_by_lam is None:
            return None
        both = zip(self.test_cross_entropy_by_lam.tolist(), self.runs_by_lam, strict=True)
        return [loss + run.lam * float(run.norm2[-1]) for loss, run in both]

    @part
    def test_errors_by_lam(self) -> list[int | None]:
        return [self._errors(self.sets[1], run) for run in self.runs_by_lam]

    @output("Training loss at each step", when=_shown_elsewhere)
    def objective(self) -> Array:
        return self.training_loss(self.run)

    @part
    def test_curve(self) -> Array | None:
        return loss_on(self.sets[1], self.trace) if len(self.sets[1].y) else None

    def best_step(self, step: int) -> int | None:
        """Where the test loss was lowest, if it has since turned back up."""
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
        lost = np.flatnonzero(~np.isfinite(self.run.objective))
        return int(lost[0]) if len(lost) else None

    def finite_step(self, step: int) -> int:
        """`step`, or the last one before the run overflowed."""
        return min(step, self.overflow_step - 1) if self.overflow_step else step

    @part
    def spectral_norm2(self) -> float:
        return largest_eigenvalue(self.sets[0].X)

    @output("Descent guaranteed for η below")
    def safe_eta(self) -> float:
        """2/L, where L = ‖[X 1]‖²/4 + 2λ bounds the curvature everywhere."""
        return 2 / (self.spectral_norm2 / 4 + 2 * self.state.lam)

    @part
    def word_counts(self) -> Array:
        """How often each word occurs in ham (row 0) and in spam (row 1)."""
        counts = sum(X.T @ np.column_stack([1 - y, y]) for X, y in self.counted_emails())
        return np.asarray(counts)[:-1].T.astype(int)

    @part
    def commonest(self) -> Array:
        """Every word's column, the commonest first. Ties go in dictionary order."""
        return np.argsort(-self.word_counts.sum(axis=0), kind="stable")

    @output("Three commonest words")
    def top_words(self) -> list[tuple[str, int]]:
        words = self.emails().words
        return [(words[j], int(self.word_counts[:, j].sum())) for j in self.commonest[:3]]

    @part
    def by_weight(self) -> Array:
        """Every word's column, from the most hammy at the end of the run to the most spammy."""
        return np.argsort(self.trace[self.finite_step(self.updates()), :-1])

    @part
    def bag(self) -> inspection.Bag:
        return inspection.inspected_bag(self.state)

    @output("P(spam) of the inspected email", when=is_inspecting)
    def spam_probability(self) -> float | None:
        return None if self.overflow_step else self.scored(self.updates()).probability

    @output("Typed message over your words", when=is_inspecting)
    def message_vector(self) -> list[int] | None:
        return inspection.vector_over(self.state.own_words, self.state.message) or None

    @output("Emails")
    def message_count(self) -> int:
        return len(self.state.emails)

    @output("Of which spam")
    def spam_count(self) -> int:
        return int(self.state.emails.is_spam.sum())

    @output("Rows used", when=_shown_elsewhere)
    def rows_used(self) -> int:
        return self.message_count

    @part
    def timeline(self) -> Timeline | None:
        """Views of where the runs end have nothing to play."""
        updates = self.state.iterations
        if not updates or self.state.show in ("test-loss", "words"):
            return None
        return Timeline(updates, steps_per_second=max(min(updates / 3, 8), updates / 8, 1))

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        return {"eta": {"guaranteed": self.safe_eta}}

    def step_at(self, step: int) -> int:
        """The step on show, given the player's: the end if there is no player."""
        return step if self.timeline else self.state.iterations

    def theta(self, step: int) -> Array:
        return np.asarray(self.trace[self.finite_step(step)])

    def scores(self, step: int) -> Array:
        """b + wᵀx for every email, the training ones first."""
        return np.concatenate([data.X @ self.theta(step) for data in self.sets])

    def confusions(self, step: int) -> list[Confusion | None]:
        """On the training set and on the test set."""
        return [confusion(data, self.theta(step)) for data in self.sets]

    def mistakes(self, step: int) -> Array:
        """The numbers, from 1, of the emails that are misclassified."""
        return np.flatnonzero((self.scores(step) > 0) != self.state.emails.is_spam) + 1

    def scored(self, step: int) -> inspection.Scored:
        return inspection.scored(self.state.emails, self.bag, self.theta(step))

    def update_into(self, step: int) -> inspection.Update | None:
        """The update that leads to `step`. At the start, it is the one about to be made."""
        if not self.state.iterations:
            return None
        t = max(self.finite_step(step), 1) - 1
        return inspection.update_from(t, self.sets[0], self.run, self.trace)
