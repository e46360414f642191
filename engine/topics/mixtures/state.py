"""The settings of a Gaussian mixture."""

from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Integer, ListOf, Number
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.settings import POINT
from mlchalk.engine.numerics.clustering import MAX_CLUSTERS, StartSettings

SHAPES = {
    "full": "Full",
    "diagonal": "Diagonal",
    "spherical": "Spherical",
    "fixed": "Fixed at σ²I, equal shares",
}


@dataclass(frozen=True)
class State(StartSettings):
    iterations: int = setting(
        20, Integer(0, 1000, slider=(0, 50)), "Iterations", "Each is an E step, then an M step"
    )
    covariance: str = setting(
        "full", Choice(SHAPES), "Covariances", "The shapes that the components can take"
    )
    sigma: float = setting(
        1.0,
        Number(1e-6, 1e12, slider=(0.02, 3), log=True),
        "Deviation σ",
        "The standard deviation of every component. As it shrinks, EM becomes k-means.",
        when=lambda state: state.covariance == "fixed",
    )
    probe: tuple[float, ...] = setting(
        (0.0, 0.0), POINT, "Probe", "The point whose responsibilities are worked out"
    )
    start_mixing: tuple[float, ...] = setting(
        (),
        ListOf(Number(1e-12, 1), 0, MAX_CLUSTERS),
        "Starting shares",
        "The mixing shares to start from. With none, they are equal.",
        place="more",
        when=lambda state: state.covariance != "fixed",
    )
    start_variances: tuple[float, ...] = setting(
        (),
        ListOf(Number(1e-12, 1e24), 0, MAX_CLUSTERS),
        "Starting variances",
        "Each starting covariance is its variance times the identity. With none, they are 1.",
        place="more",
        when=lambda state: state.covariance != "fixed",
    )

    def validated(self, changed: frozenset[str]) -> Self:
        state = super().validated(changed)
        for name in ("start_mixing", "start_variances"):
            if len(getattr(state, name)) not in (0, state.k):
                if name in changed:
                    wanted = counted(state.k, "number")
                    raise InputError(
                        f"{self.declared()[name].label} ({name}): give {wanted}, or none."
                    )
                state = replace(state, **{name: ()})  # type: ignore[arg-type]
        if state.start_mixing and abs(sum(state.start_mixing) - 1) > 1e-9:
            total = show(sum(state.start_mixing), 10)
            raise InputError(f"The starting shares must sum to 1, and these sum to {total}.")
        return state

    def on_data_loaded(self) -> Self:
        return replace(super().on_data_loaded(), start_mixing=(), start_variances=())
