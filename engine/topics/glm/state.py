"""The data, the family, and the θ from which Newton's method starts."""

from dataclasses import dataclass, replace
from typing import Any, Self

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, ListOf, Number, Text
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import MAX_VALUE, Dataset
from mlchalk.engine.data.dataset_kind import MAX_FEATURES, DatasetKind
from mlchalk.engine.data.settings import ValidationSettings
from mlchalk.engine.formula.functions import MAX_LENGTH

from . import samples
from .families import FAMILIES, CustomFamily
from .samples import SAMPLES

_FAMILIES = {name: family.title for name, family in FAMILIES.items()} | {
    "typed": CustomFamily.title
}
_VIEWS = {
    "likelihood": "Data and ℓ(θ)",
    "partition": "Data and a, a′, a″",
    "curvature": "a, a′, a″ and ℓ(θ)",
    "both": "All three plots",
}
_EXAMPLE_DATA = (
    samples.SEPARABLE,
    samples.ONE_X,
    samples.NO_COUNTS,
    samples.NEAR_ZERO,
    samples.THREE_FEATURES,
    samples.SEPARABLE_BY_TWO,
)


class _Point(ListOf[float]):
    """A point on a line is saved as a bare number."""

    def dump(self, value: tuple[float, ...]) -> Any:
        return value[0] if len(value) == 1 else list(value)


@dataclass(frozen=True)
class State(ValidationSettings):
    points: Dataset = setting(
        SAMPLES["gaussian"].points,
        DatasetKind("values", shapes=samples.SHAPES, any_features=True),
        "Points",
        "The training set",
        place="view",
    )
    family: str = setting(
        "gaussian",
        Choice(_FAMILIES),
        "Family",
        "The distribution of y at each x: a member of the exponential family",
    )
    a: str = setting(
        FAMILIES["gaussian"].formula,
        Text(MAX_LENGTH, CustomFamily),
        "a(η)",
        "The log-partition function. Type your own in η or eta, such as eta^4/12 - eta^2/2",
    )
    start: tuple[float, ...] = setting(
        SAMPLES["gaussian"].start,
        ListOf(Number(), 2, MAX_FEATURES + 1),
        "Your θ",
        "An intercept, then a slope for each feature. Newton's method starts here",
    )
    probe: tuple[float, ...] = setting(
        (0.5,),
        _Point(Number(), 1, MAX_FEATURES),
        "Probe",
        "The x at which the distribution of y is drawn",
    )
    show: str = setting("likelihood", Choice(_VIEWS), "Show", "Which plots to show")

    def validated(self, changed: frozenset[str]) -> Self:
        state = super(State, self._with_its_family(changed)).validated(changed)
        if len(state.start) == state.points.d + 1:
            return state
        if "start" in changed:
            raise InputError(
                f"Your θ (start): give {state.points.d + 1:,} numbers, for the intercept and "
                f"{counted(state.points.d, 'feature')}."
            )
        return replace(state, start=state._flat_start())

    def _with_its_family(self, changed: frozenset[str]) -> Self:
        """A family brings its a(η), and any other a(η) makes the family a typed one."""
        family = FAMILIES.get(self.family)
        if family is None:
            return self
        if "a" in changed and CustomFamily(self.a).tree != CustomFamily(family.formula).tree:
            if "family" in changed:
                raise InputError(f"{family.title} has its own a(η): set family to typed.")
            return replace(self, family="typed")
        if "family" not in changed:
            return self
        state = replace(self, a=family.formula)
        start = state._flat_start()
        if "points" not in changed and self._wants_sample():
            state = replace(state, points=SAMPLES[self.family].points)
            start = SAMPLES[self.family].start
        return state if "start" in changed else replace(state, start=start)

    def _wants_sample(self) -> bool:
        """Whether a new family should bring its sample data. A user's points are never replaced."""
        if any(self.points == sample.points for sample in SAMPLES.values()):
            return True
        return (
            self.points in _EXAMPLE_DATA and len(FAMILIES[self.family].outside(self.points.y)) > 0
        )

    def _flat_start(self) -> tuple[float, ...]:
        """The horizontal line through the mean of y, which is always feasible."""
        slopes = (0.0,) * self.points.d
        if self.family not in FAMILIES:
            return self.start if len(self.start) == len(slopes) + 1 else (self.start[0], *slopes)
        eta = FAMILIES[self.family].eta_for(float(self.points.y.sum()) / max(len(self.points), 1))
        return max(float(f"{eta:.2g}"), -MAX_VALUE), *slopes

    def on_data_loaded(self) -> Self:
        """Points from a family's generator bring that family."""
        state = super().on_data_loaded()
        for name, family in FAMILIES.items():
            is_fresh = self.points.origin == samples.origin(name) and not self.points.scaling
            if is_fresh and self.family != "typed":
                state = replace(state, family=name, a=family.formula)
        return replace(state, start=state._flat_start())
