"""Tables with any number of features and classes, with words, label files and test files."""

import numpy as np
import pytest

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.dataset_kind import DatasetKind

CLASSES = DatasetKind("classes", max_classes=20, any_features=True)
WORDS = DatasetKind("classes", max_classes=20, any_features=True, categories=True)
VALUES = DatasetKind("values", any_features=True)
PLAIN = DatasetKind("plain", any_features=True)
FLOWERS = "a,b,c,kind\n0.5,1,2,rose\n1.5,3,4,Iris\n2.5,5,7,tulip\n3.5,7,8,iris\n"


@pytest.fixture
def load(tmp_path):
    def load(text, kind=CLASSES, **options):
        for name in ("label_file", "test", "test_label_file"):
            if name in options:
                (tmp_path / f"{name}.csv").write_text(options[name])
                options[name] = tmp_path / f"{name}.csv"
        (tmp_path / "train.csv").write_text(text)
        return kind.load(tmp_path / "train.csv", Columns(**options))

    return load


def test_every_column_is_a_feature_and_every_class_is_kept(load):
    data = load(FLOWERS)
    assert data.feature_names == ("a", "b", "c")
    assert (data.classes, data.y.tolist()) == (("Iris", "rose", "tulip"), [1, 0, 2, 0])
    assert load(FLOWERS, positive="rose").y.tolist() == [1, -1, -1, -1]
    assert load(FLOWERS, features=("2-3",)).feature_names == ("b", "c")


def test_an_index_is_left_out_but_not_one_of_only_two_features(load):
    assert load("1,5,6,0\n2,7,8,1\n3,9,9,1\n").X.tolist() == [[5, 6], [7, 8], [9, 9]]
    assert load("1,5,0\n2,7,1\n3,9,1\n").X.tolist() == [[1, 5], [2, 7], [3, 9]]


@pytest.mark.parametrize(
    "row",
    [
        lambda i: f"{i % 2},{i}.5,{i}.25",
        lambda i: f"{'BM'[i % 2]},{i}.5,{i}.25",
        lambda i: f"{i % 2},{i}.5,{100 + i}",
        lambda i: f"{8000 + 7 * i},{'BM'[i % 2]},{i}.5,{i}.25",
    ],
)
def test_the_label_is_first_where_the_last_column_cannot_hold_classes(load, row):
    data = load("\n".join(map(row, range(30))))
    assert (data.d, data.X[3, 0], data.y[:3].tolist()) == (2, 3.5, [-1, 1, -1])
    assert "the label is" in data.origin


def test_two_fractional_labels_stay_last(load):
    assert load("5,1,0.5\n7,2,1.5\n9,4,0.5\n").classes == ("0.5", "1.5")


def test_a_response_is_never_taken_from_the_first_column(load):
    assert load("1,0.5\n0,1.5\n1,2.5\n", VALUES).y.tolist() == [0.5, 1.5, 2.5]


@pytest.mark.parametrize(("no", "yes"), [("No", "Yes"), ("FALSE", "TRUE"), ("n", "y")])
def test_yes_and_no_are_one_and_zero(load, no, yes):
    data = load(f"x,member,passed\n0.5,{yes},{no}\n1.5,{no},{yes}\n2.5,{yes},{yes}\n", VALUES)
    assert (data.X[:, 1].tolist(), data.y.tolist()) == ([1, 0, 1], [0, 1, 1])
    assert (data.feature_names, data.target_name) == (("x", "member"), "passed")


def test_other_words_get_a_feature_each_and_names_are_left_out(load):
    rows = [f"P{i}x,{i}.5,{['red', 'green', 'blue'][i % 3]},{i % 2}" for i in range(6)]
    data = load("\n".join(["who,x,colour,y", *rows]))
    assert data.feature_names == ("x", "colour = green", "colour = red")
    assert data.X[:3, 1:].tolist() == [[0, 1], [1, 0], [0, 0]]
    assert "“who”" in data.origin
    assert "“colour”" in data.origin


@pytest.mark.parametrize("kind", [CLASSES, WORDS, PLAIN])
def test_a_stray_cell_among_numbers_is_refused_by_name(load, kind):
    with pytest.raises(InputError, match=r"row 4, “b”: “5o”"):
        load(FLOWERS.replace(",5,", ",5o,"), kind)


