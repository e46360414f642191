import numpy as np
import pytest
from sklearn.svm import OneClassSVM

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.one_class import TOPIC


def test_scores_and_test_anomalies_match_scikit_learn():
    result = TOPIC.result(TOPIC.start("many-features"))
    points = result.state.points
    model = OneClassSVM(gamma=1 / 16, nu=1 / len(points), tol=1e-10).fit(points.X)
    scores = model.score_samples(points.test.X) / model.offset_
    assert result.test_scores == pytest.approx(scores, rel=1e-5)
    assert result.test_anomalies == (scores < 1).sum() > 0


def test_a_probe_on_the_margin_is_normal_in_three_features():
    settings = {"points": Dataset.of(0.3 * np.eye(3)), "probe": (0.1, 0.1, 0.1)}
    result = TOPIC.result(TOPIC.state().changed(settings))
    assert (result.probe_score, result.probe_label) == (1, 1)
    assert result.w == pytest.approx([10 / 3] * 3)
