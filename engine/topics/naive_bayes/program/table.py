"""The stages of a program that works from a typed table, or from a few two-valued features."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.runs.findings import Finding, Picture, absent
from mlchalk.engine.runs.on_examples import DATA_ROLES, PREDICTIONS, OnExamples
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.values import Outcome, combined, judge_values, unless_caused
from mlchalk.engine.topics.naive_bayes import algorithm
from mlchalk.engine.topics.naive_bayes.inputs.binary_rows import count_data, estimate_table
from mlchalk.engine.topics.naive_bayes.result import Result

from .roles import ERROR, GIVEN, PRIOR


def _are_probabilities(values: Array) -> bool:
    return bool(((values >= 0) & (values <= 1)).all())


class TableStages(OnExamples[Result]):
    roles = (*DATA_ROLES, PRIOR, *GIVEN, PREDICTIONS, ERROR)
    variables = ("X", "y", "prior", "p0", "p1", "predictions")
    _unusable = ""  # a stage whose values are not probabilities, so that nothing follows from them

    def needs(self) -> str:
        if self.state.data is not None:
            return super().needs()
        return (
            "The probabilities here are given, so it needs the predictions or the error rate. "
            "To check estimates, first open the data that they come from."
        )

    def _adopt(self, **table: object) -> None:
        self.state = replace(self.state, **table)

    def _is_wrong_but_usable(self, found: Outcome, what: str) -> bool:
        is_usable = found.is_theirs and _are_probabilities(found.values)
        if found.finding.status == "wrong" and not is_usable:
            self._unusable = what
        return found.finding.status == "wrong" and is_usable

    @stage("Prior")
    def prior(self) -> Finding | None:
        data, alpha = self.state.data, float(self.state.smoothing)
        if data is None:
            return None
        self._adopt(**estimate_table(data, self.state.smoothing)._asdict())
        (zeros, ones), prior = count_data(data)[1], float(self.state.prior)
        slips = {
            "You smoothed the prior too. It is the plain share of the rows that are in class 1.": (
                (ones + alpha) / (zeros + ones + 2 * alpha)
            )
        }
        logarithm = {"Its logarithm matches.": np.log(prior)}
        found = judge_values(self.run, PRIOR, prior, slips.copy, also_right=logarithm)
        if self._is_wrong_but_usable(found, "the prior"):
            self._adopt(prior=Fraction(float(found.values)))
        return found.finding

    @stage("Probabilities of the features")
    def probabilities(self) -> Finding | None:
        if self.state.data is None:
            return None
        found = {y: self._judge_class(y) for y in (1, 0)}
        if found[1].finding.status != "right":  # it may have taken the other class's array
            self.run.release(GIVEN[1])
            self.run.release(GIVEN[0])
            found = {y: self._judge_class(y) for y in (0, 1)}
        for name, y in (("given_zero", 0), ("given_one", 1)):
            if self._is_wrong_but_usable(found[y], "the probabilities"):
                self._adopt(**{name: tuple(map(Fraction, found[y].values.tolist()))})
        return combined({f"Class {y}": found[y] for y in (0, 1)}, "P(Xᵢ = 1 | Y)")

    def _judge_class(self, y: int) -> Outcome:
        counts, sizes = count_data(self.state.data)
        (zeros, ones), alpha = counts[:, y], float(self.state.smoothing)
        wanted = algorithm.estimate(counts, alpha)[y]
        slips = {
            "You left out the smoothing. Add α to the count of 1s, and 2α to the total.": (
                ones / (zeros + ones)
            ),
            "You added α to the total. A feature has two values, so add 2α.": (
                (ones + alpha) / (zeros + ones + alpha)
            ),
            "You added α to the count of 1s, and nothing to the total. Add 2α to that.": (
                (ones + alpha) / (zeros + ones)
            ),
            "You counted a missing value as 0. Leave it out of both the count and the total.": (
                (ones + alpha) / (sizes[y] + 2 * alpha)
            ),
            "You divided by the number of all the rows. Divide by the number in this class.": (
                (ones + alpha) / (sum(sizes) + 2 * alpha)
            ),
            "That is the multinomial model, for word counts. Here each feature is 0 or 1.": (
                (ones + alpha) / (ones.sum() + len(ones) * alpha)
            ),
        }
        others = {"Their logarithms match.": np.log(wanted)}
        return judge_values(
            self.run,
            GIVEN[y],
            wanted,
            slips.copy,
            also_right=others,
            is_plausible=lambda p: _are_probabilities(p) or (p < 0).all(),
        )

    def _log_odds(self, result: Result) -> Array:
        """Of each row of the data."""
        prior, one, zero = result.model_table()
        p, copies = np.array([zero, one], dtype=float), np.array(result.counted_copies())
        q = algorithm.scores(float(prior), p, self.state.data.X, copies)
        return np.asarray(np.log(q[1]) - np.log(q[0])).clip(-700, 700)

    @stage("Predictions")
    def predictions(self) -> Finding:
        if self.state.data is not None:
            return unless_caused(self.judge_predictions(self._log_odds), self._unusable)
        if self.ours.predictions is None:
            return absent("predictions that can be judged, for there are too many values of x")
        vectors = self.run.vectors(PREDICTIONS, len(self.ours.predictions))
        is_rounded = all(each.is_whole for each in vectors)
        return self.judge_part(
            PREDICTIONS,
            lambda result: result.predictions if is_rounded else result.posteriors,
            is_plausible=lambda values: _are_probabilities(values) or is_rounded,
        ).finding

    @stage("Error rate")
    def error_rate(self) -> Finding:
        if self.ours.error_rate is None:
            return absent("error rate that can be judged")
        data, theirs = self.state.data, self.run.taken_for(PREDICTIONS) if self.matrix else None

        def rate(result: Result) -> float:
            if theirs is None:
                return float(getattr(result, "error_rate" if data is None else "data_error_rate"))
            threshold = 0.5 if _are_probabilities(theirs.values) else 0  # else scores, or ±1
            return float(np.mean((theirs.values > threshold) != self.y))

        others = {"It matches, as a percentage.": 100 * rate(self.theirs())}
        found = self.judge_part(ERROR, rate, also_right=others).finding
        return found if theirs else unless_caused(found, self._unusable)

    def picture(self) -> Picture | None:
        if self.state.form != "binary":
            return None
        ours, theirs = self.ours.row_posteriors, self.theirs().row_posteriors
        found = self.run.taken_for(PREDICTIONS)
        if found and self.state.data is None and not found.is_whole:
            theirs = found.values
        order = np.argsort(ours)[:: 1 + len(ours) // 2000]
        ranks = np.arange(1, len(order) + 1)
        curves = (ranks, ours[order]), (ranks, theirs[order])
        return Picture(
            "The posterior", "x, in order of its right posterior", "P(Y = 1 | x)", *curves
        )
