"""Feature space as a scene in three dimensions, and the animation that lifts the plane into it.

A scene has its third coordinate upward, and fits in a cylinder of radius 1 and half-height
`HEIGHT`. It is an affine image of feature space that keeps w, so every point keeps its score.
Points X are (m, d). They start from their places `xy` (m, 2) on the plane that is drawn, and their
positions in the scene are (m, 3).
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.data.plane import Plane
from mlchalk.engine.numerics.svm_dual.solver import Solution

HEIGHT = 1.0
_MAX_SAMPLE = 120
_ANGLES = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class Planes(NamedTuple):
    """The planes of equal score: at a position s the score is gradient·s + level."""

    gradient: Array  # (3,)
    level: float

    def discs(self, scores: Sequence[float]) -> Array:
        """The outlines (k, 49, 3) of discs in the planes that have these k scores."""
        length = np.linalg.norm(self.gradient)
        normal = self.gradient / length
        rim = _CIRCLE @ np.linalg.svd(normal[None])[2][1:]
        distances = (np.array(scores) - self.level) / length
        return np.asarray(distances[:, None, None] * normal + rim)


class Lift(ABC):
    """The scene for one fit. Each kind of kernel has a subclass."""

    note: str
    axis_names: tuple[str, ...]
    origin: Array  # (3,)
    axis_tips: Array  # (len(axis_names), 3)
    planes: Planes
    lifted: Array  # (n, 3), the training points
    floor = 0.0  # the height of the plane before the lift
    elevation = 14.0  # the angle from above at which the scene reads best, in degrees
    is_given = True  # the points' positions do not depend on the fit, so they reveal no answer

    def __init__(self, solution: Solution, plane: Plane) -> None:
        self.solution, self.plane, self.xy = solution, plane, plane.project(solution.X)
        self._centre, self._radius = _bounding_circle(self.xy)

    @abstractmethod
    def image(self, X: Array) -> Array:
        """The positions of φ(x) in the scene."""

    def flat(self, xy: Array) -> Array:
        """The positions of the points before the lift."""
        return np.column_stack([(xy - self._centre) / self._radius, np.full(len(xy), self.floor)])

    def plane_axes(self) -> tuple[Array, Array]:
        """The start and the two tips of arrows along the plane's axes."""
        start = np.array([0, 0, self.floor])
        return start, start + 1.15 * np.eye(3)[:2]

    def between(self, xy: Array, image: Array, progress: float) -> Array:
        """The positions at a `progress` of 0 to 1, from the plane to their `image`."""
        if progress == 1:
            return image
        return (1 - progress) * self.flat(xy) + progress * image

    def mesh(self, progress: float) -> Array:
        """Grid lines (lines, points, 3) that are lifted with the plane."""
        xy = self._centre + self._radius * _POLAR_GRID.reshape(-1, 2)
        return self.between(xy, self.image(xy), progress).reshape(len(_POLAR_GRID), -1, 3)


class _Identity(Lift):
    """φ(x) = x, so the points stay where they are and the separating plane stands upright."""

    elevation = 40.0

    def __init__(self, solution: Solution, plane: Plane, w: Array) -> None:
        super().__init__(solution, plane)
        self.note, self.axis_names = "φ(x) = x: nothing is lifted", ("x₁", "x₂")
        self.origin, self.axis_tips = self.plane_axes()
        self.planes = Planes(np.append(w * self._radius, 0), w @ self._centre + solution.b)
        self.lifted = self.image(solution.X)

    def image(self, X: Array) -> Array:
        return self.flat(X)


class _Cone(Lift):
    """φ(x) = (x₂², x₁², √2·x₂x₁) rolls the plane twice round a cone, here stood on its tip."""

    # From φ to the scene: a rotation, and then a stretch along the cone's axis.
    _TO_SCENE = np.array([(-1, 1, 0), (0, 0, np.sqrt(2)), (1.8 * HEIGHT, 1.8 * HEIGHT, 0)])
    floor = -HEIGHT / 2

    def __init__(self, solution: Solution, plane: Plane, w: Array) -> None:
        super().__init__(solution, plane)
        self._centre, self._radius = np.zeros(2), float(np.hypot(*solution.X.T).max()) or 1.0
        self.note, self.axis_names = "φ(x) = (x₂², x₁², √2·x₂x₁)", ("x₂²", "x₁²", "√2·x₂x₁")
        self.origin = np.array([0, 0, -HEIGHT])
        self.axis_tips = self.origin + np.diag([1.1, 1.1, 0.75]) @ self._TO_SCENE.T
        gradient = np.linalg.solve(self._TO_SCENE.T, w * self._radius**2)
        self.planes = Planes(gradient, solution.b - gradient @ self.origin)
        self.lifted = self.image(solution.X)

    def image(self, X: Array) -> Array:
        phi = self.solution.kernel.features(X / self._radius)
        return np.asarray(self.origin + phi @ self._TO_SCENE.T)

    def between(self, xy: Array, image: Array, progress: float) -> Array:
        """Each point swings from its angle to twice that, as paper does when it is rolled."""
        radius = np.hypot(*xy.T) / self._radius
        angle = (1 + progress) * np.arctan2(xy[:, 1], xy[:, 0])
        distance = (1 - progress) * radius + progress * radius**2
        height = progress * image[:, 2] + (1 - progress) * self.floor
        return np.column_stack([distance * np.cos(angle), distance * np.sin(angle), height])


