"""The stages of a student's program that fits polynomials and measures their error."""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.runs import pictures
from mlchalk.engine.runs.findings import Finding, Picture, absent
from mlchalk.engine.runs.on_examples import DATA_ROLES, PREDICTIONS, OnExamples
from mlchalk.engine.runs.other_inputs import unless_for_other_inputs
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.rounded_by_hand import as_rounded
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import Outcome, combined, judge_values

from . import algorithm, resampling
from .result import Result
from .slips import consecutive_folds

COEFFICIENTS = Role("coefficients", "the coefficients", "theta|beta|w|weights|coef(f?s|ficients)?")
FOLDS = Role("folds", "the fold of each row", "folds?(ids?|numbers?|of|index|labels?)?")
CV_ERROR = Role("cv", "the cross-validation error", "(cv|loo(cv)?)(mse|err(or)?|score|loss)?|msecv")
FITS = Role("fits", "the resampled fits", "(all|y)?(fits|pred(iction)?s?|hats?|curves)(all)?")
TRUTH = Role("truth", "the true values", "(f|y)?(true|truth)(f|y|values?)?|fx?")
BIAS = Role("bias", "the squared bias", "(avg|mean)?(bias(2|sq(uared?)?)?|sq(uared)?bias)")
VARIANCE = Role("variance", "the variance", "(avg|mean)?var(iance)?s?")
_MAY_BE_LEFT_OVER = "It may be left from a fold, a resampled set or another degree."


