"""The settings: a hypothesis class, the inputs that it labels, and one chosen labelling."""

from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.kinds import Choice, Integer, Text
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind

from .thresholds import MAX_LISTED_BITS, MAX_SEARCHED_BITS

MAX_POINTS = 10
CLASSES = {
    "boolean": "All boolean functions",
    "threshold": "Linear threshold functions",
    "intervals": "Intervals",
    "half-planes": "Half-planes",
    "rectangles": "Axis-aligned rectangles",
}


def _check_labels(text: str) -> None:
    if set(text) - {"0", "1"}:
        raise InputError(f"{quoted(text)} is not a labelling: write only 0s and 1s, as in 0110.")


@dataclass(frozen=True)
class State(Settings):
    """The settings of the topic. The truth table and the labelling are strings of 0s and 1s."""

    hypotheses: str = setting("boolean", Choice(CLASSES), "Class", "The hypothesis class H")
    bits: int = setting(
        2,
        Integer(1, 1000, (1, 16)),
        "Bits n",
        "How many bits an input has",
        when=lambda state: state.on_cube,
    )
    truth_table: str = setting(
        "0110",
        Text(2**MAX_SEARCHED_BITS, _check_labels),
        "Truth table",
        "The label of each input, in binary order. Only the first six bits affect the label",
        when=lambda state: state.on_cube,
    )
    show: str = setting(
        "gallery",
        Choice({"gallery": "Every function", "counts": "Counts against n"}),
        "Show",
        "Every function, for up to four bits, or how their number grows with n",
        when=lambda state: state.on_cube and state.bits <= MAX_LISTED_BITS,
    )
    points: Dataset = setting(
        Dataset.of([(-1, -0.7), (1.2, -0.5), (0, 1)]),
        DatasetKind("plain", MAX_POINTS),
        "Points",
        "The points to be labelled. Intervals use only the first coordinate",
        place="view",
        when=lambda state: not state.on_cube,
    )
    labelling: str = setting(
        "101",
        Text(MAX_POINTS, _check_labels),
        "Labelling",
        "The label of each point in turn, 0 or 1",
        when=lambda state: not state.on_cube,
    )

    @property
    def on_cube(self) -> bool:
        """Whether the inputs are the corners of the cube {0, 1}ⁿ, and not points in the plane."""
        return self.hypotheses in ("boolean", "threshold")

    @property
    def shows_growth(self) -> bool:
        """Whether the tab plots how the counts grow, as it always does for points in the plane."""
        return not self.on_cube or self.show == "counts" or self.bits > MAX_LISTED_BITS

    @property
    def table_bits(self) -> int:
        """How many of the bits the truth table covers."""
        return min(self.bits, MAX_SEARCHED_BITS)

    def validated(self, changed: frozenset[str]) -> Self:
        return self._with_whole_table(changed)._with_every_point_labelled(changed)

    def _with_whole_table(self, changed: frozenset[str]) -> Self:
        table, rows = self.truth_table, 2**self.table_bits
        if len(table) == rows:
            return self
        if "truth_table" not in changed:
            # Keep the same function: a new last bit is ignored, and a dropped one is taken as 0.
            resized = "".join(table[x * len(table) // rows] for x in range(rows))
            return replace(self, truth_table=resized)
        if "bits" in changed or len(table) < 2 or len(table).bit_count() != 1:
            raise InputError(
                f"The truth table (truth_table) needs {rows} labels, one for each input, and "
                f"this has {len(table)}."
            )
        return replace(self, bits=len(table).bit_length() - 1)

    def _with_every_point_labelled(self, changed: frozenset[str]) -> Self:
        m = len(self.points)
        if "labelling" in changed and len(self.labelling) != m:
            raise InputError(
                f"The labelling (labelling) needs one label for each point: {m}, and not "
                f"{len(self.labelling)}."
            )
        return replace(self, labelling=self.labelling[:m].ljust(m, "0"))

    def on_data_loaded(self) -> Self:
        return replace(self, hypotheses="half-planes") if self.on_cube else self
