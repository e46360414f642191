"""The sentence, the tables and the lesson's values."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus

from .result import Result, Trace
from .training import Epoch
from .weights import Layers

CONVENTIONS = (
    "The loss is the mean cross-entropy, with natural logarithms. Two classes have one sigmoid "
    "output, with y = 1 for the positive class. More have a softmax.",
    "A layer is a matrix with a row for each unit, and its bias first. ReLU′(0) = 0.",
    "Descent is plain, with no momentum. The last batch of an epoch may be smaller.",
    "The penalty is λΣw² or λΣ|w|, without the biases. The gradient includes it, and the loss "
    "does not.",
    "A random start is normal with variance 1/inputs, or 2/inputs for ReLU, and has biases of 0.",
    "A tie predicts the first class.",
)
_WRITTEN_UNITS, _WRITTEN_INPUTS = 4, 3  # of each layer, in the lesson


def sentence(result: Result, focus: Focus) -> str:
    history, epoch = result.history, result.epoch_at(focus)
    is_latest = epoch.number == history.record.numbers[-1]
    if history.diverged_at is not None and is_latest:
        return (
            f"Training diverged: a weight passed 10¹² in epoch {history.diverged_at:,}. This is "
            f"epoch {epoch.number:,}, with loss {show(epoch.loss, 3)}. Lower η, or standardise "
            "large features."
        )
    if result.state.show == "example":
        return _step_sentence(result, result.trace_at(epoch.weights), focus.step)
    test = "" if epoch.test_loss is None else f", test loss {show(epoch.test_loss, 3)}"
    wrong = result.scores_at(epoch)["Training"].errors
    status = (
        f"Epoch {epoch.number:,}: loss {show(epoch.loss, 3)}{test}, with {wrong:,} of "
        f"{counted(result.rows_used, 'training point')} wrong."
    )
    if is_latest and not history.is_finished:
        return f"{status} Training goes on to epoch {history.plan.epochs:,}…"
    return f"{status} {_finding(result, epoch)}".strip()


def _finding(result: Result, epoch: Epoch) -> str:
    """The most notable thing that is true of this epoch, if there is one."""
    state, record = result.state, result.history.record
    points = state.points
    if points.scaling is None and points.is_badly_scaled and epoch.loss > record.losses[0] / 3:
        return "Some features are far from unit size, which hinders descent: try Standardise."
    if dead := int(epoch.is_dead.sum()):
        verb = "is" if dead == 1 else "are"
        return (
            f"{dead:,} of {counted(len(epoch.is_dead), 'hidden unit')} {verb} dead: 0 on every "
            "training point, and so with no gradient from the loss."
        )
    if epoch.loss > 2 * record.losses[0] and epoch.loss > np.log(state.points.k):
        return f"That is above the starting loss, {show(record.losses[0], 3)}: try a lower η."
    for index, W in enumerate(epoch.weights[:-1], 1):
        if len(W) > 1 and np.abs(W - W[0]).max() <= 1e-9 * np.abs(W).max():
            return f"The {len(W):,} units of layer {index} are equal, so they act as one."
    first, last = epoch.gradient_norms[[0, -1]]
    if state.show == "gradients" and state.hidden and first > 0 and last > 0:
        than = "smaller" if first < last else "larger"
        ratio = show(float(f"{max(first / last, last / first):.2g}"))
        return f"The first layer's gradient is {ratio} times {than} than the output layer's."
    so_far = record.test_losses[record.numbers <= epoch.number]
    best = int(so_far.argmin())
    has_overfitted = epoch.loss < record.losses[best] and so_far[-1] > 1.3 * so_far[best] + 0.05
    if epoch.test_loss is not None and has_overfitted:
        return (
            f"The test loss was lowest, {show(so_far[best], 3)}, at epoch "
            f"{record.numbers[best]:,}: the network has overfitted since."
        )
    if not state.hidden:
        model = "logistic" if state.points.k == 2 else "softmax"
        return f"With no hidden layer, this is {model} regression on the inputs."
    if state.activation == "linear":
        return "Linear layers multiply into one, so they add nothing to what it can draw."
    return ""


def _listed(values: Array) -> str:
    if len(values) == 1:
        return show(values[0], 3)
    return show([*values[:4], *(["…"] if len(values) > 4 else [])], 3)


def _step_sentence(result: Result, trace: Trace, step: int) -> str:
    state, depth = result.state, len(trace.z)
    if step == 0:
        label = state.points.cells(state.followed - 1)[-1]
        return (
            f"Example {state.followed:,} has the inputs {_listed(trace.x)} and the target y = "
            f"{_listed(trace.y)}, for class {str(label)[:30]}."
        )
    if step < depth:
        z, a = _listed(trace.z[step - 1]), _listed(trace.a[step - 1])
        return f"Forward through layer {step}: z = b + Wa is {z}, and a = g(z) is {a}."
    if step == depth:
        return (
            f"The output has z = {_listed(trace.z[-1])} and p = {_listed(trace.a[-1])}. The loss "
            f"is −ln of the true class's probability: {show(trace.loss, 3)}."
        )
    layer = 2 * depth + 1 - step
    rule = "p − y" if layer == depth else f"g′(z) times the weighted sum of layer {layer + 1}'s δ"
    return (
        f"Back through layer {layer}: δ = {_listed(trace.deltas[layer - 1])}, which is {rule}. "
        "Each weight's derivative ∂ is the δ after it times the a before it."
    )


def weight_name(result: Result, layer: int, unit: int, column: int) -> tuple[str, str]:
    """Where a weight comes from and goes to, from its indices in the layers' matrices."""
    if column == 0:
        source = "bias"
    else:
        source = f"unit {column}" if layer else result.state.input_labels[column - 1]
    return source, f"unit {unit + 1}"


