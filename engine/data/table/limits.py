"""How large a table can be. Numbers are held in far less room than text."""

from mlchalk.engine.core.errors import InputError

MAX_ROWS = 100_000
MAX_NUMBERS = 45_000_000
MAX_CELLS = 3_000_000  # that are held as text
MAX_TEXT_BYTES = 64 * 2**20  # of a file that is read cell by cell


def require_few_numbers(rows: int, columns: int) -> None:
    if max(rows, columns) > MAX_ROWS or rows * columns > MAX_NUMBERS:
        raise InputError(
            f"its {rows:,} rows and {columns:,} columns are past the limit of {MAX_ROWS:,} of "
            f"either, or {MAX_NUMBERS:,} numbers."
        )