def test_categories_are_kept_with_their_missing_values(load):
    data = load("sky,t,go\nwet,1.5,no\n?,2.5,yes\nClear,3.5,yes\nwet,,no\nwet,4,no\n", WORDS)
    assert data.categories == (("Clear", "wet"), ())
    np.testing.assert_array_equal(data.X, [[1, 1.5], [np.nan, 2.5], [0, 3.5], [1, 4]])


def test_a_topic_without_labels_leaves_out_words_and_says_so(load):
    data = load(FLOWERS, PLAIN)
    assert (data.d, data.target) == (3, None)
    assert "“kind”" in data.origin


def test_a_test_file_is_matched_by_name_and_scaled_like_the_training_set(load):
    data = load(FLOWERS, test="KIND,c,b,a,extra\nTulip,2,1,0.5,9\nrose,8,7,3.5,9\n")
    assert (data.test.X.tolist(), data.test.y.tolist()) == ([[0.5, 1, 2], [3.5, 7, 8]], [2, 1])
    scaled = data.standardised()
    np.testing.assert_array_equal(scaled.test.X, scaled.X[[0, 3]])
    assert CLASSES.parse(CLASSES.dump(scaled)) == scaled


def test_a_test_file_has_the_categories_of_the_training_set(load):
    train = "sky,go\nwet,no\ndry,yes\nwet,no\ndry,no\n"
    data = load(train, WORDS, test="sky,go\nwet,yes\nfog,no\nwet,no\nwet,no\n")
    np.testing.assert_array_equal(data.test.X[:2, 0], [1, np.nan])
    assert "1 cell with a new value" in data.origin


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("a,b,c,kind\n1,2,3,daisy\n", "“daisy” is not a class"),
        ("a,b,c\n1,2,3.5\n", "test labels"),
        ("a,z,c,kind\n1,2,3,rose\n", "called “b”"),
        ("1,rose\n2,rose\n", "same columns"),
    ],
)
def test_a_test_file_that_does_not_fit_is_refused(load, test, words):
    with pytest.raises(InputError, match=words):
        load(FLOWERS, test=test)


@pytest.mark.parametrize("labels", ["1\n0\n1\n", "y\n1\n0\n1\n", "1 0 1\n", "yes\nno\nyes\n"])
def test_labels_can_have_their_own_file(load, labels):
    x = "0.5 1\n1.5 3\n2.5 4\n"
    data = load(x, label_file=labels, test=x, test_label_file=labels)
    assert (data.d, data.y.tolist(), data.test.y.tolist()) == (2, [1, -1, 1], [1, -1, 1])
    with pytest.raises(InputError, match="5 rows"):
        load(x + "1 2\n3 4\n", label_file=labels)


def test_a_common_word_among_a_few_numbers_makes_them_categories(load):
    rows = "".join(f"{('2', '3', '4', '5more')[i % 4]},{i % 3}\n" for i in range(24))
    assert load(f"doors,y\n{rows}", WORDS).categories == (("2", "3", "4", "5more"),)
    with pytest.raises(InputError, match="“5more” is not a number"):
        load(f"doors,y\n{rows}".replace("5more", "4", 5), WORDS)


BIRDS = "Species,bill,year\nwren,0.5,2007\ntit,1.5,2008\nwren,2.5,2009\n"


def test_a_likelier_label_that_is_passed_over_is_named(load):
    assert "the label is “year”, not “Species”" in load(BIRDS).origin
    assert "the label is “year”, not “Species”" in load(BIRDS, features=("bill",)).origin
    assert "not “" not in load(BIRDS, label="Species").origin
    assert "“target” is used as a feature" in load("a,b,target\n5,2,0\n3,4,1\n", PLAIN).origin
    with pytest.raises(InputError, match="choose “Species” as the label"):
        load(BIRDS, DatasetKind("classes", any_features=True))
    with pytest.raises(InputError, match="choose “ill” as the label"):
        load("ill,rating\n0,1\n1,4\n1,5\n", DatasetKind("classes", any_features=True))


def test_scikit_learns_line_of_sizes_and_class_names_is_not_a_row(load):
    rows = "5.5,2,7,0\n3.5,4,1,1\n4.5,4,2,2\n"
    data = load(f"3,3,rose,iris,tulip\n{rows}")
    assert (data.X[:, 0].tolist(), data.k) == ([5.5, 3.5, 4.5], 3)
    assert "1 title or comment line skipped" in data.origin
    with pytest.raises(InputError, match="“rose” is not a number"):
        load(f"3,8,rose,iris\n{rows}")
