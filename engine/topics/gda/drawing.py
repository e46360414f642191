"""The fitted model on the plane that is drawn, where each ℓ_y is a quadratic in two variables."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.plane import Plane
from mlchalk.engine.numerics.gaussians import Gaussian, ellipses

from .conic import Conic


class Marginals(NamedTuple):
    """Each class's Gaussian in the s features shown, which is the fit to its projected points."""

    means: Array  # (k, s)
    covariances: Array  # (k, s, s)

    @property
    def places(self) -> Array:
        """Where the means are drawn (k, 2). With one feature, each class has its own row."""
        return np.column_stack([self.means, np.arange(len(self.means))])[:, :2]

    def outline(self, y: int, deviations: tuple[float, ...]) -> Array:
        """Return curves (c, m, 2): ellipses at these s.d., or on a line the class's density."""
        if self.means.shape[1] == 2:
            return ellipses(self.means[y], self.covariances[y], deviations)
        spreads, z = np.sqrt(self.covariances[:, 0, 0]), np.linspace(-3.5, 3.5, 71)
        peak = 0.6 * spreads.min() / spreads[y] if spreads.min() else 0.6
        bell = self.means[y] + spreads[y] * z, y + peak * np.exp(-(z**2) / 2)
        return np.column_stack(bell)[None]


class Section(NamedTuple):
    """The model at m places on a line through the probe."""

    ends: Array  # (2, 2), the first and the last place
    distance: Array  # (m,), signed, from the probe
    log_joints: Array  # (m, k)


@dataclass(frozen=True, eq=False)
class Slice:
    """Each ℓ_y as a quadratic in the place less `origin`, which keeps it accurate far from 0."""

    origin: Array  # (2,)
    conics: list[Conic]

    @classmethod
    def of(cls, plane: Plane, gaussians: list[Gaussian], log_priors: Array) -> Self:
        origin = plane.project([each.mean for each in gaussians]).mean(axis=0)
        point, shown, conics = plane.lift(origin)[0], len(plane.columns), []
        for gaussian, log_prior in zip(gaussians, log_priors, strict=True):
            A, b = np.zeros((2, 2)), np.zeros(2)
            A[:shown, :shown], b[:shown], c = gaussian.along(point, plane.columns)
            conics.append(Conic(A, b, c + log_prior))
        return cls(origin, conics)

    def log_joint_grid(self, xs: Array, ys: Array) -> Array:
        """Return each ℓ_y on a grid (k, len(ys), len(xs))."""
        across, up = xs - self.origin[0], ys - self.origin[1]
        return np.array([conic.on_grid(across, up) for conic in self.conics])

    def log_odds_grid(self, xs: Array, ys: Array) -> Array:
        (A0, b0, c0), (A1, b1, c1) = self.conics
        return Conic(A1 - A0, b1 - b0, c1 - c0).on_grid(xs - self.origin[0], ys - self.origin[1])

    def posterior_grid(self, xs: Array, ys: Array) -> Array:
        """Return the posterior of the second of two classes."""
        return np.asarray((1 + np.tanh(self.log_odds_grid(xs, ys) / 2)) / 2)

    def section(self, probe: Array, marginals: Marginals) -> Section:
        """Cut through the probe (2,), in the direction in which the means spread most."""
        means = np.zeros((len(self.conics), 2))
        means[:, : marginals.means.shape[1]] = marginals.means
        spread = np.sqrt(np.trace(marginals.covariances.mean(axis=0)))
        _, sizes, directions = np.linalg.svd(means - means.mean(axis=0))
        direction = directions[0] if sizes[0] > 1e-9 * spread else np.array([1.0, 0.0])
        if (means[-1] - means[0]) @ direction < 0:
            direction = -direction
        along, room = (means - probe) @ direction, 1.6 * spread
        distance = np.linspace(min(along.min() - room, 0), max(along.max() + room, 0), 121)
        line = probe + distance[:, None] * direction
        u = line - self.origin
        log_joints = [(u @ A * u).sum(axis=1) + u @ b + c for A, b, c in self.conics]
        return Section(line[[0, -1]], distance, np.column_stack(log_joints))
