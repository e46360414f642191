"""Many values, classes and features: estimated from data, and typed."""

import itertools
import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import CategoricalNB

from mlchalk.engine import solve
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.loading import prepare
from mlchalk.engine.data.splits import fold_numbers
from mlchalk.engine.output.lesson_text import lesson_text
from mlchalk.engine.output.table_formats import WRITERS
from mlchalk.engine.output.typeset import lesson_inputs
from mlchalk.engine.topics.naive_bayes import TOPIC, algorithm
from mlchalk.engine.topics.naive_bayes.inputs.data_kind import CategoriesKind
from mlchalk.engine.topics.naive_bayes.inputs.reading import dataset_of
from mlchalk.gui.theme.style import LIGHT

FRUIT = TOPIC.start("three-classes").probabilities


def random_data(d, k, most_values, n=200):
    rng = np.random.default_rng(d + k)
    sizes, y = rng.integers(2, most_values + 1, d), np.arange(n) % (k + 1) % k
    X = (rng.integers(3, size=(n, d)) * rng.integers(2, size=(n, d)) + y[:, None] // 2) % sizes
    values = [tuple(f"v{v}" for v in range(size)) for size in (*sizes, k)]
    return dataset_of(np.column_stack([X, y]), [f"f{j}" for j in range(d + 1)], values, "")


def opened(tmp_path, text, test=None, **settings):
    (tmp_path / "rows.csv").write_text(text)
    (tmp_path / "test.csv").write_text(test or "")
    columns = Columns(test=test and tmp_path / "test.csv")
    state = prepare(TOPIC, TOPIC.start(), tmp_path / "rows.csv", columns)
    return TOPIC.result(state.changed(settings)).compute_all()


def narrated(result):
    focus = Focus.on(result)
    assert all(table.rows[:3] for table in TOPIC.all_tables(result, focus))
    inputs = lesson_inputs(TOPIC.name, TOPIC.working(result, focus))
    assert len(lesson_text(inputs | {"width": 340, "size": 15, "palette": LIGHT})) < 6000
    return TOPIC.sentence(result, focus)


@pytest.mark.parametrize(
    ("d", "k", "most_values"), [(1, 3, 2), (3, 2, 5), (4, 2, 2), (13, 2, 2), (400, 20, 50)]
)
def test_test_and_cross_validation_errors_match_scikit_learn(d, k, most_values):
    data = random_data(d, k, most_values)
    settings = {"data": data, "smoothing": "0.7", "hold_out": 0.25, "folds": 3}
    result = TOPIC.result(TOPIC.state().changed(settings)).compute_all()
    data, sizes = result.state.data, [len(values) for values in data.categories]
    reference = CategoricalNB(alpha=0.7, min_categories=sizes).fit(data.X, data.target)
    assert result.training_errors == (reference.predict(data.X) != data.target).sum()
    assert result.test_errors == (reference.predict(data.test.X) != data.test.target).sum()
    folds = PredefinedSplit(fold_numbers(data, 3, 0))
    predicted = cross_val_predict(reference, data.X, data.target, cv=folds)
    assert result.cv_errors == (predicted != data.target).sum()
    assert len(narrated(result)) <= 260
    assert result.state.changed(result.state.dumped()) == result.state
    if result.state.form == "categorical":
        assert result.query_posteriors == pytest.approx(reference.predict_proba(data.X[:1])[0])
        p = [np.exp(logs.T) for logs in reference.feature_log_prob_]
        plain = algorithm.categorical(np.bincount(data.target) / 150, p, data.X.astype(int))
        assert softmax(result.scored_data[0].log_q, 1) == pytest.approx(softmax(plain, 1))


def test_a_typed_table_is_worked_exactly_and_a_tie_goes_to_the_first_class():
    result, (colour, size) = solve("naive-bayes", "three-classes"), FRUIT.features
    q = [
        [prior * colour.given[y][a] * size.given[y][b] for y, prior in enumerate(FRUIT.priors)]
        for a, b in itertools.product(range(3), repeat=2)
    ]
    assert q[2][0] == q[2][1] == max(q[2])
    assert result.predictions.tolist() == [row.index(max(row)) for row in q]
    assert result.error_rate == 1 - sum(map(max, q)) == Fraction(33, 125)
    unknown = solve("naive-bayes", "three-classes", query="Red, ?")
    assert unknown.query_posteriors.tolist() == [1, 0, 0]
    assert "rules out" in narrated(unknown)


def test_the_homeworks_table_gives_the_same_answers_in_the_many_valued_form():
    plain = solve("naive-bayes")
    wide = solve("naive-bayes", probabilities=type(FRUIT).of_binary(plain.state.table))
    assert (wide.error_rate, wide.logistic_w) == (plain.error_rate, None)
    assert wide.posteriors == pytest.approx(plain.posteriors)


def test_a_column_can_be_typed_from_the_top_and_every_edit_keeps_the_totals():
    table = FRUIT.with_probability(0, 0, 0, Fraction("0.7")).with_probability(
        0, 1, 0, Fraction("0.1")
    )
    assert table.features[0].given[0] == tuple(map(Fraction, ("0.7", "0.1", "0.2")))
    table = table.with_new_class().with_new_value(1).with_new_feature().without_class(0)
    state = TOPIC.start("three-classes").changed({"probabilities": table.without_value(0, 0)})
    assert state.outline.classes == ("banana", "lime", "3")
    assert [len(values) for values in state.outline.values] == [2, 4, 2]
    assert state.query == ()


def typed(values, priors=None):
    return {"priors": priors or {"a": 0.5, "b": 0.5}, "features": {"f": values}}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"probabilities": typed({"u": [0.3, 0.5], "v": [0.6, 0.5]})}, "class “a” add up to 0.9"),
        ({"probabilities": typed({"u": [1, 1]}, {"a": 0.5, "b": 0.6})}, "priors add up to 1.1"),
        ({"probabilities": typed({"u": [1, 1], "U": [0, 0]})}, "different names"),
        ({"probabilities": typed({"u": [1]})}, "a list of 2"),
        ({"probabilities": [1, 2]}, "a table such as"),
        ({"query": "green"}, "1 value, and there are 2"),
        ({"query": "green,huge"}, "“size” has no value “huge”"),
        ({"copies": [1, 0]}, "copies belongs to a table of two classes"),
        ({"hold_out": 0.3}, "no examples to hold out"),
    ],
)
def test_bad_settings_are_refused_with_the_reason(settings, message):
    with pytest.raises(InputError, match=message):
        TOPIC.start("three-classes").changed(settings)


