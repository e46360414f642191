"""Finding a student's network among a run's arrays.

Weights and gradients have the same shapes, so a reading is believed by what it reproduces: the
saved activations, loss and gradients. The saved weights are often one update ahead of those.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.runs.run import Role, Run

from . import algorithm
from .result import Result
from .saved_layers import GRADIENTS, LAYOUTS, WEIGHTS, Layout, Saved, distinct, multiple, readings
from .state import State
from .weights import Layers, shapes, weight_count

RATE = Role("eta", "the learning rate", "eta|lr|alpha|(learning|learn)?rate|step(size)?")
_MAX_READINGS, _MAX_WORK, _MAX_TRIED = 4000, 2 * 10**9, 100_000


class Reading(NamedTuple):
    """The network that a run is taken to hold."""

    layout: Layout
    saved: tuple[Saved, ...]
    activation: str
    weights: Layers  # at which the gradient was taken
    eta: float = 0.0  # of the update from those to the saved ones, or 0 if they are the same

    @property
    def names(self) -> set[str]:
        return {name for layer in self.saved for name in layer.names}

    @property
    def moments(self) -> list[Layers]:
        """The weights before any update, and after it."""
        return [self.weights, *([[layer.values for layer in self.saved]] if self.eta else [])]


def _group(reading: Reading) -> tuple[str, bool]:
    return reading.activation, bool(reading.eta)


class Evidence(NamedTuple):
    """How many of a run's arrays a reading reproduces."""

    gradients: int
    activations: int
    losses: int


class Search:
    def __init__(self, run: Run, state: State, data_error: float) -> None:
        self.run, self.state, self.data_error = run, state, data_error
        self.result = Result(state)
        examples = self.result.examples
        self.X, self.Y = examples.X[:, 1:], examples.Y
        self.gradients = {layout: self._options(layout, is_gradient=True) for layout in LAYOUTS}
        self._error = cache(lambda stored: float(stored.relative_error))
        self.arrays = [each for each in run.arrays if each.is_dense]
        self.numbers = np.array([a.values.flat[-1] for a in self.arrays if len(a.shape) < 2])
        rates = (each for each in self.arrays if not each.shape)
        self.rates = [state.eta, *(float(a.values) for a in rates if run.is_named(RATE, a))]

    def _options(self, layout: Layout, *, is_gradient: bool) -> list[list[Saved]]:
        layers = zip(GRADIENTS if is_gradient else WEIGHTS, shapes(self.state.sizes), strict=False)
        return [list(readings(self.run, roles, shape, layout)) for roles, shape in layers]

    def share(self, reading: Reading) -> float:
        """By how much, as a share, rounding may have moved what is computed from this reading."""
        stored = max(self._error(each) for layer in reading.saved for each in layer.arrays)
        return max(1e-9, 300 * self.run.epsilon, 10 * stored, 10 * self.data_error)

    def gradient_options(self, reading: Reading, layer: int) -> list[Saved]:
        """Readings of a layer's gradient. Without its biases' gradient, the weights' will do."""
        names = reading.names
        whole, bare = (
            [each for each in self.gradients[layout][layer] if not each.names & names]
            for layout in (reading.layout, reading.layout._replace(bias="none"))
        )
        if reading.layout.bias != "apart" or any(each.is_named for each in whole):
            return whole
        return [*whole, *bare]

    def _readings(self) -> Iterator[Reading]:
        networks = [
            Reading(layout, saved, self.state.activation, [layer.values for layer in saved])
            for layout in LAYOUTS
            for saved in islice(
                filter(
                    distinct, islice(product(*self._options(layout, is_gradient=False)), _MAX_TRIED)
                ),
                _MAX_READINGS // 4,
            )
        ]
        others = [g for g in algorithm.ACTIVATIONS if g != self.state.activation]
        for activation in [self.state.activation, *(others if self.state.hidden else ())]:
            yield from (each._replace(activation=activation) for each in networks)
            for network in networks:
                yield from self._before_an_update(network._replace(activation=activation))

    def _before_an_update(self, after: Reading) -> Iterator[Reading]:
        options = [self.gradient_options(after, layer) for layer in range(len(after.saved))]
        rates = dict.fromkeys(rate * f for f in (1, 1 / len(self.X), -1) for rate in self.rates)
        for gradients in islice(filter(distinct, islice(product(*options), 1000)), 8):
            for eta in rates:
                before = [W + eta * G.values for W, G in zip(after.weights, gradients, strict=True)]
                yield after._replace(weights=before, eta=eta)

    def is_saved(self, values: Array, share: float) -> bool:
        """Whether some array holds these values (n, units), either way round, or as (1 − p, p)."""
        squeezed = np.squeeze(values)
        both = [np.column_stack([1 - squeezed, squeezed])] if squeezed.ndim == 1 else []
        room = share * np.abs(values).max()
        return bool(np.ptp(values)) and any(
            each.shape == form.shape
            and (np.abs(each.values - form) <= room + each.error(form)).all()
            for each in self.arrays
            for form in (squeezed, squeezed.T, *both)
        )

    def evidence(self, reading: Reading) -> Evidence:
        g, slope = algorithm.ACTIVATIONS[reading.activation]
        weights, share = reading.weights, self.share(reading)
        Z, A = algorithm.forward(weights, self.X, g)
        loss, p = algorithm.cross_entropy(Z[-1], self.Y).mean(), A[-1]
        layers = zip(Z, A[1:], strict=True)
        activations = sum(self.is_saved(z, share) or self.is_saved(a, share) for z, a in layers)
        is_loss = np.abs(self.numbers[:, None] / [loss, loss * len(p)] - 1) <= max(share, 1e-7)
        outputs = p - self.Y, (p - self.Y) * p * (1 - p)
        deltas = zip(
            *(algorithm.backward(weights, Z, each, slope) for each in outputs), strict=True
        )
        matched = 0
        for layer, forms in enumerate(deltas):
            gradients = [algorithm.layer_gradient(delta, A[layer]) for delta in forms]
            if self.state.penalty != "none":
                gradients.append(gradients[0] + self.result.penalty_gradient(weights[layer]))
            matrices = {s.matrix.name: s.values for s in self.gradient_options(reading, layer)}
            matched += weights[layer].size > 2 and any(
                multiple(saved[:, 1:], G[:, 1:], 1000 * share)
                for G, saved in product(gradients, matrices.values())
            )
        return Evidence(matched, activations, int(is_loss.any()))

    def best(self) -> tuple[Reading, Evidence] | None:
        """The reading that reproduces most. If none reproduces anything, the names decide."""
        count = min(_MAX_READINGS, 30 + _MAX_WORK // (len(self.X) * weight_count(self.state.sizes)))
        best, most = None, (0, False)
        for reading in islice(self._readings(), count):
            checkpoint()
            # The readings come in groups. A gradient that fits one rules the later groups out.
            if best and best[1].gradients and _group(reading) != _group(best[0]):
                break
            evidence = self.evidence(reading)
            rank = sum(evidence) + evidence.gradients, all(each.is_named for each in reading.saved)
            if rank > most:
                best, most = (reading, evidence), rank
            if evidence.gradients == len(reading.saved):
                break
        return best
