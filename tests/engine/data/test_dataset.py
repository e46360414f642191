from dataclasses import replace

import numpy as np
import pytest

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.data.table.sheet import parse_sheet

X = np.arange(12.0).reshape(4, 3) ** 2


def test_an_array_keeps_its_shape_and_a_plane_refuses_it():
    data = Dataset.of(X, [1, -1, 1, -1])
    assert (len(data), data.d, data.k, data.X.tolist()) == (4, 3, 2, X.tolist())
    with pytest.raises(InputError, match="3 features"):
        DatasetKind("classes").parse(data)


@pytest.mark.parametrize(
    ("features", "y"), [(X, [1, -1]), (X, [0, 1, 2, 1]), ([1, 2], None), ([[np.nan]], None)]
)
def test_arrays_that_do_not_fit_are_refused(features, y):
    with pytest.raises(InputError):
        Dataset.of(features, y)


def test_the_test_part_and_categories_are_scaled_properly():
    train = replace(Dataset.of(X), categories=((), ("a", "b"), ()), test=Dataset.of(2 * X))
    scaled = train.standardised()
    wanted = (2 * X - X.mean(axis=0)) / X.std(axis=0)
    np.testing.assert_allclose(scaled.test.X[:, [0, 2]], wanted[:, [0, 2]])
    assert scaled.X[:, 1].tolist() == X[:, 1].tolist()


def test_three_classes_and_a_test_part_are_read_edited_and_saved():
    kind = DatasetKind("classes", max_classes=3)
    sheet = parse_sheet(b"u,v,w\n1,5,b\n2,3,c\n4,9,A\n7,7,a\n", "t.csv")
    data = kind.from_sheet(sheet, Columns())
    assert (data.classes, data.y.tolist()) == (("A", "b", "c"), [1, 2, 0, 0])
    edited = data.standardised().flipped(1).added([(0, 0)], 2)
    assert (edited.y.tolist(), edited.features[-1].tolist()) == ([1, 0, 0, 0, 2], [3.5, 6])
    held_out = replace(data, test=data.taken([0, 1])).standardised()
    assert [kind.parse(kind.dump(each)) for each in (edited, held_out)] == [edited, held_out]


@pytest.mark.parametrize(
    ("scale", "offset", "is_bad"),
    [(1, 0, False), (0, 0.3, False), (0.01, 0.3, True), (10, 0, True), (1, 1e9, True)],
)
def test_standardising_is_offered_for_a_feature_far_from_unit_scale(scale, offset, is_bad):
    X = np.random.default_rng(0).normal(size=(50, 2)) * (1, scale) + (0, offset)
    assert Dataset.of(X).is_badly_scaled == is_bad
