"""What the tab shows of EM. The maths is in `algorithm`, and `fast` runs it."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.comparison import ANY_ORDER, YesOrNo
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import Results, Timeline, output, part

from . import fast
from .fast import Mixture
from .state import State

MAX_WORK, MAX_KEPT = 2e12, 1e8  # multiplications, and numbers kept for stepping through
_PLACES = np.linspace(-0.6, 1.8, 13)  # along the M step, which runs from 0 to 1
_MIN_WEIGHT = 1e-250


class Run(NamedTuple):
    """T iterations. If a component collapses, the last mixture has it, and has no likelihood."""

    mixtures: list[Mixture]  # T + 1 of them, from the start on
    log_likelihoods: Array  # (T + 1,), or (T,) after a collapse
    bounds: Array  # the lower bound after each M step that has a likelihood
    collapsed: list[int]  # the components that are singular in the last mixture
    starved: list[int]  # those that the next M step cannot fit, having no responsibility


class Section(NamedTuple):
    """The log-likelihood and one E step's lower bound, along the M step that follows it."""

    places: Array
    log_likelihoods: Array
    bounds: Array


class Moment(NamedTuple):
    """One step of the player. Step 0 is the start, an odd step is E, and an even one is M."""

    mixture: Mixture  # as it is after this step
    used: Mixture  # what the latest E step used
    R: Array | None  # (k, n), from that E step
    section: Section | None


