"""The terms that make up the score of one message, and those that make up one update."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.corpus.bag_of_words import Corpus, count_words, tokens

from . import algorithm
from .descent import Data, Run
from .state import State


class Bag(NamedTuple):
    """A message's bag of words, without its zeros."""

    columns: Array
    counts: Array


class Scored(NamedTuple):
    """A message's score. A word's share is its count times its weight; the largest is first."""

    words: list[str]
    columns: Array
    counts: Array
    weights: Array
    shares: Array
    bias: float
    score: float
    probability: float


class Update(NamedTuple):
    """The step from θ at t to θ at t + 1, with the bias last in each array."""

    t: int
    before: Array
    gradient: Array  # of the cross-entropy
    penalty: Array  # 2λw
    after: Array
    scores: Array  # (n,), of the training examples before it

    def largest_changes(self, count: int) -> Array:
        """The columns whose weights change most."""
        change = np.abs(self.after - self.before)[:-1]
        return np.argsort(-change, kind="stable")[:count]


def inspected_text(state: State) -> str | None:
    """The inspected message's text, or None for an email that was saved as counts alone."""
    if not state.email:
        return state.message
    return state.emails.messages[state.email - 1].text if state.emails.has_texts else None


def inspected_bag(state: State) -> Bag:
    emails = state.emails
    emails.require_present()
    if state.email:
        return Bag(*emails.bag(state.email - 1))
    return Bag(*count_words([state.message], emails.words, emails.tokeniser)[1:])


def own_word_counts(words: str, text: str) -> list[int]:
    """Find the bag of words of `text` over a dictionary that is typed with commas or spaces."""
    dictionary = tokens(words.strip().strip("[]"))
    return [int(count) for count in algorithm.bag_of_words(tokens(text), dictionary)]


def scored(emails: Corpus, bag: Bag, theta: Array) -> Scored:
    order = np.argsort(-np.abs(bag.counts * theta[bag.columns]), kind="stable")
    columns, counts = bag.columns[order], bag.counts[order]
    shares = counts * theta[columns]
    words, score = [emails.words[j] for j in columns], theta[-1] + shares.sum()
    p = float(algorithm.sigmoid(score))
    return Scored(words, columns, counts, theta[columns], shares, float(theta[-1]), float(score), p)


def update_from(t: int, train: Data, run: Run, trace: Array) -> Update | None:
    if len(trace) <= t + 1:
        return None
    gradient, _ = algorithm.gradient(*train, trace[t], b=0, lam=0)  # the bias is the end of θ
    penalty = np.append(2 * run.lam * trace[t, :-1], 0)
    return Update(t, trace[t], gradient, penalty, trace[t + 1], train.X @ trace[t])
