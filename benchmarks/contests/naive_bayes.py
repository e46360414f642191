"""Fitting Naive Bayes and predicting its training set, against scikit-learn."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.baselines import median_ms
from benchmarks.drags import Row
from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.corpus.bag_of_words import Corpus, Message
from mlchalk.engine.topics.naive_bayes import TOPIC
from mlchalk.engine.topics.naive_bayes.inputs.reading import dataset_of
from scripts.driver import Driver

_ROWS = 4000


def _contest(title: str, settings: dict[str, Any], model: Any, X: Any, y: Array) -> Row:
    """Our time is for everything that the tab computes, and not the fit alone."""
    state, errors = TOPIC.state().changed(settings), set()
    theirs = median_ms(lambda _: errors.add((model.fit(X, y).predict(X) != y).sum()), range(5))
    ours = median_ms(
        lambda _: errors.add(TOPIC.result(state).compute_fast().training_errors), range(5)
    )
    verdict = "same errors" if len(errors) == 1 else "OTHER ERRORS"
    return (
        f"Naive Bayes, {title}, {len(y):,} × {X.shape[1]:,} ({verdict})",
        theirs,
        ours,
        theirs / ours,
    )


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    from sklearn.naive_bayes import BernoulliNB, CategoricalNB, MultinomialNB

    rng = np.random.default_rng(args.seed)
    y = rng.integers(2, size=_ROWS)
    for d in (60, 1000):
        names = [f"w{j}" for j in range(d + 1)]
        for size, model in ((2, BernoulliNB()), (5, CategoricalNB())):
            X = rng.binomial(size - 1, 0.45 + 0.05 * y[:, None], (_ROWS, d))
            values = [tuple("abcde"[:size])] * d + [("no", "yes")]
            data = dataset_of(np.column_stack([X, y]), names, values, "")
            yield _contest(f"{size} values", {"data": data}, model, data.X, y)
        texts = [" ".join(names[j] for j in rng.zipf(1.3 + 0.03 * c, 80) % d) for c in y]
        corpus = Corpus.of("texts", map(Message, texts, y == 1), names[:d])
        for name, model in (("multinomial", MultinomialNB()), ("bernoulli", BernoulliNB())):
            settings = {"corpus": corpus, "event_model": name}
            yield _contest(f"{name} text", settings, model, corpus.matrix(), y)
