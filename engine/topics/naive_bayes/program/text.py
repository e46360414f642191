"""The stages of a spam filter: word counts, the prior, each word's probabilities, predictions."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.runs.examples import Examples
from mlchalk.engine.runs.findings import Finding
from mlchalk.engine.runs.rows import Sparse
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.values import Outcome, combined
from mlchalk.engine.topics.naive_bayes.result import Result

from .estimated import EstimatedStages
from .roles import CONDITIONALS, GIVEN


class TextStages(EstimatedStages):
    variables = ("X", "y", "prior", "p0", "p1", "predictions")

    @cached_property
    def examples(self) -> Examples:
        emails = self.ours.emails()
        counts, n = emails.matrix(), emails.train_count
        variants = [(self.advice("repeats-ignored"), counts[:n].sign())]
        tables = (each.values for each in self.run.arrays if len(each.shape) == 2)
        largest = max(tables, key=lambda values: np.prod(values.shape, dtype=float), default=None)
        if self.ours.is_bernoulli() and largest is not None and largest.max() == 1:
            counts, variants = counts.sign(), []  # that model may start from counts or from these
        return Examples(
            counts[:n],
            1.0 * emails.is_spam[:n],
            emails.classes,
            emails.words,
            lambda row: f"email {row + 1:,}",
            "email",
            "word",
            counts[n:] if emails.test_count else None,
            variants.copy,
        )

    def judge_features(self) -> Finding:
        """Many courses have each student build a dictionary, so another one is not a fault."""
        width, found = self.X.shape[1], super().judge_features()
        if found.status == "wrong" and abs(width - self.examples.d) > 2:
            text = f"Your dictionary has {width:,} words and ours has {self.examples.d:,}, so the"
            return Finding("unsure", f"{text} counts cannot be compared. Yours are used from here.")
        return found

    def adopt_data(self) -> None:
        if self.matrix:
            self.own["training"] = lambda _: (self.X, self.y.astype(int))

    def priors_of(self, result: Result) -> tuple[Fraction, ...]:
        return result.message_priors

    def scores(self, result: Result, X: Sparse) -> Array:
        return result.log_products(result.features(X))

    def _judge_words(self, role: Role, column: int | slice) -> Outcome:
        """Judge the probabilities or their logarithms, whichever the run has."""

        def judge(form: Callable[[Array], Array], low: float, high: float) -> Outcome:
            return self.judge_part(
                role,
                lambda result: form(result.word_probabilities[:, column]),
                is_plausible=lambda p: ((p >= low) & (p < high)).all(),
            )

        fitting = [each for each in self.run.candidates(role) if self.X.shape[1] in each.shape]
        named = [each for each in fitting if self.run.is_named(role, each)]
        if not any((each.values < 0).all() for each in named):
            found = judge(np.asarray, 0, 1)
            if named or found.finding.status == "right" or found.finding.cause:
                return found
            self.run.release(role)
        return judge(np.log, -np.inf, 0)

    def judge_probabilities(self) -> Finding:
        found = self._judge_words(CONDITIONALS, slice(None)).finding
        if found.status not in ("right", "wrong"):
            self.run.release(CONDITIONALS)
            each = {y: self._judge_words(GIVEN[y], y) for y in (1, 0)}
            if each[1].finding.status != "right":  # it may have taken the other class's array
                for role in GIVEN:
                    self.run.release(role)
                each = {y: self._judge_words(GIVEN[y], y) for y in (0, 1)}
            found = combined({self.classes[y].title(): each[y] for y in (0, 1)}, "P(word | class)")
        if found.status == "wrong" and not found.cause and not self.matrix:
            advice = "Your words may be in another order, so save the features too."
            return Finding("unsure", f"{found.text} {advice}")
        return found
