"""From a file's bytes to a table, in whichever format the bytes show it to be."""

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.array_files import variables_in
from mlchalk.engine.data.compression import MAX_BYTES, decompressed
from mlchalk.engine.data.decoding import decode

from . import transposing
from .arff import arff_sheet, is_arff
from .from_arrays import arrays_sheet
from .libsvm import is_libsvm, libsvm_sheet
from .sheet import Sheet, parse_sheet


def sheet_of(
    data: bytes, name: str, *, transposed: bool = False, holds_messages: bool = False
) -> Sheet:
    data = decompressed(data, name)
    start = decode(data[:200_000]).lstrip("\ufeff") if len(data) > 4 else ""
    try:
        if (variables := variables_in(data, name, MAX_BYTES)) is not None:
            return arrays_sheet(variables, name, transposed=transposed)
        read = arff_sheet if is_arff(start) else libsvm_sheet if is_libsvm(start) else None
        if read and transposed:
            raise InputError("its format has one example to a row, so it cannot be transposed.")
        if read:
            return read(data, name)
    except InputError as error:
        raise InputError(f"Cannot read {name}: {error}") from error
    sheet = parse_sheet(data, name, holds_messages=holds_messages)
    return transposing.transposed(sheet) if transposed else sheet