class _Projection(Lift):
    """The projection of φ onto w and two directions orthogonal to it.

    Those two start as Σ(xᵢ − x̄)φ(xᵢ) for each feature that is drawn, over a sample of the points.
    So the picture keeps some of the plane's layout, and it moves smoothly in a drag, as principal
    axes would not.
    """

    elevation, is_given = 7.0, False

    def __init__(self, solution: Solution, plane: Plane) -> None:
        super().__init__(solution, plane)
        kernel, X = solution.kernel, solution.X
        count = kernel.term_count(X.shape[1])
        length = show(math.inf if count is None else count if count < 10**7 else float(count), 2)
        self.note, self.axis_names = f"{length} dimensions, projected onto w, u, v", ("u", "v", "w")

        sample = np.linspace(0, len(X) - 1, min(len(X), _MAX_SAMPLE)).astype(int)
        self._sample = X[sample]
        self._coefficients = (self.xy[sample] - self.xy[sample].mean(axis=0)) / self._radius
        products = self._products(X, solution.scores)
        gram = np.zeros((3, 3))
        gram[0, 0], gram[1:] = solution.norm2, self._coefficients.T @ products[sample]
        gram[0, 1:] = gram[1:, 0]
        self._basis = _orthonormal(gram)[1:].T
        self._middle, self._spread = _bounding_circle(products @ self._basis)
        low, high = min(solution.scores.min(), -1.25), max(solution.scores.max(), 1.25)
        self.planes = Planes(np.array([0, 0, (high - low) / 2 / HEIGHT]), (high + low) / 2)
        self.floor = self._height(0.0)
        self.origin, horizontal = self.plane_axes()
        self.axis_tips = np.vstack([horizontal, (0, 0, HEIGHT + 0.15)])
        self.lifted = self._in_scene(products)

    def _products(self, X: Array, scores: Array) -> Array:
        """The inner products (m, 3) of each φ(x) with w and the two starting directions."""
        horizontal = self.solution.kernel.gram(X, self._sample) @ self._coefficients
        return np.column_stack([scores - self.solution.b, horizontal])

    def _height(self, score: Any) -> Any:
        return (score - self.planes.level) / self.planes.gradient[2]

    def _in_scene(self, products: Array) -> Array:
        horizontal = (products @ self._basis - self._middle) / self._spread
        return np.column_stack([horizontal, self._height(products[:, 0] + self.solution.b)])

    def image(self, X: Array) -> Array:
        return self._in_scene(self._products(X, self.solution.score(X)))

    def mesh(self, progress: float) -> Array:
        return np.empty((0, 0, 3))


def lift(solution: Solution, plane: Plane) -> Lift:
    scene = {"linear": _Identity, "quadratic": _Cone}.get(solution.kernel.name)
    if scene and solution.w is not None and plane.data.d == 2:
        return scene(solution, plane, solution.w)
    return _Projection(solution, plane)


def _bounding_circle(xy: Array) -> tuple[Array, float]:
    """The centre and radius of a circle that holds the points."""
    centre = (xy.max(axis=0) + xy.min(axis=0)) / 2
    return centre, float(np.hypot(*(xy - centre).T).max()) or 1.0


def _orthonormal(gram: Array) -> Array:
    """Run Gram–Schmidt on vectors known by their `gram` (k, k). A dependent one becomes 0."""
    basis = np.eye(len(gram))
    for k, vector in enumerate(basis):
        vector -= (basis[:k] @ gram @ vector) @ basis[:k]
        square = vector @ gram @ vector
        vector *= square**-0.5 if square > max(1e-12 * gram[k, k], 1e-250) else 0
    return basis


def _polar_grid() -> Array:
    """Circles and radii of the unit disc, with shape (lines, points, 2)."""
    along, turn = np.linspace(0, 1, 73), np.pi * np.linspace(-1, 1, 73)
    circles = [radius * np.exp(1j * turn) for radius in (0.25, 0.5, 0.75, 1)]
    spokes = [along * np.exp(1j * angle) for angle in turn[:-1:6]]
    lines = np.array(circles + spokes)
    return np.stack([lines.real, lines.imag], axis=-1)


_POLAR_GRID = _polar_grid()
