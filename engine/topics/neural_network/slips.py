"""The known slips, each of which overrides one step of the result."""

import math
from itertools import islice

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.progress import checkpoint

from . import algorithm
from .result import Result, Trained
from .state import State
from .weights import Layers

_MAX_UPDATES, _MAX_WORK = 1000, 10**8  # every pair of slips may have to be trained


class _Retrained(Result):
    """Trains with the steps that slips override, and not with the fast passes."""

    @staticmethod
    def changes_training(state: State) -> bool:
        return True

    def fit(self) -> Trained:
        """Sets of slips that differ only in those that leave training alone share one."""
        slips = (each for each in type(self).__mro__ if _Retrained in each.__bases__)
        at_work = [s for s in slips if issubclass(s, _Retrained) and s.changes_training(self.state)]
        return self.shared((self.plan, "retrained", *at_work), self._retrained)

    def _retrained(self) -> Trained:
        plan, weights = self.plan, self.start
        if plan.updates > _MAX_UPDATES or plan.work > _MAX_WORK:
            raise InputError("training is too long to repeat for each slip, so use fewer epochs.")
        X, Y = self.examples.X[:, 1:], self.examples.Y
        for order in islice(plan.orders(), plan.epochs):
            checkpoint()
            for rows in np.split(order, range(plan.batch, plan.n, plan.batch)):
                gradient = self.gradient_at(weights, X[rows], Y[rows])
                weights = [W - plan.eta * G for W, G in zip(weights, gradient, strict=True)]
        return Trained(weights, self.loss_at(weights, X, Y), self.gradient_at(weights, X, Y))


class _Summed(_Retrained):
    def loss_at(self, weights: Layers, X: Array, Y: Array) -> float:
        return len(X) * super().loss_at(weights, X, Y)

    def layer_gradient(self, delta: Array, a: Array) -> Array:
        return len(a) * super().layer_gradient(delta, a)


class _Bits(Result):
    def in_log_units(self, loss: float) -> float:
        return loss / math.log(2)


class _BaseTen(Result):
    def in_log_units(self, loss: float) -> float:
        return loss / math.log(10)


class _NoBias(_Retrained):
    def forward(self, weights: Layers, X: Array) -> tuple[Layers, Layers]:
        return super().forward([W * (np.arange(W.shape[1]) > 0) for W in weights], X)

    def count_weights(self, sizes: tuple[int, ...]) -> int:
        return super().count_weights(sizes) - sum(sizes[1:])


class _NoSlope(_Retrained):
    def slope(self, z: Array) -> Array:
        return np.ones_like(z)


class _SlopeOfActivation(_Retrained):
    def slope(self, z: Array) -> Array:
        return super().slope(algorithm.ACTIVATIONS[self.state.activation][0](z))


class _OneAtZero(_Retrained):
    @staticmethod
    def changes_training(state: State) -> bool:
        return state.activation == "relu"

    def slope(self, z: Array) -> Array:
        return 1.0 * (z >= 0) if self.state.activation == "relu" else super().slope(z)


class _OutputSlope(_Retrained):
    def output_delta(self, p: Array, Y: Array) -> Array:
        return np.asarray(super().output_delta(p, Y) * p * (1 - p))


class _Reversed(_Retrained):
    def output_delta(self, p: Array, Y: Array) -> Array:
        return -super().output_delta(p, Y)


class _UpdatedEarly(_Retrained):
    def gradient_at(self, weights: Layers, X: Array, Y: Array) -> Layers:
        Z, A = self.forward(weights, X)
        delta, gradient = self.output_delta(A[-1], Y), list[Array]()
        for index, W in reversed(list(enumerate(weights))):
            gradient.insert(0, self.layer_gradient(delta, A[index]) + self.penalty_gradient(W))
            if index:
                updated = W - self.state.eta * gradient[0]
                delta = (delta @ updated[:, 1:]) * self.slope(Z[index - 1])
        return gradient


class _HalfPenalty(_Retrained):
    @staticmethod
    def changes_training(state: State) -> bool:
        return state.penalty == "l2"

    def penalty_gradient(self, W: Array) -> Array:
        return super().penalty_gradient(W) / (2 if self.state.penalty == "l2" else 1)


class _BiasPenalised(_Retrained):
    @staticmethod
    def changes_training(state: State) -> bool:
        return state.penalty != "none"

    def penalty_gradient(self, W: Array) -> Array:
        return super().penalty_gradient(np.column_stack([W[:, 0], W]))[:, 1:]


class _TwoOutputs(Result):
    def count_weights(self, sizes: tuple[int, ...]) -> int:
        return super().count_weights((*sizes[:-1], max(2, sizes[-1])))


class _EpochShort(Result):
    def epochs(self) -> int:
        return max(0, super().epochs() - 1)


SLIPS = (
    Slip(
        "summed-loss",
        _Summed,
        "You summed over the examples. The loss is their mean, and so is its gradient.",
    ),
    Slip("log-base-2", _Bits, "You took logarithms to base 2. The loss uses ln."),
    Slip("log-base-10", _BaseTen, "You took logarithms to base 10. The loss uses ln."),
    Slip("bias-left-out", _NoBias, "You left out the biases. Every unit has one: z = b + w·a."),
    Slip(
        "slope-left-out",
        _NoSlope,
        "You passed δ back through the weights, and did not multiply it by g′(z).",
    ),
    Slip(
        "slope-of-activation",
        _SlopeOfActivation,
        "You took g′ at the activation a = g(z), and so applied g twice. Take it at z.",
    ),
    Slip("relu-slope-at-zero", _OneAtZero, "You took ReLU′(0) as 1. Here it is 0."),
    Slip(
        "output-slope",
        _OutputSlope,
        "You multiplied the output's δ by p(1 − p), as for squared error. With cross-entropy "
        "that factor cancels, and δ = p − y.",
    ),
    Slip("delta-reversed", _Reversed, "You took the output's δ as y − p. It is p − y."),
    Slip(
        "updated-too-early",
        _UpdatedEarly,
        "You updated a layer, and then passed δ back through its new weights. Find the whole "
        "gradient first.",
    ),
    Slip("half-penalty", _HalfPenalty, "You took the gradient of λΣw² as λw. It is 2λw."),
    Slip("bias-penalised", _BiasPenalised, "You penalised the biases too. They are left free."),
    Slip(
        "two-outputs",
        _TwoOutputs,
        "You counted an output unit for each of two classes. One sigmoid unit serves both.",
    ),
    Slip(
        "one-epoch-short",
        _EpochShort,
        "You stopped one epoch early. Measure after the last update, and not before it.",
    ),
)
