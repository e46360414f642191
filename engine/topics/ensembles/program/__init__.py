"""The stages of a student's program for bagging, a random forest or AdaBoost."""

import re

from mlchalk.engine.runs.findings import Finding, absent
from mlchalk.engine.runs.on_examples import DATA_ROLES, PREDICTIONS
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.stored import Stored

from . import bagging, boosting

_FINAL = re.compile("(y_?)?(final|ensemble)_?pred(iction)?s?", re.IGNORECASE)


class Stages(boosting.Stages, bagging.Stages):
    roles = (*DATA_ROLES, *boosting.ROLES, *bagging.ROLES, PREDICTIONS)
    variables = ("X", "y", "errors", "alphas", "weights", "y_pred")
    tip = (
        "For AdaBoost, keep the weights of every round. For bagging or a forest, save samples and "
        "tree_predictions, each with a row for each tree, then y_pred and oob_error."
    )

    @stage("Vote")
    def predictions(self) -> Finding:
        named = [
            each
            for each in self.run.vectors(PREDICTIONS, len(self.state.points))
            if "[" not in each.name or PREDICTIONS.name in self.run.chosen
            if self.run.is_named(PREDICTIONS, each) or _FINAL.fullmatch(each.name)
        ]
        if not named:
            return absent("predictions for the training set")
        # The loop over the rounds leaves the predictions of its last tree behind.
        stored = max(named, key=lambda each: (bool(_FINAL.fullmatch(each.name)), _is_y(each)))
        self.run.take(PREDICTIONS, stored)
        is_boosted = self.state.method == "adaboost"
        found = self.judge_weighted_vote(stored) if is_boosted else self.judge_vote(stored)
        is_meant = (
            _is_y(stored) or _FINAL.fullmatch(stored.name) or PREDICTIONS.name in self.run.chosen
        )
        if found.cause == boosting.LAST_STUMP and not is_meant:
            text = f"{stored.name} holds the last stump's predictions. Save the vote as y_pred."
            return Finding("unsure", text)
        return self.unless_for_test(stored, found)


def _is_y(stored: Stored) -> bool:
    return stored.name.lower().startswith("y")
