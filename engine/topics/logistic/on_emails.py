"""What logistic regression gives only on emails: the words' counts, and one inspected message."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.results import output, part

from . import inspection
from .descent import Data
from .feedback import TopWords
from .runs import Runs
from .state import has_emails, has_numbers, is_inspecting


class OnEmails(Runs):
    """Each output is None while the data is a table of numbers."""

    def counted_emails(self) -> list[Data]:
        """The emails in which the commonest words are counted."""
        return [self.train]

    @part.when(has_emails)
    def word_counts(self) -> Array:
        """How often each word occurs (2, d): in ham in row 0, and in spam in row 1."""
        counts = sum(X.T @ np.column_stack([1 - y, y]) for X, y in self.counted_emails())
        return np.asarray(counts)[:-1].T.astype(int)

    @part.when(has_emails)
    def commonest(self) -> Array:
        """Every word's column, the commonest first. Ties go in dictionary order."""
        return np.argsort(-self.word_counts.sum(axis=0), kind="stable")

    @output("Three commonest words", compare=TopWords())
    def top_words(self) -> list[tuple[str, int]] | None:
        if has_numbers(self.state):
            return None
        words = self.emails().words
        return [(words[j], int(self.word_counts[:, j].sum())) for j in self.commonest[:3]]

    @part.when(has_emails)
    def bag(self) -> inspection.Bag:
        return inspection.inspected_bag(self.state)

    @output("P(spam) of the inspected email", when=is_inspecting)
    def spam_probability(self) -> float | None:
        if has_numbers(self.state):
            return None
        return None if self.overflow_step else self.scored(self.updates()).probability

    @output("Typed message over your words", when=is_inspecting)
    def message_vector(self) -> list[int] | None:
        if has_numbers(self.state):
            return None
        return inspection.own_word_counts(self.state.own_words, self.state.message) or None

    @output("Emails")
    def message_count(self) -> int | None:
        return None if has_numbers(self.state) else len(self.emails())

    @output("Of which spam")
    def spam_count(self) -> int | None:
        return None if has_numbers(self.state) else int(self.emails().is_spam.sum())

    def mistakes(self, step: int) -> Array:
        """The numbers, from 1, of the emails that are misclassified."""
        return np.flatnonzero((self.scores(step) > 0) != self.state.emails.is_spam) + 1

    def scored(self, step: int) -> inspection.Scored:
        return inspection.scored(self.state.emails, self.bag, self.theta(step))
