"""Known mistakes, and the other conventions that courses and libraries use."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.results import output

from . import algorithm, fitting
from .descent import Rule
from .least_squares import Reduced
from .result import Result


class _HalfLoss(Result):
    def loss_weight(self) -> float:
        return super().loss_weight() / 2


class _MeanLoss(Result):
    def loss_weight(self) -> float:
        return super().loss_weight() / len(self.state.points)


class _HalfPenalty(Result):
    def penalty_weight(self) -> float:
        return super().penalty_weight() / 2


class _NoIntercept(Result):
    def minimise(self, lam: float) -> Array:
        problem = Reduced(self.state.points.X, self.state.points.y, intercept=False)
        return fitting.minimum(problem, self.state.penalty, lam)

    def rule(self) -> Rule:
        rule = super().rule()
        return rule._replace(eta=np.append(0, rule.eta[1:]))


class _InterceptPenalised(Result):
    def minimise(self, lam: float) -> Array:
        if not lam:
            return super().minimise(lam)
        problem = Reduced(self.design, self.state.points.y, intercept=False)
        return fitting.minimum(problem, self.state.penalty, lam)[1:]

    def rule(self) -> Rule:
        rule = super().rule()
        return rule._replace(lam=np.full(len(rule.lam), rule.lam[-1]))


class _NotCentred(Result):
    def minimise(self, lam: float) -> Array:
        problem = Reduced(self.state.points.X, self.state.points.y, intercept=False)
        return self.reduced.theta(fitting.minimum(problem, self.state.penalty, lam)[1:])


class _InterceptLast(Result):
    def ordered(self, theta: Array) -> Array:
        return np.roll(super().ordered(theta), -1)


class _GradientAdded(Result):
    def rule(self) -> Rule:
        rule = super().rule()
        return rule._replace(eta=-rule.eta)


class _InterceptFirst(Result):
    def batch_step(self, X: Array, y: Array, theta: Array, rule: Rule) -> Array:
        b = algorithm.batch_step(X, y, theta, *rule)[0]
        w = algorithm.batch_step(X, y, np.append(b, theta[1:]), *rule)[1:]
        return np.append(b, w)


class _RootMean(Result):
    @output("Training mean squared error")
    def mse(self) -> float:
        if (mse := super().mse) is None:
            raise InputError("There is no error to take the root of.")
        return float(np.sqrt(mse))


SLIPS = (
    Slip(
        "half-loss",
        _HalfLoss,
        "You used half the sum of squares, so its gradient has no factor 2. That acts as twice "
        "the λ, and the lasso's threshold becomes λ in place of λ/2.",
    ),
    Slip(
        "mean-loss",
        _MeanLoss,
        "You divided the sum of squares by n. Here it is a sum, so yours acts as n times the λ, "
        "and takes smaller steps.",
    ),
    Slip("half-penalty", _HalfPenalty, "You multiplied the penalty by λ/2. Here it is by λ."),
    Slip(
        "intercept-left-out",
        _NoIntercept,
        "You did not fit the intercept b. Give X a column of ones.",
    ),
    Slip(
        "intercept-penalised",
        _InterceptPenalised,
        "You penalised the intercept b as well as w. Put 0 in b's place on the diagonal of λI.",
    ),
    Slip(
        "not-centred",
        _NotCentred,
        "You found w from x and y as they are, and then took b = ȳ − wᵀx̄. Subtract the means "
        "before you find w.",
    ),
    Slip("intercept-last", _InterceptLast, "You gave the intercept b last. Here it comes first."),
    Slip("gradient-added", _GradientAdded, "You added the gradient. Descent subtracts it."),
    Slip(
        "intercept-updated-first",
        _InterceptFirst,
        "In each batch step you updated b, and then used the new b to update w. Find the whole "
        "gradient before you change either.",
    ),
    Slip("root-mean", _RootMean, "You took the square root of the mean squared error."),
)
