"""Known slips. Each replaces one step of the real computation."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.data.corpus.bag_of_words import Corpus, Sparse
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.newton_fit import bernoulli_terms, maximise

from .algorithm import sigmoid
from .descent import Batch, Data, Run
from .optimum import Optimum
from .result import Result


class _MeanGradient(Result):
    def gradient(self, batch: Batch, p: Array) -> Array:
        return super().gradient(batch, p) / len(p)

    def minimised_lam(self) -> float:
        return super().minimised_lam() * len(self.state.dataset)


class _HalfPenalty(Result):
    def penalties(self, eta: Array, lam: Array) -> Array:
        return super().penalties(eta, lam / 2)

    def minimised_lam(self) -> float:
        return super().minimised_lam() / 2


class _PenaltyWithoutStep(Result):
    def penalties(self, eta: Array, lam: Array) -> Array:
        return super().penalties(eta, lam / eta)

    def minimised_lam(self) -> float:
        return super().minimised_lam() / self.state.eta


class _BiasPenalised(Result):
    def penalties(self, eta: Array, lam: Array) -> Array:
        of_weights = super().penalties(eta, lam)[:-1]
        return np.vstack([of_weights, of_weights[-1]])

    def find_optimum(self, y: Array, lam: float) -> Optimum:
        if not lam:
            return super().find_optimum(y, lam)
        X = self.dense_features
        lams = np.full(X.shape[1], lam)
        climb = maximise(X, partial(bernoulli_terms, y), 0 * lams, penalty=lams)
        return Optimum("unique", climb.z, lams @ climb.z**2 - climb.terms.log_p.sum())


class _BiasFromZero(Result):
    def initial_bias(self) -> float:
        return 0.0


class _BiasFromHundredth(Result):
    def initial_bias(self) -> float:
        return 0.01


class _BiasFixed(Result):
    def update(self, batch: Batch, theta: Array, p: Array) -> Array:
        moved = super().update(batch, theta, p)
        moved[-1] = theta[-1]
        return moved


class _GradientOverWidth(Result):
    def gradient(self, batch: Batch, p: Array) -> Array:
        return np.asarray(super().gradient(batch, p) / batch.X.shape[1])


class _GradientNotReset(Result):
    def gradient(self, batch: Batch, p: Array) -> Array:
        batch.carried[:] += super().gradient(batch, p)
        return batch.carried


class _PenaltySign(Result):
    def penalties(self, eta: Array, lam: Array) -> Array:
        return super().penalties(eta, -lam)


class _PenaltyNotSquared(Result):
    def penalty_gradient(self, lam: Array, theta: Array) -> Array:
        norms = np.linalg.norm(theta[:-1], axis=0)
        return np.asarray(lam * theta / np.where(norms > 0, norms, 1))


class _NormForWeights(Result):
    def penalty_gradient(self, lam: Array, theta: Array) -> Array:
        return np.asarray(2 * lam * np.linalg.norm(theta[:-1], axis=0))


class _RunsInTurn(Result):
    def next_start(self, theta: Array) -> Array:
        raise NotImplementedError

    def descend(
        self, settings: Sequence[Pair], *, record: bool = False, start: Array | None = None
    ) -> dict[Pair, Run]:
        runs: dict[Pair, Run] = {}
        for pair in settings:
            runs |= super().descend([pair], record=record, start=start)
            start = self.next_start(runs[pair].theta)
        return runs


class _NothingReset(_RunsInTurn):
    def next_start(self, theta: Array) -> Array:
        return theta


class _WeightsNotReset(_RunsInTurn):
    def next_start(self, theta: Array) -> Array:
        return np.append(theta[:-1], self.initial_bias())


class _BiasAfterWeights(Result):
    def update(self, batch: Batch, theta: Array, p: Array) -> Array:
        moved = super().update(batch, theta, p)
        moved[-1] = theta[-1]
        moved[-1] = super().update(batch, moved, sigmoid(batch.X @ moved))[-1]
        return moved


class _BiasInNorm(Result):
    def norm(self, theta: Array) -> float:
        return super().norm(np.append(theta, 0))


class _StepShort(Result):
    def updates(self) -> int:
        if not super().updates():
            raise InputError("there is no update to leave out.")
        return super().updates() - 1


class _StepExtra(Result):
    def updates(self) -> int:
        return super().updates() + 1


class _HamPositive(Result):
    def labels(self) -> Array:
        return 1 - super().labels()


def _letters_and_digits(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


class _WordTokens(Result):
    def emails(self) -> Corpus:
        return super().emails().recounted(_letters_and_digits)


class _Presence(Result):
    def features(self) -> Sparse:
        return super().features().sign()


def _divided(counts: Sparse, lengths: ArrayLike) -> Sparse:
    return counts.multiply(1 / np.maximum(lengths, 1)[:, None]).tocsr()


class _OverCounts(Result):
    def features(self) -> Sparse:
        counts = super().features()
        return _divided(counts, counts.sum(axis=1))


class _OverTokens(Result):
    def features(self) -> Sparse:
        return _divided(super().features(), self.emails().lengths)


class _UndecodedBlank(Result):
    def features(self) -> Sparse:
        is_read = np.array([text.isascii() for text in self.emails().texts()])
        return super().features().multiply(is_read[:, None]).tocsr()


class _FolderEntries(Result):
    def data_of(self, rows: slice) -> Data:
        from scipy.sparse import csr_array, vstack

        X, y = super().data_of(rows)
        blanks = np.zeros((4, X.shape[1]))
        blanks[:, -1] = 1
        return Data(vstack([X, csr_array(blanks)], format="csr"), np.append(y, [0, 0, 1, 1]))


class _SquaredNorm(Result):
    def norm(self, theta: Array) -> float:
        return float(np.square(super().norm(theta)))


class _MeanLoss(Result):
    def training_loss(self, run: Run) -> Array:
        mean = run.cross_entropy / len(self.train.y)
        return super().training_loss(run._replace(cross_entropy=mean))

    def test_losses(self, runs: list[Run]) -> Array | None:
        losses = super().test_losses(runs)
        return None if losses is None else losses / len(self.test.y)


class _PenaltyLeftOut(Result):
    def training_loss(self, run: Run) -> Array:
        return super().training_loss(run._replace(lam=0.0))


class _PenaltyInTestLoss(Result):
    def test_losses(self, runs: list[Run]) -> Array | None:
        losses = super().test_losses(runs)
        return None if losses is None else losses + [run.lam * run.norm2[-1] for run in runs]


class _TestSetCounted(Result):
    def counted_emails(self) -> list[Data]:
        return [self.train, self.test]


class _ClassesSwapped(Result):
    def labels_of(self, points: Dataset) -> Array:
        return super().labels_of(replace(points, target=1 - np.asarray(points.target)))


class _SignedLabels(Result):
    def labels_of(self, points: Dataset) -> Array:
        return np.where(super().labels_of(points), 1.0, -1.0)

    def find_optimum(self, y: Array, lam: float) -> Optimum:
        return Optimum("unknown")


class _Standardised(Result):
    def expanded(self, X: Array) -> Array:
        training = self.state.dataset.X
        deviations = np.where(np.ptp(training, axis=0) > 0, training.std(axis=0), 1)
        return super().expanded((X - training.mean(axis=0)) / deviations)


SLIPS = (
    Slip(
        "mean-gradient",
        _MeanGradient,
        "You averaged the gradient over the examples, and this loss is a sum. Look for a division "
        "by n, or an np.mean, in the update.",
    ),
    Slip(
        "half-penalty",
        _HalfPenalty,
        "You used λw as the penalty's gradient. The penalty is λ‖w‖², with no ½ in front, so its "
        "gradient is 2λw.",
    ),
    Slip(
        "penalty-without-step",
        _PenaltyWithoutStep,
        "Your 2λw is not multiplied by η. Check the brackets: w − η(gradient + 2λw).",
    ),
    Slip(
        "bias-penalised",
        _BiasPenalised,
        "You penalised the bias. If b is stored as an entry of w, leave that entry out of 2λw.",
    ),
    Slip("bias-starts-at-zero", _BiasFromZero, "You started from b = 0. The start is b = 0.1."),
    Slip(
        "bias-after-weights",
        _BiasAfterWeights,
        "You updated b using the new w. Work out every σ once, from the old w and b, and use "
        "those for both updates.",
    ),
    Slip(
        "bias-in-norm",
        _BiasInNorm,
        "Your norm includes the bias. If b is stored as an entry of w, leave that entry out of "
        "‖w‖.",
    ),
    Slip(
        "one-step-short",
        _StepShort,
        "You made one update too few. Look for range(1, T), or for a value recorded before the "
        "update and not after it.",
    ),
    Slip(
        "one-step-extra",
        _StepExtra,
        "You made one update too many. Look for range(T + 1), or for a loop that runs while "
        "t <= T from t = 0.",
    ),
    Slip(
        "ham-positive",
        _HamPositive,
        "You took ham as y = 1. That is a fair reading: the homework does not say which class is "
        "1. MLChalk takes spam, and the numbers differ because b starts at 0.1 either way.",
    ),
    Slip(
        "word-tokens",
        _WordTokens,
        "You lower-cased the text and split it at all punctuation, as most tokenisers do. Split "
        "at whitespace and . , ? only.",
    ),
    Slip(
        "presence-features",
        _Presence,
        "Your features are 0 or 1. Each should count how often its word occurs: look for = 1 in "
        "place of += 1, or for a set of tokens.",
    ),
    Slip(
        "bias-starts-at-hundredth",
        _BiasFromHundredth,
        "You started from b = 0.01. The start is b = 0.1.",
    ),
    Slip(
        "bias-never-updated",
        _BiasFixed,
        "Your b stays at its start. It moves in every update: b ← b − ηΣ(p − y).",
    ),
    Slip(
        "gradient-over-width",
        _GradientOverWidth,
        "You divided the gradient by d + 1, the length of w with its bias. It is a plain sum.",
    ),
    Slip(
        "gradient-never-reset",
        _GradientNotReset,
        "Your gradient is added to those of all the earlier updates. Set it to 0 at the start of "
        "each update.",
    ),
    Slip(
        "penalty-sign",
        _PenaltySign,
        "Your penalty has the wrong sign, so it makes w longer. The update subtracts 2ηλw.",
    ),
    Slip(
        "penalty-not-squared",
        _PenaltyNotSquared,
        "You used λw/‖w‖, the gradient of λ‖w‖. The penalty is λ‖w‖², whose gradient is 2λw.",
    ),
    Slip(
        "norm-for-weights",
        _NormForWeights,
        "You used 2λ‖w‖, one number for every weight. The penalty's gradient is the vector 2λw.",
    ),
    Slip(
        "weights-not-reset",
        _WeightsNotReset,
        "Each run starts from the w at which the run before it ended. Set w = 0 inside the loop "
        "over the settings.",
    ),
    Slip(
        "nothing-reset",
        _NothingReset,
        "Each run starts from the w and b at which the run before it ended. Set w = 0 and b = 0.1 "
        "inside the loop over the settings.",
    ),
    Slip(
        "counts-over-total",
        _OverCounts,
        "You divided each email's counts by their total. The features are the counts themselves.",
    ),
    Slip(
        "counts-over-length",
        _OverTokens,
        "You divided each email's counts by its number of tokens. The features are the counts "
        "themselves.",
    ),
    Slip(
        "undecodable-email-blank",
        _UndecodedBlank,
        "An email with characters outside ASCII became a row of zeros. Look for a decoding error "
        "that is caught and ignored, and open the files as Latin-1.",
    ),
    Slip(
        "folder-entries-as-emails",
        _FolderEntries,
        "You have two blank emails too many in each class. A folder's listing includes “.” and "
        "“..”: list '*.txt' instead.",
    ),
    Slip("squared-norm", _SquaredNorm, "That is ‖w‖². Take its square root."),
    Slip(
        "mean-loss",
        _MeanLoss,
        "You reported the cross-entropy's mean over the examples. Here it is their sum.",
    ),
    Slip(
        "penalty-left-out",
        _PenaltyLeftOut,
        "Your training curve is the cross-entropy alone. That is a fair reading of the question; "
        "MLChalk draws what descent minimises, which adds λ‖w‖².",
    ),
    Slip(
        "penalty-in-test-loss",
        _PenaltyInTestLoss,
        "You added λ‖w‖² to the test cross-entropy. That is a fair reading of the question, and "
        "MLChalk draws both curves.",
    ),
    Slip(
        "test-set-counted",
        _TestSetCounted,
        "You counted the words of the test emails too. Count the training emails only.",
    ),
    Slip(
        "classes-swapped",
        _ClassesSwapped,
        "You took the other class as y = 1. Here that is the positive class: +1, the larger "
        "number or the later word, unless another was chosen.",
    ),
    Slip(
        "signed-labels",
        _SignedLabels,
        "You put labels of −1 and +1 into p − y, which needs 0 and 1. Change each −1 to 0.",
    ),
    Slip(
        "features-standardised",
        _Standardised,
        "You gave each feature mean 0 and standard deviation 1. That is often wise, but it changes "
        "the weights: press Standardise to compare like with like.",
    ),
)