class Stages(OnExamples[Result]):
    roles = (*DATA_ROLES, COEFFICIENTS, PREDICTIONS, FOLDS, CV_ERROR, FITS, TRUTH, BIAS, VARIANCE)
    variables = ("x", "y", "theta", "y_pred", "folds", "cv_mse")
    tip = (
        "To check a split of the error, save fits (a row for each set), f_true, bias2 and variance."
    )
    _theta: Array | None = None  # theirs, with the constant first

    def _named(self, role: Role, fits: Callable[[tuple[int, ...]], bool]) -> list[Stored]:
        """The whole arrays with a usual name for the role, and a shape that `fits`."""
        if not len(self.state.points):
            raise InputError("The tab has no points. Open the data that the program used.")
        named = (each for each in self.run.candidates(role) if self.run.is_named(role, each))
        is_chosen = role.name in self.run.chosen
        whole = (each for each in named if is_chosen or "[" not in each.name)
        return [as_rounded(each) for each in whole if fits(each.shape)]

    @cached_property
    def _has_loop(self) -> bool:
        """Whether the program fits many times, so that a variable may hold just the last fit."""
        arrays = [self._named(role, lambda _: True) for role in (FOLDS, CV_ERROR, BIAS, VARIANCE)]
        return any(arrays) or bool(self._named(FITS, lambda shape: len(shape) > 1))

    def _share(self) -> float:
        """How far rounding can move a fit that solves the normal equations in powers of x."""
        powers = algorithm.powers(self.theirs().x, self.state.degree)
        lengths = np.linalg.norm(powers, axis=0)
        if not np.isfinite(lengths).all():
            return 1.0
        condition = np.linalg.cond(powers / np.where(lengths, lengths, 1))
        return float(1e-7 + condition**2 * self.run.epsilon + 10 * condition * self.data_error)

    def _doubted(self, found: Finding, doubt: str = "") -> Finding:
        """The finding, without blame where something other than a bug can have caused it."""
        if found.status != "wrong" or found.cause:
            return found
        if self._share() > 1e-4:
            doubt = "The powers of x are so nearly collinear that rounding may be the cause."
        elif self.matrix is None:
            doubt = "To settle this, save x and y too."
        return Finding("unsure", f"{found.text} {doubt}") if doubt else found

    def _judge(
        self,
        role: Role,
        wanted: Array | float,
        among: list[Stored],
        slips: dict[str, Array],
        others: dict[str, Array],
    ) -> Outcome:
        share = min(1e-4, self._share())
        return judge_values(
            self.run, role, wanted, slips.copy, share=share, also_right=others, among=among
        )

    @stage("Coefficients")
    def coefficients(self) -> Finding:
        degree = self.state.degree
        named = self._named(COEFFICIENTS, lambda shape: len(shape) <= 1)
        if not named or (wanted := self.theirs().coefficients) is None:
            return absent("coefficients of the powers of x")
        fitting = [each for each in named if each.values.size == degree + 1]
        if not fitting:
            self.run.take(COEFFICIENTS, named[0])
            text = f"{named[0].described} should have {degree + 1} entries."
            lower = next(each for each in self.topic.slips if each.name == "degree-one-less")
            if (
                named[0].values.size == degree
                and (less := self.theirs(lower).coefficients) is not None
            ):
                for theta in (np.ravel(named[0].values), np.ravel(named[0].values)[::-1]):
                    if np.allclose(theta, less, 1e-4, 1e-7):
                        self._theta, self.own["fitted_degree"] = theta, lambda _: degree - 1
                        return Finding("wrong", text, lower.advice)
            return Finding("unsure", f"{text} It may lack the constant, or be for another degree.")
        others = {"They match, with the highest power first.": wanted[::-1]}
        found = self._judge(COEFFICIENTS, wanted, fitting, {}, others)
        if found.finding.status == "wrong" and found.is_theirs:
            self._theta = min(
                (found.values, found.values[::-1]), key=lambda each: np.abs(each - wanted).sum()
            )
        return self._doubted(found.finding, _MAY_BE_LEFT_OVER if self._has_loop else "")

    @stage("Predictions")
    def predictions(self) -> Finding:
        result, points = self.theirs(), self.state.points
        named = self._named(PREDICTIONS, lambda shape: shape == (len(points),))
        if not named:
            return absent("predictions on the training set")
        fitted, slips, others = result.predict(points), {}, {}
        theta = result.coefficients if self._theta is None else self._theta
        if theta is not None:
            reverse = "You used the coefficients in the opposite order to the powers of x."
            slips[reverse] = np.polyval(theta, result.x)
        if self._theta is not None:
            others["They follow from your coefficients."] = np.polyval(self._theta[::-1], result.x)
        found = self._judge(PREDICTIONS, fitted, named, slips, others).finding
        found = unless_for_other_inputs(found, self.run, len(points))
        return self._doubted(found, _MAY_BE_LEFT_OVER if self._has_loop else "")

    def _their_folds(self) -> Array | None:
        n = len(self.state.points)
        for stored in self._named(FOLDS, lambda shape: shape == (n,)):
            if self.matrix and stored.is_whole and np.ptp(stored.values):
                self.run.take(FOLDS, stored)
                return np.asarray(np.unique(stored.values, return_inverse=True)[1])
        if self.matrix and (folds := self._folds_from_rows(n)) is not None:
            return folds
        return np.arange(n) if self.state.folds == n else None

    def _folds_from_rows(self, n: int) -> Array | None:
        """The fold of each row, if they list the rows of each fold, as np.array_split does."""
        tables = self._named(FOLDS, lambda shape: len(shape) == 2)
        parts = [each for each in self.run.arrays if re.fullmatch(r"folds\.\d+", each.name)]
        options = [(each, list(each.values)) for each in tables]
        if parts and FOLDS.name not in self.run.chosen:
            options.append((parts[0], [np.ravel(each.values) for each in parts]))
        for stored, lists in options:
            if len(lists) != self.state.curve_folds == len(lists[0]):  # a fold in each column
                lists = list(stored.values.T) if len(stored.shape) == 2 else lists
            rows = np.concatenate(lists)
            if np.array_equal(np.sort(rows) - rows.min(), np.arange(n)):
                self.run.take(FOLDS, stored)
                return np.repeat(np.arange(len(lists)), list(map(len, lists)))[rows.argsort()]
        return None

    @stage("Cross-validation")
    def cross_validation(self) -> Finding:
        named, result = self._named(CV_ERROR, lambda shape: not shape), self.theirs()
        y, own, k = self.state.points.y, self._their_folds(), self.state.curve_folds
        if not named or len(y) < 2:
            return absent("cross-validation error")

        def squares(folds: Array) -> Array:
            return resampling.held_out_squares(
                result.x, y, folds, result.fitted_degree(), self.state.basis
            )

        usual = {
            "It matches, with this tab's folds.": result.folds,
            "It matches, with consecutive rows in each fold.": consecutive_folds(len(y), k),
            "It matches, with the rows dealt to the folds in turn.": np.arange(len(y)) % k,
        }
        partitions = usual if own is None else {"": own}
        held_out = {note: squares(folds) for note, folds in partitions.items()}
        others = {note: np.asarray(each.mean()) for note, each in held_out.items()}
        wanted = next(iter(others.values()))
        slips = {self.advice("trained-on-all"): np.mean(result.fit.residuals(y) ** 2)}
        for note, folds in partitions.items():
            means = np.bincount(folds, held_out[note]) / np.bincount(folds)
            variants = {
                "fold-means-averaged": means.mean(),
                "sum-for-mean": held_out[note].sum(),
                "root-mean": np.sqrt(others[note]),
            }
            # A slip has one advice, so it is given for whichever folds come nearest.
            for name, value in variants.items():
                rivals = value, slips.get(self.advice(name), np.inf)
                slips[self.advice(name)] = min(rivals, key=lambda each: abs(each - named[0].values))
        found = self._judge(
            CV_ERROR, wanted, named, {k: np.asarray(v) for k, v in slips.items()}, others
        )
        doubt = (
            "Other folds give another number, so save the fold of each row." if own is None else ""
        )
        if own is not None and found.finding.status == "wrong":
            doubt = self._another_degree(own, float(named[0].values))
        return self._doubted(found.finding, doubt)

    def _another_degree(self, folds: Array, error: float) -> str:
        """A loop over degrees leaves the error of its last one."""
        x, state = self.theirs().x, self.state
        highest = min(20, len(np.unique(x)) - 2)
        *_, (_, errors) = resampling.by_degree(
            x, state.points.y, folds, max(0, highest), state.basis
        )
        assert errors is not None
        degrees = np.flatnonzero(np.isclose(errors[:, 0], error, 1e-4, 0))
        return (
            f"It is right for degree {degrees[0]}, and not {state.degree}." if len(degrees) else ""
        )

    @stage("Bias and variance")
    def split(self) -> Finding:
        matrices = self._named(FITS, lambda shape: len(shape) == 2)
        claims = {
            role: self._named(role, lambda shape: len(shape) < 2) for role in (BIAS, VARIANCE)
        }
        if not matrices or not any(claims.values()):
            return absent("resampled fits with their bias² or variance")
        self.run.take(FITS, stored := matrices[0])
        truths = self._named(TRUTH, lambda shape: len(shape) == 1 and shape[0] in stored.shape)
        lengths = [
            each.shape[0] for each in (*truths, *claims[BIAS], *claims[VARIANCE]) if each.shape
        ]
        tables = [each for each in (stored.values, stored.values.T) if each.shape[1] in lengths[:1]]
        if truths:
            self.run.take(TRUTH, truths[0])
        findings = [
            self._judge_split(fits, truths[0].values if truths else None, claims, stored)
            for fits in tables or (stored.values, stored.values.T)
        ]
        return min(findings, key=lambda each: (each.status != "right", not each.cause))

    def _judge_split(
        self, fits: Array, truth: Array | None, claims: dict[Role, list[Stored]], source: Stored
    ) -> Finding:
        """Judge their bias² and variance from their own fits (sets, m)."""
        average, variance, outcomes = fits.mean(axis=0), fits.var(axis=0), {}
        slips = {"You gave the standard deviation. The variance is its square.": np.sqrt(variance)}
        unbiased = {
            "It matches, divided by one less than the number of sets.": fits.var(axis=0, ddof=1)
        }
        parts = {"Variance": (VARIANCE, variance, slips, unbiased)}
        if truth is not None:
            about_truth = ((fits - truth) ** 2).mean(axis=0)
            slips["You measured the spread about the truth, and not about the average fit."] = (
                about_truth
            )
            wrong = {
                self.advice("bias-not-squared"): average - truth,
                "You took the size of the bias, and did not square it.": np.abs(average - truth),
                "You squared each fit's error. Average the fits before you square.": about_truth,
            }
            # An array that is only called "bias" need not be squared.
            is_plain = any(each.name.lower() == "bias" for each in claims[BIAS])
            plain = {"It is the bias, not yet squared.": average - truth} if is_plain else {}
            parts["Bias²"] = (BIAS, (average - truth) ** 2, wrong, plain)
        for symbol, (role, wanted, slips, others) in parts.items():
            for stored in claims[role][-1:]:
                form: Callable[[Array], Array] = np.asarray if stored.shape else np.mean
                causes, forms = ({k: form(v) for k, v in each.items()} for each in (slips, others))
                if not stored.shape:
                    causes["You added over the test points, and did not average."] = wanted.sum()
                share = min(0.01, 1e-7 + 100 * source.relative_error)
                outcomes[symbol] = judge_values(
                    self.run,
                    role,
                    form(wanted),
                    causes.copy,
                    share=share,
                    also_right=forms,
                    among=[stored],
                )
        return combined(outcomes, "true values, without which the bias cannot be judged")

    def picture(self) -> Picture | None:
        if self._theta is None or self.ours.state.points.d > 1:
            return None
        x = self.ours.grid
        theirs = np.polyval(self._theta[::-1], x)
        return pictures.curves(self.ours.state.points, x, self.ours.curve, theirs)
