"""Reading a MATLAB workspace without trusting it.

SciPy's reader crashes the whole process on some damaged files, and unpacks without limit. So the
file is first unpacked here, and the type and length of every element in it are checked.
"""

import io
import math
import struct
import zlib
from collections.abc import Iterator
from typing import Any

from scipy.io import loadmat

_HEADER_BYTES, _TAG_BYTES = 128, 8
_MATRIX, _COMPRESSED = 14, 15  # types of element
_DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _STRUCT, _OBJECT, _SPARSE, _LAST_NUMERIC = 1, 2, 3, 5, 15  # classes of matrix
_IS_COMPLEX = 0x800


def read_mat(data: bytes, max_bytes: int) -> dict[str, Any]:
    """The variables of a file in version 5 to 7.

    OverflowError means that it unpacks to over `max_bytes`, and any other that it is damaged.
    """
    order = "<" if data[126:128] == b"IM" else ">"
    plain = io.BytesIO()
    plain.write(data[:_HEADER_BYTES])
    for kind, body in _elements(memoryview(data)[_HEADER_BYTES:], order):
        if kind == _COMPRESSED:
            unpacker, room = zlib.decompressobj(), max_bytes - plain.tell()
            unpacked = unpacker.decompress(body, max(room, 1))
            if not unpacker.eof:
                raise OverflowError if len(unpacked) >= room else ValueError
            ((kind, body),) = _elements(memoryview(unpacked), order)
        if kind != _MATRIX:
            raise ValueError
        if _is_plain_data(body, order):
            plain.write(struct.pack(f"{order}II", kind, len(body)))
            plain.write(body)
    plain.seek(0)
    variables: dict[str, Any] = loadmat(plain, simplify_cells=True)
    return variables


def read_version_4(data: bytes) -> dict[str, Any]:
    """Nothing in such a file is packed, and SciPy reads it in plain Python: it needs no check."""
    variables: dict[str, Any] = loadmat(io.BytesIO(data), squeeze_me=True)
    return variables


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and the bytes of each element in turn."""
    place = 0
    while place < len(data):
        kind, size = struct.unpack_from(f"{order}II", data, place)
        if kind >> 16:  # a short element shares its tag's eight bytes
            kind, size, start, end = kind & 0xFFFF, kind >> 16, place + 4, place + _TAG_BYTES
        else:
            start = place + _TAG_BYTES
            end = start + size + (0 if kind == _COMPRESSED else -size % 8)
        if start + size > min(end, len(data)):
            raise ValueError
        yield kind, data[start : start + size]
        place = end


def _is_plain_data(matrix: memoryview, order: str) -> bool:
    """Check a matrix. Give False if it holds a function or an object, which is passed over."""
    if not len(matrix):
        return True
    elements = list(_elements(matrix, order))
    flags, _ = struct.unpack(f"{order}II", elements[0][1])
    kind = flags & 0xFF
    if kind == _OBJECT or kind > _LAST_NUMERIC:
        return False
    shape = struct.unpack(f"{order}{len(elements[1][1]) // 4}i", elements[1][1])
    count = math.prod(shape)
    if kind in (_CELL, _STRUCT):
        own = 3 if kind == _CELL else 5
        if kind == _STRUCT:
            (name_length,) = struct.unpack(f"{order}i", elements[3][1])
            if len(elements[4][1]) < name_length:
                return False  # it has no fields
            count *= len(elements[4][1]) // name_length
    else:
        is_oversized = kind != _SPARSE and count > len(matrix)
        own, count = (6 if kind == _SPARSE else 4) + bool(flags & _IS_COMPLEX), int(is_oversized)
    types = [each if each == _MATRIX else each in _DATA_TYPES for each, _ in elements]
    if len(shape) < 2 or min(shape) < 0 or len(types) != own + count:
        raise ValueError
    if types != [True] * own + [_MATRIX] * count:
        raise ValueError
    return all(_is_plain_data(body, order) for _, body in elements[own:])
