"""One array of a run, with how finely its numbers were stored."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.array_files import require_sound

MAX_NUMBERS = 50_000_000  # in all the arrays of a run
MAX_ARRAYS = 1_000
DOUBLE, SINGLE = float(np.finfo(np.float64).eps), float(np.finfo(np.float32).eps)
MAX_SLICES = 12  # an axis this short may list separate things, such as one w for each η
_MAX_DENSE = 2_000_000  # a sparse matrix with more cells stays sparse
_MAX_DEPTH = 3  # of dictionaries and structs within each other


@dataclass(frozen=True, eq=False)
class Stored:
    """`values` are 64-bit floats, with no axis of length 1. Only a large matrix can be sparse."""

    name: str
    values: Any
    epsilon: float = DOUBLE  # the precision of the arithmetic that made it
    share: float = 0.0  # printing rounded each number by at most this share of it,
    unit: float = 0.0  # or by at most this much

    def error(self, values: Any) -> Array:
        """How far storing can have moved each of these numbers."""
        sizes = np.nan_to_num(np.abs(values), posinf=0)
        return np.asarray(np.maximum((self.epsilon + self.share) * sizes, self.unit))

    @property
    def relative_error(self) -> float:
        """The same for its largest entry, as a share of that entry."""
        size = np.nan_to_num(abs(self.values).max())
        return float(self.error(size) / size) if size else 0.0

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.values.shape)

    @property
    def is_dense(self) -> bool:
        return isinstance(self.values, np.ndarray)

    @property
    def is_whole(self) -> bool:
        """Whether every entry is a whole number, and small enough for a count or an index."""
        return bool(((self.values == np.round(self.values)) & (abs(self.values) < 1e7)).all())

    @property
    def described(self) -> str:
        size = "×".join(f"{length:,}" for length in self.shape) or "a number"
        return f"{self.name} ({size})"

    def part(self, suffix: str, values: Any) -> "Stored":
        return replace(self, name=self.name + suffix, values=values)

    def slices(self) -> Iterator["Stored"]:
        """The rows, and then the columns, where there are only a few."""
        if len(self.shape) < 2 or not self.is_dense:
            return
        for i in range(self.shape[0] if self.shape[0] <= MAX_SLICES else 0):
            yield self.part(f"[{i}]", self.values[i])
        colons = ":," * (len(self.shape) - 1)
        for i in range(self.shape[-1] if self.shape[-1] <= MAX_SLICES else 0):
            yield self.part(f"[{colons}{i}]", self.values[..., i])


def arrays_in(variables: Mapping[Any, Any]) -> list[Stored]:
    """The numeric arrays among a program's variables. Anything else is passed over."""
    found, total = [], 0
    for each in _walk("", variables, 0):
        found.append(each)
        total += each.values.size
        if total > MAX_NUMBERS:
            raise too_many_numbers()
        if len(found) > MAX_ARRAYS:
            raise InputError(f"The run has over {MAX_ARRAYS:,} arrays. Give only those you need.")
    return found


def too_many_numbers() -> InputError:
    return InputError(
        f"The run holds more than the limit of {MAX_NUMBERS:,} numbers. Save only the features, "
        "the labels and the results, and keep a large matrix sparse."
    )


def _walk(name: str, value: Any, depth: int) -> Iterator[Stored]:
    if isinstance(value, Stored):
        yield value
    elif isinstance(value, Mapping):
        # A dictionary of word counts is not a set of results, and nor is a notebook's `Out`.
        is_record = not depth or (len(value) <= 4 * MAX_SLICES and depth < _MAX_DEPTH)
        for key, member in list(value.items()) if is_record else ():
            if not str(key).startswith("_") and key != "Out":
                yield from _walk(f"{name}.{key}" if name else str(key), member, depth + 1)
    elif issparse(value):
        if value.dtype.kind in "biuf" and max(value.shape) <= MAX_NUMBERS:
            require_sound(name, value)
            is_small = np.prod(value.shape, dtype=float) <= _MAX_DENSE
            matrix = csr_array(value)
            yield _stored(name, matrix.toarray()) if is_small else Stored(name, 1.0 * matrix)
    elif (array := _numeric(value)) is not None:
        yield _stored(name, array)
    elif _is_list(value) and depth < _MAX_DEPTH:
        yield from _walk(name, _by_field(list(value)), depth + 1)


def _is_list(value: Any) -> bool:
    is_cell_array = isinstance(value, np.ndarray) and value.dtype == object and value.ndim > 0
    return (is_cell_array or isinstance(value, list | tuple)) and len(value) > 0


def _by_field(items: list[Any]) -> dict[Any, Any]:
    """Turn a list of (w, b) pairs, or of dictionaries, into one list for each field."""
    first = items[0]
    if isinstance(first, dict) and all(isinstance(each, dict) for each in items):
        return {key: [each.get(key) for each in items] for key in first}
    is_record = isinstance(first, tuple | list) and len(first) <= MAX_SLICES
    if is_record and all(_is_list(each) and len(each) == len(first) for each in items):
        return dict(enumerate(map(list, zip(*items, strict=True))))
    return dict(enumerate(items))


def _numeric(value: Any, depth: int = 0) -> Array | None:
    """The value as an array of real numbers, or None if it is not one."""
    if _is_list(value):
        if not all(isinstance(each, Real) for each in value):
            return _stacked(value, depth + 1) if depth < _MAX_DEPTH else None
        value = np.array(list(value))
    if isinstance(value, Real):
        value = np.array(value)
    if isinstance(value, type) or not hasattr(type(value), "__array__"):
        return None
    try:
        array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError):  # such as a tensor that tracks its gradient
        return None
    return array if array.dtype.kind in "biuf" and array.size else None


def _stacked(items: Any, depth: int) -> Array | None:
    """Stack equally shaped arrays. Some may be columns, and others plain vectors."""
    arrays: list[Array] = []
    for item in items:
        array = _numeric(item, depth)
        if array is None or (arrays and np.squeeze(array).shape != arrays[0].shape):
            return None
        arrays.append(np.squeeze(array))
        if len(arrays) * array.size > MAX_NUMBERS:
            raise too_many_numbers()
    return np.stack(arrays)


def _stored(name: str, array: Array) -> Stored:
    if array.size > MAX_NUMBERS:
        raise too_many_numbers()
    with np.errstate(all="ignore"):
        values = np.squeeze(np.asarray(array, dtype=float))
        if array.dtype.kind == "f" and array.dtype.itemsize < 8:
            return Stored(name, values, float(np.finfo(array.dtype).eps))
        # 32-bit results are often saved as 64-bit ones. Their last 29 bits are then all 0.
        sample = values.ravel()[-5000:]
        fractions = sample[np.isfinite(sample) & (sample * 1024 != np.round(sample * 1024))]
        was_single = len(fractions) > 0 and (fractions.astype(np.float32) == fractions).all()
    return Stored(name, values, SINGLE if was_single else DOUBLE)
