"""Judging the start and the update from every iterate of a run."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.runs.findings import Finding, right
from mlchalk.engine.runs.rules import Rule, fit_rule, written
from mlchalk.engine.topics.logistic.algorithm import INITIAL_BIAS, sigmoid
from mlchalk.engine.topics.logistic.causes import other_count

from . import hidden_bias, rule_text
from .find_weights import Weights
from .steps import WITHOUT_BIAS, Steps
from .training import UNEXPLAINED, Training

_AT_ONCE = 64  # updates that are held in memory together
_FITTED = 12  # updates from which a rule is found
_MIN_WORDS_FOR_HIDDEN_BIAS = 12


def steps_of(
    training: Training, found: Weights, *, infer_bias: bool = False, b0: float = INITIAL_BIAS
) -> Steps:
    """The updates between the iterates. Biases that the run lacks are worked out."""
    W, b, (data, eta, lam) = found.W, found.b, (training.data, training.eta, training.lam)
    errors = found.stored.error(W)
    if b is not None and found.b_stored:
        in_b = found.b_stored.error(b)
    elif infer_bias:
        noise = errors.max(axis=1) + 20 * training.epsilon * (
            np.abs(W).max(axis=1) + eta * len(data.y)
        )
        b, in_b = hidden_bias.from_the_steps(data, W, noise)
    else:
        b = hidden_bias.by_the_right_rule(data, W, eta, b0)
        in_b = training.epsilon * (np.abs(b) + eta * len(data.y) * np.sqrt(np.arange(len(b))))
    thetas, errors = np.column_stack([W, b]), np.column_stack([errors, in_b])
    return Steps(data, eta, lam, thetas, errors, training.epsilon)


def first_wrong(steps: Steps) -> int | None:
    """The index of the first update that is not the right one."""
    for first in range(0, len(steps), _AT_ONCE):
        checkpoint(first / len(steps))
        window = steps.window(first, _AT_ONCE)
        has_overflowed = ~(np.abs(window.before + window.right) < 1e30).all(axis=1)
        for t in np.flatnonzero(window.is_wrong.any(axis=1) | has_overflowed)[:1]:
            return None if has_overflowed[t] else first + int(t)
    return None


class FromIterates:
    def __init__(self, training: Training, found: Weights, word: Callable[[int], str]) -> None:
        self.training, self.found, self.word = training, found, word
        self.starts_blank = not found.W[0].any()
        self.steps = self._choose_steps()

    def _choose_steps(self) -> Steps:
        """Read the iterates in each possible way, and keep the first in which the rule is right.

        Failing that, keep the one with the shortest rule. The start may not have been saved,
        and nor may the biases.
        """
        found, readings = self.found, []
        for b0 in () if self.starts_blank else self._possible_starts(found.W[0]):
            b = None if found.b is None else np.append(b0, found.b)
            readings.append(found._replace(W=np.vstack([0 * found.W[0], found.W]), b=b))
        tried = []
        if found.b is None:  # b may start elsewhere, and follow the right rule from there
            whole = readings[0] if readings else found
            for b0 in self._possible_starts(whole.W[1]):
                if first_wrong(steps := steps_of(self.training, whole, b0=b0)) is None:
                    return steps
        for reading in [*readings, found]:
            can_infer = found.b is None and found.W.shape[1] >= _MIN_WORDS_FOR_HIDDEN_BIAS
            for infer_bias in (False, True) if can_infer else (False,):
                tried.append(steps_of(self.training, reading, infer_bias=infer_bias))
                if first_wrong(tried[-1]) is None:
                    return tried[-1]
        tried.sort(key=lambda steps: len(steps) > self.training.updates)

        def length_of_rule(steps: Steps) -> int:
            rule = steps.window(0, _FITTED).rules()[0]
            return UNEXPLAINED if rule is None else len(rule)

        return min(tried, key=length_of_rule) if len(tried) > 1 else tried[0]

    def _possible_starts(self, w: Array) -> list[float]:
        """From w = 0 the first step, `w`, is −η(σ(b)·Σx − Σyx), which gives b away."""
        X, y = self.training.data
        sums = {"x": (X.T @ np.ones(len(y)))[:-1], "yx": (X.T @ y)[:-1]}
        room = 8 * self.found.stored.error(w) + 100 * self.training.epsilon * np.abs(w).max()
        rule = fit_rule(w, sums, room + 1e-30)
        p = -rule.get("x", 0) / rule.get("yx", np.inf) if rule else 0
        others = [float(f"{np.log(p / (1 - p)):.4f}")] if 0 < p < 1 else []
        return list(dict.fromkeys([INITIAL_BIAS, *others]))

    @property
    def thetas(self) -> Array:
        return self.steps.thetas

    @cached_property
    def _first_wrong(self) -> int | None:
        return first_wrong(self.steps)

    @cached_property
    def _window(self) -> Steps:
        """The updates that the rule is fitted to: the first ones, or the first wrong ones."""
        t = self._first_wrong or 0
        finite = int(np.isfinite(self.thetas).all(axis=1).cumprod().sum()) - 1
        first = 0 if t < _FITTED // 2 else t - 1
        return self.steps.window(first, min(_FITTED, finite - first))

    @cached_property
    def _rules(self) -> tuple[Rule | None, Rule | None]:
        return self._window.rules() if len(self._window) > 0 else (None, None)

    @property
    def _is_understood(self) -> bool:
        return self._first_wrong is None or self._rules[0] is not None

    @property
    def complexity(self) -> int:
        """0 if every update is right, and otherwise more for each term of the rule that w ran."""
        if self._first_wrong is None:
            return 0
        return UNEXPLAINED if self._rules[0] is None else 1 + len(self._rules[0])

    @property
    def has_biases(self) -> bool:
        """Whether the biases are surely the student's own."""
        return self.found.b is not None or self._first_wrong is None

    def start(self) -> Finding:
        w, b, error = self.thetas[0, :-1], self.thetas[0, -1], self.steps.errors[0, -1]
        is_saved = self.starts_blank or len(self.found.W) > self.training.updates
        is_bias_known = self._is_understood or (is_saved and self.found.b is not None)
        if self.starts_blank and self.found.b is None and WITHOUT_BIAS in (self._rules[0] or ()):
            is_bias_known = is_bias_known and self._first_wrong is None  # b leaves no trace in w
        if w.any():
            j = int(np.abs(w).argmax())
            if is_saved and len(self.steps) < len(self.found.W):
                text = f"The weight of {self.word(j)} starts at {show(w[j])}, and it should be 0."
            else:
                text = "No update from w = 0 leads to your first saved w."
            cause = "w does not start at 0. If there are several runs, set it to 0 before each."
            return Finding("wrong" if is_saved or self._is_understood else "suspect", text, cause)
        if not is_bias_known:
            if self.starts_blank:
                return right("w starts at 0. The run does not show where b starts.")
            return Finding("suspect", "The start was not saved, and cannot be worked out.")
        if abs(b - INITIAL_BIAS) > 2 * error + 1e-7:
            text = f"b starts at {show(round(b, 6))}, and it should be {INITIAL_BIAS}."
            return Finding("wrong", text, "Set b = 0.1 before each run.")
        return right("It is w = 0 and b = 0.1.")

    def update(self) -> Finding:
        t, made, wanted = self._first_wrong, len(self.steps), self.training.updates
        if t is not None:
            return self._saved_now_and_then() or self._wrong_update(t)
        if self.thetas[0, :-1].any() and made == wanted - 1:  # the start is what was not saved
            wanted = made
        is_last_unsaved = made == wanted - 1 and not self.training.has_as_its_last(self.found.W[-1])
        has_overflowed = not (np.abs(self.thetas) < 1e30).all()
        if made == wanted or has_overflowed or (is_last_unsaved and made < len(self.found.W)):
            return right(f"Each of the {counted(made, 'update')} in the run follows the rule.")
        text = f"Each update follows the rule, but you make {made:,} and not {wanted:,}."
        return Finding(
            "wrong", text, other_count(made, wanted).advice, settings={"iterations": made}
        )

    def _saved_now_and_then(self) -> Finding | None:
        """Iterates that skip updates are right if each of them is on the right run."""
        W, ours = self.found.W, self.training.right_run[:, :-1]
        room = self.training.drift(())[:-1] + 2 * self.found.stored.error(W)
        if len(W) >= self.training.updates:
            return None
        steps = [
            np.flatnonzero((np.abs(ours - w) <= r).all(axis=1))
            for w, r in zip(W, room, strict=True)
        ]
        if all(map(len, steps)) and (np.diff([each[0] for each in steps]) > 0).all():
            return right(f"The {len(W):,} saved iterates are all on the right run, which has more.")
        return None

    def _wrong_update(self, t: int) -> Finding:
        step, window = self.steps.window(t, 1), self._window
        gaps = np.nan_to_num(np.abs(step.taken - step.right)[0], nan=np.inf) * step.is_wrong[0]
        j = int(gaps[:-1].argmax()) if gaps[:-1].any() else -1
        what = "b" if j < 0 else f"the weight of {self.word(j)}"
        after, wanted = step.thetas[1, j], (step.before + step.right)[0, j]
        digits = int(np.clip(np.nan_to_num(2 - np.log10(gaps[j] / (abs(wanted) + 1e-300))), 4, 12))
        text = (
            f"In update {t + 1:,}, {what} goes from {show(step.before[0, j], digits)} to "
            f"{show(after, digits)}, and it should go to {show(wanted, digits)}."
        )
        if not np.isfinite(after):
            cause = "Look for exp(z)/(1 + exp(z)), which is ∞/∞ at a large z, or a division by 0."
            return Finding("wrong", text, cause)
        is_w_wrong, is_b_wrong = window.is_wrong[:, :-1].any(), window.is_wrong[:, -1].any()
        of_w = self._rules[0] if is_w_wrong else None
        of_b = self._rules[1] if is_b_wrong else None
        if is_w_wrong and of_w is None:
            return self._without_a_rule(text, window)
        if not is_w_wrong and of_b is None:
            return self._unexplained(f"{text} The update of w is right.")
        wanted_w, wanted_b = rule_text.right_rules(window)
        pairs = (("w ← w", of_w, wanted_w), ("b ← b", of_b, wanted_b))
        rules = tuple((written(s, a), written(s, b)) for s, a, b in pairs if a is not None)
        cause = " ".join(dict.fromkeys(rule_text.remarks(window, of_w, of_b)))
        settings = rule_text.other_settings(of_w, of_b if is_b_wrong else wanted_b) if of_w else {}
        return Finding("wrong", text, cause or "Compare the two rules.", rules, settings)

    def _without_a_rule(self, text: str, window: Steps) -> Finding:
        cause = self._other_cause(window)
        return Finding("wrong", text, cause) if cause else self._unexplained(text)

    def _unexplained(self, text: str) -> Finding:
        if self.training.is_known:
            return Finding("wrong", text)
        return Finding("suspect", f"{text} {self.training.what_is_missing}")

    def _other_cause(self, window: Steps) -> str:
        """The causes that are not a fixed sum of terms."""
        wrong = np.flatnonzero(window.is_wrong[:, :-1].any(axis=0))
        if self.training.is_known and len(wrong) <= 3 < window.taken.shape[1] / 3:
            listed = ", ".join(self.word(int(j)) for j in wrong)
            return f"Only the weight of {listed} is updated wrongly. Look at the bounds of a loop."
        taken, wanted = window.taken[:, :-1], window.right[:, :-1]
        factors = (taken * wanted).sum(axis=1) / (wanted * wanted).sum(axis=1)
        room = window.tolerance[:, :-1] * np.maximum(1, np.abs(factors))[:, None]
        if taken.shape[1] > 2 and (np.abs(taken - factors[:, None] * wanted) <= 2 * room).all():
            sizes = ", ".join(map(show, window.eta * factors[:4]))
            return f"The direction is right, but the step size changes: it goes {sizes}, …"
        passes = (_one_example_at_a_time(window, moves_bias=moves) for moves in (True, False))
        if any(
            np.abs(w - window.thetas[1, :-1]).max() <= np.abs(taken[0]).max() / 20 for w in passes
        ):
            return (
                "w changes after each example, as in stochastic gradient descent. Sum the gradient "
                "over all the examples, and then update once."
            )
        return ""


def _one_example_at_a_time(step: Steps, *, moves_bias: bool) -> Array:
    """The w after one pass of stochastic gradient descent."""
    (X, y), theta = step.data, step.thetas[0].copy()
    for i, label in enumerate(y):
        within = slice(*X.indptr[i : i + 2])
        words, counts = X.indices[within], X.data[within]
        theta[words] -= step.eta * (sigmoid(theta[words] @ counts) - label) * counts
        theta[-1] = theta[-1] if moves_bias else step.thetas[0, -1]
    return np.asarray(theta[:-1])