ROWS = "sky,same,y\nsun,k,a\nRain,k,b\nrain,k,b\nfog,k,c\n?,k,a\nsun,NA,c\nsun,k,\n"


def test_a_file_keeps_its_missing_cells_and_a_new_test_value_is_counted(tmp_path):
    result = opened(tmp_path, ROWS, "y,same,sky\nb,k,RAIN\nc,k,hail\n")
    data = result.state.data
    assert [len(values) for values in data.categories] == [3, 1] and result.rows_used == 6
    assert result.model.given(0, 0) == (Fraction(1, 4), Fraction(1, 4), Fraction(1, 2))
    assert result.test_confusion.tolist() == [[0, 0, 0], [0, 1, 0], [1, 0, 0]]
    assert "1 cell with a new value" in CategoriesKind().text(data)
    assert CategoriesKind().parse(CategoriesKind().dump(data)) == data
    again = opened(tmp_path, WRITERS[".csv"](CategoriesKind().table(data))).state.data
    assert replace(again, origin=data.origin) == data.without_test()


def test_without_smoothing_an_example_can_be_impossible(tmp_path):
    result = opened(tmp_path, "u,v,y\na,p,0\nb,q,1\nc,q,1\n", smoothing=0, query="a,q")
    assert result.query_probability is None and "no posterior" in narrated(result)
    with pytest.raises(InputError, match="“v” is missing in every row of class “0”"):
        opened(tmp_path, "u,v,y\na,?,0\nb,q,1\nc,p,1\n", smoothing=0)


def test_measurements_are_refused_and_whole_numbers_are_categories(tmp_path):
    rows = "".join(f"{i % 4},{math.sqrt(i):.2f},{i % 2}\n" for i in range(30))
    with pytest.raises(InputError, match=r"“b” has 30 different values.*GDA"):
        opened(tmp_path, f"a,b,y\n{rows}")
    result = opened(tmp_path, "a,y\n10,p\n9,p\n2,q\n9,q\n")
    assert result.state.data.categories == (("2", "9", "10"),)


@pytest.mark.parametrize(
    "damage", [{"rows": ["91"]}, {"rows": ["0?"]}, {"test": [3]}, {"hold_out": [0.5, 0, [0]]}]
)
def test_damaged_saved_data_is_refused(damage):
    saved = CategoriesKind().dump(random_data(1, 3, 2, n=8))
    with pytest.raises(InputError):
        CategoriesKind().parse(saved | damage)
