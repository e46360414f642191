"""A table from the arrays of a MATLAB or numpy file: a matrix of features, and a vector of labels.

Shapes decide what each array is. Names only tell a test set from a training set, and break ties.
"""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError, listed, quoted
from mlchalk.engine.core.numerals import lowered
from mlchalk.engine.data.array_files import require_sound

from .by_column import ByColumn, Column, one_hot_classes
from .limits import require_few_numbers
from .sheet import Sheet

Arrays = dict[str, Any]  # each is dense or sparse, and has no axis of length 1
_TEST = re.compile(r"test|tst|(^|[_.]|^[xy])te$|^[xy]_?t$", re.IGNORECASE)
_VALIDATION = re.compile(r"val(?!ue)|(^|[_.]|^[xy])(cv|dev)", re.IGNORECASE)
_LABEL = re.compile(r"(^|[_.]|train|test)[yt]($|[_.\d]|tr|te|val)|label|target|class|gnd", re.I)
_FEATURES = re.compile(r"(^|[_.]|train|test)x($|[_.\d]|tr|te|val)|data|fea|input|image", re.I)
_NAMES = re.compile(r"name|column|header", re.IGNORECASE)


def arrays_sheet(variables: Mapping[str, Any], name: str, *, transposed: bool = False) -> Sheet:
    return sheet_and_unused(variables, name, transposed=transposed)[0]


def sheet_and_unused(
    variables: Mapping[str, Any], name: str, *, transposed: bool = False
) -> tuple[Sheet, list[str]]:
    """The table, with any test set that the file holds, and the variables that play no part."""
    everything = dict(_flattened(variables))
    arrays = {key: value for key, value in everything.items() if value.ndim}
    test = {key: value for key, value in arrays.items() if _TEST.search(key)}
    held = {k: value for k, value in arrays.items() if k not in test and _VALIDATION.search(k)}
    train = {key: value for key, value in arrays.items() if key not in test and key not in held}
    parts = [part for part in (train, test, held) if any(map(_is_numeric, part.values()))]
    if not parts and len(arrays) == 1 and next(iter(arrays.values())).ndim == 1:
        parts = [arrays]  # a file of labels may hold only words
    if not parts:
        raise InputError(
            "it holds no array of numbers. In MATLAB, make a table into one with table2array."
        )
    sheet, used = _table(parts[0], name, transposed)
    if parts[1:]:
        second, also = _table(parts[1], name, transposed)
        if sheet.label is None and second.label is not None:  # as in anomaly detection
            unlabelled = {key: value for key, value in parts[1].items() if key != also[-1]}
            second, also = _table(unlabelled, name, transposed)
        lacks_labels = sheet.label is not None and second.label is None
        if _feature_count(second) == _feature_count(sheet) and not lacks_labels:
            sheet, used = replace(sheet, test=replace(second, has_header=False)), used + also
    unused = [key for key in everything if key not in used and not _NAMES.search(key)]
    notes = [f"passed over: {listed(unused, 6)}"] if unused else []
    return replace(sheet, notes=(*sheet.notes, *notes)), unused


def _feature_count(sheet: Sheet) -> int:
    return len(sheet.header) - len(sheet.ignored) - (sheet.label is not None)


