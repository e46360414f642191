"""The stages of bagging and of a forest. Samples are random, so all is judged from their own."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.numerics.trees.growth import Rules, grow
from mlchalk.engine.runs.findings import Finding, absent, right
from mlchalk.engine.runs.on_trees import OnTrees
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.topics.ensembles import algorithm
from mlchalk.engine.topics.ensembles.result import Result
from mlchalk.engine.topics.ensembles.state import is_boosted

SAMPLES = Role(
    "samples",
    "the bootstrap samples",
    "(boot(strap)?|sample|bag)?(samples|bags|indices|idxs?)|bootstraps",
)
TREES = Role(
    "tree_predictions", "the trees' predictions", "(trees?|all|base)?(pred(iction)?s|votes)"
)
OUT_OF_BAG = Role("oob_error", "the out-of-bag error", "(oob|outofbag)(err(or)?(rate)?)?")
ROLES = (SAMPLES, TREES, OUT_OF_BAG)
_MAX_REGROWN = 200_000  # rows × features × trees


class Stages(OnTrees[Result]):
    _draws: Array | None = None  # (trees, n), how often each tree drew each row
    _classes: Array | None = None  # (trees, n), what each tree predicts

    def _by_tree(self, stored: Stored) -> Array:
        """The array with a row for each tree."""
        rows, columns = stored.shape
        n, rounds = len(self.state.points), self.state.rounds
        is_turned = columns != n and (rows == n or (columns == rounds != rows))
        return np.asarray(stored.values.T if is_turned else stored.values)

    @stage("Samples")
    def samples(self) -> Finding | None:
        if is_boosted(self.state):
            return None
        if not (stored := self.named(SAMPLES, lambda shape: len(shape) == 2)):
            return absent("bootstrap samples")
        samples, n = self._by_tree(stored), len(self.state.points)
        if not stored.is_whole or samples.min() < 0 or samples.max() > n:
            return Finding(
                "unsure", f"{stored.name} does not hold row numbers, so it was not judged."
            )
        samples = samples.astype(int)
        if samples.max() <= 1 < n - 1 and not samples.all():
            return Finding(
                "unsure", f"{stored.name} marks rows. Save the row numbers that were drawn."
            )
        if samples.shape[1] == n and (samples.sum(axis=1) == n).all():
            self._draws = samples
        elif samples.min() == 0 and samples.max() == n:
            return Finding(
                "wrong", f"Your row numbers run from 0 to {n:,}, and there are {n:,} rows."
            )
        else:
            first = int(samples.min() > 0)
            self._draws = np.array([np.bincount(each - first, minlength=n) for each in samples])
        draws = self._draws
        if samples.min() > 0 and samples.max() < n and draws is not samples:
            self._draws = None  # their row numbers may start at 0 or at 1
        if draws.max() == 1 and samples.size > 30:
            return Finding("wrong", "No sample holds a row twice.", "Draw with replacement.")
        if samples.shape[1] != n:
            text = f"Each sample has {counted(samples.shape[1], 'row')}, and there are {n:,}."
            return Finding("wrong", text, "A bootstrap sample is as large as the training set.")
        if (draws == draws[0]).all():
            cause = "Draw a new sample for each tree, and set the seed only once."
            return Finding("wrong", "Every tree has the same sample.", cause)
        left_out = show((draws == 0).mean(), 3)
        return right(
            f"They are drawn with replacement, and leave out {left_out} of the rows on average."
        )

    @stage("Trees")
    def trees(self) -> Finding | None:
        if is_boosted(self.state):
            return None
        n, draws = len(self.state.points), self._draws
        stored = self.named(TREES, lambda shape: len(shape) == 2 and n in shape and min(shape) > 1)
        self._classes = self.as_classes(self._by_tree(stored)) if stored else None
        if self._classes is None:
            return absent("classes predicted by each tree")
        if draws is not None and draws.shape != self._classes.shape:
            self._draws = None
            return Finding(
                "unsure", "The samples and the predictions are for different numbers of trees."
            )
        if self.state.method == "forest":
            return None  # the features that each node drew are not known
        if draws is None or self.matrix is None or draws.max() > 255 or draws.sum(axis=1).max() > n:
            return absent("samples and features, from which to grow the trees again")
        features = self.theirs().features
        count = max(1, _MAX_REGROWN // features.X.size)
        trees = grow(features, Rules(self.state.criterion, self.state.max_depth), draws[:count])
        wanted, classes = trees.predict(features.X), self._classes[:count]
        differs = (wanted != classes) & (draws[:count] > 0)
        if (is_wrong := differs & trees.is_settled(features.X)).any():
            t, i = np.argwhere(is_wrong)[0]
            names = self.state.points.classes
            return Finding(
                "wrong",
                f"Your tree {t + 1:,} gives your point {i + 1:,} the class {names[classes[t, i]]}. "
                f"Grown on its sample to depth {self.state.max_depth}, it gives "
                f"{names[wanted[t, i]]}.",
            )
        if differs.any():
            return Finding("unsure", "Some of your trees differ from ours, but only after a tie.")
        return right(f"On their own samples, the {counted(len(wanted), 'tree')} grown again agree.")

    @stage("Out-of-bag error")
    def out_of_bag(self) -> Finding | None:
        if is_boosted(self.state):
            return None
        stored, draws, classes = self.named(OUT_OF_BAG, lambda s: not s), self._draws, self._classes
        if stored is None:
            return absent("out-of-bag error")
        if draws is None or classes is None or draws.all() or not self.has_own_data:
            text = "It can be judged only from your data, samples and trees' predictions."
            return Finding("unsure", text)
        y, value = self.theirs().features.y, float(stored.values)
        room = 1e-9 + 2 * float(stored.error(value))
        votes = algorithm.votes(classes, draws == 0, self.state.points.k)
        leads, is_judged = votes == votes.max(axis=0), votes.any(axis=0)
        may_win = leads[y, np.arange(len(y))]
        least, most = (
            1 - each[is_judged].mean() for each in (may_win, may_win & (leads.sum(axis=0) == 1))
        )
        wanted = self.theirs().out_of_bag(classes, draws, y)
        if abs(value - wanted) <= room:
            return right(f"It is {show(wanted, 5)}.")
        text = f"You have {show(value, 6)}, and your trees give {show(wanted, 6)}."
        judged = is_judged.sum()
        if (
            least - room <= value <= most + room
            and abs(value - round(value * judged) / judged) <= room
        ):
            return Finding("unsure", f"{text} Another rule for tied votes can do that.")
        slipped = self.under_slips(lambda result: result.out_of_bag(classes, draws, y))
        causes = (advice for advice, other in slipped.items() if abs(value - other) <= room)
        return Finding("wrong", text, next(causes, ""))

    def judge_vote(self, stored: Stored) -> Finding:
        if self._classes is None:
            return Finding("unsure", "The vote can be judged only from each tree's predictions.")
        votes = algorithm.votes(self._classes, np.ones((1, 1)), self.state.points.k)
        is_settled = (votes == votes.max(axis=0)).sum(axis=0) == 1
        causes = {"You used only the last tree. Take the vote of them all.": self._classes[-1]}
        return self.judge_classes(stored, votes.argmax(axis=0), is_settled, causes.copy)
