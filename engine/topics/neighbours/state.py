"""The settings of k-nearest neighbours."""

import math
from dataclasses import dataclass

from mlchalk.engine.core.kinds import SEED, Choice, Integer
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import MAX_CLASSES, DatasetKind
from mlchalk.engine.data.settings import POINT, ValidationSettings

from .crowding import MAX_DIMENSION

POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": math.inf}  # the p of each p-norm
SLIDER_K = 50  # the slider, and the curve of errors, reach this far
_DATA = DatasetKind("classes", max_classes=MAX_CLASSES, any_features=True)
_SCALINGS = Choice({"none": "None", "standard": "Standard deviation", "range": "Range (min–max)"})
_VIEWS = Choice({"vote": "The vote, and error against k", "dimensions": "Distances in a cube"})


def shows_vote(state: "State") -> bool:
    return state.show == "vote"


def shows_cube(state: "State") -> bool:
    return state.show == "dimensions"


@dataclass(frozen=True)
class State(ValidationSettings):
    NOT_FITTED = (*ValidationSettings.NOT_FITTED, "dimension", "seed")

    points: Dataset = setting(Dataset.of([], []), _DATA, "Points", "The training set", place="view")
    k: int = setting(
        5, Integer(1, 1000, slider=(1, SLIDER_K)), "Neighbours k", "How many neighbours vote"
    )
    distance: str = setting(
        "euclidean",
        Choice({name: name.capitalize() for name in POWERS}),
        "Distance",
        "The straight line, the sum of the absolute differences, or the largest of them",
    )
    scaling: str = setting(
        "none",
        _SCALINGS,
        "Feature scaling",
        "What each feature is divided by before distances are measured",
        when=shows_vote,
    )
    dimension: int = setting(
        100,
        Integer(1, MAX_DIMENSION, slider=(1, MAX_DIMENSION), log=True),
        "Dimension d",
        "The number of features of the random points in the cube",
        when=shows_cube,
    )
    show: str = setting("vote", _VIEWS, "Show", "The classifier, or the curse of dimensionality")
    probe: tuple[float, ...] = setting(
        (0.0, 0.0), POINT, "Probe", "The new point z to classify", place="more", when=shows_vote
    )
    seed: int = setting(
        0, SEED, "Seed", "The same seed gives the same points", place="more", when=shows_cube
    )