def _flattened(variables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The arrays of numbers or of words, including those that are fields of a struct."""
    for key, value in variables.items():
        name = f"{prefix}{key}"
        if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
            value = {field: _stacked([each.get(field) for each in value]) for field in value[0]}
        if isinstance(value, np.ndarray) and value.dtype.names:
            value = {field: value[field] for field in value.dtype.names}
            yield from _flattened(value, f"{name}." if len(variables) > 1 else "")
        elif isinstance(value, Mapping):
            yield from _flattened(value, f"{name}.") if name.count(".") < 3 else ()
        elif hasattr(value, "toarray"):
            require_sound(name, value)
            if value.ndim == 2 and min(value.shape) > 1:
                yield name, value
            else:
                require_few_numbers(max(value.shape), 1)
                yield name, np.squeeze(value.toarray())
        elif isinstance(value, np.ndarray | int | float) and not name.startswith("__"):
            array = np.squeeze(value)
            if array.dtype == object and all(isinstance(each, str) for each in array.flat):
                array = array.astype(str)
            if array.dtype.kind == "c":
                raise InputError(f"{quoted(name)} holds complex numbers.")
            if array.nbytes and array.dtype.kind in "biufUS":
                yield name, array


def _stacked(values: list[Any]) -> Array | None:
    """One field of an array of structs, if it has one shape throughout."""
    try:
        return np.array(values)
    except ValueError:
        return None


def _is_numeric(array: Any) -> bool:
    return bool(array.dtype.kind in "biuf")


def _table(arrays: Arrays, name: str, transposed: bool) -> tuple[Sheet, list[str]]:
    """One set of examples, and the names of the arrays that it is made from."""
    matrices = [key for key, value in arrays.items() if value.ndim > 1 and _is_numeric(value)]
    vectors = {
        key: value for key, value in arrays.items() if value.ndim == 1 and not _NAMES.search(key)
    }
    if not matrices:
        return _of_vectors(vectors or arrays, name)
    lengths = {len(vector) for vector in vectors.values()}

    def rank(key: str) -> tuple[bool, bool, int]:
        shape = arrays[key].shape
        is_named = bool(_FEATURES.search(key)) and not _LABEL.search(key)
        return is_named, bool(lengths & {shape[0], shape[-1]}), math.prod(shape)

    chosen = max(matrices, key=rank)
    matrix, shape = arrays[chosen], arrays[chosen].shape
    for key in matrices:
        is_dense = isinstance(arrays[key], np.ndarray)
        for each in (arrays[key], arrays[key].T) if key != chosen and is_dense else ():
            is_suited = each.ndim == 2 and len(each) in (shape[0], shape[-1])
            if is_suited and (classes := one_hot_classes(each)) is not None:
                vectors.setdefault(key, classes)
    named = [key for key in vectors if _LABEL.search(key)]
    lengths = {len(vectors[key]) for key in named or vectors}
    if named and not lengths & {shape[0], shape[-1]}:
        raise InputError(
            f"{quoted(chosen)} is {' × '.join(f'{n:,}' for n in shape)}, but {quoted(named[0])} "
            f"has {len(vectors[named[0]]):,} labels. Each example needs one."
        )
    is_settled = (shape[0] in lengths) != (shape[-1] in lengths)
    by_columns = shape[-1] in lengths if is_settled else transposed
    count = shape[-1 if by_columns else 0]
    require_few_numbers(count, math.prod(shape) // count)
    dense = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    features = dense.reshape(-1, count) if by_columns else dense.reshape(count, -1).T
    columns: list[Column] = list(np.ascontiguousarray(features, dtype=float))
    beside = [key for key in vectors if len(vectors[key]) == count]
    beside.sort(key=lambda key: key in named)  # the label comes last
    titles = [v for k, v in arrays.items() if _NAMES.search(k) and not _LABEL.search(k)]
    titles = [_column(v) for v in titles if v.shape == (len(columns),) and not _is_numeric(v)]
    header = titles[0] if titles else [f"x{lowered(j + 1)}" for j in range(len(columns))]
    notes = [f"features from {quoted(chosen)}"] if len(arrays) > 1 else []
    notes += [f"labels from {quoted(key)}" for key in beside[-1:]]
    if by_columns:
        notes.append("each column is an example")
    width = len(columns) + len(beside)
    sheet = Sheet(
        name,
        (*header, *beside),
        ByColumn([*columns, *(_column(vectors[key]) for key in beside)]),
        list(range(1, count + 1)),
        has_header=bool(titles),
        notes=tuple(notes),
        label=width - 1 if beside else None,
        ignored=frozenset(range(len(columns), width - 1)),
    )
    return sheet, [chosen, *beside]


def _of_vectors(vectors: Arrays, name: str) -> tuple[Sheet, list[str]]:
    """With no matrix, each of the longest vectors is a column."""
    count = max(len(vector) for vector in vectors.values())
    keys = [key for key, vector in vectors.items() if vector.shape == (count,)]
    require_few_numbers(count, len(keys))
    labels = [j for j, key in enumerate(keys) if _LABEL.search(key)] if keys[1:] else []
    rows = ByColumn([_column(vectors[key]) for key in keys])
    numbers, label = list(range(1, count + 1)), labels[-1] if labels else None
    has_header = not any(re.fullmatch(r"arr_\d+", key) or _TEST.search(key) for key in keys)
    return Sheet(name, tuple(keys), rows, numbers, has_header and len(keys) > 1, label=label), keys


def _column(vector: Array) -> Column:
    if _is_numeric(vector):
        return vector.astype(float)
    # Decoded here, since numpy fails on a damaged character.
    encoding = "utf-8" if vector.dtype.kind == "S" else "utf-32-le"
    data, size = vector.astype(vector.dtype.newbyteorder("<")).tobytes(), vector.itemsize
    cells = (data[start : start + size] for start in range(0, len(data), size))
    return [cell.decode(encoding, "replace").strip("\0 ") for cell in cells]