class Result(Results[State]):
    # The steps of the computation. Each slip overrides one of them.

    def log_joint(self, XT: Array, mixture: Mixture) -> Array:
        return fast.log_joint(XT, mixture)

    def e_step(self, joint: Array) -> tuple[Array, float]:
        return fast.normalised(joint)

    def fit_means(self, R: Array, weights: Array) -> Array:
        return np.asarray(self.origin + R @ self.centred.T / weights[:, None])

    def fit_spreads(self, R: Array, weights: Array, means: Array, before: Mixture) -> Array:
        shape = self.state.covariance
        spreads = fast.scatter(self.XT, R / weights[:, None], means, is_full=shape == "full")
        return (
            spreads.mean(axis=1, keepdims=True) + 0 * spreads if shape == "spherical" else spreads
        )

    def m_step(self, R: Array, before: Mixture) -> Mixture:
        weights = R.sum(axis=1)
        means = self.fit_means(R, weights)
        if self.state.covariance == "fixed":
            return before._replace(means=means)
        return Mixture(weights / R.shape[1], means, self.fit_spreads(R, weights, means, before))

    def iteration_count(self) -> int:
        return self.state.iterations

    def total(self, joint: Array) -> float:
        return fast.normalised(joint)[1]

    # The run.

    @part
    def XT(self) -> Array:
        """The examples as columns (d, n)."""
        if not len(self.state.points):
            raise InputError("There are no points: click to add some, or open a table.")
        return np.ascontiguousarray(self.state.points.X.T)

    @part
    def origin(self) -> Array:
        """A point near the data, from which means are summed so that they keep their digits."""
        return np.asarray(self.XT[:, 0])

    @part
    def centred(self) -> Array:
        return np.asarray(self.XT - self.origin[:, None])

    @part
    def floors(self) -> Array:
        """For each feature, the variance (d,) that is no more than the rounding of its values."""
        return np.asarray(np.maximum((1e-14 * np.abs(self.XT).max(axis=1)) ** 2, 1e-100))

    @part
    def start(self) -> Mixture:
        state, d = self.state, len(self.XT)
        means, is_fixed = np.array(state.start), state.covariance == "fixed"
        ones = np.ones(len(means))
        mixing = ones / len(means) if is_fixed or not state.start_mixing else state.start_mixing
        variances = ones * (state.sigma**2 if is_fixed else state.start_variances or 1)
        identity = np.eye(d) if state.covariance == "full" else np.ones(d)
        return Mixture(np.array(mixing), means, np.multiply.outer(variances, identity))

    def _require_within_limits(self) -> None:
        (d, n), k, count = self.XT.shape, len(self.state.start), self.state.iterations + 1
        size = count * k * d * (d if self.state.covariance == "full" else 1)
        if size > MAX_KEPT or size * n > MAX_WORK:
            raise InputError(
                "This is past the limit: iterations × the entries of the k covariances can be 10⁸, "
                "and that × the points 2×10¹². Choose diagonal covariances, or fewer iterations."
            )

    @part
    def run(self) -> Run:
        self._require_within_limits()
        mixtures, count = [self.start], self.iteration_count()
        joint = self.log_joint(self.XT, self.start)
        R, log_likelihood = self.e_step(joint)
        heights, bounds, collapsed, starved = [log_likelihood], [], list[int](), list[int]()
        is_fixed = self.state.covariance == "fixed"
        for done in range(count):
            checkpoint(done / count)
            if starved := np.flatnonzero(R.sum(axis=1) < _MIN_WEIGHT).tolist():
                break
            mixtures.append(self.m_step(R, mixtures[-1]))
            if not is_fixed and (collapsed := fast.singular_components(mixtures[-1], self.floors)):
                break
            before, joint = joint, self.log_joint(self.XT, mixtures[-1])
            bounds.append(heights[-1] + np.vdot(R, np.subtract(joint, before, out=before)))
            R, log_likelihood = self.e_step(joint)
            heights.append(log_likelihood)
        return Run(mixtures, np.array(heights), np.array(bounds), collapsed, starved)

    @output("Mixing shares π", compare=ANY_ORDER)
    def mixing(self) -> Array:
        return self.run.mixtures[-1].mixing

    @output("Means μ", compare=ANY_ORDER)
    def means(self) -> Array:
        return zero_roundoff(self.run.mixtures[-1].means, np.abs(self.XT).max(axis=1))

    @output("Covariances Σ", compare=ANY_ORDER, when=lambda state: False)
    def covariances(self) -> Array:
        """Matrices (k, d, d); or diagonals (k, d); or one variance (k,) for a round component."""
        mixture, shape = self.run.mixtures[-1], self.state.covariance
        if shape != "full":
            return mixture.spreads if shape == "diagonal" else mixture.spreads[:, 0]
        deviations = np.sqrt(mixture.variances())
        return zero_roundoff(mixture.spreads, deviations[:, None] * deviations[:, :, None])

    @output("Log-likelihood")
    def log_likelihood(self) -> float | None:
        if self.run.collapsed:
            return None
        return self.total(self.log_joint(self.XT, self.run.mixtures[-1]))

    @output("Iterations done")
    def iterations_done(self) -> int:
        return len(self.run.mixtures) - 1

    @output("A component has collapsed", compare=YesOrNo(("collapsed", "singular")))
    def collapsed(self) -> bool:
        return bool(self.run.collapsed)

    @output("Responsibilities for the probe", compare=ANY_ORDER)
    def probe_responsibilities(self) -> Array | None:
        return (
            None
            if self.collapsed
            else self.e_step(self.probe_joint(self.run.mixtures[-1]))[0][:, 0]
        )

    def probe_joint(self, mixture: Mixture) -> Array:
        return self.log_joint(np.array(self.state.probe)[:, None], mixture)

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    # The player.

    @part
    def timeline(self) -> Timeline:
        last = 2 * self.iterations_done
        return Timeline(last, "Step", max(2, last / 15))

    def moment(self, step: int) -> Moment:
        return self.cached(("moment", step), lambda result: result._moment(step))

    def _moment(self, step: int) -> Moment:
        mixtures, iteration = self.run.mixtures, max(0, step - 1) // 2
        used = mixtures[iteration]
        if not step:
            return Moment(used, used, None, None)
        joint = self.log_joint(self.XT, used)
        R, height = self.e_step(joint)
        section = None
        if iteration < len(self.run.bounds):
            section = self._section(used, mixtures[iteration + 1], R, height - np.vdot(R, joint))
        return Moment(mixtures[step // 2], used, R, section)

    def _section(self, first: Mixture, second: Mixture, R: Array, entropy: float) -> Section | None:
        with np.errstate(all="ignore"):
            try:
                joints = self.log_joint(self.XT, fast.along_line(first, second, _PLACES))
            except np.linalg.LinAlgError:  # past its ends, the line comes too near a collapse
                return None
            joints = joints.reshape(len(_PLACES), *R.shape)
            heights = np.array([self.total(joint) for joint in joints])
            return Section(_PLACES, heights, joints.reshape(len(_PLACES), -1) @ R.ravel() + entropy)

    def compute_step(self, step: int) -> None:
        self.moment(step)

    def is_step_ready(self, step: int) -> bool:
        return self.is_cached(("moment", step))
