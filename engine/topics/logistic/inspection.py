"""One message under the model, and one update taken apart."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.corpus.bag_of_words import Corpus, count_words, tokens

from .descent import Data, Run, sigmoid
from .state import State


class Bag(NamedTuple):
    """A message's bag of words, without its zeros."""

    columns: Array
    counts: Array


class Scored(NamedTuple):
    """A message's words, the largest share of the score first."""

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

    def movers(self, count: int) -> Array:
        """The words whose weights change most."""
        change = np.abs(self.after - self.before)[:-1]
        return np.argsort(-change, kind="stable")[:count]


def inspected_text(state: State) -> str | None:
    """None for an email that was saved as counts alone."""
    if not state.email:
        return state.message
    return state.emails.messages[state.email - 1].text if state.emails.has_texts else None


def inspected_bag(state: State) -> Bag:
    emails = state.emails
    if state.email:
        return Bag(*emails.bag(state.email - 1))
    return Bag(*count_words([state.message], emails.words, emails.tokeniser)[1:])


def vector_over(words: str, text: str) -> list[int]:
    """The bag of words of `text` in full, over a dictionary typed with commas or spaces."""
    found = tokens(text)
    return [found.count(word) for word in tokens(words.strip().strip("[]"))]


def scored(emails: Corpus, bag: Bag, theta: Array) -> Scored:
    order = np.argsort(-np.abs(bag.counts * theta[bag.columns]), kind="stable")
    columns, counts = bag.columns[order], bag.counts[order]
    shares = counts * theta[columns]
    score = theta[-1] + shares.sum()
    return Scored(
        [emails.words[j] for j in columns],
        columns,
        counts,
        theta[columns],
        shares,
        float(theta[-1]),
        float(score),
        float(sigmoid(score)),
    )


def update_from(t: int, train: Data, run: Run, trace: Array) -> Update:
    X, y = train
    gradient = X.T @ (sigmoid(X @ trace[t]) - y)
    return Update(t, trace[t], gradient, np.append(2 * run.lam * trace[t, :-1], 0), trace[t + 1])
