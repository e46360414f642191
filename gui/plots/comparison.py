"""A plot of a student's curve over the right one."""

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.data.dataset import Dataset

from .axis import Axis
from .layer_style import class_style
from .lines import Curve, Line
from .plot import Plot
from .shapes import Dots

Points = tuple[ArrayLike, ArrayLike]  # x and y


class ComparisonPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Your curve and the right one", "x", "y")
        self.right = Curve(self, "right", role="good", width=4.5, opacity=0.55)
        self.yours = Curve(self, "yours", role="probe", dash="dash", width=2.2)
        self._parting = Line(self, "first difference", role="bad", dash="dot", width=1.5)
        self._dots = [Dots(self, **class_style(index)) for index in (0, 1)]

    def show_steps(self, right: ArrayLike, yours: ArrayLike, first: int, parts_at: int) -> None:
        """Two sequences from step `first` on, which differ from step `parts_at`."""
        is_positive = bool((np.append(right, yours) > 0).all())
        ours, theirs = ((first + np.arange(np.size(each)), each) for each in (right, yours))
        axes = Axis("step", whole=True), Axis("value", log=is_positive)
        self.show_curves("Your curve and the right one", *axes, ours, theirs)
        self._parting.vertical(parts_at)

    def show_curves(
        self,
        title: str,
        x: Axis,
        y: Axis,
        right: Points,
        yours: Points,
        data: Dataset | None = None,
    ) -> None:
        self.set_title(title)
        self.set_axes(x, y)
        self.square = data is not None and bool(data.classes)
        self.right.set(*right)
        self.yours.set(*yours)
        self._parting.hide()
        self.set_note("" if np.isfinite(yours[1]).any() else "yours gives no curve here")
        xy = data.xy if data is not None else np.empty((0, 2))
        groups = data.target if data is not None and data.classes else np.ones(len(xy))
        for index, dots in enumerate(self._dots):
            dots.update_style(f"y = {data.classes[index]}" if self.square and data else "data")
            dots.at(xy[groups == index])
        across, up = (np.append(right[axis], xy[:, axis]) for axis in (0, 1))
        # A curve that runs away may leave the plot, so that the right one keeps its shape.
        middle, reach = (
            np.nanmean(up),
            3 * max(np.nanmax(up) - np.nanmin(up), np.nanmax(np.abs(up)) / 3),
        )
        theirs = np.asarray(yours[1], dtype=float)
        theirs = theirs[np.isfinite(theirs)]
        distances = np.abs(theirs - middle)
        if distances.size and distances.min() > reach:  # but some of it must be in sight
            reach = np.median(distances)
        self.fit(
            across, np.append(up, theirs if y.log else theirs.clip(middle - reach, middle + reach))
        )
        self.reset_view()
