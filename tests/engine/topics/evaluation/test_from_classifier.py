"""Every classifier's scores can be evaluated, and repeat that classifier's own predictions."""

import json
from dataclasses import replace

import numpy as np
import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.corpus.bag_of_words import Corpus, Message
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import blobs
from mlchalk.engine.numerics.validation import Classifier
from mlchalk.engine.topics.evaluation import TOPIC
from mlchalk.engine.topics.evaluation.from_classifier import state_from

CLASSIFIERS = [
    name for name in topics.CATALOGUE if issubclass(topics.load(name).result, Classifier)
]
POINTS = blobs(60, 0.7, 1)


def evaluated(result):
    return TOPIC.result(state_from(result, "a tab"))


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_the_scores_rank_well_and_give_the_classifiers_own_confusion_matrix(name):
    topic = topics.load(name)
    points = POINTS
    if name == "naive-bayes":
        bits = Dataset.of(1.0 * (POINTS.X > 0), POINTS.y)
        points = topic.data[1].parse(replace(bits, categories=(("0", "1"),) * 2))
    state = topic.with_data(topic.state() if name == "svm" else topic.start(), points)
    for share, part in ((0, "training"), (0.4, "test")):
        result = topic.result(state.changed({"hold_out": share}))
        found = evaluated(result)
        assert found.state.source == f"{part.capitalize()} scores from a tab."
        assert np.array_equal(found.confusion, getattr(result, f"{part}_confusion"))
        assert found.auc > 0.7


@pytest.mark.parametrize("name", [n for n in CLASSIFIERS if len(topics.load(n).data_kinds) > 1])
def test_the_scores_of_a_private_corpus_carry_no_text(name):
    texts = ["zebra offer offer", "zebra lunch", "offer now", "lunch now lunch"] * 3
    messages = [
        Message(text, "offer" in text, i >= 8, f"quokka{i}") for i, text in enumerate(texts)
    ]
    corpus = Corpus.of("okapi.zip", messages, ["zebra", "offer", "lunch", "now"])
    topic = topics.load(name)
    result = topic.result(topic.with_data(topic.start(), corpus))
    found = evaluated(result)
    assert (found.rows_used, found.auc) == (4, 1)
    assert np.array_equal(found.confusion, result.test_confusion)
    saved = json.dumps(found.state.dumped())
    assert not any(word in saved for word in ("zebra", "offer", "quokka", "okapi"))


def with_scores(scores, labels):
    topic = topics.load("neighbours")
    given = type("Given", (topic.result,), {"decision_scores": lambda *_: np.array(scores)})
    points = Dataset.of(np.c_[range(len(labels))], labels)
    return given(topic.state().changed({"points": points, "k": 1}))


def test_huge_and_infinite_scores_keep_their_order_and_the_change_is_noted():
    found = evaluated(with_scores([-np.inf, -3e40, 1e30, 2e30, np.inf], [-1, -1, -1, 1, 1]))
    assert found.auc == found.accuracy == 1
    assert "divided by" in found.state.source and "2 infinite scores" in found.state.source


def test_one_class_alone_is_refused():
    with pytest.raises(InputError, match="training set has only one"):
        evaluated(with_scores([1.0, 2.0], [1, 1]))
