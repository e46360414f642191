"""The settings of a decision tree."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Integer, ListOf, Number
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset_kind import MAX_POINTS
from mlchalk.engine.numerics.trees.criteria import CRITERIA
from mlchalk.engine.numerics.trees.nodes import MAX_DEPTH
from mlchalk.engine.numerics.trees.settings import TreeSettings

MAX_OWN_SPLITS = 200
_VIEWS = Choice(
    {
        "gain": "Gain by threshold",
        "features": "Gain by feature",
        "depth": "Error by depth",
        "pruning": "Error by pruning",
    }
)


@dataclass(frozen=True)
class State(TreeSettings):
    NOT_FITTED: ClassVar[tuple[str, ...]] = (*TreeSettings.NOT_FITTED, "node")

    criterion: str = setting("entropy", CRITERIA, "Criterion", "How impurity is measured")
    max_depth: int = setting(
        MAX_DEPTH,
        Integer(0, MAX_DEPTH, slider=(0, 15)),
        "Depth limit",
        "The most questions on any path. The root is at depth 0.",
    )
    alpha: float = setting(
        0.0,
        Number(0, MAX_POINTS, slider=(0, 8)),
        "Pruning α",
        "The price of a leaf, in training errors. 0 leaves the tree as it was grown.",
    )
    show: str = setting("gain", _VIEWS, "Show", "What the plot under the tree shows")
    min_split: int = setting(
        2,
        Integer(2, MAX_POINTS, slider=(2, 50)),
        "Fewest to split",
        "A node with fewer examples than this stays a leaf",
        place="more",
    )
    node: int = setting(
        1,
        Integer(1, 2 * MAX_POINTS),
        "Node",
        "The node whose gains are shown. Nodes are numbered from 1, level by level.",
        place="more",
    )
    own_splits: tuple[tuple[float, ...], ...] = setting(
        (),
        ListOf(ListOf(Number(), 3, 3), 0, MAX_OWN_SPLITS),
        "Your splits",
        "Splits to use in place of the best. Each is a node, a feature and a threshold.",
        place="more",
    )

    def with_split(self, node: int, feature: int, threshold: float) -> list[tuple[float, ...]]:
        """The value of `own_splits` with this one. Those of later nodes go, as the tree regrows."""
        earlier = [split for split in self.own_splits if split[0] < node]
        return [*earlier, (node, feature, threshold)]

    def on_data_loaded(self) -> Self:
        return replace(super().on_data_loaded(), own_splits=(), node=1)

    def validated(self, changed: frozenset[str]) -> Self:
        state = super().validated(changed)
        d = state.points.d
        if all(n >= 1 and n % 1 == 0 and j in range(1, d + 1) for n, j, _ in state.own_splits):
            return state
        if "own_splits" in changed:
            raise InputError(
                "Your splits (own_splits): give each as a node's number from 1, a feature's "
                f"number from 1 to {d:,}, and a threshold."
            )
        return replace(state, own_splits=())
