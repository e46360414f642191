"""The base of everything drawn on a plot: made once, then `set` with each new result."""

from dataclasses import replace
from itertools import chain, count
from typing import Any, Unpack

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from .coordinates import CoordinateView
from .layer_style import LayerStyle, LayerStyleOptions
from .pyqtgraph_adapter import PixelItem


class Layer:
    """One kind of thing drawn on a plot, such as a curve or a set of dots, in one style.

    A subclass has a `set` method that passes its data to `store`. The plot later calls `place`
    with that data, to update a graphics item. If the item is an `Overlay`, Qt then calls `paint`.

    A layer with a `name` is in the legend. One that is `given` is part of the question: it stays
    when answers are concealed or there is no result. A greater `depth` is drawn on top: shading is
    lowest, then areas, lines, dots and text. At equal depth, the later layer is on top.
    """

    depth = 0
    has_height = True  # False for one that only marks a place along the x axis
    legend_sample_width = 18  # of its sample in the legend, in pixels
    default_style = LayerStyle()

    def __init__(
        self,
        plot: CoordinateView,
        name: str = "",
        *,
        given: bool = False,
        **style: Unpack[LayerStyleOptions],
    ) -> None:
        self.plot, self.name, self.given = plot, name, given
        self.style = replace(self.default_style, **style)
        self.key = self._new_key()  # what a scene calls it, even if it is renamed
        self.data: tuple[Any, ...] | None = None
        self.item = self.make_item()
        self.set_depth(self.depth + len(plot.layers) / 1000)
        self.item.hide()
        self.item.setParentItem(plot.box)
        plot.layers.append(self)

    def _new_key(self) -> str:
        """Its first name, or else its look, as in "hollow gold dots". A repeat is numbered."""
        look = f"{self.style.role} {type(self).__name__.strip('_').lower()}"
        stem = self.name or (f"hollow {look}" if self.style.hollow else look)
        taken = {layer.key for layer in self.plot.layers}
        numbered = (f"{stem} {number}" for number in count(2))
        return next(key for key in chain([stem], numbered) if key not in taken)

    def set_depth(self, depth: float) -> None:
        """Change the drawing order. A layer with a greater depth is drawn on top."""
        self.item.setZValue(depth)

    def make_item(self) -> Any:
        """Create the Qt graphics item that shows this layer."""
        return Overlay(self)

    def place(self, *data: Any) -> None:
        """Put `data` into the item, for the plot's present range and style."""
        self.item.setRect(self.plot.area)
        self.item.update()

    def paint(self, painter: QPainter, *data: Any) -> None:
        """Draw `data` in the widget's pixels. This is called only if the item is an `Overlay`."""

    def draw_legend_sample(self, painter: QPainter, box: QRectF) -> None:
        """Draw this layer's sample for the legend, inside `box`."""
        painter.setPen(self.pen)
        painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()))

    def store(self, *data: Any) -> None:
        """Keep new data and ask for a redraw, unless it equals the data already kept.

        Never change stored data in place, since that change would go unnoticed.
        """
        if self.data is None or not all(map(_is_same, data, self.data)):
            self.data = data
            self._mark_stale()

    def hide(self) -> None:
        """Drop the data, so that nothing is drawn until the next `set`."""
        if self.data is not None:
            self.data = None
            self._mark_stale()

    def update_style(self, name: str | None = None, **style: Unpack[LayerStyleOptions]) -> None:
        """Rename the layer, or alter its style."""
        name = self.name if name is None else name
        if name != self.name or not style.items() <= vars(self.style).items():
            self.name, self.style = name, replace(self.style, **style)
            self._mark_stale()

    def _mark_stale(self) -> None:
        self.plot.stale.add(self)
        self.plot.request_redraw()

    @property
    def has_data(self) -> bool:
        if self.data is None:
            return False
        return not (isinstance(self.data[0], np.ndarray) and self.data[0].size == 0)

    @property
    def visible(self) -> bool:
        """Whether the layer has something to draw, and is neither concealed nor left out."""
        is_chosen = self.plot.hidden_layers.isdisjoint((self.key, self.name))
        return self.has_data and is_chosen and (self.given or self.plot.revealed)

    def refresh(self) -> None:
        """Bring the graphics item up to date. The plot calls this from `flush`."""
        is_visible = self.visible
        self.item.setVisible(is_visible)
        if is_visible and self.data is not None:
            self.place(*self.data)

    @property
    def pen(self) -> QPen:
        return self.plot.theme.pen(
            self.style.role, self.style.width, self.style.dash, self.style.opacity
        )

    @property
    def colour(self) -> QColor:
        return self.plot.theme.colour(self.style.role, self.style.opacity)


def _is_same(new: Any, old: Any) -> bool:
    if new is old:
        return True
    if isinstance(new, np.ndarray) and isinstance(old, np.ndarray):
        return new.shape == old.shape and not np.count_nonzero(new != old)
    if isinstance(new, np.ndarray) or isinstance(old, np.ndarray):
        return False
    return bool(new == old)


class Overlay(PixelItem):
    """The graphics item of a layer that paints itself, such as text or arrows."""

    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self.layer = layer

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.layer.data is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            self.layer.paint(painter, *self.layer.data)
