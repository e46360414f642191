"""Judging the start and the update from the last w alone.

Neither can be blamed unless a cause reproduces w, which with many words cannot happen by chance.
"""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip, Slips
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.runs.findings import Finding, right
from mlchalk.engine.topics.logistic import causes
from mlchalk.engine.topics.logistic.algorithm import INITIAL_BIAS
from mlchalk.engine.topics.logistic.causes import BY_NAME, combinations_of
from mlchalk.engine.topics.logistic.state import COURSE_ETAS, COURSE_LAMS

from .find_weights import BIAS, Weights
from .training import UNEXPLAINED, Training

_START_SLIPS = {*causes.START, *causes.RESET, "other-initial-bias"}
_MIN_WORDS_FOR_FIT = 8
_MAX_DRIFT = 0.03  # as a share of the largest weight: with more, the last w shows nothing
_CONVERGED = 2e-3  # a library's solver may stop this far from the optimum, as a share of w
_SAVE_ITERATES = "Save w after every update, and the check can tell."


_ASCENT = causes.step_size(-1, "w moves up the gradient, and not down it. Look at a sign.")
_NO_BIAS = Slip(
    "bias-left-out",
    type(
        "NoBias", (BY_NAME["bias-never-updated"].result, BY_NAME["bias-starts-at-zero"].result), {}
    ),
    "Your scores have no bias: b is left out of them, or it is 0 and never moves.",
)


class Cause(NamedTuple):
    slips: Slips
    thetas: Array  # the run that ends at the student's w
    settings: dict[str, float]


