import numpy as np
import pytest
from pytest import approx
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from tests.problem_pages import Page

pytestmark = pytest.mark.parametrize("seed", range(2))


def test_the_nearest_three(seed):
    page = Page("neighbours", "nearest", seed)
    model, z = KNeighborsClassifier(3).fit(page.column(1), page.column(2)), [page.read("$z = …$")]
    (distances,), (rows,) = model.kneighbors(z)
    assert page.right == [set(rows + 1), approx(distances), model.predict(z)[0]]


def test_scaling(seed):
    page = Page("neighbours", "scaling", seed)
    scaler = StandardScaler().fit(page.column(1))
    X, (z,) = map(scaler.transform, (page.column(1), [page.read("$z = …$")]))
    assert page.right[0] == approx(z)
    assert page.right[1] == approx(np.sort(np.linalg.norm(X - z, axis=1))[:2])


@pytest.mark.parametrize("kind", ["leave-one-out", "ties"])
def test_leave_one_out(kind, seed):
    page = Page("neighbours", kind, seed)
    x, y, k, predicted = page.column(1), page.column(2), int(page.read("of its … nearest")), []
    for i in range(7):
        others = sorted((abs(x[j] - x[i]), j, y[j]) for j in range(7) if j != i)
        labels = [label for _, _, label in others[:k]]
        predicted.append(max(labels, key=labels.count))
    assert page.right == [predicted, approx(np.mean(predicted != y))]


def test_each_small_cube_holds_its_share_of_the_points(seed):
    page = Page("neighbours", "curse", seed)
    width, k, small = page.read("$[0, …]"), page.read("hold … points"), page.read("of side $…$")
    for v, (side, count) in page.formulas():
        assert v["N"] * (side / width) ** v["d"] == approx(k)
        assert count * (small / width) ** v["d"] == approx(k)
