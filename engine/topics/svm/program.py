"""The stages of a student's program for the SVM, or of their call to a library's."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.numerics.kernels import Kernel
from mlchalk.engine.runs import pictures
from mlchalk.engine.runs.findings import Finding, Picture, absent, right
from mlchalk.engine.runs.on_examples import DATA_ROLES, PREDICTIONS, OnExamples
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import difference, judge_values

from . import algorithm
from .result import Result

GRAM = Role("gram", "the Gram matrix", "k|gram(matrix)?|kernel(matrix)?")
ALPHA = Role("alpha", "the multipliers α", "a|alphas?|dualcoef")
SUPPORT = Role("support", "the indices of the support vectors", "support|sv(idx|indices)?")
WEIGHTS = Role("weights", "the weights w", "w|weights?|coef|theta")
BIAS = Role("bias", "the bias b", "b|bias|intercept", "weights")
_SOLVED = 0.01  # how far a solver may leave a margin from what the KKT conditions ask
_AT_BOUND = 1e-4  # an α this near 0 or C, as a share of the largest α, is taken to be there


def _other_orders(kernel: Kernel, d: int) -> dict[str, Array]:
    """Other orders (t,) in which programs list the quadratic φ, by what is said of each."""
    if kernel.name != "quadratic":
        return {}
    i, j = kernel.monomials(d).T  # the term xᵢxⱼ, with i ≥ j
    return {
        "It matches, with the terms of φ in another order.": np.lexsort((i, j)),
        "It matches, with the squares of φ in the other order.": np.lexsort((i, j, i != j)),
        "It matches, with the terms of φ in the order of a lower triangle.": np.lexsort((j, i)),
    }


class Stages(OnExamples[Result]):
    roles = (*DATA_ROLES, GRAM, ALPHA, SUPPORT, WEIGHTS, BIAS, PREDICTIONS)
    variables = ("X", "y", "alpha", "b")
    tip = "From scikit-learn, save dual_coef_, support_ and intercept_. Save the Gram matrix too."
    _gram: Array | None = None  # the student's, if it is not that of any known kernel
    _alpha: Array | None = None
    _w: Array | None = None
    _b: float | None = None

    def _use(self, kernel: Kernel) -> None:
        self.own["kernel"] = lambda result: kernel

    def _kernels(self) -> dict[str, Kernel]:
        """The other kernels that known slips give, by the slips' advice."""
        found = self.under_slips(lambda result: result.kernel())
        is_gaussian = self.ours.kernel().name == "gaussian"
        linear = "You used uᵀv, as if there were no φ."
        found = found if is_gaussian else {linear: Kernel()}
        return {advice: kernel for advice, kernel in found.items() if kernel != self.ours.kernel()}

    @stage("Kernel")
    def kernel(self) -> Finding:
        X, y, n = self.state.points.X, self.state.points.y, len(self.state.points)
        if self.matrix is None or all(each.shape != (n, n) for each in self.run.candidates(GRAM)):
            return absent("Gram matrix")
        K, kernels = self.ours.kernel().gram(X), self._kernels()
        found = judge_values(
            self.run,
            GRAM,
            K,
            lambda: {advice: kernel.gram(X) for advice, kernel in kernels.items()},
            share=30 * self.data_error,
            also_right={"It matches, with each entry times yᵢyⱼ.": K * np.outer(y, y)},
            is_plausible=lambda values: np.allclose(values, values.T) and values[0, 1:].any(),
        )
        if found.finding.cause in kernels:
            self._use(kernels[found.finding.cause])
        elif found.finding.status == "wrong":
            self._gram = found.values
        return found.finding

    def _sums(self, alpha: Array, kernel: Kernel | None = None) -> Array:
        """Σⱼ αⱼyⱼK(xⱼ, xᵢ) for each point i."""
        points = self.state.points
        if self._gram is not None:
            return np.asarray(self._gram @ (alpha * points.y))
        return (kernel or self.theirs().kernel()).weighted_sum(alpha * points.y, points.X, points.X)

    def _multipliers(self) -> tuple[Stored, Array, Stored | None] | None:
        """The vector most like α. It may hold yα, and only for the support vectors."""
        y, wanted, options = self.state.points.y, self.theirs().alpha, []
        indices = [each for each in self.run.candidates(SUPPORT) if each.is_whole]
        for stored in (each for each in self.run.candidates(ALPHA) if len(each.shape) == 1):
            forms: list[tuple[Array, Stored | None]] = [(stored.values, None)] * (
                stored.shape == y.shape
            )
            for index in (
                each for each in indices if each.shape == stored.shape and each is not stored
            ):
                for places in (index.values.astype(int) - first for first in (0, 1)):
                    if (
                        places.min() >= 0
                        and places.max() < len(y)
                        and len(set(places)) == len(places)
                    ):
                        forms.append((np.bincount(places, stored.values, len(y)), index))
            for values, support in forms:
                is_named = self.run.is_named(ALPHA, stored)
                is_signed = values.min() < -0.01 * values.max() and (values * y >= 0).all()
                alpha = values * y if is_signed else values
                likeness = np.nan_to_num(
                    alpha @ wanted / np.linalg.norm(alpha) / np.linalg.norm(wanted)
                )
                is_balanced = (
                    abs(alpha @ y) <= 1e-3 * alpha.sum() and (alpha < 1e-3 * alpha.max()).any()
                )
                if is_named or (likeness > 0.3 and is_balanced):
                    options.append((likeness + is_named, stored, alpha, support))
        best = max(options, key=lambda option: option[0], default=None)
        return best and best[1:]

    def _violation(
        self, alpha: Array, C: float, kernel: Kernel | None = None
    ) -> tuple[float, int, int]:
        """How far the worst pair of points is from the KKT conditions, and which they are."""
        y, near = self.state.points.y, _AT_BOUND * alpha.max()
        beta = y * np.where(alpha <= near, 0, np.where(alpha >= C - near, C, alpha))
        i, slope = algorithm.choose_i(beta, y - self._sums(alpha, kernel), *algorithm.bounds(y, C))
        return float(slope.max()), i, int(slope.argmax())

    @stage("Multipliers")
    def multipliers(self) -> Finding:
        found = self._judge_multipliers()
        if found.status != "wrong" or self.matrix:
            return found
        self._alpha = None
        advice = "Your points may be in another order, so save the features too."
        return Finding("unsure", f"{found.text} {advice}")

    def _judge_multipliers(self) -> Finding:
        found = self._multipliers()
        if found is None:
            return absent("multipliers α that can be paired with its points")
        stored, alpha, index = found
        is_signed = bool((stored.values < 0).any() and (alpha >= 0).all())
        self.run.take(ALPHA, stored, "each times its label, as in dual_coef_" if is_signed else "")
        if index:
            self.run.take(SUPPORT, index)
        if not np.isfinite(alpha).all():
            return Finding("wrong", "Some of your α are not finite.")
        self._alpha, C = alpha, self.state.C
        room = 1e-3 * np.abs(alpha).max() + 2 * stored.unit
        if alpha.min() < -room or alpha.max() > C + room:
            i = int(alpha.argmin() if alpha.min() < -room else alpha.argmax())
            text = f"α for your point {i + 1:,} is {show(alpha[i])}, outside 0 ≤ α ≤ C = {show(C)}."
            return self._with_other_cost(Finding("wrong", text, "Keep each α within its bounds."))
        if abs(total := alpha @ self.state.points.y) > room * np.sqrt(len(alpha)):
            text = f"Σαᵢyᵢ is {show(total)}, and it must be 0."
            return Finding("wrong", text, "That constraint comes from the bias b.")
        size, i, j = self._violation(alpha, C)
        if size <= _SOLVED:
            return right("They meet the constraints and the KKT conditions, so they are optimal.")
        text = (
            f"They are not optimal: the dual rises if your points {i + 1:,} and {j + 1:,} trade "
            f"some of their αy."
        )
        if self._gram is None:
            text += f" {difference(alpha, self.theirs().alpha)}"
        for advice, kernel in self._kernels().items() if self._gram is None else ():
            if self._violation(alpha, C, kernel)[0] <= _SOLVED:
                self._use(kernel)
                return Finding("wrong", text, advice)
        return self._with_other_cost(Finding("wrong", text))

    def _with_other_cost(self, found: Finding) -> Finding:
        """The same finding, with its cause if the α are optimal for another C."""
        assert self._alpha is not None
        alpha, y = self._alpha, self.state.points.y
        is_feasible = alpha.min() >= -1e-3 * alpha.max() and abs(alpha @ y) <= 1e-3 * alpha.sum()
        C = float(alpha.max())
        if not (is_feasible and C > 0) or self._violation(alpha, C)[0] > _SOLVED:
            return found
        cause = f"They are optimal for C = {show(C)}, and C is {show(self.state.C)} here."
        if np.isclose(C * len(alpha), self.state.C, rtol=1e-3):
            cause = self.advice("mean-slack")
        self.state = replace(self.state, C=C)
        return replace(found, cause=cause, settings={"C": float(f"{C:.3g}")})

    def _split_bias(self, d: int) -> None:
        """Offer the parts of each vector (d + 1,) that may hold b before or after w."""
        for stored in self.run.vectors(WEIGHTS, d + 1):
            if self.run.is_named(WEIGHTS, stored):
                w = stored.values
                for index, part in {"1:": w[1:], "0": w[0], ":-1": w[:-1], "-1": w[-1]}.items():
                    name = f"{stored.name}[{index}]"
                    self.run.offer(replace(stored, name=name, values=np.asarray(part)))

    def _in_their_order(self, w: Array, orders: Iterable[Array]) -> Array:
        """w (t,), as it is or in whichever of `orders` brings it nearest to a vector of the run."""
        theirs = [stored.values for stored in self.run.vectors(WEIGHTS, len(w))]

        def distance(option: Array) -> float:
            return min((float(np.abs(option - each).sum()) for each in theirs), default=0)

        return min([w, *(w[order] for order in orders)], key=distance)

    @stage("Weights")
    def weights(self) -> Finding | None:
        kernel, points, alpha = self.theirs().kernel(), self.state.points, self._alpha
        if not kernel.is_listed(points.d):
            return None
        self._split_bias(len(kernel.monomials(points.d)))
        if alpha is None:
            found = self.judge_part(WEIGHTS, lambda result: result.w, _SOLVED)
        else:
            factors = np.sqrt(kernel.coefficients(points.d))
            wanted = kernel.feature_sum(alpha * points.y, points.X)
            slips = {
                self.advice("labels-left-out"): kernel.feature_sum(alpha, points.X),
                self.advice("root-two-left-out"): wanted / factors,
            }
            orders = _other_orders(kernel, points.d)
            others = {text: wanted[order] for text, order in orders.items()}
            slips = {text: self._in_their_order(w, orders.values()) for text, w in slips.items()}
            found = judge_values(
                self.run, WEIGHTS, wanted, slips.copy, share=1e-3, also_right=others
            )
        self._w = found.values if found.is_theirs else None
        return found.finding

    def _from_alpha_or_w(self, judge: Callable[[Array], Finding]) -> Finding:
        """Judge a stage from w·φ(xᵢ) for each point, which a program may get from α or from w."""
        found = judge(self._sums(self.theirs().alpha if self._alpha is None else self._alpha))
        if found.status == "right" or self._w is None:
            return found
        return judge(self.theirs().kernel().feature_products(self._w, self.state.points.X))

    @stage("Bias")
    def bias(self) -> Finding:
        return self._from_alpha_or_w(self._judge_bias)

    def _judge_bias(self, margins: Array) -> Finding:
        y, C = self.state.points.y, self.state.C
        alpha = self.theirs().alpha if self._alpha is None else self._alpha
        residuals, near = y - margins, _AT_BOUND * alpha.max()
        is_zero, is_bound = alpha <= near, alpha >= C - near
        if (is_free := ~is_zero & ~is_bound).any():
            low, high = residuals[is_free].min(), residuals[is_free].max()
        else:  # any b between these meets the KKT conditions
            is_floor = (y > 0) == is_zero
            ends = (
                residuals[is_floor].max(initial=-np.inf),
                residuals[~is_floor].min(initial=np.inf),
            )
            low, high = np.sort(np.nan_to_num(ends))
        middle, reach = (low + high) / 2, (high - low) / 2 + _SOLVED
        slips = {
            self.advice("bias-sign"): -middle,
            self.advice("bias-from-bound-vectors"): residuals @ ~is_zero / np.sum(~is_zero),
        }
        share = reach / (abs(middle) or 1)
        found = judge_values(self.run, BIAS, middle, slips.copy, share=share)
        self._b = float(found.values)
        return found.finding

    @stage("Predictions")
    def predictions(self) -> Finding:
        return self._from_alpha_or_w(self._judge_scores)

    def _judge_scores(self, margins: Array) -> Finding:
        # Without their own α and b, their scores are only as near to ours as their solver came.
        is_own = (self._alpha is not None or self._w is not None) and self.run.taken_for(BIAS)
        scores = margins + (self._b or 0)
        found = self.judge_predictions(lambda result: scores, 1e-3 if is_own else 2 * _SOLVED)
        stored = self.run.taken_for(PREDICTIONS)
        if found.status == "wrong" and stored and np.allclose(stored.values, margins, 1e-3, 1e-3):
            return replace(found, cause=self.advice("bias-left-out"))
        return found

    def picture(self) -> Picture | None:
        fit, kernel, points = self.ours.solution, self.theirs().kernel(), self.state.points
        if self._w is None and (self._alpha is None or self._gram is not None):
            return None

        def ours(at: Array) -> Array:
            return np.asarray(fit.kernel.weighted_sum(fit.alpha * fit.y, fit.X, at) + fit.b)

        def theirs(at: Array) -> Array:
            if self._w is not None:
                return np.asarray(kernel.feature_products(self._w, at) + (self._b or 0))
            return np.asarray(kernel.weighted_sum(self._alpha * points.y, points.X, at) + self._b)

        return pictures.boundaries(self.ours.state.points, ours, theirs)
