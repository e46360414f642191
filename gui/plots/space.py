"""A plot of three dimensions, projected with numpy so that it needs no OpenGL."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent

from mlchalk.engine.core.arrays import Array, Pair

from .plot import Plot

_DEGREES_A_PIXEL = 0.45
_AZIMUTH = 52.0  # no two axes line up from here
_OVERHEAD = (0.0, 55.0)
_GLANCE = 0.12  # the cosine of the angle at which a plane is seen: thin, but not just a line
_ZOOMS = (0.2, 20.0)


class Space(Plot):
    """A parallel view of a scene whose third coordinate is up, turned by dragging or by arrows.

    Its layers are flat. `project` sets them through `seen`, and is called at every turn.
    """

    clicked = Signal(object)  # a pixel

    def __init__(self, title: str, project: Callable[[], None], *, reach: Pair) -> None:
        """The picture lies within `reach` of the origin, across the screen and up it."""
        self._project = project
        self.overhead = 0.0  # up to 1: how far the view has swung round to face the floor
        self._start = self._pose = (_AZIMUTH, 15.0, 1.0)
        super().__init__(title, square=True, axes=False)
        self.fit([-reach[0], reach[0]], [-reach[1], reach[1]], padding=0)
        self.setToolTip("Drag, or use the arrow keys, to turn the view")

    @property
    def _frame(self) -> Array:
        """Rows: to the right on the screen, up it, and towards the viewer."""
        swing = self.overhead * np.subtract(_OVERHEAD, self._start[:2])
        azimuth, elevation = np.radians(self._pose[:2] + swing)
        right = np.array([np.cos(azimuth), np.sin(azimuth), 0])
        back, up = np.array([np.sin(azimuth), -np.cos(azimuth), 0]), np.array([0, 0, 1])
        cos, sin = np.cos(elevation), np.sin(elevation)
        return np.array([right, cos * up - sin * back, sin * up + cos * back])

    @property
    def towards_viewer(self) -> Array:
        return np.asarray(self._frame[2])

    def seen(self, places: Array) -> Array:
        """Where places appear: a last axis of three becomes one of two."""
        return np.asarray(places @ self._frame[:2].T * self._pose[2])

    def aim_along(self, normal: Array, elevation: float) -> None:
        """From the next `reframe`, look nearly along the plane that has this normal."""
        azimuths = _AZIMUTH + np.arange(-90, 91, 2)
        turn, tilt = np.radians(azimuths), np.radians(elevation)
        x, y, z = normal / (np.linalg.norm(normal) or 1)
        facing = np.cos(tilt) * (x * np.sin(turn) - y * np.cos(turn)) + np.sin(tilt) * z
        faults = np.abs(np.abs(facing) - _GLANCE) + np.abs(azimuths - _AZIMUTH) / 300
        self._start = (float(azimuths[faults.argmin()]), elevation, 1.0)

    @property
    def camera(self) -> tuple[float, ...]:
        """Azimuth and elevation in degrees, then the zoom; empty if `reframe` would give these."""
        return () if self._pose == self._start else self._pose

    def set_camera(self, numbers: Sequence[float]) -> None:
        pose = self._start
        if len(numbers) == 3 and np.isfinite(numbers).all():
            azimuth, elevation, zoom = map(float, numbers)
            pose = (azimuth, min(max(elevation, -90), 90), min(max(zoom, _ZOOMS[0]), _ZOOMS[1]))
        if pose != self._pose:
            self._pose = pose
            self._project()

    def reframe(self) -> None:
        super().reframe()
        self.set_camera(())

    def drag_background(self, start: Array, end: Array) -> None:
        across, down = (end - start) * _DEGREES_A_PIXEL / self.theme.scale
        azimuth, elevation, zoom = self._pose
        self.set_camera(((azimuth - across + 180) % 360 - 180, elevation + down, zoom))

    def click_background(self, pixel: Array, event: QMouseEvent) -> None:
        self.clicked.emit(pixel)

    def zoom(self, factor: float, pixel: Array) -> None:
        self.set_camera((*self._pose[:2], self._pose[2] / factor))
        self.flush()
