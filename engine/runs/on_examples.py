"""The two stages that every program starts with: its features and its labels."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import show
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.sigmoid import sigmoid

from .compare_features import Compared, compare_features
from .examples import MISSING, Examples
from .find_features import FEATURES, Matrix, find_features
from .findings import Finding, absent, right
from .labels import LABELS, Labels, find_labels, judge_labels, judge_unusable
from .program import Program, R, stage
from .rows import Sparse
from .run import Role
from .stored import Stored
from .values import Outcome, judge_values

DATA_ROLES = (FEATURES, LABELS)
PREDICTIONS = Role(
    "predictions",
    "the predictions",
    r"(y|train)?(pred(ict(ion|ed))?s?|hat|scores?|probs?|posteriors?|logodds)(y|train)?",
)


def _form_of(values: Array) -> Callable[[Array], Array]:
    """The function that turns scores into predictions of the same kind as these."""
    if np.isin(values, (0, 1)).all():
        return lambda z: 1.0 * (z > 0)
    if np.isin(values, (1, 2)).all():
        return lambda z: 1.0 + (z > 0)
    if np.isin(values, (-1, 1)).all():
        return lambda z: np.where(z > 0, 1.0, -1.0)
    return sigmoid if ((values >= 0) & (values <= 1)).all() else np.asarray


_MAX_CODE = 10_000  # of a category


class OnExamples(Program[R]):
    """A program that learns from examples. After these stages, `X` and `y` are the student's."""

    _rounding = 0.0  # the share by which saving has rounded the arrays in `own`

    @property
    def _data_name(self) -> str:
        data = self.topic.data_in_use(self.ours.state)
        assert data is not None
        return data[0]

    @cached_property
    def dataset(self) -> Dataset | None:
        data: Dataset | None = getattr(self.ours.state, self._data_name)
        return data

    @cached_property
    def examples(self) -> Examples | None:
        """Our training set, or None if this state has none."""
        return Examples.of(self.dataset) if self.dataset else None

    @cached_property
    def matrix(self) -> Matrix | None:
        return find_features(self.run, self.examples) if self.examples else None

    @cached_property
    def rows(self) -> Compared:
        """How their rows pair with ours. With no features in the run, nothing is sure."""
        assert self.examples is not None
        if self.matrix:
            return compare_features(self.matrix, self.examples)
        same, n = np.arange(self.examples.n), self.examples.n
        missing = Finding("absent", "The run has no features, so ours are used.")
        return Compared(missing, same, np.zeros(n, bool), same, np.arange(self.examples.d))

    @cached_property
    def found_labels(self) -> Labels | None:
        if self.examples is None:
            return None
        if self.matrix and self.matrix.spare:
            self.run.offer(self.matrix.spare)
        return find_labels(self.run, self.examples, self.rows)

    @property
    def X(self) -> Sparse:
        assert self.examples is not None
        return self.matrix.X if self.matrix else self.examples.X

    @property
    def y(self) -> Array:
        """Their labels (n,), or else ours in their order. Two classes are 0 and 1."""
        assert self.examples is not None
        if self.matrix and self.found_labels:
            return self.found_labels.y
        return np.asarray(self.examples.y[self.rows.partners])

    @property
    def has_own_data(self) -> bool:
        """Whether `X` and `y` are known to be what their program trained on."""
        return self.matrix is not None and self.found_labels is not None

    @stage("Features")
    def features(self) -> Finding | None:
        return self.judge_features() if self.examples else None

    def judge_features(self) -> Finding:
        found, caveat = self.rows.finding, self.ours.state.caveat()
        is_unexplained = found.status == "wrong" and not found.cause
        return replace(found, text=f"{found.text} {caveat}".strip()) if is_unexplained else found

    @stage("Labels")
    def labels(self) -> Finding | None:
        return self.judge_labels() if self.examples else None

    def judge_labels(self) -> Finding:
        assert self.examples is not None
        self.adopt_data()
        if self.found_labels is None:
            unusable = judge_unusable(self.run, self.examples, self.rows)
            return unusable or absent("labels, so ours are used")
        found = judge_labels(self.found_labels, self.examples, self.rows)
        values = np.unique(self.found_labels.stored.values)
        if (
            found.status == "right"
            and len(self.examples.classes) == 2
            and values.tolist() == [1, 2]
        ):
            return right(found.text, "Your 2 is taken as the positive class.")
        return found

    def adopt_data(self) -> None:
        """Put their data in `state`, so that the later stages are judged from it."""
        assert self.dataset is not None
        if self.matrix is None:
            return
        X = self.X.toarray()
        if self.dataset.categories:
            X[X == MISSING] = np.nan
            codes = np.nan_to_num(X[:, [bool(each) for each in self.dataset.categories]])
            if ((codes != np.rint(codes)) | (codes < 0) | (codes > _MAX_CODE)).any():
                raise InputError(
                    f"The run's data cannot be used. In {self.matrix.stored.name}, a categorical "
                    "feature has values other than 0, 1, 2 and so on: save it before any scaling."
                )
        target = frozen(self.y, int if self.dataset.classes else float)
        try:
            data = replace(self.dataset, features=frozen(X), target=target, scaling=None)
        except InputError as error:
            raise InputError(f"The run's data cannot be used. {error}") from error
        changes: dict[str, Any] = {self._data_name: data}
        self.state = replace(self.state, **changes)

    @property
    def data_error(self) -> float:
        """The share by which rounding their saved data can have changed it."""
        found = [each.stored for each in (self.matrix, self.found_labels) if each]
        return max((each.relative_error for each in found), default=0.0)

    def judge_part(
        self, role: Role, compute: Callable[[R], Any], share: float = 0, **options: Any
    ) -> Outcome:
        """Judge the array that `compute` gives from the student's earlier stages.

        The topic's slips are tried as its causes. The options are those of `judge_values`.
        """
        wanted = compute(self.theirs())
        if wanted is None:
            return Outcome(absent(role.label.removeprefix("the ")), np.empty(0), False)
        share = max(share, 30 * self.data_error, 30 * self._rounding)
        slips = partial(self.under_slips, compute)
        found = judge_values(self.run, role, wanted, slips, share=share, **options)
        if found.is_theirs and (stored := self.run.taken_for(role)):
            self._rounding = max(self._rounding, stored.relative_error)
        return found

    def judge_predictions(self, scores: Callable[[R], Any], share: float = 0) -> Finding:
        """Judge predictions on the training points, as scores, probabilities or labels."""
        z = scores(self.theirs())
        if z is None:
            return absent("predictions that can be judged")

        def is_alike(values: Array) -> bool:
            return bool(abs(np.corrcoef(values, z)[0, 1]) > 0.5)

        vectors = self.run.vectors(PREDICTIONS, len(z))
        named = [each for each in vectors if self.run.is_named(PREDICTIONS, each)]
        alike = [each for each in vectors if self.matrix and is_alike(each.values)]
        # The form with the most digits shows the most.
        first = max(named or alike, key=lambda each: not each.is_whole, default=None)
        if first is None:
            return absent("predictions")
        others = {"They match, as scores.": z, "They match, as probabilities.": sigmoid(z)}
        others["They match, as odds."] = np.exp(np.minimum(z, 700))
        if not named:
            others |= {"They match, as classes.": z > 0, "They match, as signs.": np.sign(z)}

        def judge(among: list[Stored], like: Stored) -> Finding:
            form = _form_of(like.values)
            return self.judge_part(
                PREDICTIONS, lambda r: form(scores(r)), share, also_right=others, among=among
            ).finding

        peers = [each for each in named if each.is_whole == first.is_whole]
        # One right array must not hide another. A column of a table may be for the other class.
        checked = [(each.name, judge([each], each)) for each in peers if "[" not in each.name]
        found = judge(peers or alike, first)
        if found.status == "right":
            doubts = (
                Finding("unsure", f"If {name} holds predictions too: {each.text}")
                for name, each in checked
                if each.status == "wrong"
            )
            found = self._judge_classes(named, z) or next(doubts, found)
        if found.status == "wrong" and self.matrix is None:
            advice = "Your points may be in another order, so save the features too."
            return Finding("unsure", f"{found.text} {advice}")
        return found

    def _judge_classes(self, vectors: list[Stored], z: Array) -> Finding | None:
        """The first fault in predicted classes that were saved beside the right scores z."""
        is_clear = np.abs(z) > 0.05  # nearer to the boundary, rounding may decide the class
        for stored in (each for each in vectors if np.isin(each.values, (-1, 0, 1)).all()):
            differs = is_clear & ((stored.values > 0) != (z > 0))
            if differs.any():
                self.run.take(PREDICTIONS, stored)
                i = int(differs.argmax())
                text = (
                    f"Your point {i + 1:,} has the score {show(z[i])}, and {stored.name} puts it "
                    f"in the {'negative' if z[i] > 0 else 'positive'} class."
                )
                return Finding("wrong", text, "Predict the positive class for a score above 0.")
        return None

    def needs(self) -> str:
        if self.examples is None:
            return super().needs()
        sizes = f"The features here are {self.examples.n:,}×{self.examples.d:,}."
        return f"{super().needs()} {sizes} Some arrays can be judged only together with them."
