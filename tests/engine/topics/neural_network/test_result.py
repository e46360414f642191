"""The maths against finite differences and scikit-learn, and the fast path against both."""

import warnings

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.neural_network import algorithm, pictures
from mlchalk.engine.topics.neural_network.state import KIND
from mlchalk.engine.topics.neural_network.weights import as_layers
from tests.states import wide_points

TOPIC = topics.load("neural-network")


def solved(example=None, **changes):
    return TOPIC.result(TOPIC.start(example).changed(changes))


def said(result, step=None):
    return TOPIC.sentence(result.compute_all(), Focus.on(result, step))


@pytest.mark.parametrize("activation", algorithm.ACTIVATIONS)
@pytest.mark.parametrize(("k", "penalty"), [(2, "none"), (2, "l1"), (4, "l2")])
def test_the_gradient_is_that_of_the_objective(activation, k, penalty):
    points = wide_points(KIND, 9, 3, k)
    settings = {"points": points, "activation": activation, "penalty": penalty, "lam": 0.1}
    sizes = solved(**settings).state.sizes
    flat = np.random.default_rng(k).normal(size=solved(**settings).parameter_count)

    def at(weights):
        return solved(**settings, weights=as_layers(weights, sizes), epochs=0)

    slopes = approx_fprime(flat, lambda weights: at(weights).objective)
    assert flatten(at(flat).gradient) == pytest.approx(slopes, abs=1e-5)


@pytest.mark.parametrize("activation", algorithm.ACTIVATIONS)
@pytest.mark.parametrize("k", [2, 3])
def test_training_takes_the_algorithms_steps_and_scikit_learns(activation, k):
    points = wide_points(KIND, 30, 4, k).held_out(0.2, 0)
    result = solved(points=points, activation=activation, batch=7, epochs=6, shuffle=False)
    X, Y, weights = points.X, result.examples.Y, result.start
    name = {"sigmoid": "logistic", "linear": "identity"}.get(activation, activation)
    model = MLPClassifier((4, 3), name, solver="sgd", alpha=0, batch_size=7, shuffle=False)
    model.set_params(momentum=0, learning_rate_init=0.1)
    model.partial_fit(X, points.target, classes=range(k))
    for W, coefficients, biases in zip(weights, model.coefs_, model.intercepts_, strict=True):
        coefficients[:], biases[:] = W[:, 1:].T, W[:, 0]
    for _ in range(6):
        model.partial_fit(X, points.target)
        for i in range(0, len(X), 7):
            weights = algorithm.step(weights, X[i : i + 7], Y[i : i + 7], activation, 0.1)
    assert flatten(result.trained_weights) == pytest.approx(flatten(weights), abs=1e-12)
    assert result.loss == pytest.approx(log_loss(points.target, model.predict_proba(X)))
    test = points.test
    assert result.test_loss == pytest.approx(log_loss(test.target, model.predict_proba(test.X)))
    assert result.test_errors == (model.predict(test.X) != test.target).sum()
    assert (result.predict(test) == model.predict(test.X)).all()


def test_no_hidden_layer_converges_to_softmax_regression():
    result = solved("softmax", penalty="l2", lam=0.05, batch=0, eta=1, epochs=600)
    points = result.state.points
    model = LogisticRegression(C=1 / (2 * 0.05 * len(points)), tol=1e-10)
    model.fit(points.X, points.target)
    assert result.trained_weights[0][:, 1:] == pytest.approx(model.coef_, abs=1e-5)


def test_an_epoch_of_the_history_is_a_shorter_run():
    long, short = solved(epochs=90).compute_all(), solved(epochs=37)
    epoch = long.history.at(37)
    assert flatten(epoch.weights) == flatten(short.trained_weights)
    assert (epoch.loss, epoch.test_loss) == (short.loss, short.test_loss)
    assert epoch.gradient_norms == pytest.approx([np.linalg.norm(G) for G in short.gradient])


def test_the_examples_gradients_average_to_the_gradient():
    each = [flatten(solved("backpropagation", followed=i).example_gradient) for i in (1, 2, 3, 4)]
    assert np.mean(each, axis=0) == pytest.approx(flatten(solved("backpropagation").gradient))


