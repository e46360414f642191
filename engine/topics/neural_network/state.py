"""The settings of a neural network."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import SEED, Choice, Integer, ListOf, Number, Switch
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import MAX_CLASSES, MAX_POINTS, DatasetKind
from mlchalk.engine.data.settings import ValidationSettings

from .inputs import INPUTS, InputsKind, offered
from .weights import MAX_HIDDEN_LAYERS, MAX_UNITS, Weights, WeightsKind, shapes

KIND = DatasetKind("classes", max_classes=MAX_CLASSES, any_features=True)
ACTIVATION = Choice({"tanh": "tanh", "relu": "ReLU", "sigmoid": "Sigmoid", "linear": "Linear"})
_PENALTY = Choice({"none": "None", "l2": "L2: λΣw²", "l1": "L1: λΣ|w|"})
_VIEWS = Choice(
    {
        "training": "Training",
        "example": "One example, forward and back",
        "hidden": "The last hidden layer's space",
        "gradients": "Each layer's gradient",
    }
)


@dataclass(frozen=True)
class State(ValidationSettings):
    NOT_FITTED: ClassVar[tuple[str, ...]] = ("show", "shown", "followed")

    points: Dataset = setting(Dataset.of([], []), KIND, "Points", "The training set", place="view")
    show: str = setting("training", _VIEWS, "Show", "What the plots and the player show")
    followed: int = setting(
        1,
        Integer(1, MAX_POINTS),
        "Example",
        "The training example that is followed, numbered from 1. You can also click a point.",
        when=lambda state: state.show == "example",
    )
    activation: str = setting(
        "tanh",
        ACTIVATION,
        "Activation g",
        "The function that each hidden unit applies to its weighted sum",
        when=lambda state: bool(state.hidden),
    )
    eta: float = setting(
        0.1,
        Number(0, 1e6, slider=(0.001, 10), log=True, above=True),
        "Learning rate η",
        "Each update subtracts η times the gradient",
    )
    epochs: int = setting(
        200,
        Integer(0, 100_000, slider=(0, 2000)),
        "Epochs",
        "The number of passes through the training set",
    )
    batch: int = setting(
        10,
        Integer(0, MAX_POINTS, slider=(0, 50)),
        "Batch size",
        "The number of examples in each update. 0 is the whole training set.",
    )
    hidden: tuple[int, ...] = setting(
        (4,),
        ListOf(Integer(1, MAX_UNITS), 0, MAX_HIDDEN_LAYERS),
        "Hidden layers",
        "The number of units in each hidden layer, such as 8, 8. Leave it empty for none.",
        place="more",
    )
    inputs: tuple[str, ...] = setting(
        ("x1", "x2"),
        InputsKind(),
        "Inputs",
        "What the first layer reads: any of x1, x2, x1^2, x2^2, x1*x2, sin1 (sin πx₁) and sin2",
        place="more",
        when=lambda state: state.points.d <= 2,
    )
    penalty: str = setting(
        "none", _PENALTY, "Penalty", "What is added to the loss. Biases are free.", place="more"
    )
    lam: float = setting(
        0.001,
        Number(0, 1e6, slider=(1e-5, 1), log=True),
        "Strength λ",
        "The factor in front of the penalty",
        place="more",
        when=lambda state: state.penalty != "none",
    )
    weights: Weights = setting(
        (),
        WeightsKind(),
        "Start weights",
        "A row for each unit, bias first, with ; between rows and | between layers. "
        "Leave it empty for a random start.",
        place="more",
    )
    scale: float = setting(
        1.0,
        Number(0, 100, slider=(0, 5)),
        "Size of the start",
        "A factor on the random starting weights. 0 starts every weight at zero.",
        place="more",
        when=lambda state: not state.weights,
    )
    shuffle: bool = setting(
        True,
        Switch(),
        "Shuffle each epoch",
        "Whether each epoch takes the examples in a new random order",
        place="more",
        when=lambda state: state.batch > 0,
    )
    seed: int = setting(
        0, SEED, "Seed", "The same seed gives the same start and the same batches", place="more"
    )

    @property
    def input_names(self) -> tuple[str, ...]:
        """The chosen inputs that the data has features for, or none if it is read as it is."""
        choices = offered(self.points.d)
        return tuple(name for name in self.inputs if name in choices) or choices[:1]

    @property
    def input_labels(self) -> tuple[str, ...]:
        return tuple(INPUTS[name].label for name in self.input_names) or self.points.feature_names

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, of units in each hidden layer, and of outputs."""
        return len(self.input_labels), *self.hidden, self.points.k if self.points.k > 2 else 1

    @property
    def batch_size(self) -> int:
        return min(self.batch or len(self.points), len(self.points))

    def on_data_loaded(self) -> Self:
        return replace(super().on_data_loaded(), followed=1)

    def validated(self, changed: frozenset[str]) -> Self:
        state = super().validated(changed)
        if state.followed > max(1, len(state.points)):
            if "followed" in changed:
                examples = counted(len(state.points), "training example")
                raise InputError(f"Example (followed): the data has only {examples}.")
            state = replace(state, followed=max(1, len(state.points)))
        return state._with_fitting_weights(changed)

    def _with_fitting_weights(self, changed: frozenset[str]) -> Self:
        """New weights bring their own hidden layers. A new architecture gets a random start."""
        state, given = self, [(len(layer), len(layer[0])) for layer in self.weights]
        if given and "weights" in changed and "hidden" not in changed:
            hidden = self.declared()["hidden"].kind.parse([rows for rows, _ in given[:-1]])
            state = replace(self, hidden=hidden)
        if not given or given == shapes(state.sizes):
            return state
        if "weights" not in changed:
            return replace(state, weights=())
        wanted, found = (
            ", ".join(f"{rows}×{columns}" for rows, columns in each)
            for each in (shapes(state.sizes), given)
        )
        raise InputError(
            f"Start weights (weights): this network needs matrices of {wanted}, and these are "
            f"{found}. Each unit has a row, with its bias first."
        )
