"""LIBSVM's format: on each line a label, and then index:value for each feature that is not 0."""

import io
import re
from itertools import islice

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.decoding import decode

from .by_column import ByColumn
from .limits import MAX_ROWS, require_few_numbers
from .sheet import Sheet

_LINE = re.compile(r"\s*[^\s:,;]+(\s+qid:\d+)?(\s+\d+:[-+.\deE]+)+\s*(#.*)?")
_PAIR = r"[0-9]{1,9}:[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_PAIRS = re.compile(rf"(?:{_PAIR}(?:\s+|$))*+")


def is_libsvm(start: str) -> bool:
    lines = (line for line in start.splitlines() if len(line.split(None, 1)) > 1)
    sample = list(islice((line for line in lines if not line.startswith("#")), 200))
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in sample) > len(sample)


def libsvm_sheet(data: bytes, name: str) -> Sheet:
    """With the label last, so that column n is feature n."""
    numbers, labels, rows = [], [], []
    low, high = 1, 1
    for number, line in enumerate(io.StringIO(decode(data).lstrip("\ufeff"), None), 1):
        checkpoint()
        if words := re.sub(r"\sqid:\d+", "", line.partition("#")[0], count=1).split(None, 1):
            numbers.append(number)
            labels.append(words[0])
            rows.append(pairs := _pairs("".join(words[1:]), number))
            low, high = int(pairs[0].min(initial=low)), int(pairs[0].max(initial=high))
            if len(rows) > MAX_ROWS:
                raise InputError(f"it is past the limit of {MAX_ROWS:,} rows.")
            require_few_numbers(len(rows), high - low + 1)
    matrix = np.zeros((high - low + 1, len(rows)))
    for i, (indices, values) in enumerate(rows):
        matrix[indices.astype(int) - low, i] = values
    header = (*(f"feature {index}" for index in range(low, high + 1)), "label")
    return Sheet(
        name, header, ByColumn([*matrix, labels]), numbers, label=len(matrix), is_sparse=True
    )


def _pairs(text: str, number: int) -> Array:
    """The indices and the values (2, m) on one line."""
    if not _PAIRS.fullmatch(text):
        fault = next(pair for pair in text.split() if not re.fullmatch(_PAIR, pair))
        raise InputError(f"row {number} has {quoted(fault, 40)} where index:value should be.")
    return np.array(text.replace(":", " ").split(), dtype=float).reshape(-1, 2).T