def test_a_drag_trains_only_a_little_and_a_change_of_view_not_at_all():
    result = solved("spirals").compute_fast()
    assert 0 < result.history.last.number < 100 and "loss" not in result.values()
    assert "Training goes on" in TOPIC.sentence(result, Focus.on(result))
    changed = result.state.changed({"show": "example", "followed": 3})
    assert TOPIC.result(changed, result).training is result.training


def test_a_large_network_keeps_fewer_epochs_and_too_much_work_is_refused():
    settings = {"points": wide_points(KIND, 40, 784, 10), "hidden": [128], "batch": 0}
    result = solved(**settings, epochs=161).compute_all()
    assert result.history.record.numbers[[1, -2, -1]].tolist() == [3, 159, 161]
    assert (result.timeline.last, result.training_errors) == (54, 0)
    with pytest.raises(InputError, match=r"limit is .* fewer epochs"):
        solved(**settings | {"hidden": [512], "epochs": 100_000}).compute_fast()


def test_divergence_is_a_finding():
    with warnings.catch_warnings(action="error"):
        result = solved("linear", eta=10)
        assert "diverged" in said(result)
    assert result.diverged and result.loss is result.gradient is result.training_errors is None


@pytest.mark.parametrize(
    ("example", "finding", "cure"),
    [
        ("zero-start", "units of layer 1 are equal", {"scale": 1}),
        ("dead-units", "are dead", {"eta": 0.1}),
        ("overfitting", "has overfitted", {"penalty": "l2", "lam": 0.004}),
        ("linear", "Linear layers", {"activation": "tanh"}),
    ],
)
def test_an_example_shows_its_fault_and_its_cure_removes_it(example, finding, cure):
    assert finding in said(solved(example))
    assert finding not in said(solved(example, **cure))


def test_sigmoid_layers_shrink_the_gradient_and_tanh_layers_do_not():
    sigmoid, tanh = (solved("vanishing", activation=g).history.at(0) for g in ("sigmoid", "tanh"))
    assert sigmoid.gradient_norms[-1] > 2000 * sigmoid.gradient_norms[0]
    assert tanh.gradient_norms[-1] < 10 * tanh.gradient_norms[0]


def test_weights_are_read_as_typed_and_bring_their_layers():
    for text in ("0 1 2; 0 3 4 | 0 5 6", "[[[0, 1, 2], [0, 3, 4]], [[0, 5, 6]]]"):
        state = solved(weights=text).state
        assert (state.hidden, flatten(state.weights)) == ((2,), [0, 1, 2, 0, 3, 4, 0, 5, 6])
    assert state.changed({"weights": state.described()["Start weights"]}) == state
    assert state.changed({"hidden": [3]}).weights == ()
    with pytest.raises(InputError, match="needs matrices of 2×3, 1×3, and these are 2×2, 1×3"):
        solved(weights="1 2; 3 4 | 0 5 6")
    for bad in ("1 2; 3", "1 two", 7, [[1, 2]], [[[1e13]]]):
        with pytest.raises(InputError, match="Start weights"):
            solved(weights=bad)


def test_pictures_are_of_the_network_itself():
    result = solved(points=wide_points(KIND, 20, 5), epochs=3)
    state, weights, xy = result.state, result.trained_weights, np.array([[0.3, -1], [2, 0.5]])
    Z, A = result.forward(weights, state.plane.lift(xy))
    drawn = pictures.on_slice(state, weights, xy)
    assert flatten([each.T for each in drawn]) == pytest.approx(flatten([*A[1:-1], Z[-1]]))
    mean = np.array(state.points.typical)
    slopes = approx_fprime(mean, lambda x: result.forward(weights, x[None])[0][-1][0, 0])
    assert pictures.sensitivities(state, weights, 9)[-1][0] == pytest.approx(slopes, abs=1e-6)
    space = pictures.hidden_space(state, weights)
    z = space.readout[0, 0] + space.xy @ space.readout[0, 1:]
    assert z == pytest.approx(result.decision_scores(state.points))
