"""The parts of the result for many-valued features, many classes or many features."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.results import part
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.naive_bayes.estimates import (
    Terms,
    log_ratios,
    logarithm,
    never_present,
    ranked,
    winners,
)
from mlchalk.engine.topics.naive_bayes.products import clipped
from mlchalk.engine.topics.naive_bayes.state import is_categorical
from mlchalk.engine.topics.naive_bayes.steps import Steps

from .model import Model, codes_of, count_values


class Scored(NamedTuple):
    codes: Array  # (d, m)
    log_q: Array  # (m, k), the logarithm of each class's product


class CategoricalResult(Steps):
    @part.when(is_categorical)
    def codes(self) -> list[Array]:
        """The codes of the training set and then of the test set, where these exist."""
        data = self.state.data
        return [codes_of(each) for each in (data, data and data.test) if each]

    @part.when(is_categorical)
    def value_counts(self) -> tuple[Array, Array, Array] | None:
        return count_values(self.codes[0], self.state.data) if self.state.data else None

    @part.when(is_categorical)
    def model(self) -> Model:
        data = self.state.data
        if data is None or self.value_counts is None:
            assert self.state.probabilities is not None
            return Model.of(self.state.probabilities)
        sizes = np.bincount(np.asarray(data.target), minlength=data.k).tolist()
        estimates, priors = self.estimate(*self.value_counts), self.estimate_priors(sizes)
        model = Model(data.classes, data.feature_names, data.categories, priors, estimates)
        is_smoothed = float(estimates.alpha) and estimates.choices.all()
        if not is_smoothed and len(unseen := np.argwhere(estimates.totals == 0)):
            j = int(np.searchsorted(model.starts, unseen[0, 0], side="right")) - 1
            raise never_present(data.feature_names[j], data.classes[unseen[0, 1]])
        return model

    def _log_priors(self) -> Array:
        return logarithm(self.used_priors(self.model.priors))

    def score_codes(self, codes: Array) -> Scored:
        return Scored(codes, self._log_priors() + self.model.log_likelihoods(codes))

    @part.when(is_categorical)
    def scored_data(self) -> list[Scored]:
        return [self.score_codes(codes) for codes in self.codes]

    def categorical_log_q(self, data: Dataset) -> Array:
        own = self.state.dataset
        if data is own or data is own.test:
            return self.scored_data[data is not own].log_q
        return self.score_codes(codes_of(data)).log_q

    @part.when(is_categorical)
    def scored_rows(self) -> Scored | None:
        """Every possible x, unless there are too many to list."""
        codes = self.model.all_rows()
        return None if codes is None else self.score_codes(codes)

    @part.when(is_categorical)
    def model_error(self) -> Fraction | None:
        """The error rate if the probabilities are the true ones."""
        if self.scored_rows is None:
            return None
        return self.error_share(1 - self.model.accuracy(winners(self.scored_rows.log_q)))

    @part.when(is_categorical)
    def scored_query(self) -> Scored:
        return self.score_codes(np.array(self.state.query_codes)[:, None])

    @part.when(is_categorical)
    def query_terms(self) -> Terms:
        """Of more than two classes, the predicted one is compared with the next best."""
        model, (codes, (log_q,)) = self.model, self.scored_query
        best = int(winners(log_q))
        second = next(y for y in np.argsort(-log_q, kind="stable").tolist() if y != best)
        pair = (0, 1) if len(log_q) == 2 else (second, best)
        values, words = log_ratios(model.log_factors(codes)[:, 0], pair), model.words(codes[:, 0])
        order = [j for j in ranked(values).tolist() if codes[j, 0] >= 0]
        names = [
            f"{clipped(model.names[j], max(8, 17 - len(words[j])))} = {words[j]}" for j in order
        ]
        return Terms(pair, float(log_ratios(self._log_priors(), pair)), names, values[order])