def _weights_table(result: Result, title: str, columns: dict[str, Layers]) -> Table:
    """A row for each weight, with its entry in each of `columns`."""
    weights = next(iter(columns.values()))
    starts = np.cumsum([0, *(W.size for W in weights)])

    def row(index: int) -> list[object]:
        layer = int(np.searchsorted(starts, index, side="right")) - 1
        unit, column = divmod(index - int(starts[layer]), weights[layer].shape[1])
        values = (layers[layer][unit, column] for layers in columns.values())
        return [layer + 1, *weight_name(result, layer, unit, column), *values]

    return Table(title, ("Layer", "From", "To", *columns), Rows(int(starts[-1]), row))


def tables(result: Result, focus: Focus) -> list[Table]:
    history, epoch, state = result.history, result.epoch_at(focus), result.state
    record, trace = history.record, result.trace_at(epoch.weights)
    curves = {"Epoch": record.numbers, "Loss": record.losses}
    if epoch.test_loss is not None:
        curves["Test loss"] = record.test_losses
    curves |= {f"‖∇W{i}‖": norms for i, norms in enumerate(record.gradient_norms.T, 1)}
    units = {
        "Layer": np.repeat(np.arange(1, len(state.sizes)), state.sizes[1:]),
        "Unit": np.concatenate([np.arange(1, size + 1) for size in state.sizes[1:]]),
        "z": np.concatenate(trace.z),
        "a": np.concatenate(trace.a),
        "δ": np.concatenate(trace.deltas),
    }
    weights = {"Weight": epoch.weights}
    if epoch.number == record.numbers[-1]:
        weights["Gradient"] = history.gradient
    weights[f"Gradient on example {state.followed:,}"] = trace.gradient
    return [
        _weights_table(result, f"Weights at epoch {epoch.number:,}", weights),
        Table.of_columns(f"Example {state.followed:,}, forward and back", units),
        Table.of_columns("Training", curves),
    ]


def _layer_values(result: Result, weights: Layers, trace: Trace, index: int) -> dict[str, Any]:
    """The first few units of a layer, and the arithmetic of its first one."""
    W, inputs = weights[index], [trace.x, *trace.a][index]
    units, columns = slice(_WRITTEN_UNITS), slice(_WRITTEN_INPUTS)
    values = {
        "units": len(W),
        "inputs": len(inputs),
        "bias": W[0, 0],
        "terms": list(zip(W[0, 1:][:_WRITTEN_INPUTS], inputs, strict=False)),
        "z": trace.z[index][units],
        "a": trace.a[index][units],
        "delta": trace.deltas[index][units],
        "gradient": trace.gradient[index][units, columns],
    }
    if index + 1 < len(weights):
        values["slope"] = result.slope(trace.z[index])[units]
        values["passed"] = (trace.deltas[index + 1] @ weights[index + 1][:, 1:])[units]
    return values


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, epoch = result.state, result.epoch_at(focus)
    trace, depth = result.trace_at(epoch.weights), len(epoch.weights)
    return {
        "sizes": state.sizes,
        "parameters": result.parameter_count,
        "activation": state.activation,
        "epoch": epoch.number,
        "followed": state.followed,
        "step": focus.step if state.show == "example" else None,
        "x": trace.x[:_WRITTEN_UNITS],
        "y": trace.y[:_WRITTEN_UNITS],
        "example_loss": trace.loss,
        "likelihood": np.exp(-trace.loss),
        "layers": [_layer_values(result, epoch.weights, trace, index) for index in range(depth)],
        "loss": epoch.loss,
        "n": result.rows_used,
        "batch": state.batch_size,
        "updates": -(-result.rows_used // state.batch_size),
        "eta": state.eta,
        "penalty": None if state.penalty == "none" else result.penalty_at(epoch.weights),
        "norms": epoch.gradient_norms,
    }
