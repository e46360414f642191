"""The symbols of the further questions on Gaussian mixtures."""

from dataclasses import replace

from mlchalk.engine.course.notation import Drawn, over_examples, plain, quoted_examples
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.grading.symbols import Draw, Symbols


def _two_components(draw: Draw) -> Drawn:
    share, (f1, f2) = 1 / (2 + draw.positive()[()]), draw.positive(2)
    values = {"pi1": share, "pi2": 1 - share, "f1": f1, "f2": f2}
    return Instance(values), {"π₁": share, "π₂": 1 - share, "f₁": f1, "f₂": f2}


def _one_component(draw: Draw) -> Drawn:
    X, r = draw.real(draw.n, draw.d), draw.positive(draw.n) / 4
    mu = r @ X / r.sum()
    instance = over_examples(X, {"r": r, "mu": mu})
    values = {name: value for name, value in instance.values.items() if name != "N"}
    instance = replace(instance, values=values | {"N": r.sum()}, listed=frozenset("xr"))
    return instance, quoted_examples(X) | {"r": r, "μ": plain(mu)}


NOTATIONS = {
    "two-components": Symbols(
        {"pi_1, pi_2": "the mixing shares", "f_1, f_2": "the two densities at x"}, _two_components
    ),
    "one-component": Symbols(
        {
            "x_i": "example i, a column",
            "r_i": "the component's responsibility for example i",
            "N": "the sum of those responsibilities",
            "mu": "the component's new mean μ",
            "X": "all the examples, as rows",
            "n": "the number of examples",
        },
        _one_component,
    ),
}
