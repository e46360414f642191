"""Concrete kernels to put in place of the unknown K, K₁ and K₂, and functions in place of f.

A formula with unknowns claims to be a kernel whatever they are. One choice of stand-ins with a
counterexample refutes that claim. No choice can prove it, so a proof never uses them.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from mlchalk.engine.formula.tree import Node

from .formulas import read, unknowns_in
from .gram import Gram

# Each stand-in as it is printed, and as it is typed. None uses a component such as x1.
FORMULAS = {
    "xᵀz": "dot(x, z)",
    "exp(−‖x − z‖²)": "exp(-norm(x - z)^2)",
    "(xᵀz)²": "dot(x, z)^2",
    "1": "1",
    "0": "0",
    "‖x‖": "norm(x)",
    "1 − ‖x‖²": "1 - norm(x)^2",
}
_LINEAR, _GAUSSIAN, *_OTHERS = "xᵀz", "exp(−‖x − z‖²)", "(xᵀz)²", "1", "0"
CANDIDATES = {  # the first of each is used unless another choice refutes the formula
    "K": (_LINEAR, _GAUSSIAN, *_OTHERS),
    "K₁": (_LINEAR, _GAUSSIAN, *_OTHERS),
    "K₂": (_GAUSSIAN, _LINEAR, *_OTHERS),
    "f": ("‖x‖", "1 − ‖x‖²"),
}
# Stand-ins are chosen on fixed points, so that dragging the user's points never changes them.
TRIAL_POINTS = 0.75 * np.mgrid[-2:3, -2:3].reshape(2, -1).T


def default_stand_ins(tree: Node) -> dict[str, str]:
    return {name: CANDIDATES[name][0] for name in unknowns_in(tree)}


def refuting_stand_ins(tree: Node) -> dict[str, str] | None:
    """Find stand-ins that give a counterexample, if possible with a value at every trial point."""
    names, partly_defined = unknowns_in(tree), None
    for choice in product(*(CANDIDATES[name] for name in names)):
        stand_ins = dict(zip(names, choice, strict=True))
        gram = Gram.of(substituted(tree, stand_ins), TRIAL_POINTS)
        if gram.counterexample():
            if gram.is_computed:
                return stand_ins
            partly_defined = partly_defined or stand_ins
    return partly_defined


def substituted(tree: Node, stand_ins: Mapping[str, str]) -> Node:
    """Return the formula with each unknown replaced by its stand-in, a key of FORMULAS."""
    args = tuple(substituted(arg, stand_ins) for arg in tree.args)
    if tree.op not in stand_ins:
        return replace(tree, args=args)
    return _applied(read(FORMULAS[stand_ins[tree.op]]), dict(zip("xz", args, strict=False)))


def _applied(tree: Node, arguments: Mapping[str, Node]) -> Node:
    """Return a stand-in with its x and z replaced by the arguments that the unknown was given."""
    if tree.op == "vector":
        return arguments[tree.name]
    return replace(tree, args=tuple(_applied(arg, arguments) for arg in tree.args))
