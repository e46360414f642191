"""Networks that each make one point."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import frozen
from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import moons, rings, spirals, xor

from .digits import digits


def _three_clouds() -> Dataset:
    labels = np.arange(90) % 3
    centres = np.array([(-1.2, -0.6), (1.2, -0.5), (0, 1.2)])[labels]
    data = Dataset.of((centres + np.random.default_rng(2).normal(0, 0.5, (90, 2))).round(3))
    return replace(data, target=frozen(labels, int), classes=("A", "B", "C"))


_RINGS = {"points": rings(160, 0.16, 1), "hold_out": 0.25}
_MOONS = {"points": moons(120, 0.1, 1)}
_NOISY = {"points": moons(120, 0.35, 2), "hold_out": 0.6, "hidden": (8, 8), "epochs": 1600}
_NOISY |= {"batch": 0, "eta": 0.2}
_FOUR = Dataset.of([(1, 2), (-1, -1), (2, -1), (-1, 1)], [1, 1, -1, -1])

EXAMPLES = (
    Example(
        "rings",
        "Straight cuts make a ring",
        "Each unit of the first layer is one soft straight cut, and later layers combine them. "
        "Press play, point at a unit, or drag a weight.",
        _RINGS | {"hidden": (4, 3), "epochs": 100, "seed": 2},
    ),
    Example(
        "backpropagation",
        "One example, forward and back",
        "Step through it: activations go forward and δ comes back. A weight's derivative is the δ "
        "after it times the activation before it.",
        {
            "points": _FOUR,
            "weights": [[[0, 0.5, -0.5], [-1, 1, 0.5]], [[0.5, 2, -1]]],
            "epochs": 0,
            "batch": 0,
            "eta": 0.5,
            "show": "example",
        },
    ),
    Example(
        "untangle",
        "A hidden layer pulls the classes apart",
        "Press play. The hidden layers bend the plane until one straight line separates the "
        "classes.",
        _MOONS | {"hidden": (4, 2), "epochs": 300, "show": "hidden"},
    ),
    Example(
        "spirals",
        "Two spirals need more units",
        "Two layers of eight units can follow a spiral. Remove units with −, and see it fail.",
        {"points": spirals(310, 0.05, 1), "hold_out": 0.2, "hidden": (8, 8), "epochs": 600},
    ),
    Example(
        "features",
        "A good input needs no hidden layer",
        "The input x₁x₂ alone solves XOR. Click it to switch it off, and then add a hidden layer.",
        {"points": xor(100, 0.25, 1), "hidden": (), "inputs": "x1 x2 x1*x2", "epochs": 60},
    ),
    Example(
        "softmax",
        "Softmax regression",
        "With no hidden layer, this is softmax regression. Its boundaries are straight.",
        {"points": _three_clouds(), "hidden": (), "epochs": 60},
    ),
    Example(
        "linear",
        "Linear layers stay linear",
        "With g(z) = z every unit is a linear function, and so is the network. Choose tanh.",
        _MOONS | {"hidden": (4, 3), "activation": "linear", "epochs": 300, "seed": 2},
    ),
    Example(
        "overfitting",
        "Overfitting",
        "The training loss falls while the test loss rises. Scrub back to its lowest point.",
        _NOISY,
    ),
    Example(
        "penalty",
        "A penalty stops overfitting",
        "The same data and network, with an L2 penalty. Under More, try L1: it leaves few edges.",
        _NOISY | {"penalty": "l2", "lam": 0.004},
    ),
    Example(
        "zero-start",
        "A zero start keeps units equal",
        "Equal units get equal gradients, so four act as one. Under More, raise the size of the "
        "start.",
        _MOONS | {"activation": "sigmoid", "scale": 0, "eta": 2, "epochs": 400},
    ),
    Example(
        "dead-units",
        "Dead ReLU units",
        "A large step can make a unit's z negative on every example. It is then 0, and so is its "
        "gradient. Lower η.",
        _RINGS | {"hidden": (6, 6), "activation": "relu", "eta": 2, "epochs": 60, "seed": 2},
    ),
    Example(
        "vanishing",
        "Vanishing gradients",
        "On the way back, each sigmoid multiplies δ by σ′ ≤ ¼, so the first layers hardly learn. "
        "Choose tanh.",
        _RINGS | {"hidden": (4,) * 6, "activation": "sigmoid", "epochs": 100, "show": "gradients"},
    ),
    Example(
        "digits",
        "Digits: 64 inputs, 10 classes",
        "The inputs are the pixels of generated digits. Each unit shows which pixels raise it "
        "(blue) and which lower it (orange).",
        {
            "points": digits(200, 1),
            "hold_out": 0.25,
            "hidden": (16,),
            "scale": 0.2,
            "epochs": 60,
            "show": "hidden",
        },
    ),
)
