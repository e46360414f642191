"""A tree's questions and branches in words."""

import math

from mlchalk.engine.core.numerals import show
from mlchalk.engine.data.dataset import Dataset

from .features import category_names
from .nodes import Trees

_MAX_LETTERS = 24


def short(name: str) -> str:
    """A name from the user's data, cut to fit in a sentence."""
    return name if len(name) <= _MAX_LETTERS else f"{name[: _MAX_LETTERS - 1]}…"


def split_text(data: Dataset, feature: int, threshold: float, digits: int = 4) -> str:
    """Such as `x₁ ≤ 2.5`. A split on a category, whose threshold is NaN, is the feature's name."""
    name = short(data.feature_names[feature])
    return name if math.isnan(threshold) else f"{name} ≤ {show(threshold, digits)}"


def question(data: Dataset, tree: Trees, node: int, digits: int = 4) -> str:
    return split_text(data, tree.feature[node], tree.threshold[node], digits)


def branch_name(data: Dataset, tree: Trees, node: int, *, whole: bool = False) -> str:
    """The answer that leads to a node, such as `yes`; or the `whole` condition, as `x₁ ≤ 2.5`."""
    above, branch = tree.parent[node], tree.branch[node]
    if words := category_names(data, tree.feature[above]):
        word = short(words[branch])
        return f"{question(data, tree, above)} = {word}" if whole else word
    if not whole:
        return "no" if branch else "yes"
    name = short(data.feature_names[tree.feature[above]])
    return f"{name} {'>' if branch else '≤'} {show(tree.threshold[above])}"
