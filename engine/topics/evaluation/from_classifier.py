"""The scores of another topic's classifier, as data for this one."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.data.dataset import MAX_VALUE, Dataset
from mlchalk.engine.numerics.validation import Classifier, Score

from .state import State


def state_from(result: Classifier[Any], title: str) -> State:
    """The test scores of the classifier called `title`, or its training scores if it has none.

    Only numbers and the names of the classes are taken, and so no text of a corpus.
    """
    is_test = result.state.has_test_set
    score = result.test_score if is_test else result.training_score
    if score and len(score.classes) != 2:
        raise InputError(
            f"A ROC curve is for two classes, and this data has {len(score.classes)}. Open it "
            "again, and choose one class as the positive one."
        )
    scores = _scores(result, is_test) if score else None
    if score is None or scores is None:
        raise InputError(
            "There are no scores to evaluate: this tab has no model fitted to examples."
        )
    part = "test" if is_test else "training"
    if len(np.unique(score.truth)) < 2:
        raise InputError(f"A ROC curve needs both classes, and the {part} set has only one.")
    scores, notes = _drawable(scores)
    origin = "; ".join([f"{part} scores from {title}", *notes])
    features, target = frozen(scores[:, None]), frozen(score.truth, int)
    points = Dataset(features, target, ("score",), classes=score.classes, origin=origin)
    return State().changed({"points": points, "threshold": _own_threshold(scores, score)})


def _scores(result: Classifier[Any], is_test: bool) -> Array | None:
    if (corpus := result.state.split_corpus) is None:
        data = result.state.dataset
        return result.decision_scores(data.test if is_test else data)
    every = result.message_scores()
    if every is None:
        return None
    return every[corpus.train_count :] if is_test else every[: corpus.train_count]


def _drawable(scores: Array) -> tuple[Array, list[str]]:
    """Finite scores (m,) in the same order, and a note of each change that this took."""
    notes, is_finite = [], np.isfinite(scores)
    largest = float(np.abs(scores[is_finite]).max(initial=1))
    if largest > MAX_VALUE / 2:
        divisor = 2 ** np.floor(np.log2(largest))  # exact, so it makes no new ties
        scores, largest = scores / divisor, 2
        notes.append(f"divided by {show(divisor)}")
    if infinite := int(np.isinf(scores).sum()):
        notes.append(f"{counted(infinite, 'infinite score')} put at ±{show(1.1 * largest)}")
    if undefined := int(np.isnan(scores).sum()):
        notes.append(f"{counted(undefined, 'undefined score')} put at 0")
    return np.nan_to_num(scores, posinf=1.1 * largest, neginf=-1.1 * largest), notes


def _own_threshold(scores: Array, score: Score) -> float:
    """The threshold that best repeats the classifier's own predictions, and 0 or 0.5 if it can."""
    is_positive = score.predicted == 1
    usual = [0.5, 0.0] if scores.min() >= 0 and scores.max() <= 1 else [0.0]
    lowest = float(scores[is_positive].min(initial=np.abs(scores).max() + 1))
    return min([*usual, lowest], key=lambda t: int(((scores >= t) != is_positive).sum()))
