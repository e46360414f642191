"""What the tab says about a tree: its sentence, its tables and the lesson's values."""

import math
from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.trees.words import branch_name, question, short

from . import algorithm
from .pruning import Sweep
from .result import NodeWork, Result

CONVENTIONS = (
    "Entropy is in bits, and the Gini impurity is 1 − Σp². The root is at depth 0.",
    "A number splits at a midpoint, with x ≤ t to the left. A category splits into all its values, "
    "and a missing value counts as one of them.",
    "Ties go to the first feature, then the lowest threshold. A tied leaf takes the first class.",
    "An impure node is split even if the best gain is 0.",
    "A category that no training example took at a node gets that node's commonest class.",
    "Pruning minimises the number of training errors + α × leaves, and a tie goes to the smaller "
    "tree. α = 0 switches it off.",
)
_MAX_BRANCHES, _MAX_CLASSES, _MAX_LINKS = 6, 4, 5  # that the lesson writes out


def is_own(result: Result, work: NodeWork) -> bool:
    """Whether the node is split as the user asked."""
    split = work.split
    return split is not None and any(
        (node, feature) == (work.node + 1, split.feature + 1)
        and (threshold == split.threshold or math.isnan(split.threshold))
        for node, feature, threshold in result.state.own_splits
    )


def sentence(result: Result, focus: Focus) -> str:
    state, is_last = result.state, focus.step == result.timeline.last
    if is_last and state.show == "depth":
        return f"{_size(result)} {_best_depth(result.by_depth)}"
    if is_last and state.show == "pruning":
        return f"{_size(result)} {_best_alpha(result.by_alpha)}"
    if focus.step == 0 and not is_last:
        return (
            f"Before any split, the root holds all {result.rows_used:,} examples. Its "
            f"{_criterion(result)} is {show(result.root_impurity, 3)}."
        )
    work = result.work_at(focus.step)
    return f"{_about_node(result, work)} {_size(result) if is_last else ''}".strip()


def _criterion(result: Result) -> str:
    return "entropy" if result.state.criterion == "entropy" else "Gini impurity"


def _size(result: Result) -> str:
    leaves, grown = counted(result.leaves, "leaf", "leaves"), len(result.grown.leaves)
    errors = counted(result.training_errors or 0, "training error")
    if grown > result.leaves:
        return f"Pruning keeps {result.leaves:,} of the {grown:,} leaves, with {errors}."
    return f"The tree has {leaves} and makes {errors}."


def _about_node(result: Result, work: NodeWork) -> str:
    name, split = f"Node {work.node + 1:,}" if work.node else "The root", work.split
    if split is None:
        label = short(result.state.points.classes[result.tree.label[work.node]])
        return f"{name} is a leaf that predicts {label}, since {_why_a_leaf(result, work)}."
    asked, best = question(result.state.points, result.tree, work.node), work.choices.gains.max()
    gain = show(split.gain, 3) + (" bits" if result.state.criterion == "entropy" else "")
    if split.gain < best - 1e-12:
        return f"Your split on {asked} gains {gain}, where the best gains {show(best, 3)}."
    if not best:
        whose = "yours" if is_own(result, work) else "the first"
        return f"{name} has no split with any gain, so it takes {whose}: {asked}."
    return f"{name} splits on {asked}, which gains {gain}. No other split gains more."


def _why_a_leaf(result: Result, work: NodeWork) -> str:
    tree, node = result.tree, work.node
    if not tree.errors[node]:
        return "it is pure"
    if result.grown.feature[node] >= 0:
        return "its split was pruned"
    if not work.choices.varies.any():
        return "its examples are alike in every feature"
    if tree.depth[node] == result.state.max_depth:
        return "it is at the depth limit"
    return f"it has fewer than {result.state.min_split:,} examples"


_NO_TEST = "Hold out some examples to see the test error too."


def _best_depth(sweep: Sweep) -> str:
    if sweep.test is None:
        return f"More depth never adds training errors. {_NO_TEST}"
    best = int(sweep.test.argmin())
    fewest = f"Unpruned, depth {best} makes the fewest test errors, {sweep.test[best]:,}"
    if sweep.test[best] == sweep.test[-1]:
        return f"{fewest}."
    return f"{fewest}; depth {sweep.values[-1]} makes {sweep.test[-1]:,}."


