import numpy as np
import pytest
from sklearn.svm import SVC

from mlchalk.engine import solve
from mlchalk.engine.data.generators import moons
from mlchalk.engine.topics.svm import algorithm, smo

KERNELS = ["linear", "quadratic", "polynomial", "gaussian"]


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("seed", "C"), [(0, 0.003), (1, 0.3), (2, 2)])
def test_smo_agrees_with_the_solver_and_with_libsvm(kernel, seed, C):
    points, z = moons(30, 0.3, seed), (0.4, -0.2)
    result = solve("svm", points=points, kernel=kernel, C=C, probe=z)
    K, K_z = result.kernel().gram(points.X), result.kernel().gram(z, points.X)
    alpha, b = algorithm.smo(K, points.y, C, 1e-10)
    score = algorithm.score(alpha * points.y, b, K_z[0])
    assert alpha == pytest.approx(result.alpha, abs=1e-6)
    assert (b, score) == pytest.approx((result.b, result.probe_score), abs=1e-6)
    reference = SVC(C=C, kernel="precomputed", tol=1e-9).fit(K, points.y)
    assert score == pytest.approx(reference.decision_function(K_z)[0], abs=1e-4)
    if kernel != "gaussian":
        Phi = result.kernel().features(points.X)
        assert algorithm.weights(alpha * points.y, Phi) == pytest.approx(result.w, abs=1e-6)


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_recorded_steps_end_where_smo_does(kernel):
    result = solve("svm", "smo", kernel=kernel)
    fit = result.solution
    alpha, b = algorithm.smo(fit.kernel.gram(fit.X), fit.y, fit.C, smo.TOLERANCE)
    assert result.trace.alpha[-1] == pytest.approx(alpha, abs=1e-4)
    assert result.trace.b[-1] == pytest.approx(b, abs=1e-4)


def test_with_no_free_support_vector_the_bias_is_the_middle_of_its_interval():
    alpha, b = algorithm.smo(np.array([[0.0, 0], [0, 4]]), np.array([-1.0, 1]), 0.01, 1e-9)
    assert (*alpha, b) == pytest.approx((0.01, 0.01, -0.02))
