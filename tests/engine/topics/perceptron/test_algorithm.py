import pytest
from sklearn.linear_model import Perceptron

from mlchalk.engine import solve
from mlchalk.engine.data.generators import moons
from mlchalk.engine.topics.perceptron import algorithm


@pytest.mark.parametrize("kernel", ["linear", "quadratic", "polynomial", "gaussian"])
@pytest.mark.parametrize("seed", range(5))
def test_both_forms_agree_with_the_exact_run_and_with_scikit_learn(seed, kernel):
    points = moons(25, 0.3, seed)
    result = solve("perceptron", points=points, kernel=kernel, passes=4)
    counts = algorithm.kernel_perceptron(result.kernel().gram(points.X), points.y, 4)
    assert counts.tolist() == result.run.counts(100).tolist()
    if kernel != "gaussian":
        Phi = result.kernel().features(points.X)
        reference = Perceptron(fit_intercept=False, shuffle=False, max_iter=4, tol=None)
        w = algorithm.perceptron(Phi, points.y, 4)
        assert w == pytest.approx(result.w)
        assert w == pytest.approx(reference.fit(Phi, points.y).coef_[0])
