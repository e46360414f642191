"""Feature space as a scene in three dimensions, and the journey there from the plane.

A scene has its third coordinate upward, and fits in a drum of radius 1 and half-height `HEIGHT`.
It is always an affine image of φ-space that keeps w, so a point's side of the plane is true.
"""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.svm_dual.solver import Solution

HEIGHT = 1.0
_LANDMARKS = 120


class Planes(NamedTuple):
    """The score at a place s in the scene is gradient·s + level."""

    gradient: Array
    level: float

    def disc(self, score: float) -> Array:
        """The rim of a round piece of the plane that has this score."""
        length = np.linalg.norm(self.gradient)
        normal = self.gradient / length
        first, second = np.linalg.svd(normal[None])[2][1:]
        angles = np.linspace(0, 2 * np.pi, 49)[:, None]

        centre = normal * (score - self.level) / length
        return np.asarray(centre + np.cos(angles) * first + np.sin(angles) * second)


class Lift(ABC):
    note: str
    axis_names: tuple[str, ...]
    origin: Array
    axis_tips: Array
    planes: Planes
    lifted: Array  # the training points
    floor = 0.0  # the height of the plane before the lift
    elevation = 14.0  # the angle from above at which the scene reads best, in degrees
    is_given = True  # the points' places owe nothing to the fit

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self._centre, self._radius = _circle(solution.X)

    @abstractmethod
    def image(self, xy: Array) -> Array:
        """Where φ puts these points."""

    def flat(self, xy: Array) -> Array:
        """Where they are before the lift."""
        return np.column_stack([(xy - self._centre) / self._radius, np.full(len(xy), self.floor)])

    def plane_axes(self) -> tuple[Array, Array]:
        """The start and the two tips of arrows along x₁ and x₂."""
        start = np.array([0, 0, self.floor])
        return start, start + 1.15 * np.eye(3)[:2]

    def between(self, xy: Array, image: Array, share: float) -> Array:
        """Points that are `share` of the way from the plane to their `image`."""
        return (1 - share) * self.flat(xy) + share * image

    def sheet(self, share: float) -> Array:
        """Lines drawn on the plane and carried with it, one row of points a line."""
        return np.empty((0, 0, 3))


class _Flat(Lift):
    """φ(x) = x, so the points stay where they are and the separating plane stands upright."""

    elevation = 40.0

    def __init__(self, solution: Solution, w: Array) -> None:
        super().__init__(solution)
        self.note, self.axis_names = "φ(x) = x: nothing is lifted", ("x₁", "x₂")
        self.origin, self.axis_tips = self.plane_axes()
        self.planes = Planes(np.append(w * self._radius, 0), w @ self._centre + solution.b)
        self.lifted = self.image(solution.X)

    def image(self, xy: Array) -> Array:
        return self.flat(xy)

    def sheet(self, share: float) -> Array:
        return self.flat(self._centre + self._radius * _WEB.reshape(-1, 2)).reshape(
            len(_WEB), -1, 3
        )


class _Cone(Lift):
    """φ(x) = (x₂², x₁², √2·x₂x₁) rolls the plane twice round a cone, here stood on its tip."""

    # From φ to the scene: a rotation, and then a stretch along the cone's axis.
    _TURN = np.array([(-1, 1, 0), (0, 0, np.sqrt(2)), (1.8 * HEIGHT, 1.8 * HEIGHT, 0)])
    floor = -HEIGHT / 2

    def __init__(self, solution: Solution, w: Array) -> None:
        super().__init__(solution)
        self._centre, self._radius = np.zeros(2), float(np.hypot(*solution.X.T).max()) or 1.0
        self.note, self.axis_names = "φ(x) = (x₂², x₁², √2·x₂x₁)", ("x₂²", "x₁²", "√2·x₂x₁")
        self.origin = np.array([0, 0, -HEIGHT])
        self.axis_tips = self.origin + np.diag([1.1, 1.1, 0.75]) @ self._TURN.T
        gradient = np.linalg.solve(self._TURN.T, w * self._radius**2)
        self.planes = Planes(gradient, solution.b - gradient @ self.origin)
        self.lifted = self.image(solution.X)

    def image(self, xy: Array) -> Array:
        phi = self.solution.kernel.features(xy / self._radius)
        return np.asarray(self.origin + phi @ self._TURN.T)

    def between(self, xy: Array, image: Array, share: float) -> Array:
        """Each point swings from its angle to twice that, as paper does when it is rolled."""
        radius = np.hypot(*xy.T) / self._radius
        angle = (1 + share) * np.arctan2(xy[:, 1], xy[:, 0])
        reach = (1 - share) * radius + share * radius**2
        height = share * image[:, 2] + (1 - share) * self.floor
        return np.column_stack([reach * np.cos(angle), reach * np.sin(angle), height])

    def sheet(self, share: float) -> Array:
        xy = self._radius * _WEB.reshape(-1, 2)
        return self.between(xy, self.image(xy), share).reshape(len(_WEB), -1, 3)


