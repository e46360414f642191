"""Training, test and cross-validation error, for every topic that predicts a label or a number.

A topic's result derives from `Classifier` or `Regressor`, and supplies `predict`. One that takes a
corpus supplies `predict_messages`.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.progress import Cancelled, Experiment, interruptible
from mlchalk.engine.core.results import Results, output, part
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.corpus.bag_of_words import Corpus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.settings import SplitSettings
from mlchalk.engine.data.splits import fold_numbers

S = TypeVar("S", bound=SplitSettings)


class Score(NamedTuple):
    """Predictions for m examples beside the truth: class indices, or numbers if no `classes`."""

    truth: Array  # (m,)
    predicted: Array  # (m,)
    classes: tuple[str, ...]

    @property
    def is_wrong(self) -> Array:
        return np.asarray(self.truth != self.predicted)

    @property
    def errors(self) -> int:
        return int(self.is_wrong.sum())

    @property
    def error(self) -> float:
        """The share of the examples that are misclassified, or else the mean squared error."""
        if self.classes:
            return self.errors / len(self.truth)
        with np.errstate(over="ignore"):
            return float(np.mean((self.truth - self.predicted) ** 2))

    @property
    def confusion(self) -> Array:
        """The counts (k, k), with a row for each true class and a column for each predicted one."""
        k = len(self.classes)
        return np.bincount(self.truth * k + self.predicted, minlength=k * k).reshape(k, k)

    def text(self) -> str:
        if not self.classes:
            return f"mean squared error {show(self.error, 3)}"
        return f"{self.errors:,} of {len(self.truth):,} wrong ({100 * self.error:.3g}%)"


class Folds(NamedTuple):
    """Cross-validation so far. Each example is predicted by the model that did not train on it."""

    scores: tuple[Score, ...]  # one for each finished fold
    k: int
    problem: str = ""  # why the next fold has no model

    @property
    def total(self) -> Score | None:
        """The score over all the examples, once every fold is finished."""
        if len(self.scores) < self.k:
            return None
        truth, predicted, classes = zip(*self.scores, strict=True)
        return Score(np.concatenate(truth), np.concatenate(predicted), classes[0])


def has_folds(state: SplitSettings) -> bool:
    return state.folds > 1


def _never(state: object) -> bool:
    return False


class Supervised(Results[S]):
    def predict(self, data: Dataset) -> Array | None:
        """The class index or the response (m,) for each example, or None if there is no model."""
        raise NotImplementedError

    def predict_messages(self) -> Array | None:
        """The class index (n,) of every message of `state.split_corpus`, or None with no model."""
        raise NotImplementedError

    def _score_messages(self, corpus: Corpus, rows: slice) -> Score | None:
        corpus.require_present()
        truth, predicted = corpus.target[rows], self.predict_messages()
        if predicted is None or not len(truth):
            return None
        return Score(truth, predicted[rows].astype(int), corpus.classes)

    def score(self, data: Dataset | None) -> Score | None:
        if data is None or data.target is None or not len(data):
            return None
        predicted = self.predict(data)
        if predicted is None:
            return None
        return Score(data.target, predicted.astype(int if data.classes else float), data.classes)

    @part
    def training_score(self) -> Score | None:
        if (corpus := self.state.split_corpus) is not None:
            return self._score_messages(corpus, slice(corpus.train_count))
        return self.score(self.state.dataset)

    @part
    def test_score(self) -> Score | None:
        if (corpus := self.state.split_corpus) is not None:
            return self._score_messages(corpus, slice(corpus.train_count, None))
        return self.score(self.state.dataset.test)

    def fitting_state(self) -> S:
        """A plain state for an experiment that refits, which reads only what a fit depends on."""
        state_class = self.state.__class__
        names = state_class.declared().keys() - set(self.state.NOT_FITTED)
        return state_class(**{name: getattr(self.state, name) for name in names})

    @part.when(has_folds)
    def cross_validation(self) -> Experiment[Folds] | None:
        if not has_folds(self.state):
            return None
        corpus = self.state.split_corpus
        count = len(self.state.dataset) if corpus is None else corpus.train_count
        if self.state.folds > count:
            examples = counted(count, "training example")
            raise InputError(f"{examples} cannot make {self.state.folds:,} folds: choose fewer.")
        return Experiment("Cross-validating", cross_validate(type(self), self.fitting_state()))

    def cv_score(self) -> Score | None:
        """The score over all the folds. This waits for them."""
        return self.cross_validation.finish().total if self.cross_validation else None

    def scores_so_far(self) -> dict[str, Score]:
        """Those of the training, test and cross-validation scores that exist now, by name."""
        folds = self.cross_validation and self.cross_validation.so_far
        scores = {
            "Training": self.training_score,
            "Test": self.test_score,
            f"{self.state.folds:,}-fold": folds.total if folds else None,
        }
        return {name: score for name, score in scores.items() if score}

    def error_summary(self) -> str:
        parts = [f"{name}: {score.text()}." for name, score in self.scores_so_far().items()]
        if self.cross_validation and self.training_score:
            folds = self.cross_validation.so_far
            if folds is None or folds.total is None:
                parts.append((folds and folds.problem) or "Cross-validating…")
        return "   ".join(parts)

    def common_tables(self) -> list[Table]:
        scores = self.scores_so_far()
        if len(scores) > 1:
            scores.pop("Training", None)
        made = [_confusion_table(name, score) for name, score in scores.items() if score.classes]
        if self.cross_validation and (folds := self.cross_validation.so_far):
            rows: list[tuple[object, ...]] = [
                (number, len(score.truth), score.error)
                for number, score in enumerate(folds.scores, 1)
            ]
            if folds.problem:
                rows.append((len(rows) + 1, "", folds.problem))
            has_classes = self.state.corpus_in_use is not None or self.state.dataset.classes
            error = "Error rate" if has_classes else "Mean squared error"
            made.append(Table("Cross-validation", ("Fold", "Examples", error), rows))
        return made


def _confusion_table(name: str, score: Score) -> Table:
    header = ["True class", *(f"Predicted {each}" for each in score.classes)]
    rows = [[each, *row] for each, row in zip(score.classes, score.confusion.tolist(), strict=True)]
    return Table(f"{name} confusion matrix", header, rows)


def cross_validate(fit: Callable[[S], Supervised[S]], state: S) -> Iterator[tuple[float, Folds]]:
    """Fit once without each fold, and score on it. Yields the share done and the folds so far."""
    corpus, folds = state.split_corpus, Folds((), state.folds)
    if corpus is not None:
        corpus = corpus.resplit(np.arange(corpus.train_count), np.arange(0))
    numbers = fold_numbers(corpus or state.dataset, state.folds, state.split_seed)

    def score_of(kept: Array, left_out: Array) -> Score | None:
        once = replace(state, folds=1)
        if corpus is not None:
            return fit(once.with_corpus(corpus.resplit(kept, left_out))).test_score
        training = state.dataset.training_on(kept)
        test = state.dataset.taken(left_out).with_scaling(training.scaling)
        return fit(once.with_dataset(training)).score(test)

    while (fold := len(folds.scores)) < state.folds:
        cause = ""
        try:
            with interruptible():
                score = score_of(np.flatnonzero(numbers != fold), np.flatnonzero(numbers == fold))
        except Cancelled:  # this fold starts again if the work is resumed
            yield fold / state.folds, folds
            continue
        except InputError as error:
            score, cause = None, f" {error}"
        if score is None:
            yield 1.0, folds._replace(problem=f"Without fold {fold + 1} there is no model.{cause}")
            return
        folds = folds._replace(scores=(*folds.scores, score))
        yield (fold + 1) / state.folds, folds


class Classifier(Supervised[S]):
    """A confusion matrix has a row for each true class, and a column for each predicted one."""

    def decision_scores(self, data: Dataset) -> Array | None:
        """A score (m,) for each example, larger where the positive class is favoured more.

        It is None if there is no model, or if there are not two classes.
        """
        return None

    def message_scores(self) -> Array | None:
        """As `decision_scores`, for every message (n,) of `state.split_corpus`."""
        return None

    @output("Training points misclassified")
    def training_errors(self) -> int | None:
        return self.training_score.errors if self.training_score else None

    @output("Test points misclassified")
    def test_errors(self) -> int | None:
        return self.test_score.errors if self.test_score else None

    @output("Misclassified in cross-validation", slow=True, needed=has_folds)
    def cv_errors(self) -> int | None:
        return score.errors if (score := self.cv_score()) else None

    @output("Training confusion matrix", when=_never)
    def training_confusion(self) -> Array | None:
        return self.training_score.confusion if self.training_score else None

    @output("Test confusion matrix", when=_never)
    def test_confusion(self) -> Array | None:
        return self.test_score.confusion if self.test_score else None


class Regressor(Supervised[S]):
    @output("Training mean squared error")
    def mse(self) -> float | None:
        return self.training_score.error if self.training_score else None

    @output("Test mean squared error")
    def test_mse(self) -> float | None:
        return self.test_score.error if self.test_score else None

    @output("Cross-validation mean squared error", slow=True, needed=has_folds)
    def cv_mse(self) -> float | None:
        return score.error if (score := self.cv_score()) else None
