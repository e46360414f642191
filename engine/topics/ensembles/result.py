"""An ensemble's result. Its first trees come at once, and the rest as an experiment."""

from typing import ClassVar, TypeVar

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Output, Timeline, output, part
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.trees.features import Features, coded
from mlchalk.engine.numerics.trees.growth import Rules
from mlchalk.engine.numerics.validation import Classifier, Score

from . import algorithm
from .ensemble import FIRST_BATCH, Ensemble, Slices, finite_says, winners
from .growers import Bagger, Booster, Grower
from .state import State, is_bagged, is_boosted
from .stumps import StumpSearch

T = TypeVar("T")
MAX_VOTES = 5_000_000  # training rows × rounds
MAX_WORK = 2_000_000_000  # training rows × features tried × rounds


def _on_demand(state: State) -> bool:
    return False


def _slow(inherited: Output[T]) -> Output[T]:
    """The same output, for a result that has to wait for it."""
    return output(inherited.label, slow=True, when=inherited.is_listed)(inherited.compute)


class Result(Classifier[State]):
    """The members that come before the parts are the steps that a slip can override."""

    stump_search: ClassVar[type[StumpSearch]] = StumpSearch

    @classmethod
    def alpha(cls, epsilon: float, k: int) -> float:
        return algorithm.alpha(epsilon, k)

    @classmethod
    def reweigh(cls, D: Array, is_wrong: Array, alpha: float) -> Array:
        return algorithm.reweigh(D, is_wrong, alpha)

    def out_of_bag(self, predictions: Array, draws: Array, y: Array) -> float:
        return algorithm.out_of_bag_error(predictions, draws, y, self.features.k)

    @part
    def features(self) -> Features:
        return Features.of(self.state.points)

    @part
    def grower(self) -> Grower:
        state = self.state
        if is_boosted(state):
            return Booster(self.stump_search(self.features), self.alpha, self.reweigh)
        rules = Rules(state.criterion, state.max_depth, features_tried=state.features_tried)
        return Bagger(self.features, rules, state.seed)

    @part
    def growth(self) -> Experiment[Ensemble]:
        """It starts from the last result's trees, if they were grown in the same way."""
        rounds, n, tried = self.state.rounds, len(self.features.y), self.state.features_tried
        if rounds > (most := min(MAX_VOTES // n, MAX_WORK // (n * tried))):
            raise InputError(
                f"With {n:,} rows, and {tried:,} of the features tried at each split, the limit "
                f"is {most:,} rounds: lower Rounds T (rounds)."
            )
        if is_boosted(self.state):
            return self._growth_to(rounds)
        return self.shared("bagged", lambda: self._growth_to(rounds))  # no slip changes its trees

    def _growth_to(self, rounds: int) -> Experiment[Ensemble]:
        earlier = self.previous(Result.growth)
        ensemble = earlier.so_far if earlier else None
        if ensemble is None or ensemble.grower is not self.grower:
            ensemble = Ensemble.empty(self.grower, self.state.points)
        if ensemble.is_short_of(rounds):
            ensemble = ensemble.extended(rounds, FIRST_BATCH)
        growth = Experiment("Growing the ensemble", ensemble.growth(rounds))
        growth.so_far, growth.done = ensemble, not ensemble.is_short_of(rounds)
        return growth

    def so_far(self, step: int | None = None) -> tuple[Ensemble, int]:
        """The ensemble as it is now, and how many of its trees are in the vote at this step."""
        ensemble = self.growth.so_far
        assert ensemble is not None
        return ensemble, min(len(ensemble), self.state.rounds if step is None else step)

    def is_growing(self) -> bool:
        return self.so_far()[0].is_short_of(self.state.rounds)

    def finished(self) -> tuple[Ensemble, int]:
        """The whole ensemble, and the number of its trees. This waits for them."""
        if self.is_growing():
            self.growth.finish()
        return self.so_far()

    @part
    def slices(self) -> Slices:
        return Slices(self.grower, self.state.plane)

    def compute_step(self, step: int) -> None:
        for scored in self.so_far()[0].up_to(self.state.rounds):
            self.slices.of(scored.batch)

    @part
    def timeline(self) -> Timeline:
        last = self.state.rounds if self.is_growing() else self.so_far()[1]
        return Timeline(last, "Round" if is_boosted(self.state) else "Tree", max(1, last / 15))

    def votes(self, ensemble: Ensemble, count: int, X: Array) -> Array:
        """The votes (k, m) of the first `count` trees on the coded examples X."""
        says = finite_says(ensemble.history.say[:count, None])
        return algorithm.votes(ensemble.predictions(count, X), says, self.features.k)

    def probe_votes_at(self, step: int) -> Array:
        """The votes (k,) on the probe at a step that has some trees."""
        probe = coded(self.state.points, np.array([self.state.probe]))
        return np.asarray(self.votes(*self.so_far(step), probe)[:, 0])

    def predict(self, data: Dataset) -> Array | None:
        ensemble, count = self.finished()
        if not count:
            return None
        training, test = np.split(ensemble.voted(count), [len(ensemble.data)])
        if data is ensemble.data or data is ensemble.data.test:
            return training if data is ensemble.data else test
        return winners(self.votes(ensemble, count, coded(data)))

    def decision_scores(self, data: Dataset) -> Array | None:
        """The votes for the positive class, less those for the negative."""
        ensemble, count = self.finished()
        if data.k != 2 or not count:
            return None
        negative, positive = self.votes(ensemble, count, coded(data))
        return np.asarray(positive - negative).round(12)

    # The scores wait for the last tree, so the window asks for them only once it is there.
    training_score = part.when(_on_demand)(Classifier.training_score.compute)
    test_score = part.when(_on_demand)(Classifier.test_score.compute)
    training_errors = _slow(Classifier.training_errors)
    test_errors = _slow(Classifier.test_errors)
    training_confusion = _slow(Classifier.training_confusion)
    test_confusion = _slow(Classifier.test_confusion)

    def scores_so_far(self) -> dict[str, Score]:
        return {} if self.is_growing() else super().scores_so_far()

    def error_summary(self) -> str:
        return "Growing the ensemble…" if self.is_growing() else super().error_summary()

    @output("Trees in the vote", slow=True)
    def trees(self) -> int:
        return self.finished()[1]

    @output("Weighted errors ε", slow=True, needed=is_boosted)
    def epsilons(self) -> Array | None:
        return self.finished()[0].history.epsilon[: self.trees] if is_boosted(self.state) else None

    @output("Votes α", slow=True, needed=is_boosted)
    def alphas(self) -> Array | None:
        return self.finished()[0].history.say[: self.trees] if is_boosted(self.state) else None

    @output("Weights after the last round", slow=True, needed=is_boosted)
    def weights(self) -> Array | None:
        return self.finished()[0].weights(self.trees) if is_boosted(self.state) else None

    @output("Bound on the training error", slow=True, needed=is_boosted)
    def bound(self) -> float | None:
        if self.epsilons is None or not self.trees:
            return None
        return float(algorithm.error_bound(self.epsilons, self.features.k)[-1])

    def draws(self) -> Array:
        """How often each bagged tree drew each example (trees, n)."""
        ensemble, count = self.finished()
        return np.vstack([each.batch.weights for each in ensemble.up_to(count)])[:count]

    @output("Out-of-bag error", slow=True, needed=is_bagged)
    def oob_error(self) -> float | None:
        if is_boosted(self.state) or (draws := self.draws()).all():
            return None
        return self.out_of_bag(self.finished()[0].predictions(self.trees), draws, self.features.y)

    @output("Votes on the probe", slow=True)
    def probe_votes(self) -> Array | None:
        return self.probe_votes_at(self.trees) if self.trees else None

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.features.y)
