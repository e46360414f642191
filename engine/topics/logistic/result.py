"""The outputs of logistic regression, read from the runs that `descent` makes."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import Timeline, output, part

from . import inspection
from .algorithm import sigmoid
from .descent import Data, Descent, Run, cross_entropies, largest_eigenvalue
from .feedback import TopWords, pattern_by_eta, pattern_by_lam
from .state import (
    COURSE_ETAS,
    COURSE_LAMS,
    State,
    has_curves,
    is_inspecting,
    shows_etas,
    shows_lams,
)

MAX_SCORES_AT_ONCE = 500_000


class Confusion(NamedTuple):
    ham_kept: int
    ham_blocked: int
    spam_missed: int
    spam_caught: int

    @property
    def errors(self) -> int:
        return self.ham_blocked + self.spam_missed


def _never(state: State) -> bool:
    return False


def confusion(data: Data, theta: Array) -> Confusion | None:
    """Count each kind of outcome. Give None if there are no emails, or the scores overflow."""
    z = data.X @ theta
    if not len(z) or not np.isfinite(z).all():
        return None
    return Confusion(*np.bincount(2 * (data.y > 0) + (z > 0), minlength=4).tolist())


def loss_on(data: Data, thetas: Array) -> Array:
    """Compute the cross-entropy (m,) at each row of `thetas` (m, d + 1)."""
    losses, chunk = [], max(1, MAX_SCORES_AT_ONCE // len(data.y))
    for start in range(0, len(thetas), chunk):
        checkpoint(start / len(thetas))
        p = sigmoid(data.X @ thetas[start : start + chunk].T)
        losses.append(cross_entropies(p, data.y[:, None]))
    return np.concatenate(losses)


class Result(Descent):
    def norm(self, theta: Array) -> float:
        """‖w‖, scaled first so that it does not overflow before w does."""
        size = float(np.abs(theta[:-1]).max())
        return size * float(np.linalg.norm(theta[:-1] / size)) if 0 < size < np.inf else size

    def training_loss(self, run: Run) -> Array:
        return run.objective

    def test_losses(self, runs: list[Run]) -> Array | None:
        return loss_on(self.test, np.array([r.theta for r in runs])) if len(self.test.y) else None

    def counted_emails(self) -> list[Data]:
        """The emails in which the commonest words are counted."""
        return [self.train]

    def by_eta(self) -> list[Pair]:
        return [(eta, self.state.lam) for eta in self.headings.get("eta", COURSE_ETAS)]

    def by_lam(self) -> list[Pair]:
        return [(self.state.eta, lam) for lam in self.headings.get("lam", COURSE_LAMS)]

    @part
    def batched_run(self) -> Run:
        """The same as `run`. It is computed first, so that one batch makes every run in sight."""
        if not self.is_cached(Result.run):
            settings = [(self.state.eta, self.state.lam)]
            for group, pairs in (
                (Result.pinned_runs, self.state.pins),
                (Result.runs_by_eta, self.by_eta()),
                (Result.runs_by_lam, self.by_lam()),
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
    def test_curve(self) -> Array | None:
        return loss_on(self.test, self.trace) if len(self.test.y) else None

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
        return largest_eigenvalue(self.train.X)

    @output("Descent guaranteed for η below")
    def safe_eta(self) -> float:
        """2/L, where L = ‖[X 1]‖²/4 + 2λ bounds the curvature everywhere."""
        return 2 / (self.spectral_norm2 / 4 + 2 * self.state.lam)

    @part
    def word_counts(self) -> Array:
        """How often each word occurs (2, d): in ham in row 0, and in spam in row 1."""
        counts = sum(X.T @ np.column_stack([1 - y, y]) for X, y in self.counted_emails())
        return np.asarray(counts)[:-1].T.astype(int)

    @part
    def commonest(self) -> Array:
        """Every word's column, the commonest first. Ties go in dictionary order."""
        return np.argsort(-self.word_counts.sum(axis=0), kind="stable")

    @output("Three commonest words", compare=TopWords())
    def top_words(self) -> list[tuple[str, int]]:
        words = self.emails().words
        return [(words[j], int(self.word_counts[:, j].sum())) for j in self.commonest[:3]]

    @part.when(has_curves)
    def by_weight(self) -> Array:
        """Every word's column, from the lowest final weight to the highest."""
        return np.argsort(self.trace[self.finite_step(self.updates()), :-1])

    @part
    def bag(self) -> inspection.Bag:
        return inspection.inspected_bag(self.state)

    @output("P(spam) of the inspected email", when=is_inspecting)
    def spam_probability(self) -> float | None:
        return None if self.overflow_step else self.scored(self.updates()).probability

    @output("Typed message over your words", when=is_inspecting)
    def message_vector(self) -> list[int] | None:
        return inspection.own_word_counts(self.state.own_words, self.state.message) or None

    @output("Emails")
    def message_count(self) -> int:
        return len(self.emails())

    @output("Of which spam")
    def spam_count(self) -> int:
        return int(self.emails().is_spam.sum())

    @output("Rows used", when=_never)
    def rows_used(self) -> int:
        return self.message_count

    @part
    def timeline(self) -> Timeline | None:
        """The steps to play. Two pictures show only the end of the run, and have none."""
        updates = self.state.iterations
        if not updates or self.state.show in ("test-loss", "words"):
            return None
        return Timeline(updates, steps_per_second=max(min(updates / 3, 8), updates / 8, 1))

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        return {"eta": {"guaranteed": self.safe_eta}}

    def step_at(self, step: int) -> int:
        """The step to show: the player's `step`, or the last if there is no player."""
        return step if self.timeline else self.state.iterations

    def short_word(self, column: int) -> str:
        """A dictionary word, cut to fit in a label or a sentence."""
        word = self.emails().words[column]
        return word if len(word) <= 16 else word[:15] + "…"

    def theta(self, step: int) -> Array:
        return np.asarray(self.trace[self.finite_step(step)])

    def scores(self, step: int) -> Array:
        """The score b + wᵀx of every email, the training emails first."""
        return np.concatenate([data.X @ self.theta(step) for data in (self.train, self.test)])

    def confusions(self, step: int) -> list[Confusion | None]:
        """The confusion counts of the training set and of the test set."""
        return [confusion(data, self.theta(step)) for data in (self.train, self.test)]

    def mistakes(self, step: int) -> Array:
        """The numbers, from 1, of the emails that are misclassified."""
        return np.flatnonzero((self.scores(step) > 0) != self.state.emails.is_spam) + 1

    def scored(self, step: int) -> inspection.Scored:
        return inspection.scored(self.state.emails, self.bag, self.theta(step))

    def worked_update(self, step: int) -> inspection.Update | None:
        """The update that leads to `step`. At the start, it is the one about to be made."""
        if not self.state.iterations:
            return None
        t = max(self.finite_step(step), 1) - 1
        return inspection.update_from(t, self.train, self.run, self.trace)
