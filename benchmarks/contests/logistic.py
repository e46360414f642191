"""Logistic regression against a notebook."""

from argparse import Namespace
from collections.abc import Iterator

import numpy as np

from benchmarks import baselines
from benchmarks.drags import Row, slide
from mlchalk.engine import topics
from mlchalk.engine.data.loading import prepare
from mlchalk.engine.output.session import Snapshot
from scripts.driver import Driver


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    logistic = topics.load("logistic")
    state = prepare(logistic, logistic.start(), args.emails)
    ours, values = slide(driver, Snapshot("logistic", state), "lam")
    corpus = state.corpus
    X = np.zeros((corpus.train_count, len(corpus.words)))
    for index, row in enumerate(X):
        words, counts = corpus.bag(index)
        row[words] = counts
    theirs = baselines.logistic_redraw(X, corpus.is_spam[: len(X)].astype(float), values)
    yield f"Move λ on {corpus.name}, five curves", theirs, ours, theirs / ours
