"""Logistic regression on emails or on numbers, with its training and test errors."""

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.validation import Classifier

from .on_emails import OnEmails
from .on_numbers import OnNumbers
from .runs import Runs
from .state import State


class Result(Classifier[State], OnNumbers, OnEmails):
    """The model that is scored is the one at the end of the descent."""

    # These two count on the rows that were trained on, which a slip can change.
    training_errors, test_errors = Runs.training_errors, Runs.test_errors

    def error_summary(self) -> str:
        """Beside an optimum, it says which of the two models it counts for."""
        summary, best = super().error_summary(), self.optimum.theta
        if best is None or not summary:
            return summary
        summary = f"After the descent:   {summary}"
        if self.state.plots != "penalty" or self.best_test_errors is None:
            return summary
        return f"{summary}   The optimum: {counted(self.best_test_errors, 'test error')}."

    def decision_scores(self, data: Dataset) -> Array | None:
        return None if self.overflow_step else self.expanded(data.X) @ self.run.theta

    def predict(self, data: Dataset) -> Array | None:
        scores = self.decision_scores(data)
        return None if scores is None else scores > 0

    def message_scores(self) -> Array | None:
        theta = self.run.theta
        return None if self.overflow_step else self.features() @ theta[:-1] + theta[-1]

    def predict_messages(self) -> Array | None:
        scores = self.message_scores()
        return None if scores is None else scores > 0
