"""Mutual information, and what each method chooses. Outputs number the features from 1."""

import math
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.comparison import AS_SET
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Results, Timeline, output, part

from .algorithm import TIE, Features
from .distribution import Distribution
from .entropy import ConditionalEntropy, conditional_entropy
from .state import State
from .trials import Run, Tally, run_methods, try_seeds


def _wrong_features_pattern(result: "Result", wrong: tuple[int, ...]) -> str:
    if result.state.sampled or any(result.single_information[i - 1] for i in wrong):
        return ""
    return "Each wrong entry is for a feature that, on its own, is independent of y."


class Result(Results[State]):
    def information_of(self, H_y: float, H_y_given_S: Array) -> Array:
        difference = H_y - H_y_given_S
        return np.where(difference < TIE, 0.0, difference)

    def random_picks(self) -> int:
        """Return how many picks forward search makes on parity while every score is zero."""
        return len(self.state.relevant) - 1

    def chance_all_relevant(self, picks: int) -> Fraction:
        """Return the probability that `picks` different random features are all relevant."""
        n, k = self.state.features, len(self.state.relevant)
        return Fraction(math.comb(k, picks), math.comb(n, picks))

    def information(self, sets: list[Features]) -> Array:
        return self.information_of(self.label_entropy, self.entropy(sets))

    @part
    def distribution(self) -> Distribution:
        return self.state.distribution

    @part
    def sample_size(self) -> int | None:
        return self.state.rows if self.state.sampled else None

    @part
    def entropy(self) -> ConditionalEntropy:
        return conditional_entropy(self.distribution, self.sample_size, self.state.seed)

    @output("Entropy of y, bits")
    def label_entropy(self) -> float:
        return float(self.entropy([Features()])[0])

    @output("Information in each feature alone", pattern=_wrong_features_pattern)
    def single_information(self) -> Array:
        return self.information([Features([i]) for i in range(self.state.features)])

    @output("Information in the relevant features")
    def relevant_information(self) -> float:
        return float(self.information([Features(self.distribution.relevant)])[0])

    @part
    def subset(self) -> Features:
        return Features([i - 1 for i in self.state.subset])

    @part
    def subset_entropy(self) -> float:
        return float(self.entropy([self.subset])[0])

    @output("Information in your subset")
    def subset_information(self) -> float:
        return float(self.information([self.subset])[0])

    @part
    def runs(self) -> list[Run]:
        return run_methods(self.distribution, self.entropy, self.state.seed)

    @part
    def scores(self) -> list[Array]:
        """Each method's scores (steps, n), with NaN for a feature that is not a candidate."""
        grids = [np.full((len(run.steps), self.state.features), np.nan) for run in self.runs]
        for grid, run in zip(grids, self.runs, strict=True):
            for line, step in zip(grid, run.steps, strict=True):
                line[step.candidates] = np.where(step.scores < TIE, 0, step.scores)
        return grids

    def _choice(self, method: int) -> list[int]:
        return [i + 1 for i in sorted(self.runs[method].held())]

    @output("Forward search keeps", compare=AS_SET)
    def forward_choice(self) -> list[int]:
        return self._choice(0)

    @output("Backward search keeps", compare=AS_SET)
    def backward_choice(self) -> list[int]:
        return self._choice(1)

    @output("The filter keeps", compare=AS_SET)
    def filter_choice(self) -> list[int]:
        return self._choice(2)

    @part
    def succeeded(self) -> list[bool]:
        return [self.distribution.determines_y(run.held()) for run in self.runs]

    @output("True information in the three choices")
    def choice_information(self) -> Array:
        H = conditional_entropy(self.distribution, rows=None)
        return self.information_of(H([Features()])[0], H([run.held() for run in self.runs]))

    @part
    def has_closed_form(self) -> bool:
        """Whether the probabilities of success have a closed form."""
        return self.state.target == "parity" and not self.state.sampled

    @output("Chance that forward search succeeds")
    def forward_chance(self) -> Fraction | None:
        return self.chance_all_relevant(self.random_picks()) if self.has_closed_form else None

    @output("Chance that the filter succeeds")
    def filter_chance(self) -> Fraction | None:
        k = len(self.state.relevant)
        # A lone relevant feature is y itself, so it is the one parity that the filter can see.
        return self.chance_all_relevant(k if k > 1 else 0) if self.has_closed_form else None

    @part
    def trials(self) -> Experiment[Tally]:
        stages = try_seeds(self.distribution, self.sample_size, self.state.seeds)
        return Experiment("Trying seeds", stages)

    @output("Success rates: forward, backward, filter", slow=True)
    def success_rates(self) -> Array:
        return self.trials.finish().rates

    @part
    def timeline(self) -> Timeline:
        return Timeline(max(len(run.steps) for run in self.runs), steps_per_second=1)
