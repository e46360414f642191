"""The outputs of Naive Bayes. One that belongs to another form than the state's is None."""

from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.comparison import UpToShift
from mlchalk.engine.core.results import output
from mlchalk.engine.data.dataset import Dataset

from .binary.result import BinaryResult, free_weight_directions, wrong_rows_pattern
from .categorical.result import CategoricalResult
from .estimates import log_odds, winners
from .state import State, is_binary, is_categorical, is_text
from .text.result import TextResult

_TELLING_WORDS = 5


def _has_many_classes(state: State) -> bool:
    return is_categorical(state) and len(state.outline.classes) > 2


class Result(BinaryResult, CategoricalResult, TextResult):
    def predict(self, data: Dataset) -> Array:
        if is_binary(self.state):
            return self.decide(self.binary_log_odds(data))
        return winners(self.categorical_log_q(data))

    def decision_scores(self, data: Dataset) -> Array | None:
        if is_binary(self.state):
            return self.binary_log_odds(data)
        return log_odds(self.categorical_log_q(data)) if data.k == 2 else None

    def message_scores(self) -> Array:
        return log_odds(self.corpus_log_q)

    def _listed_log_q(self) -> Array | None:
        """Return log q (rows, k) for every x of a many-valued table, if they are few enough."""
        scored = self.scored_rows if is_categorical(self.state) else None
        return None if scored is None else scored.log_q

    @output("Predictions f(x)", pattern=wrong_rows_pattern)
    def predictions(self) -> Array | None:
        if is_binary(self.state):
            return self.decisions
        return None if (log_q := self._listed_log_q()) is None else winners(log_q)

    @output("Naive Bayes' P(Y = 1 | x)", pattern=wrong_rows_pattern)
    def posteriors(self) -> Array | None:
        if is_binary(self.state):
            return self.row_posteriors
        log_q = self._listed_log_q()
        return None if log_q is None or log_q.shape[1] > 2 else self.normalise(log_q)[:, 1]

    @output("Error rate, if the table is true")
    def error_rate(self) -> Fraction | None:
        if is_binary(self.state):
            return self.true_error
        return self.model_error if is_categorical(self.state) else None

    @output("Least possible error rate", when=is_binary)
    def best_error_rate(self) -> Fraction | None:
        """With no copies, Naive Bayes is the best rule for its own table."""
        return self.least_error if is_binary(self.state) else self.error_rate

    @output("Rows flipped by the copies")
    def flipped_rows(self) -> int | None:
        return self.flip_count if is_binary(self.state) else None

    @output("Logistic weights", compare=UpToShift(free_weight_directions))
    def logistic_w(self) -> Array | None:
        return self.weights if is_binary(self.state) else None

    @output("Logistic bias")
    def logistic_b(self) -> float | None:
        return self.bias if is_binary(self.state) else None

    @output("Logistic error rate")
    def logistic_error_rate(self) -> Fraction | None:
        return self.logistic_error if is_binary(self.state) else None

    @output("Error rate on the rows")
    def data_error_rate(self) -> Fraction | None:
        score = self.training_score
        return self.error_share(Fraction(score.errors, len(score.truth))) if score else None

    @output("Rows used")
    def rows_used(self) -> int | None:
        return len(self.training_score.truth) if self.training_score else None

    @output("Posterior of each class at x", when=_has_many_classes)
    def query_posteriors(self) -> Array | None:
        if not is_categorical(self.state) or np.isinf(self.scored_query.log_q).all():
            return None
        return self.normalise(self.scored_query.log_q[0])

    @output("P(positive | x)")
    def query_probability(self) -> float | None:
        posteriors = self.query_posteriors
        return None if posteriors is None or len(posteriors) > 2 else float(posteriors[1])

    @output("Log-odds of spam")
    def message_log_odds(self) -> float | None:
        if not is_text(self.state) or np.isinf(self.message_log_q).all():
            return None
        return float(log_odds(self.message_log_q))

    @output("P(spam | message)")
    def message_probability(self) -> float | None:
        if self.message_log_odds is None:
            return None
        return float(self.normalise(self.message_log_q)[1])

    @output("Words most telling of spam")
    def telling_words(self) -> list[str] | None:
        if not is_text(self.state):
            return None
        return [self.emails().words[j] for j in self.telling(1, _TELLING_WORDS)]
