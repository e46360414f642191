"""A user's rows of two-valued features, and the table estimated from them."""

import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.kinds import ListOf, Text
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.data.table.columns import Needs, choose
from mlchalk.engine.data.table.kind import TableKind
from mlchalk.engine.data.table.labels import categories, read_classes

from .distribution import MAX_FEATURES, MISSING, Distribution

if TYPE_CHECKING:
    from mlchalk.engine.data.table.sheet import Sheet

MAX_ROWS = 100_000
_MARKS = "01?"
_TEXT = Text(10_000)


class Tally(NamedTuple):
    """Each distinct row, with its label and how often it occurs."""

    rows: Array
    labels: Array
    counts: Array


@dataclass(frozen=True)
class Records:
    """The label is the last column, of `rows`, `names` and `values` alike."""

    rows: tuple[str, ...]  # a character a cell: 0, 1, or ? where a feature is missing
    names: tuple[str, ...]
    values: tuple[tuple[str, ...], ...]  # what the file calls 0 and 1
    origin: str = ""

    @property
    def features(self) -> int:
        return len(self.names) - 1

    @cached_property
    def tally(self) -> Tally:
        found = Counter(self.rows)
        marks = np.frombuffer("".join(found).encode(), np.uint8).reshape(len(found), -1)
        cells = np.where(marks == ord("?"), MISSING, marks - ord("0"))
        return Tally(cells[:, :-1], cells[:, -1], np.array(list(found.values())))

    @cached_property
    def counts(self) -> list[list[list[int]]]:
        """`counts[y][i][v]` rows of class y have the value v (0, 1 or missing) in feature i."""
        rows, labels, counts = self.tally
        return [
            np.column_stack([(counts * (labels == y)) @ (rows == v) for v in range(3)]).tolist()
            for y in (0, 1)
        ]

    def class_size(self, y: int) -> int:
        return sum(self.counts[y][0])

    def estimated(self, smoothing: Fraction) -> Distribution:
        """A missing cell is skipped for its own feature only. The prior is not smoothed."""
        zero, one = (
            tuple(self._chance(y, i, smoothing) for i in range(self.features)) for y in (0, 1)
        )
        return Distribution(Fraction(self.class_size(1), len(self.rows)), one, zero)

    def _chance(self, y: int, feature: int, alpha: Fraction) -> Fraction:
        zeros, ones, _ = self.counts[y][feature]
        if not zeros + ones + alpha:
            raise InputError(
                f"{quoted(self.names[feature])} is missing in every row of class "
                f"{quoted(self.values[-1][y])}, so its estimate is 0/0. Keep smoothing above 0."
            )
        return (ones + alpha) / (zeros + ones + 2 * alpha)


class RecordData(TableKind[Records | None]):
    needs = Needs(range(1, MAX_FEATURES + 1), "classes")

    def parse(self, raw: Any) -> Records | None:
        if raw is None:
            return None
        records = raw if isinstance(raw, Records) else self._from_json(raw)
        if len(records.rows) > MAX_ROWS:
            raise _too_many(len(records.rows))
        for y in (0, 1):
            if not records.class_size(y):
                raise InputError(
                    f"A class is missing: every row has {quoted(records.names[-1])} = "
                    f"{quoted(records.values[-1][1 - y])}. Naive Bayes needs rows of both classes."
                )
        return records

    def _from_json(self, raw: Any) -> Records:
        if not isinstance(raw, dict) or not isinstance(rows := raw.get("rows"), list) or not rows:
            raise self.refuse(raw)
        names = ListOf(_TEXT, 2, MAX_FEATURES + 1).parse(raw.get("names"))
        values = ListOf(ListOf(_TEXT, 2, 2), len(names), len(names)).parse(raw.get("values"))
        is_row = re.compile(f"[01?]{{{len(names) - 1}}}[01]").fullmatch
        if not all(isinstance(row, str) and is_row(row) for row in rows):
            raise self.refuse(raw)
        return Records(tuple(rows), names, values, _TEXT.parse(raw.get("origin", "")))

    def dump(self, value: Records | None) -> dict[str, Any] | None:
        if value is None:
            return None
        return {
            "rows": list(value.rows),
            "names": list(value.names),
            "values": [list(pair) for pair in value.values],
            "origin": value.origin,
        }

    def describe(self) -> str:
        return f"null, or up to {MAX_ROWS:,} rows of two-valued columns, loaded with --data"

    def text(self, value: Records | None) -> str:
        if value is None:
            return "none: the table is typed"
        missing = sum(counts[MISSING] for of_class in value.counts for counts in of_class)
        skipped = missing and f"{counted(missing, 'missing cell')} skipped, feature by feature"
        return "; ".join(
            filter(None, (counted(len(value.rows), "row"), value.origin, skipped or ""))
        )

    def table(self, value: Records | None) -> Table:
        if value is None:
            raise InputError("There is no data to export: this table was typed. Open a file first.")

        def row(index: int) -> list[str]:
            cells = zip(value.rows[index], value.values, strict=True)
            return [(*pair, "?")[_MARKS.index(mark)] for mark, pair in cells]

        return Table("Data", value.names, Rows(len(value.rows), row), given=True)

    def from_sheet(self, sheet: "Sheet", columns: Columns) -> Records | None:
        from mlchalk.engine.data.table import selection

        if len(sheet.rows) > MAX_ROWS:
            raise _too_many(len(sheet.rows))
        chosen = choose(sheet, columns, self.needs)
        assert chosen.label is not None
        for column in chosen.features:
            _require_two_values(sheet, column)
        read = [read_classes(sheet, column) for column in chosen.features]
        read.append(read_classes(sheet, chosen.label, columns.positive))
        signs = np.column_stack([each.indices for each in read])
        labelled = signs[signs[:, -1] >= 0]
        if not len(labelled):
            raise InputError(f"{sheet.name} is empty, once rows with no label are left out.")
        records = Records(
            tuple(map("".join, np.array(["0", "1", "?"])[labelled].tolist())),
            tuple(sheet.header[column] for column in (*chosen.features, chosen.label)),
            tuple(tuple(name.replace("−", "-") for name in each.names) for each in read),
            selection.provenance(sheet, chosen, len(signs) - len(labelled)),
        )
        return self.parse(records)


def _too_many(rows: int) -> InputError:
    return InputError(f"{rows:,} rows are too many: the limit is {MAX_ROWS:,}.")


def _require_two_values(sheet: "Sheet", column: int) -> None:
    from mlchalk.engine.data.table import cells

    found = categories(sheet, column)
    if len(found) > 2:
        keys = [cells.category(text) for text in sheet.column(column)]
        rarest = min(found, key=Counter(keys).__getitem__)
        raise sheet.fault(
            keys.index(rarest),
            column,
            f"is one of {len(found):,} values in its column, and Naive Bayes here takes features "
            "with two. Mend it, or choose other columns.",
        )