def _best_alpha(sweep: Sweep) -> str:
    if sweep.test is None:
        return f"Pruning never removes training errors. {_NO_TEST}"
    best = int(np.flatnonzero(sweep.test == sweep.test.min())[-1])
    return (
        f"The pruned tree with {counted(sweep.leaves[best], 'leaf', 'leaves')} makes the fewest "
        f"test errors, {sweep.test[best]:,}."
    )


def tables(result: Result, focus: Focus) -> list[Table]:
    data, work, tree = result.state.points, result.work_at(focus.step), result.tree_at(focus.step)
    nodes = np.flatnonzero(tree.is_present)

    def row(index: int) -> list[object]:
        node = int(nodes[index])
        counts = tree.counts[node].astype(int)
        is_leaf = tree.feature[node] < 0
        return [
            node + 1,
            f"{tree.parent[node] + 1}: {branch_name(data, tree, node)}" if node else "",
            counts.tolist(),
            float(result.impurity(counts)),
            f"predict {data.classes[tree.label[node]]}"
            if is_leaf
            else question(data, tree, node, 6),
        ]

    gains = {
        "Feature": data.feature_names,
        "Threshold": [None if math.isnan(t) else t for t in work.choices.thresholds.tolist()],
        "Gain": work.choices.gains,
    }
    made = [
        Table.of_columns(f"Best split on each feature at node {work.node + 1}", gains),
        Table("Nodes", ("Node", "From", "Counts", "Impurity", "Rule"), Rows(len(nodes), row)),
    ]
    for feature, (values, curve) in work.curves.items():
        columns = {"Threshold": (values[:-1] + values[1:]) / 2, "Gain": curve.clip(0).round(14)}
        title = f"Thresholds on {data.feature_names[feature]} at node {work.node + 1}"
        made.append(Table.of_columns(title, columns))
    if result.state.show == "depth":
        made.insert(0, _sweep_table("Errors by depth, unpruned", "Depth", result.by_depth))
    if result.state.show == "pruning":
        made.insert(0, _sweep_table("Errors by pruning", "From α", result.by_alpha))
    return made


def _sweep_table(title: str, setting: str, sweep: Sweep) -> Table:
    columns = {setting: sweep.values, "Leaves": sweep.leaves, "Training": sweep.training}
    return Table.of_columns(title, columns | ({} if sweep.test is None else {"Test": sweep.test}))


def working(result: Result, focus: Focus) -> dict[str, Any]:
    data, tree, work = result.state.points, result.tree, result.work_at(focus.step)
    counts = tree.counts[work.node].astype(int)
    present = counts[counts > 0]
    values: dict[str, Any] = {
        "criterion": result.state.criterion,
        "node": work.node + 1,
        "size": counts.sum(),
        "counts": present[:_MAX_CLASSES],
        "more_classes": max(0, len(present) - _MAX_CLASSES),
        "entropy": algorithm.entropy(counts),
        "gini": algorithm.gini(counts),
        "split": None,
        "probe": [branch_name(data, tree, n, whole=True) for n in tree.path(result.probe_node)[1:]],
        "probe_class": short(result.probe_class),
        "alpha": result.state.alpha,
        "leaves": result.leaves,
        "errors": result.training_errors,
        "cost": (result.training_errors or 0) + result.state.alpha * result.leaves,
        "links": None,
    }
    if split := work.split:
        sizes, impurities = split.table.sum(axis=1), result.impurity(split.table)
        values["split"] = {
            "question": question(data, tree, work.node, 4),
            "branches": [
                (branch_name(data, tree, child), *terms)
                for child, *terms in zip(
                    tree.children(work.node)[:_MAX_BRANCHES],
                    split.table if data.k <= _MAX_CLASSES else sizes[:, None],
                    sizes,
                    impurities,
                    strict=False,
                )
            ],
            "more_branches": max(0, len(sizes) - _MAX_BRANCHES),
            "has_counts": data.k <= _MAX_CLASSES,
            "before": result.impurity(counts),
            "after": sizes @ impurities / sizes.sum(),
            "gain": split.gain,
        }
    if result.state.show == "pruning" and result.links:
        weakest = sorted(result.links, key=lambda link: link[-1])[:_MAX_LINKS]
        values["links"] = [(node + 1, *terms) for node, *terms in weakest]
    return values
