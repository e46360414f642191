"""The parts of the result for a corpus. Class 0 is ham and class 1 is spam.

The scores are those of `algorithm`, on a sparse matrix, and with probabilities of 0 and 1 allowed.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.results import part
from mlchalk.engine.data.corpus.bag_of_words import Corpus, Sparse, count_words
from mlchalk.engine.topics.naive_bayes.estimates import (
    Estimates,
    Terms,
    log_ratios,
    logarithm,
    ranked,
    winners,
)
from mlchalk.engine.topics.naive_bayes.state import is_text
from mlchalk.engine.topics.naive_bayes.steps import Steps


class Bag(NamedTuple):
    """One message's words that are in the dictionary."""

    columns: Array
    counts: Array


class TextResult(Steps):
    def is_bernoulli(self) -> bool:
        return self.state.event_model == "bernoulli"

    def counts_repeats(self) -> bool:
        return not self.is_bernoulli()

    def counts_absent_words(self) -> bool:
        return self.is_bernoulli()

    def emails(self) -> Corpus:
        corpus = self.state.split_corpus
        assert corpus is not None
        corpus.require_present()
        return corpus

    def features(self, counts: Sparse) -> Sparse:
        """Return word counts as the model sees them. They may be a sparse matrix or an array."""
        if self.counts_repeats():
            return counts
        if isinstance(counts, np.ndarray):
            return np.sign(counts)
        return type(counts)((np.sign(counts.data), counts.indices, counts.indptr), counts.shape)

    def training(self) -> tuple[Sparse, Array]:
        """Return the word counts (m, V) and the classes (m,) of the training messages."""
        emails = self.emails()
        return emails.matrix()[: emails.train_count], emails.target[: emails.train_count]

    @part.when(is_text)
    def bags(self) -> Sparse:
        """The features of every message, the training ones first."""
        return self.features(self.emails().matrix())

    @part.when(is_text)
    def word_counts(self) -> tuple[Array, list[int]]:
        """Each word's count (V, 2) in each class, and the number of messages in each."""
        X, y = self.training()
        counts = self.features(X).T @ np.eye(2)[y]
        is_whole = (counts == counts.round()).all()  # a student's own features may not be
        return counts.astype(int) if is_whole else counts, np.bincount(y, minlength=2).tolist()

    @part.when(is_text)
    def word_estimates(self) -> Estimates:
        counts, sizes = self.word_counts
        totals, choices = (sizes, 2) if self.is_bernoulli() else (counts.sum(axis=0), len(counts))
        totals = np.broadcast_to(totals, counts.shape)
        estimates = self.estimate(counts, totals, np.full(len(counts), choices))
        if not totals[0].all() and not float(estimates.alpha) * estimates.choices[0]:
            raise InputError(
                f"No {Corpus.classes[totals[0].argmin()]} has a word of the dictionary, so its "
                "estimates are 0/0. Keep smoothing above 0."
            )
        return estimates

    @part.when(is_text)
    def word_probabilities(self) -> Array:
        return self.word_estimates.as_floats()

    @part.when(is_text)
    def message_priors(self) -> tuple[Fraction, ...]:
        return self.estimate_priors(self.word_counts[1])

    @part.when(is_text)
    def word_logs(self) -> tuple[Array, Array]:
        """The logarithm (V, 2) of each word's factor when it occurs, and when it is absent."""
        p = self.word_probabilities
        absent = logarithm((1 - p).clip(0)) if self.counts_absent_words() else np.zeros(p.shape)
        return logarithm(p), absent

    def log_products(self, X: Sparse) -> Array:
        """Return log q (m, 2) for messages with the sparse features X (m, V)."""
        present, absent = self.word_logs
        is_certain = np.isinf(absent)  # a message without such a word is impossible in that class
        absent = np.where(is_certain, 0, absent)
        log_q = X @ (present - absent) + absent.sum(axis=0)
        if is_certain.any():
            log_q[X @ is_certain.astype(float) < is_certain.sum(axis=0)] = -np.inf
        return np.asarray(log_q + logarithm(self.used_priors(self.message_priors)))

    @part.when(is_text)
    def corpus_log_q(self) -> Array:
        return self.log_products(self.bags)

    def predict_messages(self) -> Array:
        return winners(self.corpus_log_q)

    @part.when(is_text)
    def word_evidence(self) -> Array:
        """Each word's log P(word | spam)/P(word | ham) (V,), or 0 where that is 0/0."""
        ratios = log_ratios(self.word_logs[0])
        return np.where(np.isnan(ratios), 0, ratios)

    @part.when(is_text)
    def word_order(self) -> Array:
        """The words from the most telling of spam to the most telling of ham.

        Of equally telling words, the commoner is nearer to its end.
        """
        evidence, counts = self.word_evidence, self.word_counts[0].sum(axis=1)
        return np.lexsort((-np.sign(evidence) * counts, -evidence.round(12)))

    def telling(self, y: int, count: int) -> list[int]:
        """Return up to `count` words that favour class y, the most telling first."""
        order = (self.word_order if y else self.word_order[::-1])[:count]
        return [j for j in order.tolist() if np.sign(self.word_evidence[j]) == 2 * y - 1]

    @part.when(is_text)
    def bag(self) -> Bag:
        emails, number = self.emails(), self.state.email
        if number:
            columns, counts = emails.bag(number - 1)
        else:
            _, columns, counts = count_words([self.state.message], emails.words, emails.tokeniser)
        return Bag(columns, self.features(counts))

    def _absent_logs(self) -> Array:
        return np.asarray(np.delete(self.word_logs[1], self.bag.columns, axis=0).sum(axis=0))

    @part.when(is_text)
    def message_log_q(self) -> Array:
        columns, counts = self.bag
        present = (counts[:, None] * self.word_logs[0][columns]).sum(axis=0)
        priors = logarithm(self.used_priors(self.message_priors))
        return np.asarray(priors + present + self._absent_logs())

    @part.when(is_text)
    def message_terms(self) -> Terms:
        (columns, counts), words = self.bag, self.emails().words
        values = counts * log_ratios(self.word_logs[0][columns])
        order = ranked(values)
        names = [
            words[j] if count == 1 else f"{words[j]} ×{count}"
            for j, count in zip(columns[order].tolist(), counts[order].tolist(), strict=True)
        ]
        prior = float(log_ratios(logarithm(self.message_priors)))
        absent = float(log_ratios(self._absent_logs())) if self.is_bernoulli() else None
        return Terms((0, 1), prior, names, values[order], absent)
