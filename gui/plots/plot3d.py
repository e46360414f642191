"""A 3D plot, projected with numpy so that it needs no OpenGL."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent

from mlchalk.engine.core.arrays import Array, Pair

from .plot import Plot

_DEGREES_PER_PIXEL = 0.45
_AZIMUTH = 52.0  # no two axes line up from here
_OVERHEAD = (0.0, 55.0)  # the azimuth and elevation when `overhead` is 1
_EDGE_ON_COSINE = 0.12  # between a plane's normal and the view: thin, but not a line
_ZOOM_LIMITS = (0.2, 20.0)


class Plot3D(Plot):
    """An orthographic view of a 3D scene with z up, rotated by dragging or by the arrow keys.

    Its layers are ordinary 2D ones. The `project` callback sets them from 3D points by way of
    `seen`, and is called after every rotation.
    """

    clicked = Signal(object)  # a pixel

    def __init__(self, title: str, project: Callable[[], None], *, reach: Pair) -> None:
        """Make the plot. `reach` is half the width and half the height of the visible range."""
        self._project = project
        self.overhead = 0.0  # from 0 to 1: how far the view is tilted to look down on the floor
        self._default_pose = self._pose = (_AZIMUTH, 15.0, 1.0)
        super().__init__(title, square=True, axes=False)
        self.fit([-reach[0], reach[0]], [-reach[1], reach[1]], padding=0)
        self.setToolTip("Drag, or use the arrow keys, to turn the view")

    @property
    def _view_axes(self) -> Array:
        """Unit vectors as rows (3, 3): to the right on the screen, up, and towards the viewer."""
        azimuth, elevation = (
            math.radians(self._pose[i] + self.overhead * (_OVERHEAD[i] - self._default_pose[i]))
            for i in (0, 1)
        )
        x, y = math.cos(azimuth), math.sin(azimuth)
        cos, sin = math.cos(elevation), math.sin(elevation)
        return np.array([(x, y, 0), (-sin * y, sin * x, cos), (cos * y, -cos * x, sin)])

    @property
    def towards_viewer(self) -> Array:
        """The unit vector (3,) that points out of the screen."""
        return np.asarray(self._view_axes[2])

    def seen(self, places: Array) -> Array:
        """Project 3D points (..., 3) to the plot's 2D values (..., 2)."""
        return np.asarray(places @ self._view_axes[:2].T * self._pose[2])

    def aim_along(self, normal: Array, elevation: float) -> None:
        """Make the default view look almost edge-on at the plane with this normal (3,).

        It takes effect at the next `reset_view`.
        """
        azimuths = _AZIMUTH + np.arange(-90, 91, 2)
        turn, tilt = np.radians(azimuths), np.radians(elevation)
        x, y, z = normal / (np.linalg.norm(normal) or 1)
        facing = np.cos(tilt) * (x * np.sin(turn) - y * np.cos(turn)) + np.sin(tilt) * z
        costs = np.abs(np.abs(facing) - _EDGE_ON_COSINE) + np.abs(azimuths - _AZIMUTH) / 300
        self._default_pose = (float(azimuths[costs.argmin()]), elevation, 1.0)

    @property
    def camera(self) -> tuple[float, ...]:
        """The azimuth and elevation in degrees, then the zoom. It is () for the default view."""
        return () if self._pose == self._default_pose else self._pose

    def set_camera(self, numbers: Sequence[float]) -> None:
        pose = self._default_pose
        if len(numbers) == 3 and np.isfinite(numbers).all():
            azimuth, elevation, zoom = map(float, numbers)
            pose = (
                azimuth,
                min(max(elevation, -90), 90),
                min(max(zoom, _ZOOM_LIMITS[0]), _ZOOM_LIMITS[1]),
            )
        if pose != self._pose:
            self._pose = pose
            self._project()

    def reset_view(self) -> None:
        super().reset_view()
        self.set_camera(())

    def drag_background(self, start: Array, end: Array) -> None:
        across, down = (end - start) * _DEGREES_PER_PIXEL / self.theme.scale
        azimuth, elevation, zoom = self._pose
        self.set_camera(((azimuth - across + 180) % 360 - 180, elevation + down, zoom))

    def click_background(self, pixel: Array, event: QMouseEvent) -> None:
        self.clicked.emit(pixel)

    def zoom(self, factor: float, pixel: Array) -> None:
        self.set_camera((*self._pose[:2], self._pose[2] / factor))
        self.flush()
