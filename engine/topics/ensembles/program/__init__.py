"""The stages of a student's program for bagging, a random forest or AdaBoost."""

from mlchalk.engine.runs.findings import Finding, absent
from mlchalk.engine.runs.on_examples import DATA_ROLES, PREDICTIONS
from mlchalk.engine.runs.program import stage

from . import bagging, boosting


class Stages(boosting.Stages, bagging.Stages):
    roles = (*DATA_ROLES, *boosting.ROLES, *bagging.ROLES, PREDICTIONS)
    variables = ("X", "y", "errors", "alphas", "weights", "y_pred")
    tip = (
        "For AdaBoost, keep the weights of every round. For bagging or a forest, save samples and "
        "tree_predictions, each with a row for each tree, then y_pred and oob_error."
    )

    @stage("Vote")
    def predictions(self) -> Finding:
        stored = self.named(PREDICTIONS, lambda shape: shape == (len(self.state.points),))
        if stored is None:
            return absent("predictions for the training set")
        is_boosted = self.state.method == "adaboost"
        found = self.judge_weighted_vote(stored) if is_boosted else self.judge_vote(stored)
        return self.unless_for_test(stored, found)
