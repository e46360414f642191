"""A trained network, its history, and one example's way through it."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Timeline, output, part
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.validation import Classifier, Score

from . import algorithm
from .inputs import input_values
from .state import State
from .training import Epoch, Examples, History, Plan, penalty_slope, predicted_classes, train
from .weights import Layers, random_start, weight_count

_PLAY_SECONDS = 8


class Trained(NamedTuple):
    weights: Layers
    loss: float
    gradient: Layers


class Trace(NamedTuple):
    """One example's forward and backward pass. Each list has a vector or matrix for each layer."""

    x: Array
    y: Array
    z: Layers
    a: Layers  # the last is the output, p
    loss: float
    deltas: Layers
    gradient: Layers  # of this example's loss, without the penalty


def _never(state: State) -> bool:
    return False


class Result(Classifier[State]):
    """The methods that come before the parts are the steps that a slip can override.

    Training is an experiment, so every output that needs its end is slow.
    """

    def forward(self, weights: Layers, X: Array) -> tuple[Layers, Layers]:
        return algorithm.forward(weights, X, algorithm.ACTIVATIONS[self.state.activation][0])

    def slope(self, z: Array) -> Array:
        return algorithm.ACTIVATIONS[self.state.activation][1](z)

    def output_delta(self, p: Array, Y: Array) -> Array:
        return np.asarray(p - Y)

    def layer_gradient(self, delta: Array, a: Array) -> Array:
        return algorithm.layer_gradient(delta, a)

    def penalty_gradient(self, W: Array) -> Array:
        gradient = np.zeros_like(W)
        if self.state.penalty != "none":
            gradient[:, 1:] = self.state.lam * penalty_slope(self.state.penalty, W[:, 1:])
        return gradient

    def gradient_at(self, weights: Layers, X: Array, Y: Array) -> Layers:
        """The gradient of the objective on the inputs X (m, inputs) with targets Y."""
        Z, A = self.forward(weights, X)
        deltas = algorithm.backward(weights, Z, self.output_delta(A[-1], Y), self.slope)
        layers = zip(weights, deltas, A, strict=False)
        return [self.layer_gradient(delta, a) + self.penalty_gradient(W) for W, delta, a in layers]

    def loss_at(self, weights: Layers, X: Array, Y: Array) -> float:
        return float(algorithm.cross_entropy(self.forward(weights, X)[0][-1], Y).mean())

    def in_log_units(self, loss: float) -> float:
        return loss

    def count_weights(self, sizes: tuple[int, ...]) -> int:
        return weight_count(sizes)

    def epochs(self) -> int:
        return self.state.epochs

    def fit(self) -> Trained | None:
        """The end of training, or None if it diverged. This waits for it."""
        history = self.training.finish()
        if history.diverged_at is not None:
            return None
        return Trained(history.last.weights, history.last.loss, history.gradient)

    def penalty_at(self, weights: Layers) -> float:
        if self.state.penalty == "none":
            return 0.0
        power = 1 if self.state.penalty == "l1" else 2
        return self.state.lam * sum(float((np.abs(W[:, 1:]) ** power).sum()) for W in weights)

    def trace_at(self, weights: Layers) -> Trace:
        """The followed example's passes through the network with these weights."""
        row = slice(self.state.followed - 1, self.state.followed)
        X, Y = self.examples.X[row, 1:], self.examples.Y[row]
        Z, A = self.forward(weights, X)
        deltas = algorithm.backward(weights, Z, self.output_delta(A[-1], Y), self.slope)
        gradient = [G + 0.0 for G in map(self.layer_gradient, deltas, A)]
        z, a, delta = ([each[0] + 0.0 for each in layers] for layers in (Z, A[1:], deltas))
        loss = self.in_log_units(self.loss_at(weights, X, Y))
        return Trace(X[0], Y[0], z, a, loss, delta, gradient)

    def _examples_of(self, data: Dataset) -> Examples:
        inputs = input_values(self.state.input_names, data.X)
        return Examples.of(inputs, np.asarray(data.target), data.k)

    def _output_z(self, data: Dataset) -> Array | None:
        if self.trained is None:
            return None
        inputs = input_values(self.state.input_names, data.X)
        return self.forward(self.trained.weights, inputs)[0][-1]

    def predict(self, data: Dataset) -> Array | None:
        return None if (z := self._output_z(data)) is None else predicted_classes(z)

    def decision_scores(self, data: Dataset) -> Array | None:
        z = self._output_z(data) if data.k == 2 else None
        return None if z is None else z[:, 0]

    @part
    def examples(self) -> Examples:
        if not len(self.state.points):
            raise InputError("There are no points: click the plane to add some.")
        return self._examples_of(self.state.points)

    @part
    def test_examples(self) -> Examples | None:
        test = self.state.points.test
        return self._examples_of(test) if test else None

    @part
    def start(self) -> Layers:
        state = self.state
        if state.weights:
            return [np.array(layer) for layer in state.weights]
        return random_start(state.sizes, state.activation, state.scale, state.seed)

    @part
    def plan(self) -> Plan:
        state, n = self.state, len(self.examples.X)
        plan = Plan(
            state.sizes,
            state.activation,
            state.eta,
            self.epochs(),
            state.batch_size,
            state.penalty,
            state.lam,
            state.seed if state.shuffle else None,
            n,
            len(state.points.test or ()),
        )
        plan.require_feasible()
        return plan

    @part
    def training(self) -> Experiment[History]:
        return self.shared(self.plan, self._started_training)

    def _started_training(self) -> Experiment[History]:
        """Its first stage is run at once, so that a drag shows the first epochs."""
        stages = train(self.plan, self.start, self.examples, self.test_examples)
        experiment = Experiment("Training", stages)
        experiment.advance()
        if experiment.fraction == 1:
            experiment.advance()
        return experiment

    @property
    def history(self) -> History:
        """Training as far as it has come."""
        assert self.training.so_far is not None
        return self.training.so_far

    def epoch_at(self, focus: Focus) -> Epoch:
        """The epoch on show. An example is followed through the last one."""
        return self.history.last if self.state.show == "example" else self.history.at(focus.step)

    @part
    def timeline(self) -> Timeline:
        if self.state.show == "example":
            return Timeline(2 * (len(self.state.sizes) - 1), "Step", 0.7)
        last, stride = self.plan.last_step, self.plan.stride
        noun = "Epoch" if stride == 1 else f"Epochs, {stride:,} at a time"
        return Timeline(last, noun, max(2, last / _PLAY_SECONDS))

    @part.when(_never)
    def trained(self) -> Trained | None:
        return self.fit()

    @part.when(_never)
    def trace(self) -> Trace | None:
        return self.trace_at(self.trained.weights) if self.trained else None

    def scores_at(self, epoch: Epoch) -> dict[str, Score]:
        """The training score at an epoch, and the test score if there is a test set."""
        points = self.state.points
        parts = ("Training", points, epoch.predicted), ("Test", points.test, epoch.test_predicted)
        return {
            name: Score(np.asarray(data.target), predicted.astype(int), data.classes)
            for name, data, predicted in parts
            if data
        }

    def _final_score(self, name: str) -> Score | None:
        history = self.training.finish()
        return self.scores_at(history.last).get(name) if history.diverged_at is None else None

    @part.when(_never)
    def training_score(self) -> Score | None:
        return self._final_score("Training")

    @part.when(_never)
    def test_score(self) -> Score | None:
        return self._final_score("Test")

    def scores_so_far(self) -> dict[str, Score]:
        return super().scores_so_far() if self.training.done else {}

    def error_summary(self) -> str:
        if not self.training.done:
            return "Training…"
        summary = super().error_summary()
        return summary and f"After the last epoch.   {summary}"

    @output("Loss", slow=True)
    def loss(self) -> float | None:
        return self.in_log_units(self.trained.loss) if self.trained else None

    @output("Loss with the penalty", slow=True, when=lambda state: state.penalty != "none")
    def objective(self) -> float | None:
        if self.trained is None or self.loss is None:
            return None
        return self.loss + self.penalty_at(self.trained.weights)

    @output("Test loss", slow=True)
    def test_loss(self) -> float | None:
        history = self.training.finish()
        loss = history.last.test_loss if history.diverged_at is None else None
        return loss and self.in_log_units(loss)

    @output("Gradient", slow=True, when=_never)
    def gradient(self) -> Layers | None:
        return self.trained.gradient if self.trained else None

    @output("Weights after training", slow=True, when=_never)
    def trained_weights(self) -> Layers | None:
        return self.trained.weights if self.trained else None

    @output("Diverged", slow=True)
    def diverged(self) -> bool:
        return self.trained is None

    @output("Dead units", slow=True, when=lambda state: state.activation == "relu")
    def dead_units(self) -> int | None:
        return int(self.training.finish().last.is_dead.sum()) if self.trained else None

    @output("The example's activations", slow=True, when=_never)
    def example_activations(self) -> Layers | None:
        return self.trace.a if self.trace else None

    @output("The example's loss", slow=True, when=lambda state: state.show == "example")
    def example_loss(self) -> float | None:
        return self.trace.loss if self.trace else None

    @output("The example's δ", slow=True, when=_never)
    def example_deltas(self) -> Layers | None:
        return self.trace.deltas if self.trace else None

    @output("The example's gradient", slow=True, when=_never)
    def example_gradient(self) -> Layers | None:
        return self.trace.gradient if self.trace else None

    @output("Training points misclassified", slow=True)
    def training_errors(self) -> int | None:
        return super().training_errors

    @output("Test points misclassified", slow=True)
    def test_errors(self) -> int | None:
        return super().test_errors

    @output("Training confusion matrix", slow=True, when=_never)
    def training_confusion(self) -> Array | None:
        return super().training_confusion

    @output("Test confusion matrix", slow=True, when=_never)
    def test_confusion(self) -> Array | None:
        return super().test_confusion

    @output("Weights and biases")
    def parameter_count(self) -> int:
        return self.count_weights(self.state.sizes)

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.examples.X)
