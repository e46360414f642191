"""Judging a run's record of the loss, recomputed from the student's own iterates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.runs.findings import Finding, right
from mlchalk.engine.runs.rules import Rule, fit_rule, is_near, written
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.topics.logistic.algorithm import MIN_PROBABILITY, sigmoid
from mlchalk.engine.topics.logistic.causes import BY_NAME
from mlchalk.engine.topics.logistic.descent import Data
from mlchalk.engine.topics.logistic.state import COURSE_ETAS, COURSE_LAMS

from .training import Training

LOSS = Role(
    "loss",
    "the loss at each step",
    r"(train(ing)?)?(loss(es)?|costs?|j|ce|(cross)?entropy|objective)(hist(ory)?|list|vals|train)?",
)
_OTHER_NAMES = re.compile("test|val(?!s)|acc|norm|time", re.IGNORECASE)
_CROSS_ENTROPY = "cross-entropy"
_MAX_SCORES_AT_ONCE = 1_000_000
_ADVICE = {
    "‖w‖": "Your penalty is λ‖w‖. It should be squared.",
    "b²": "Your penalty includes b.",
    "(the terms with y = 1)": "The terms with y = 1 and with y = 0 are not weighted alike.",
    "cross-entropy with no floor": "Floor p and 1 − p at 1e-16 before taking logarithms.",
    "cross-entropy without b": "The score in your loss leaves out b.",
    "cross-entropy of 1 − p": "p and 1 − p have changed places. The label 1 takes log p.",
    "‖w‖² after the update": "The penalty uses the new w, and the cross-entropy the old one.",
    "‖w‖² before the update": "The penalty uses the old w, and the cross-entropy the new one.",
    "(the loss before)": "Each loss is added to the one before: the sum is never reset to 0.",
}


class Recorded(NamedTuple):
    """A vector of losses, lined up with the iterates."""

    stored: Stored
    values: Array
    steps: slice  # of the iterates, where 0 is the start

    @property
    def when(self) -> str:
        return "recorded after each update" if self.steps.start else "from the start on"


@dataclass(frozen=True, eq=False)
class Losses:
    training: Training
    thetas: Array  # (k, d + 1)
    errors: Array  # the same shape: how far each entry may be from the student's own
    test: Data | None

    def _sums(self, data: Data) -> dict[str, Array]:
        """Each kind of sum over the examples (k,), and how far rounding can move the first."""
        size = max(1, _MAX_SCORES_AT_ONCE // len(data.y))
        chunks = (np.s_[first : first + size] for first in range(0, len(self.thetas), size))
        parts = [self._sums_at(data, self.thetas[rows], self.errors[rows]) for rows in chunks]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _sums_at(self, data: Data, thetas: Array, errors: Array) -> dict[str, Array]:
        checkpoint()
        (X, y), epsilon = data, self.training.epsilon
        z = (X @ thetas.T).T
        blur = (abs(X) @ (errors + epsilon * np.abs(thetas)).T).T

        def terms(p: Array, q: Array) -> tuple[Array, Array]:
            """The terms for spam and for ham, from p and q = 1 − p."""
            log_p, log_q = (np.log(np.maximum(each, MIN_PROBABILITY)) for each in (p, q))
            return -y * log_p, -(1 - y) * log_q

        p, q, unbiased = sigmoid(z), sigmoid(-z), z - thetas[:, -1:]
        spam, ham = terms(p, q)
        # The student finds 1 − p by subtraction, which loses every digit when p is near 1.
        high = terms(sigmoid(z - blur), sigmoid(-z - blur) - 2 * epsilon)
        low = terms(sigmoid(z + blur), sigmoid(-z + blur) + 2 * epsilon)
        kinds = {
            _CROSS_ENTROPY: spam + ham,
            "cross-entropy with no floor": np.logaddexp(0, z) - y * z,
            "(the terms with y = 1)": spam,
            "cross-entropy without b": np.add(*terms(sigmoid(unbiased), sigmoid(-unbiased))),
            "cross-entropy of 1 − p": np.add(*terms(1 - p, p)),
            "Σ(p − y)²": (p - y) ** 2,
            "(the last example's term)": (spam + ham)[:, -1:],
            "(the first example's term)": (spam + ham)[:, :1],
            "rounding": 2 * np.abs(np.subtract(high, low)).sum(axis=0)
            + 50 * epsilon * abs(spam + ham),
        }
        return {name: values.sum(axis=1) for name, values in kinds.items()}

    @cached_property
    def sums(self) -> dict[str, Array]:
        return self._sums(self.training.data)

    @cached_property
    def norms2(self) -> Array:
        return np.asarray((self.thetas[:, :-1] ** 2).sum(axis=1))

    @cached_property
    def objective(self) -> Array:
        return np.asarray(self.sums[_CROSS_ENTROPY] + self.training.lam * self.norms2)

    def _room(self, recorded: Recorded, sums: dict[str, Array]) -> Array:
        in_norm = 4 * (np.abs(self.thetas) * self.errors).sum(axis=1) * self.training.lam
        in_ours = (sums["rounding"] + in_norm + 1e-7 * np.abs(self.objective))[recorded.steps]
        # A loss that is a mean, or has another factor, has its rounding scaled with it.
        scale = np.nan_to_num(np.abs(recorded.values / self.objective[recorded.steps]), nan=1)
        return np.asarray(
            in_ours * np.minimum(scale, 1) + 2 * recorded.stored.error(recorded.values)
        )

    def _equals(self, recorded: Recorded, sums: dict[str, Array], lam: float) -> bool:
        wanted = (sums[_CROSS_ENTROPY] + lam * self.norms2)[recorded.steps]
        is_close = np.abs(recorded.values - wanted) <= self._room(recorded, sums)
        return bool((is_close | ~(np.abs(wanted) < 1e30)).all())

    def recordings(self) -> Iterator[Recorded]:
        """Each vector of about the right length, starting at step 0 or at step 1."""
        k, run = len(self.thetas), self.training.run
        for stored in run.candidates(LOSS):
            is_other = _OTHER_NAMES.search(stored.name) and not run.is_named(LOSS, stored)
            if (
                len(stored.shape) != 1
                or is_other
                or (stored.is_whole and not run.is_named(LOSS, stored))
            ):
                continue
            values = np.trim_zeros(stored.values, "b")
            for first in (0, 1) if len(values) >= max(k - 2, 2) and len(values) <= k + 1 else ():
                count = min(len(values), k - first)
                yield Recorded(stored, values[:count], slice(first, first + count))
            if self.thetas[0, :-1].any() and len(values) > 2 and k <= len(values) <= k + 2:
                # The first loss may be that of a start which was not saved.
                yield Recorded(stored, values[1 : k + 1], slice(0, min(k, len(values) - 1)))

    def _is_of_another_run(self, stored: Stored) -> bool:
        """Whether it has the loss after the first update at another η or λ of the course.

        Whatever the rule, the first step is in proportion to η.
        """
        training, thetas = self.training, self.thetas
        if len(thetas) < 2:
            return False
        etas = {*COURSE_ETAS, training.eta / 10, training.eta * 10} - {training.eta}
        pairs = [(eta, training.lam) for eta in etas]
        pairs += [(training.eta, lam) for lam in COURSE_LAMS if lam != training.lam]
        eta, lam = np.array(pairs).T
        firsts = thetas[0] + np.outer(eta / training.eta, thetas[1] - thetas[0])
        sums = self._sums_at(training.data, firsts, 0 * firsts)
        losses = sums[_CROSS_ENTROPY] + lam * (firsts[:, :-1] ** 2).sum(axis=1)
        values = stored.values[:2, None]
        room = sums["rounding"] + 1e-6 * np.abs(losses) + 2 * stored.error(values)
        return bool((np.abs(values - losses) <= room).any())

    def _rule(self, recorded: Recorded) -> Rule | None:
        w = self.thetas[:, :-1]
        sums = {name: each for name, each in self.sums.items() if name != "rounding"}
        terms = {
            _CROSS_ENTROPY: sums.pop(_CROSS_ENTROPY),
            "‖w‖²": self.norms2,
            "‖w‖": np.sqrt(self.norms2),
            "b²": self.thetas[:, -1] ** 2,
            **sums,
            "‖w‖² after the update": np.append(self.norms2[1:], np.nan),
            "‖w‖² before the update": np.append(np.nan, self.norms2[:-1]),
            "Σ|w|": np.abs(w).sum(axis=1),
            "Σw": w.sum(axis=1),
        }
        terms = {name: term[recorded.steps] for name, term in terms.items()}
        terms["(the loss before)"] = np.append(0, recorded.values[:-1])
        most = 3 if len(recorded.values) >= 6 else 2  # more would fit a few values by chance
        rule = fit_rule(recorded.values, terms, self._room(recorded, self.sums) + 1e-30, most)
        return rule if rule and rule.keys() & {_CROSS_ENTROPY, *sums} else None

    def judge(self) -> tuple[Finding, Recorded] | None:
        """The finding for the vector that is most surely the loss, or None if there is none."""
        run, lam = self.training.run, self.training.lam
        everything = list(self.recordings())
        named = [each for each in everything if run.is_named(LOSS, each.stored)]
        recordings = named or everything
        if self.test and recordings:
            on_test = self._sums(self.test)
            tests = [r.stored for r in recordings for p in {0, lam} if self._equals(r, on_test, p)]
            recordings = [each for each in recordings if each.stored not in tests]
        for penalty in dict.fromkeys((lam, 0)):
            for each in recordings:
                if self._equals(each, self.sums, penalty):
                    note = "" if penalty == lam else "It leaves out λ‖w‖², which is a fair reading."
                    return right(
                        f"All {len(each.values):,} values follow from your weights.", note
                    ), each
        explained = ((each, rule) for each in recordings if (rule := self._rule(each)))
        for each, rule in explained:
            is_plain = _CROSS_ENTROPY in rule and len(rule) <= 2
            if named or is_plain or not self._is_of_another_run(each.stored):
                return self._explained(each, rule), each
        recordings = [r for r in recordings if named or not self._is_of_another_run(r.stored)]
        nearest = max(recordings, key=self._likeness, default=None)
        if nearest and (named or self._likeness(nearest) > 0.9):
            is_finite = np.isfinite(nearest.values).all()
            cause = "" if is_finite else _ADVICE["cross-entropy with no floor"]
            return Finding("wrong", self._example(nearest), cause), nearest
        return None

    def _likeness(self, recorded: Recorded) -> float:
        """The correlation with the right curve, over the values that are finite."""
        pairs = np.array([recorded.values, self.objective[recorded.steps]])
        pairs = pairs[:, np.isfinite(pairs).all(axis=0)]
        if pairs.shape[1] < 3 or not pairs.std(axis=1).all():
            return 0.0
        return float(np.nan_to_num(np.corrcoef(pairs)[0, 1]))

    def _example(self, recorded: Recorded) -> str:
        wanted = self.objective[recorded.steps]
        i = int((~(np.abs(recorded.values - wanted) <= self._room(recorded, self.sums))).argmax())
        return (
            f"At step {recorded.steps.start + i:,} you have {show(recorded.values[i], 7)}, and "
            f"your own weights give {show(wanted[i], 7)}."
        )

    def _explained(self, recorded: Recorded, rule: Rule) -> Finding:
        lam, n = self.training.lam, len(self.training.data.y)
        factors = {
            1 / n: BY_NAME["mean-loss"].advice,
            -1: "That is the log-likelihood. The loss is its negative.",
            1 / np.log(2): "Your logarithm has base 2. Use the natural one.",
            1 / np.log(10): "Your logarithm has base 10. Use the natural one.",
        }
        advice = [text for f, text in factors.items() if is_near(rule.get(_CROSS_ENTROPY, 0), f)]
        advice += [_ADVICE[term] for term in rule if term in _ADVICE]
        wanted = {_CROSS_ENTROPY: 1.0} | ({"‖w‖²": lam} if lam else {})
        rules = ((written("loss =", rule), written("loss =", wanted)),)
        cause = " ".join(advice) or "Compare the two formulas."
        return Finding("wrong", self._example(recorded), cause, rules)
