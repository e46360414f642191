"""The symbols of each question that is answered by a formula, and how their values are drawn."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.formula.shapes import (
    ShapeError,
    Value,
    applied,
    as_value,
    describe,
    entrywise,
    product,
)
from mlchalk.engine.grading.symbols import Draw, Symbols
from mlchalk.engine.numerics.sigmoid import sigmoid

Drawn = tuple[Instance, Mapping[str, object]]
FeatureMap = Callable[[Array], Array]  # from one example (d,) to its features


def over_examples(
    X: Array, values: Mapping[str, Any], functions: Mapping[str, Any] | None = None
) -> Instance:
    """An instance on the examples X (n, d). Every usual name for n counts them."""
    n, d = X.shape
    sizes = dict.fromkeys(("n", "m", "N", "M"), n) | {"d": d}
    listed = frozenset({"x", "y", "alpha"} | ({"eta"} if np.ndim(values.get("eta", 0)) else set()))
    return Instance({"x": X, "X": X, **values, **sizes}, functions or {}, n, listed=listed)


def quoted_examples(X: Array) -> dict[str, object]:
    """Up to four examples X (n, d), named as a counterexample quotes them."""
    return {f"x{'₁₂₃₄'[i]}": row if len(row) > 1 else row[0] for i, row in enumerate(X)}


def plain(vector: Array) -> object:
    """A vector to quote, which is a bare number if it has one entry."""
    return vector if len(vector) > 1 else vector[0]


def _one_example(value: Value, d: int, function: str) -> Array:
    if (
        not isinstance(value, float | np.ndarray)
        or np.size(value) != d
        or (np.ndim(value) and 1 not in np.shape(value))
    ):
        raise ShapeError(f"{function} takes one example, and is given {describe(value)}")
    return np.ravel(value)


def _kernel_functions(phi: FeatureMap, d: int) -> dict[str, Callable[..., Value]]:
    def kernel(u: Value, v: Value) -> Value:
        return np.float64(phi(_one_example(u, d, "K")) @ phi(_one_example(v, d, "K")))

    def features(u: Value) -> Value:
        if np.ndim(u) == 2 and u.shape[1] == d and np.size(u) > d:  # φ(X) has a row for each
            return as_value([phi(row) for row in u])
        return as_value(phi(_one_example(u, d, "φ")))

    return {"phi": features, "Phi": features, "K": kernel, "k": kernel, "kappa": kernel}


def svm_instance(X: Array, y: Array, alpha: Array, phi: FeatureMap, **others: Any) -> Instance:
    features = np.array([phi(x) for x in X])
    gram = features @ features.T
    values = {"y": y, "alpha": alpha, "w": (alpha * y) @ features, "K": gram, "k": gram, **others}
    instance = over_examples(X, values, _kernel_functions(phi, X.shape[1]))
    return replace(instance, values={**instance.values, "p": X.shape[1], "d": features.shape[1]})


def _svm(*others: str) -> Callable[[Draw], Drawn]:
    """α is feasible, so that a form which uses Σ αᵢyᵢ = 0 is right too."""

    def drawn(draw: Draw) -> Drawn:
        draw = draw._replace(n=max(draw.n, 2))
        X, y = draw.real(draw.n, draw.d), draw.labels()
        alpha = np.full(draw.n, draw.positive()) if draw.small else draw.positive(draw.n)
        sums = {label: alpha[y == label].sum() for label in (-1, 1)}
        alpha = alpha * max(sums.values()) / np.where(y > 0, sums[1], sums[-1])
        A, c = draw.real(5, draw.d), draw.real(5)
        phi: FeatureMap = (
            (lambda x: np.append(x, x @ x)) if draw.small else (lambda x: np.tanh(A @ x + c))
        )
        every = {"b": draw.real()[()], "z": draw.real(draw.d), "C": alpha.max() + draw.positive()}
        values = {name: every[name] for name in others if name in every}
        instance = svm_instance(X, y, alpha, phi, **values)
        quoted = quoted_examples(X) | {"y": y, "α": alpha}
        quoted |= {name: plain(np.ravel(value)) for name, value in values.items() if name != "C"}
        quoted["φ(x)"] = (
            ("(x, x²)" if draw.d == 1 else "(x, ‖x‖²)") if draw.small else "a random map"
        )
        if "s" in others:
            s = int(draw.rng.integers(draw.n))
            return replace(instance, indices={"s": s}), quoted | {"s": s + 1}
        return instance, quoted

    return drawn


def logistic_instance(X: Array, y: Array, w: Array, b: float, eta: float, lam: float) -> Instance:
    functions = dict.fromkeys(("sigma", "sigmoid", "expit"), lambda z: applied(sigmoid, z))
    values = {"y": y, "Y": y, "w": w, "b": b, "eta": eta, "lambda": lam, "p": sigmoid(X @ w + b)}
    instance = over_examples(X, values, functions)
    return replace(instance, stepped=frozenset({"w", "b", "eta"}))


def _logistic(draw: Draw, is_penalised: bool = True) -> Drawn:
    X, y, w, b = draw.real(draw.n, draw.d), draw.labels(0), draw.real(draw.d), float(draw.real())
    eta, lam = draw.positive(2)
    lam = lam if is_penalised else 0.0
    quoted = quoted_examples(X) | {"y": plain(y), "w": plain(w), "b": b, "η": eta, "λ": lam}
    return logistic_instance(X, y, w, b, eta, lam), quoted


def _examples_as_columns(instance: Instance) -> Instance:
    return replace(instance, values={**instance.values, "X": instance.values["X"].T})


def _labels_as_a_row(instance: Instance) -> Instance:
    row = instance.values["y"][None, :]
    values = {**instance.values, "y": row, "Y": row}
    return _examples_as_columns(replace(instance, values=values, listed=instance.listed - {"y"}))


def _with_implied_index(instance: Instance) -> Instance:
    return replace(instance, implies_index=True)


def _with_entrywise_star(instance: Instance) -> Instance:
    return replace(instance, star_is_entrywise=True)


def glm_instance(
    X: Array, y: Array, theta: Array, derivatives: list[Callable[[Any], Any]]
) -> Instance:
    """`derivatives` are a, a′, a″ and so on."""
    functions: dict[str, Callable[..., Value]] = {
        "a" + "'" * order: lambda eta, f=f: applied(f, eta) for order, f in enumerate(derivatives)
    }
    functions |= {"T": lambda v: applied(lambda t: t + t**3, v), "b": lambda v: applied(np.cosh, v)}
    return over_examples(X, {"y": y, "theta": theta, "eta": X @ theta}, functions)


def _glm(draw: Draw) -> Drawn:
    X, y, theta = draw.real(draw.n, draw.d), draw.positive(draw.n), draw.real(draw.d)
    quartic, (p, q) = np.polynomial.Polynomial([0, 0, 0, 0, 1]), draw.positive(2)

    def exponentials(order: int, eta: Any) -> Any:
        return p**order * np.exp(p * eta) + (-q) ** order * np.exp(-q * eta)

    derivatives: list[Callable[[Any], Any]] = [
        quartic.deriv(k) if draw.small else partial(exponentials, k) for k in range(4)
    ]
    a = "η⁴" if draw.small else "a random convex function"
    quoted = quoted_examples(X) | {"y": plain(y), "θ": plain(theta), "a(η)": a, "T(y)": "y + y³"}
    return glm_instance(X, y, theta, derivatives), quoted


def _gaussian_density(errors: Value, deviation: float) -> Value:
    """The joint density of independent entries with mean 0."""
    return np.prod(np.exp(-((errors / deviation) ** 2) / 2) / (deviation * np.sqrt(2 * np.pi)))


def _residuals(responses: Value, inputs: Value, theta: Value) -> Value:
    """For one example or for all of them."""
    return entrywise(np.subtract, responses, product(inputs, theta, "@"), "subtracted")


def bayesian_instance(X: Array, y: Array, sigma: float, tau: float) -> Instance:
    variances = {"sigma2": sigma**2, "tau2": tau**2}
    densities: dict[str, Callable[..., Value]] = {
        "prior": lambda theta: _gaussian_density(theta, tau),
        "likelihood": lambda responses, inputs, theta: _gaussian_density(
            _residuals(responses, inputs, theta), sigma
        ),
        # Without its denominator, which does not depend on θ.
        "posterior": lambda theta: (
            _gaussian_density(theta, tau)
            * _gaussian_density(_residuals(as_value(y), as_value(X), theta), sigma)
        ),
    }
    return over_examples(X, {"y": y, "Y": y, "sigma": sigma, "tau": tau, **variances}, densities)


def _bayesian(draw: Draw) -> Drawn:
    # With fewer examples than features XᵀX has no inverse, and a slip's value would be undefined.
    n = draw.n if draw.n >= draw.d else draw.d + 1
    X, y, (sigma, tau) = draw.real(n, draw.d), draw.real(n), draw.positive(2)
    quoted = {"X": X if X.size > 1 else X[0, 0], "Y": plain(y), "σ": sigma, "τ": tau}
    return bayesian_instance(X, y, sigma, tau), quoted


def one_class_instance(X: Array, alpha: Array, **indices: int) -> Instance:
    functions = _kernel_functions(lambda x: x, X.shape[1])
    del functions["phi"], functions["Phi"]
    instance = over_examples(X, {"alpha": alpha, "w": alpha @ X, "K": X @ X.T}, functions)
    return replace(instance, indices=indices, stepped=frozenset({"alpha"}))


def _one_class(draw: Draw) -> Drawn:
    X, alpha = draw.real(draw.n, draw.d), draw.positive(draw.n)
    return one_class_instance(X, alpha), quoted_examples(X) | {"α": plain(alpha)}


def _one_class_update(draw: Draw) -> Drawn:
    """With three examples the unclipped update is positive, and with four it is negative."""
    while True:
        X, alpha = draw.real(draw.n, draw.d), draw.positive(draw.n)
        i = min(1, draw.n - 1)  # with examples on both sides of it, wherever there are three
        others = (alpha @ X - alpha[i] * X[i]) @ X[i]
        if draw.small or (others > 1) == (draw.n == 4):
            quoted = quoted_examples(X) | {"α": plain(alpha), "i": i + 1}
            return one_class_instance(X, alpha, i=i), quoted


def _coin(draw: Draw) -> Drawn:
    gamma, delta = (
        draw.rng.choice([0.1, 0.2, 0.5], 2) if draw.small else draw.rng.uniform(0.03, 0.5, 2)
    )
    return Instance({"gamma": gamma, "delta": delta}), {"γ": gamma, "δ": delta}


def quadratic_instance(A: Array, b: Array, c: float) -> Instance:
    start = np.zeros(len(b))
    return Instance({"A": A, "b": b, "c": c, "n": len(b), "x": start, "x0": start})


def _quadratic(draw: Draw) -> Drawn:
    root, b, c = draw.real(draw.d, draw.d), draw.real(draw.d), float(draw.real())
    A = root @ root.T + np.eye(draw.d)
    return quadratic_instance(A, b, c), {
        "A": A if draw.d > 1 else A[0, 0],
        "b": plain(b),
    }


def _bits(draw: Draw) -> Drawn:
    n = draw.n + draw.d - 1 if draw.small else draw.n + draw.d - 2
    return Instance({"n": n}), {"n": n}


def _two_inputs(draw: Draw) -> Drawn:
    u, v = draw.real(2, draw.d)
    return Instance({"u": u, "v": v, "p": draw.d}, n=draw.d), {"u": plain(u), "v": plain(v)}


def _natural_parameter(draw: Draw) -> Drawn:
    eta = float(draw.real())
    a = np.polynomial.Polynomial([0, 0, 0.5])
    functions = {"a" + "'" * order: partial(applied, a.deriv(order)) for order in range(3)}
    return Instance({"eta": eta}, functions), {"η": eta}


_EXAMPLES = {"x_i": "example i, a column", "n or m": "the number of examples"}
_SVM = {
    "alpha_i": "the dual variable αᵢ",
    "y_i": "the label, ±1",
    **_EXAMPLES,
    "phi( )": "the feature map φ",
    "K( , )": "the kernel",
    "w": "the weights",
}
_ONE_CLASS = {
    "alpha_i": "the dual variable αᵢ",
    **_EXAMPLES,
    "K_ij": "xᵢᵀxⱼ, an entry of the Gram matrix K",
}
_LOGISTIC = Symbols(
    {
        "w, b": "the present weights and bias",
        "eta, lambda": "the step size η and the penalty λ",
        "y_i": "the label, 0 or 1",
        **_EXAMPLES,
        "X, y": "all the examples (rows or columns) and labels",
        "sigma( )": "the sigmoid",
        "p_i": "σ(b + wᵀxᵢ)",
    },
    _logistic,
    (_examples_as_columns, _labels_as_a_row),
)

NOTATIONS = {
    "svm": Symbols(_SVM, _svm(), (_with_implied_index,)),
    "svm-bias": Symbols(_SVM | {"s": "the index of a free support vector"}, _svm("s")),
    "svm-dual": Symbols(
        _SVM | {"b, C": "the bias, and the cost of slack"}, _svm("b", "C"), (_with_entrywise_star,)
    ),
    "svm-score": Symbols(_SVM | {"b": "the bias", "z": "the new point"}, _svm("b", "z")),
    "two-inputs": Symbols({"u, v": "two inputs, as columns of p entries"}, _two_inputs),
    "logistic": _LOGISTIC,
    "logistic-plain": replace(_LOGISTIC, draw=partial(_logistic, is_penalised=False)),
    "glm": Symbols(
        {
            "theta": "the parameters θ",
            "eta_i": "θᵀxᵢ",
            "y_i": "the response",
            **_EXAMPLES,
            "X": "all the examples, as rows",
            "a( ), T( ), b( )": "with a prime for each derivative",
        },
        _glm,
        (_with_implied_index,),
    ),
    "natural-parameter": Symbols({"eta": "the natural parameter η"}, _natural_parameter),
    "bayesian": Symbols(
        {
            "X": "all the examples, as rows",
            "Y or y": "all the responses, a column",
            "sigma, tau": "the deviations σ of the noise and τ of the prior",
            "I": "the identity matrix",
        },
        _bayesian,
    ),
    "one-class": Symbols(_ONE_CLASS | {"w": "the weights, on the way only"}, _one_class),
    "one-class-update": Symbols(_ONE_CLASS | {"i": "the index that is updated"}, _one_class_update),
    "coin": Symbols({"gamma, delta": "the accuracy γ and the chance δ of failure"}, _coin),
    "quadratic": Symbols(
        {"A, b, c": "the matrix, the column and the number in f", "x_0": "the start, 0"}, _quadratic
    ),
    "bits": Symbols({"n": "the number of bits"}, _bits),
}
