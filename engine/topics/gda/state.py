"""The settings of Gaussian discriminant analysis."""

from dataclasses import dataclass

from mlchalk.engine.core.kinds import Switch
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import MAX_CLASSES, DatasetKind
from mlchalk.engine.data.settings import POINT, ValidationSettings


@dataclass(frozen=True)
class State(ValidationSettings):
    points: Dataset = setting(
        Dataset.of([], []),
        DatasetKind("classes", max_classes=MAX_CLASSES, any_features=True),
        "Points",
        "The training set",
        place="view",
    )
    shared_covariance: bool = setting(
        False,
        Switch(),
        "One covariance Σ for all classes",
        "When this is off, each class has its own covariance: Σ₀, Σ₁ and so on",
    )
    probe: tuple[float, ...] = setting(
        (0.0, 0.0), POINT, "Probe", "The point x whose posterior is computed"
    )
