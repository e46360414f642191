"""The symbols of the further questions on k-nearest neighbours."""

from mlchalk.engine.course.notation import Drawn, plain
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.grading.symbols import Draw, Symbols


def _cube(draw: Draw) -> Drawn:
    d = draw.d + 1
    k = int(draw.rng.integers(2, 5))
    n = k * 2**d if draw.small else int(draw.rng.integers(20, 200))
    return Instance({"k": k, "n": n, "d": d}), {"k": k, "n": n, "d": d}


def _posterior(draw: Draw) -> Drawn:
    p = 1 / (2 + draw.positive()[()])
    p = p if draw.rng.random() < 0.5 else 1 - p
    return Instance({"p": p}), {"p": p}


def _two_points(draw: Draw) -> Drawn:
    a, b, z = (draw.real(draw.d) for _ in range(3))
    return Instance({"a": a, "b": b, "z": z}), {"a": plain(a), "b": plain(b), "z": plain(z)}


NOTATIONS = {
    "neighbours-cube": Symbols(
        {"k": "the number of neighbours", "n": "the number of points", "d": "the dimension"}, _cube
    ),
    "neighbours-posterior": Symbols({"p": "P(y = 1 | z)"}, _posterior),
    "neighbours-pair": Symbols(
        {"a, b": "the two training points, as columns", "z": "the new point"}, _two_points
    ),
}