class FromLast:
    def __init__(self, training: Training, found: Weights, word: Callable[[int], str]) -> None:
        self.training, self.found, self.word = training, found, word
        self.w, self.T = found.W[0], training.updates
        self.room = 2 * found.stored.error(self.w)
        self.size = float(np.abs(self.w).max())
        self._misses: list[tuple[float, Slips]] = []

    def _tried(self, slips: Slips, last: int, earlier: tuple[Pair, ...] = ()) -> Cause | None:
        """Run these slips for `last` updates, and see whether the student's w comes up."""
        try:
            thetas = self.training.trace(slips, updates=last, earlier=earlier)
        except InputError:
            return None
        if thetas.shape[1] != len(self.w) + 1:  # a slip in our features, which are not theirs
            return None
        gaps = np.nan_to_num((np.abs(thetas[:, :-1] - self.w) - self.room).max(axis=1), nan=np.inf)
        if not earlier:
            self._misses.append((gaps[self.T], slips))
        for t in dict.fromkeys([self.T, int(gaps.argmin()) or self.T]):
            counted = slips if t == self.T else (causes.other_count(t, self.T), *slips)
            limit = _MAX_DRIFT * self.size
            if gaps[t] <= 1e-10 * self.size or (
                gaps[t] <= limit and gaps[t] <= self.training.drift(counted, earlier)[0] <= limit
            ):
                return Cause(counted, thetas[: t + 1], {} if t == self.T else {"iterations": t})
        return None

    def _attempts(self) -> Iterator[Cause | None]:
        """The right run first, then known slips, the cheapest first, and a fit among them."""
        training, T = self.training, self.T
        yield self._tried((), T)
        if not np.isfinite(self.w).all() or self._is_chaotic:
            return
        yield self._tried((), min(4 * T + 50, T + 1000))
        etas = tuple((eta, training.lam) for eta in COURSE_ETAS if eta < training.eta)
        lams = tuple((training.eta, lam) for lam in COURSE_LAMS if lam < training.lam)
        groups: list[causes.Group] = [causes.START, causes.GRADIENT, causes.BIAS]
        groups += [causes.PENALTY] if training.lam else []
        groups += [] if training.is_known else training.data_slips
        sets = [slips for cost, slips in combinations_of(groups) if slips and cost <= 4]
        yield from (self._tried(slips, T + 1) for slips in sets if len(slips) == 1)
        yield self._tried((_NO_BIAS,), T + 1)
        yield self._tried((_ASCENT,), T + 1)
        for earlier in filter(None, (etas, lams)):
            yield from (self._tried((BY_NAME[name],), T, earlier) for name in causes.RESET)
        if np.count_nonzero(self.w) >= _MIN_WORDS_FOR_FIT:
            nearest = [slips for _, slips in sorted(self._misses, key=lambda miss: miss[0])]
            yield from (self._fitted(slips) for slips in dict.fromkeys([(), nearest[0]]))
        if training.is_known:
            yield from (self._tried(slips, T + 1) for slips in sets if len(slips) == 2)

    def _fitted(self, slips: Slips) -> Cause | None:
        """Fit η, λ and the first b by Gauss–Newton steps, from the best of a range of η."""
        training = self.training
        slips = tuple(slip for slip in slips if slip.name not in _START_SLIPS)

        def ends(pairs: list[Pair], b: float) -> Array:
            start = np.append(0 * self.w, b)
            runs = training.result(slips).descend(pairs, start=start)
            return np.array([runs[pair].theta[:-1] for pair in pairs])

        etas = {*COURSE_ETAS, *(training.eta * 10.0 ** np.arange(-3, 1.1, 0.5))}
        pairs = [(eta, training.lam) for eta in etas] + [(training.eta, lam) for lam in COURSE_LAMS]
        misses = np.linalg.norm(ends(pairs, INITIAL_BIAS) - self.w, axis=1)
        (eta, lam), b = pairs[int(np.nan_to_num(misses, nan=np.inf).argmin())], INITIAL_BIAS
        for _ in range(8):
            here, *moved = ends([(eta, lam), (eta * (1 + 1e-6), lam), (eta, lam + 1e-6)], b)
            slopes = (np.vstack([moved, ends([(eta, lam)], b + 1e-6)]) - here).T / 1e-6
            if not np.isfinite(slopes).all():
                return None
            change = np.linalg.lstsq(slopes, self.w - here)[0]
            eta, lam, b = eta * np.exp(np.clip(change[0], -1, 1)), lam + change[1], b + change[2]
            if np.abs(change).max() < 1e-7:
                break
        return self._with_numbers(slips, float(eta), float(lam), float(b))

    def _with_numbers(self, slips: Slips, eta: float, lam: float, b: float) -> Cause | None:
        """Try the fitted numbers rounded, as people type them, and then as they are."""
        ours = self.training
        rounded = float(f"{eta:.2g}"), round(lam, 3) + 0.0, round(b, 2) + 0.0
        for eta, lam, b in (rounded, (eta, *rounded[1:]), (eta, lam, rounded[2])):  # noqa: B020
            changed = {k: v for k, v in (("eta", eta), ("lam", lam)) if v != getattr(ours, k)}
            more = (
                *([causes.other_eta(eta, ours.eta)] if "eta" in changed else []),
                *([causes.other_lam(lam, ours.lam)] if "lam" in changed else []),
                *([causes.other_start(b)] if b != INITIAL_BIAS else []),
            )
            if more and (found := self._tried((*slips, *more), self.T)):
                is_usable = (eta, lam) == rounded[:2] and lam >= 0 and not slips
                return found._replace(settings=changed if is_usable else {})
        return None

    @cached_property
    def _is_chaotic(self) -> bool:
        ours = np.abs(self.training.right_run[-1]).max()
        return not self.training.drift(())[0] <= _MAX_DRIFT * ours

    @cached_property
    def cause(self) -> Cause | None:
        return next(filter(None, self._attempts()), None)

    @property
    def complexity(self) -> int:
        """How many slips it takes to reproduce w."""
        return len(self.cause.slips) if self.cause else UNEXPLAINED

    @property
    def thetas(self) -> Array | None:
        return self.cause.thetas if self.cause else None

    @property
    def has_biases(self) -> bool:
        """Whether the biases are surely the student's own."""
        is_matched = self.found.b is not None or self.training.run.taken_for(BIAS) is not None
        return self.cause is not None and (is_matched or not self.cause.slips)

    def _example(self) -> str:
        ours = self.training.right_run[-1, :-1]
        j = int(np.nan_to_num(np.abs(self.w - ours), nan=np.inf).argmax())
        return (
            f"The weight of {self.word(j)} ends at {show(self.w[j], 6)}, and it should end at "
            f"{show(ours[j], 6)}."
        )

    def _is_the_optimum(self) -> bool:
        best = self.training.result(()).best_w
        if best is None or best.shape != self.w.shape:
            return False
        return bool((np.abs(self.w - best) <= _CONVERGED * self.size + self.room).all())

    def _unexplained(self) -> Finding:
        if self._is_the_optimum():
            text = (
                "Your w is the optimum, where Newton's method or a long descent ends. The tab's "
                f"{counted(self.T, 'update')} do not end there, so yours cannot be judged from it."
            )
            return Finding("unsure", f"{text} {_SAVE_ITERATES}")
        if self._is_chaotic and np.isfinite(self.w).all():
            text = "At these settings rounding alone changes the last w, so it cannot be judged."
            return Finding("unsure", f"{text} {_SAVE_ITERATES}")
        text = "From the last w alone, a wrong start cannot be told apart from a wrong update."
        more = f"{_SAVE_ITERATES} {self.training.what_is_missing}".strip()
        return Finding("suspect", f"{self._example()} {text} {more}")

    def _blamed(self, slips: list[str]) -> Finding:
        return Finding("wrong", self._example(), " ".join(slips))

    def advice_on(self, names: Collection[str]) -> list[str]:
        """The advice of those slips in the cause that have one of these names."""
        return (
            [slip.advice for slip in self.cause.slips if slip.name in names] if self.cause else []
        )

    def in_the_data(self, names: Collection[str]) -> Finding | None:
        """A slip in features or labels that the run does not hold, but that reproduces w."""
        advice = self.advice_on(names)
        return self._blamed(advice) if advice else None

    def start(self) -> Finding:
        if self.cause is None:
            found = self._unexplained()
            return Finding(found.status, "It cannot be judged apart from the update.")
        if advice := self.advice_on(_START_SLIPS):
            return self._blamed(advice)
        return right("Your last w is reached from w = 0 and b = 0.1.")

    def update(self) -> Finding:
        if self.cause is None:
            return self._unexplained()
        others = _START_SLIPS | causes.IN_THE_DATA
        advice = [slip.advice for slip in self.cause.slips if slip.name not in others]
        fault = self._fault_in_bias(float(self.cause.thetas[-1, -1]))
        if advice:
            return Finding("wrong", self._example(), " ".join(advice), settings=self.cause.settings)
        return Finding("wrong", fault) if fault else right("The rule reproduces your last w.")

    def _fault_in_bias(self, wanted: float) -> str:
        """Any number that equals the right b is taken for it. Otherwise only a name can tell."""
        assert self.cause is not None
        run, found = self.training.run, self.found
        drift = self.training.drift(self.cause.slips)[0] + 1e-9
        if found.b is not None:
            b, room = float(found.b[0]), found.stored.error(found.b[0])
        else:
            numbers = [each for each in run.candidates(BIAS) if not each.shape]
            near = [each for each in numbers if abs(each.values - wanted) <= drift + 2 * each.unit]
            named = [each for each in numbers if run.is_named(BIAS, each)]
            if not (stored := next(iter(near or named), None)):
                return ""
            run.take(BIAS, stored)
            b, room = float(stored.values), stored.error(stored.values)
        if abs(b - wanted) <= drift + 2 * room + found.stored.share * abs(wanted):
            return ""
        return f"w is right, but b ends at {show(b, 6)}, and it should end at {show(wanted, 6)}."
