"""Blanks that are answered on a problem's figure. Each answer can also be written as numbers."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array, flatten
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted, plain
from mlchalk.engine.core.problems import Boundary, Figure, Mistake, Picked, Placed

from .answers import is_finite
from .blanks import Blank, followed
from .reading import read_answer
from .verdict import Diagnosis


def _numbers(text: str, count: int | None, wanted: str) -> Array:
    values = [entry.plain for entry in read_answer(text, [0.5] * (count or 3))]
    is_usable = all(isinstance(value, float) and abs(value) < 1e12 for value in values)
    if not is_usable or len(values) != (count or len(values)):
        raise InputError(wanted)
    return np.array(values, dtype=float)


class PictureBlank(Blank):
    form = "picture"

    def __init__(self, figure: Figure, answer: Any) -> None:
        self.figure, self.answer = figure, answer
        self._low = np.array([figure.x_range[0], figure.y_range[0]], dtype=float)
        self._size = np.array([np.ptp(figure.x_range), np.ptp(figure.y_range)], dtype=float)

    @property
    def wrong(self) -> Sequence[Mistake]:
        mistakes: Sequence[Mistake] = self.answer.mistakes
        return mistakes

    @abstractmethod
    def matches(self, value: Any, wanted: Any) -> bool: ...

    def remark(self, value: Any) -> str:
        """What is wrong with an answer that no known mistake gives."""
        return ""

    def judge(self, text: str) -> Diagnosis:
        value = self.read(text)
        if self.matches(value, self.right):
            return Diagnosis("correct", "Correct.")
        fits = [mistake for mistake in self.wrong if self.matches(value, mistake.value)]
        if not fits:
            return Diagnosis("unexplained", f"Not right.\n{self.remark(value)}".strip())
        message = "\n".join(["Not right.", "This slip gives your answer:", fits[0].advice])
        return Diagnosis("explained", message, tuple((mistake.name,) for mistake in fits))

    def judge_following(self, text: str, earlier: Sequence[Any]) -> Diagnosis | None:
        wanted = followed(self.answer.follows, earlier)
        if wanted is None or not all(is_finite(e) and abs(e) < 1e100 for e in flatten(wanted)):
            return None
        return Diagnosis("correct", "Correct.") if self.matches(self.read(text), wanted) else None

    def _written(self, xy: Array) -> str:
        """A place, to a thousandth of the figure."""
        places = np.ceil(2.5 - np.log10(self._size)).astype(int)
        x, y = (plain(round(float(xy[i]), int(places[i])) + 0.0, 9) for i in (0, 1))
        return f"({x}, {y})"


class PickBlank(PictureBlank):
    answer: Picked

    def __init__(self, figure: Figure, answer: Picked) -> None:
        super().__init__(figure, answer)
        several = "Give their numbers, or write none."
        self.instruction = "Give its number." if answer.is_single else several

    @property
    def right(self) -> frozenset[int]:
        return frozenset(map(int, self.answer.points))

    def typed(self, value: Any) -> str:
        return ", ".join(map(str, sorted(value))) or "none"

    def read(self, text: str) -> frozenset[int]:
        if text.strip(" .").casefold() in ("none", "{}", "∅"):
            return frozenset()
        count = len(self.figure.points)
        wanted = f"Give the numbers of points, from 1 to {count}."
        numbers = _numbers(text.replace(",", ", "), None, wanted)  # 1,3 is two points
        if not np.isin(numbers, range(1, count + 1)).all():
            raise InputError(wanted)
        return frozenset(map(int, numbers))

    def matches(self, value: Any, wanted: Any) -> bool:
        return bool(value == set(wanted))

    def remark(self, value: frozenset[int]) -> str:
        if self.answer.is_single:
            return "" if len(value) == 1 else "Give exactly one point."
        extra, missing = len(value - self.right), len(self.right - value)
        remarks = [f"{counted(extra, 'point')} of yours should be left out."] if extra else []
        return " ".join(
            [
                *remarks,
                *([f"{counted(missing, 'point is', 'points are')} missing."] if missing else []),
            ]
        )


class PlaceBlank(PictureBlank):
    answer: Placed
    instruction = "Mark it, and give its two coordinates."

    @property
    def right(self) -> Array:
        return np.array(self.answer.at, dtype=float)

    def typed(self, value: Any) -> str:
        return self._written(np.asarray(value, dtype=float))

    def read(self, text: str) -> Array:
        return _numbers(text, 2, "Give the two coordinates of one point, such as (1, -2).")

    def matches(self, value: Any, wanted: Any) -> bool:
        return bool(
            np.hypot(*np.subtract(value, np.asarray(wanted, float)) / self._size)
            <= self.answer.within
        )


class LineBlank(PictureBlank):
    answer: Boundary
    instruction = "Draw it, and give two points on it."

    @property
    def right(self) -> Array:
        return np.array(self.answer.line, dtype=float)

    def _scaled(self, line: Any) -> tuple[Array, float]:
        """The unit normal and the offset of a line, where the figure is the unit square."""
        weights, c = np.array(line[:2], dtype=float), float(line[2])
        length = np.hypot(*weights * self._size)
        return weights * self._size / length, float((c + weights @ self._low) / length)

    def _ends_in_square(self, line: Any) -> Array:
        """Where a line enters and leaves the figure (2, 2). One that misses it is cut short."""
        normal, offset = self._scaled(line)
        along, foot = np.array([normal[1], -normal[0]]), 0.5 - (normal.sum() / 2 + offset) * normal
        is_used = np.abs(along) > 1e-9
        limits = np.sort(np.array([-foot, 1 - foot])[:, is_used] / along[is_used], axis=0)
        first, last = limits[0].max(), limits[1].min()
        return np.asarray(
            foot + np.outer((first, last) if last - first > 0.1 else (-0.5, 0.5), along)
        )

    def ends(self, line: Any) -> Array:
        """Two points (2, 2) of a line, at the edges of the figure."""
        return np.asarray(self._low + self._size * self._ends_in_square(line))

    def typed(self, value: Any) -> str:
        return self.through(self.ends(value))

    def through(self, points: Array) -> str:
        """The line through two points (2, 2), as it is typed."""
        return ", ".join(map(self._written, points))

    def points(self, text: str) -> Array:
        """The two points (2, 2) that were typed."""
        wanted = "Give two points on the line, such as (0, 1), (2, 3)."
        return _numbers(text, 4, wanted).reshape(2, 2)

    def read(self, text: str) -> Array:
        (x1, y1), (x2, y2) = self.points(text)
        if (x1, y1) == (x2, y2):
            raise InputError("The two points are the same, so they give no line.")
        return np.array([y1 - y2, x2 - x1, x1 * y2 - x2 * y1])

    def matches(self, value: Any, wanted: Any) -> bool:
        if np.hypot(*wanted[:2]) < 1e-100:  # weights of zero give no line
            return False
        normal, offset = self._scaled(value)
        return bool(
            np.abs(self._ends_in_square(wanted) @ normal + offset).max() <= self.answer.within
        )

    def remark(self, value: Array) -> str:
        is_parallel = abs(self._scaled(value)[0] @ self._scaled(self.right)[0]) > np.cos(0.05)
        return "Its direction is right, and its position is not." if is_parallel else ""
