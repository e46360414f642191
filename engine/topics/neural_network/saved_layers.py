"""The ways in which a run's arrays can make up one layer's matrix, of weights or of gradients."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.runs.run import Role, Run
from mlchalk.engine.runs.stored import Stored

from .weights import MAX_HIDDEN_LAYERS

_GRADIENT = re.compile(r"grad|nabla|(^|\.)(d|g|delta)_?(w|b|theta)|(^|\.)d\w*_?d[wb]|(^|\.)g\d")
_MATRIX = re.compile(r"(^|[._dg])w(s|[^a-z]|$|h|o)|weight|theta|coef")
_BIAS = re.compile(r"(^|[._dg])b(s|[^a-z]|$|h|o)|bias|intercept")


class Roles(NamedTuple):
    """The arrays that can hold one layer's matrix."""

    matrix: Role
    bias: Role
    is_gradient: bool


def _roles(number: int, is_gradient: bool) -> Roles:
    d, of = ("d", "the gradient of ") if is_gradient else ("", "")
    return Roles(
        Role(f"{d}W{number}", f"{of}layer {number}'s weights", f"{d}w{number}"),
        Role(f"{d}b{number}", f"{of}layer {number}'s biases", f"{d}b{number}"),
        is_gradient,
    )


WEIGHTS, GRADIENTS = (
    [_roles(number, is_gradient) for number in range(1, MAX_HIDDEN_LAYERS + 2)]
    for is_gradient in (False, True)
)


class Layout(NamedTuple):
    """How a program stores its layers. It is the same for all of them, and for their gradients."""

    bias: Literal["apart", "first", "last", "none"]
    is_transposed: bool

    @property
    def text(self) -> str:
        bias = f", with the bias {self.bias}" if self.bias in ("first", "last") else ""
        return f"one unit in each {'column' if self.is_transposed else 'row'}{bias}"


LAYOUTS = [Layout(*each) for each in product(("apart", "first", "last", "none"), (False, True))]  # type: ignore[arg-type]


class Saved(NamedTuple):
    """One reading of a layer."""

    matrix: Stored
    bias: Stored | None
    values: Array  # (units, 1 + inputs), with the bias first, which is 0 if there is none
    is_named: bool  # whether the names say that this is what it is taken for

    @property
    def arrays(self) -> list[Stored]:
        return [self.matrix, *([self.bias] if self.bias else [])]

    @property
    def names(self) -> set[str]:
        return {each.name for each in self.arrays}

    @property
    def has_own_bias(self) -> bool:
        """Whether the bias is named just as the matrix is, as b1 is for W1 and not for W1_start."""
        stems = {re.sub("weights?|bias(es)?|[wb]", "", name.lower()) for name in self.names}
        return self.bias is not None and len(stems) == 1

    def take(self, run: Run, roles: Roles, layout: Layout) -> None:
        run.take(roles.matrix, self.matrix, layout.text if len(self.matrix.shape) == 2 else "")
        if self.bias:
            run.take(roles.bias, self.bias)


def _numbers(stored: Stored) -> list[str]:
    return re.findall(r"\d+", stored.name)


def _with_shape(
    run: Run, role: Role, shape: tuple[int, ...], usual: re.Pattern[str], is_gradient: bool
) -> tuple[list[Stored], bool]:
    """The arrays that fit, and whether their names say so. Those that do hide the others."""
    squeezed, fitting = tuple(n for n in shape if n != 1), []
    for each in run.candidates(role):
        name = each.name.lower()
        # A row of some matrix is not a layer, but an entry of a list of layers is.
        is_part = "[" in name and (re.search(r":|\d\[", name) or not usual.search(name))
        if each.shape == squeezed and np.isfinite(each.values).all():
            if role.name in run.chosen:
                return [each], True
            if not is_part and (is_gradient or not _GRADIENT.search(name)):
                fitting.append(each)
    wanted = _GRADIENT if is_gradient else usual
    named = [each for each in fitting if wanted.search(each.name.lower())]
    other = _MATRIX if usual is _BIAS else _BIAS
    named = [
        each
        for each in named
        if usual.search(each.name.lower()) or not other.search(each.name.lower())
    ]
    plain = [each for each in fitting if squeezed or not (each.is_whole and each.values)]
    return named or plain, bool(named)


def readings(run: Run, roles: Roles, shape: tuple[int, int], layout: Layout) -> Iterator[Saved]:
    """Each way to read a matrix of this shape, the likeliest first."""
    units, columns = shape[0], shape[1] - (layout.bias in ("apart", "none"))
    stored_shape = (columns, units) if layout.is_transposed else (units, columns)
    matrices, is_named = _with_shape(run, roles.matrix, stored_shape, _MATRIX, roles.is_gradient)
    biases, is_bias_named = _with_shape(run, roles.bias, (units,), _BIAS, roles.is_gradient)
    for matrix in sorted(matrices, key=lambda each: not run.is_named(roles.matrix, each)):
        values = matrix.values.reshape(stored_shape)
        values = values.T if layout.is_transposed else values
        if layout.bias == "none":
            yield Saved(matrix, None, np.column_stack([np.zeros(units), values]), is_named)
        elif layout.bias != "apart":
            yield Saved(matrix, None, np.roll(values, layout.bias == "last", axis=1), is_named)
        else:
            partners = [each for each in biases if _numbers(each) == _numbers(matrix)]
            for bias in (is_bias_named and partners) or biases:
                if bias is not matrix:
                    joined = np.column_stack([bias.values.reshape(units), values])
                    yield Saved(matrix, bias, joined, is_named and is_bias_named)


def distinct(layers: tuple[Saved, ...]) -> bool:
    """Whether no array is used twice."""
    names = [name for layer in layers for name in layer.names]
    return len(set(names)) == len(names)


def multiple(values: Array, wanted: Array, share: float) -> float | None:
    """The factor, other than 0, by which `values` is `wanted` to within this share, if any."""
    overlap = float(np.vdot(values, wanted))
    if not overlap:
        return None
    factor = overlap / float(np.vdot(wanted, wanted))
    fits = np.abs(values - factor * wanted).max() <= min(0.01, share) * np.abs(values).max()
    return factor if fits else None
