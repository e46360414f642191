"""The settings of an ensemble."""

import math
from dataclasses import dataclass

from mlchalk.engine.core.kinds import SEED, Choice, Integer
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset_kind import MAX_FEATURES
from mlchalk.engine.numerics.trees.criteria import CRITERIA
from mlchalk.engine.numerics.trees.nodes import MAX_DEPTH
from mlchalk.engine.numerics.trees.settings import TreeSettings

MAX_ROUNDS = 1000
_METHODS = Choice({"bagging": "Bagging", "forest": "Random forest", "adaboost": "AdaBoost"})
_VIEWS = Choice({"errors": "Errors and the bound", "rounds": "ε and α of each round"})


def is_boosted(state: "State") -> bool:
    return state.method == "adaboost"


def is_bagged(state: "State") -> bool:
    return not is_boosted(state)


@dataclass(frozen=True)
class State(TreeSettings):
    method: str = setting("bagging", _METHODS, "Method", "How the trees are made to differ")
    rounds: int = setting(
        50,
        Integer(1, MAX_ROUNDS, slider=(1, 200)),
        "Rounds T",
        "The number of trees, or of stumps in AdaBoost",
    )
    max_depth: int = setting(
        MAX_DEPTH,
        Integer(1, MAX_DEPTH, slider=(1, MAX_DEPTH), log=True),
        "Depth limit",
        "The most questions on any path of a tree. The root is at depth 0.",
        when=is_bagged,
    )
    max_features: int = setting(
        0,
        Integer(0, MAX_FEATURES, slider=(0, 20)),
        "Features tried",
        "How many features each node draws. 0 means √d, rounded down, for d features.",
        when=lambda state: state.method == "forest",
    )
    show: str = setting("errors", _VIEWS, "Show", "What the lower plot shows", when=is_boosted)
    criterion: str = setting(
        "gini", CRITERIA, "Criterion", "How a tree measures impurity", place="more", when=is_bagged
    )
    seed: int = setting(
        0,
        SEED,
        "Seed",
        "The same seed draws the same samples and features",
        place="more",
        when=is_bagged,
    )

    @property
    def features_tried(self) -> int:
        """The number of features that each split chooses from."""
        d = self.points.d
        return min(d, self.max_features or math.isqrt(d)) if self.method == "forest" else d