class _Shadow(Lift):
    """The projection of φ onto w and two directions at right angles to it.

    Those two start as Σ(xᵢ − x̄)φ(xᵢ), over a sample of the points. So the picture keeps some of
    the plane's layout, and it moves smoothly in a drag, as principal axes would not.
    """

    elevation, is_given = 7.0, False

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        kernel, X = solution.kernel, solution.X
        length = f"{len(kernel.terms)}" if kernel.is_finite else "∞"
        self.note, self.axis_names = f"{length} dimensions, projected onto w, u, v", ("u", "v", "w")

        sample = np.linspace(0, len(X) - 1, min(len(X), _LANDMARKS)).astype(int)
        self._sample = X[sample]
        self._mix = (self._sample - self._sample.mean(axis=0)) / self._radius
        products = self._products(X, solution.scores)
        gram = np.zeros((3, 3))
        gram[0, 0], gram[1:] = solution.norm2, self._mix.T @ products[sample]
        gram[0, 1:] = gram[1:, 0]
        self._across = _orthonormal(gram)[1:].T
        self._middle, self._spread = _circle(products @ self._across)
        low, high = min(solution.scores.min(), -1.25), max(solution.scores.max(), 1.25)
        self.planes = Planes(np.array([0, 0, (high - low) / 2 / HEIGHT]), (high + low) / 2)
        self.floor = self._height(0.0)
        self.origin, across = self.plane_axes()
        self.axis_tips = np.vstack([across, (0, 0, HEIGHT + 0.15)])
        self.lifted = self._placed(products)

    def _products(self, xy: Array, scores: Array) -> Array:
        """The inner product of each φ(x) with w and with the two starting directions."""
        across = self.solution.kernel.gram(xy, self._sample) @ self._mix
        return np.column_stack([scores - self.solution.b, across])

    def _height(self, score: Any) -> Any:
        return (score - self.planes.level) / self.planes.gradient[2]

    def _placed(self, products: Array) -> Array:
        across = (products @ self._across - self._middle) / self._spread
        return np.column_stack([across, self._height(products[:, 0] + self.solution.b)])

    def image(self, xy: Array) -> Array:
        return self._placed(self._products(xy, self.solution.score(xy)))


def lift(solution: Solution) -> Lift:
    scene = {"linear": _Flat, "quadratic": _Cone}.get(solution.kernel.name)
    return scene(solution, solution.w) if scene and solution.w is not None else _Shadow(solution)


def _circle(xy: Array) -> tuple[Array, float]:
    """The centre and radius of a circle that holds the points."""
    centre = (xy.max(axis=0) + xy.min(axis=0)) / 2
    return centre, float(np.hypot(*(xy - centre).T).max()) or 1.0


def _orthonormal(gram: Array) -> Array:
    """Gram–Schmidt on vectors known by their inner products. One that adds nothing becomes 0."""
    basis = np.eye(len(gram))
    for k, vector in enumerate(basis):
        vector -= (basis[:k] @ gram @ vector) @ basis[:k]
        square = vector @ gram @ vector
        vector *= square**-0.5 if square > max(1e-12 * gram[k, k], 1e-250) else 0
    return basis


def _web() -> Array:
    """Circles and spokes on the unit disc."""
    along, turn = np.linspace(0, 1, 73), np.pi * np.linspace(-1, 1, 73)
    circles = [radius * np.exp(1j * turn) for radius in (0.25, 0.5, 0.75, 1)]
    spokes = [along * np.exp(1j * angle) for angle in turn[:-1:6]]
    lines = np.array(circles + spokes)
    return np.stack([lines.real, lines.imag], axis=-1)


_WEB = _web()
