import itertools
import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.table.sheet import parse_sheet
from mlchalk.engine.grading import checking
from mlchalk.engine.output.lesson_text import lesson_text
from mlchalk.engine.output.table_formats import WRITERS
from mlchalk.engine.output.typeset import lesson_inputs
from mlchalk.engine.topics.naive_bayes import TOPIC
from mlchalk.engine.topics.naive_bayes.binary.prediction_table import error_share, prediction_table
from mlchalk.engine.topics.naive_bayes.inputs.data_kind import CategoriesKind
from mlchalk.engine.topics.naive_bayes.result import Result
from mlchalk.gui.theme.style import LIGHT


def solved(example=None, **settings):
    return Result(TOPIC.start(example).changed(settings)).compute_fast()


def loaded(text, columns=None, **settings):
    data = CategoriesKind().from_sheet(parse_sheet(text.encode(), "rows.csv"), columns or Columns())
    return Result(TOPIC.with_data(TOPIC.start(), data).changed(settings)).compute_fast()


def product(state, y, row, copies):
    value = state.prior if y else 1 - state.prior
    for x, p, count in zip(row, state.given_one if y else state.given_zero, copies, strict=True):
        value *= (p if x else 1 - p) ** (1 + count)
    return value


def brute_force(state, copies):
    rows, none = list(itertools.product((0, 1), repeat=len(copies))), [0] * len(copies)
    says = [int(product(state, 1, x, copies) > product(state, 0, x, copies)) for x in rows]
    return says, sum(product(state, 1 - f, x, none) for x, f in zip(rows, says, strict=True))


@st.composite
def tables(draw, chance):
    count = draw(st.integers(1, 4))
    column = st.lists(chance, min_size=count, max_size=count)
    return {
        "prior": draw(chance),
        "given_one": draw(column),
        "given_zero": draw(column),
        "copies": draw(st.lists(st.integers(0, 3), min_size=count, max_size=count)),
    }


SIXTHS = st.integers(0, 6).map(lambda k: Fraction(k, 6))
INSIDE = st.integers(1, 99).map(lambda k: Fraction(k, 100))


def test_the_homework():
    plain, copied = solved(), solved("copied")
    assert (plain.predictions.tolist(), plain.error_rate) == ([0, 1, 1, 1], Fraction(47, 200))
    assert (copied.predictions.tolist(), copied.error_rate) == ([0, 1, 0, 1], Fraction(3, 10))
    assert copied.logistic_error_rate == copied.best_error_rate == Fraction(47, 200)
    assert copied.logistic_w == pytest.approx([math.log(28 / 3), math.log(3), math.log(3)])
    row = prediction_table(copied).rows[2]
    assert row[:3] == ("(1, 0)", "0.5 × 0.8 × 0.5² = 0.1", "0.5 × 0.3 × 0.9² = 0.1215")
    assert row[3:] == (pytest.approx(0.1 / 0.2215), 0, 0.2, "flipped")


@given(tables(SIXTHS | INSIDE))
def test_decisions_and_errors_match_exact_fractions(settings):
    result = solved(**settings, copied=1)
    state, others = result.state, result.state.copies[1:]
    assert (result.predictions.tolist(), result.error_rate) == brute_force(state, state.copies)
    assert result.best_error_rate == brute_force(state, [0] * len(state.copies))[1]
    assert result.logistic_error_rate == result.best_error_rate
    assert result.sweep.errors[::5] == [
        brute_force(state, (c, *others))[1] for c in range(0, 21, 5)
    ]
    assert sum(error_share(result, i) for i in range(len(result.rows))) == result.error_rate


@given(tables(SIXTHS))
def test_any_table_can_be_explained(settings):
    result = solved(**settings)
    focus = Focus.on(result)
    assert len(TOPIC.sentence(result, focus)) <= 260
    inputs = lesson_inputs(TOPIC.name, TOPIC.working(result, focus))
    assert "For the row" in lesson_text(inputs | {"width": 340, "size": 15, "palette": LIGHT})


@given(tables(INSIDE))
def test_logistic_weights_match_scikit_learn_on_the_copied_columns(settings):
    result = solved(**settings)
    X = np.hstack([result.rows, np.repeat(result.rows, settings["copies"], axis=1)])
    none = [0] * len(settings["copies"])
    weights = [float(product(result.state, y, x, none)) for y in (0, 1) for x in result.rows]
    # Such heavy examples make scikit-learn's default penalty negligible.
    reference = LogisticRegression(tol=1e-12, max_iter=5000)
    reference.fit(
        np.vstack([X, X]), np.repeat([0, 1], len(X)), sample_weight=1e12 * np.array(weights)
    )
    assert result.fit.steps is not None
    assert result.logistic_w == pytest.approx(reference.coef_[0], abs=2e-3)
    assert result.logistic_b == pytest.approx(reference.intercept_[0], abs=2e-3)


def test_a_difference_too_small_for_floating_point_is_no_tie():
    tiny = Fraction(1, 10**40)
    settings = {"given_one": ["0.7", "0.3"], "given_zero": ["0.3", "0.7"], "copies": [20, 20]}
    assert solved(**settings).predictions.tolist() == [0, 0, 1, 0]
    assert solved(**settings).log_odds[[0, 3]].tolist() == [0, 0]
    assert solved(**settings, prior=Fraction(1, 2) + tiny).predictions.tolist() == [1, 0, 1, 1]


def test_twelve_features_with_twenty_copies_and_long_decimals_stay_exact():
    one = [Fraction(7, 10) + Fraction(i * i, 10**17) for i in range(12)]
    result = solved(given_one=one, given_zero=["0.3"] * 12, copies=[20] * 12)
    state = result.state
    near_ties = np.flatnonzero(result.rows.sum(axis=1) == 6)[::40]
    for row in near_ties:
        one, zero = (product(state, y, result.rows[row], state.copies) for y in (1, 0))
        assert result.predictions[row] == (one > zero)
    assert set(result.predictions[near_ties]) == {0, 1}
    assert len(result.logistic_w) == 252


def test_products_too_small_for_floating_point_are_still_written():
    result = solved(given_one=["2e-200"], given_zero=["1e-200"], copies=[2])
    assert result.predictions.tolist() == [0, 1]
    assert prediction_table(result).rows[1][1].endswith("≈ 4×10⁻⁶⁰⁰")
    assert result.logistic_w == pytest.approx([math.log(2) / 3] * 3)


def test_zeros_ties_and_impossible_rows_are_marked():
    result = solved("edge-cases")
    notes = [row[-1] for row in prediction_table(result).rows]
    assert notes == ["tie", "certain", "certain", "impossible"]
    assert result.predictions.tolist() == [0, 0, 1, 0]
    assert result.logistic_w.tolist() == [math.inf, -math.inf]


def test_a_feature_that_is_always_one_shares_the_bias():
    result = solved(prior="0.8", given_one=[1], given_zero=[1], copies=[1])
    assert [*result.logistic_w, result.logistic_b] == pytest.approx([math.log(4) / 3] * 3)


def test_lists_of_any_matching_length_need_no_copies():
    assert solved(given_one=[0.1] * 5, given_zero=[0.2] * 5).state.copies == (0,) * 5
    assert solved(given_one=[0.1], given_zero=[0.2]).state.copied == 1
    with pytest.raises(InputError, match="given_one has 3 features and given_zero has 2"):
        solved(given_one=[0.1] * 3)
    with pytest.raises(InputError, match="copies has 3"):
        solved(copies=[0, 0, 1])


@pytest.mark.parametrize("alpha", [0.5, 1, 7])
def test_estimates_and_the_error_on_rows_match_scikit_learn(alpha):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=300)
    X = (rng.random((300, 5)) < np.where(y[:, None], 0.65, 0.35)).astype(int)
    text = "\n".join(",".join(map(str, row)) for row in np.column_stack([X, y]))
    result = loaded(text, smoothing=alpha, copies=[3, 0, 0, 0, 0])
    wide = np.hstack([X, X[:, [0] * 3]])
    reference = BernoulliNB(alpha=alpha).fit(wide, y)
    table = np.array([result.state.given_zero, result.state.given_one], dtype=float)
    assert table == pytest.approx(np.exp(reference.feature_log_prob_[:, :5]))
    assert float(result.data_error_rate) == pytest.approx(1 - reference.score(wide, y))


GAPS = "a,b,label\ny,?,Yes\ny,y,yes\nn,y,yes\n?,?,no\nn,n,no\ny,n,?\n"


def test_a_missing_cell_is_skipped_for_its_feature_only():
    result = loaded(GAPS, smoothing=0)
    assert result.state.table == (Fraction(3, 5), (Fraction(2, 3), 1), (0, 0))
    assert (result.rows_used, result.data_error_rate) == (5, Fraction(1, 5))
    assert "1 row left out" in CategoriesKind().text(result.state.data)
    assert CategoriesKind().table(result.state.data).rows[0] == ["y", "?", "yes"]


def test_an_edited_estimate_is_kept_until_the_smoothing_changes():
    edited = loaded(GAPS, prior="0.1")
    assert not edited.is_estimated
    assert edited.state.changed(edited.state.dumped()) == edited.state
    assert edited.state.changed({"smoothing": 2}).prior == Fraction(3, 5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n0,1\n1,1\n", "class is missing"),
        ("a,b\n?,1\n1,0\n0,0\n", "Keep smoothing above 0"),
    ],
)
def test_unusable_data_is_refused_with_the_reason(text, message):
    with pytest.raises(InputError, match=message):
        loaded(text, smoothing=0)


@pytest.mark.parametrize(
    ("example", "answer", "cause"),
    [
        ("course", "0.765", "accuracy-for-error"),
        ("course", "0.470", "conditional-for-joint"),
        ("copied", "47/200", "copy-ignored"),
        ("copied", "0.207", "model-distribution"),
    ],
)
def test_slips_worked_on_paper_are_traced(example, answer, cause):
    assert checking.check(TOPIC, TOPIC.start(example), "error_rate", answer).causes == [cause]


@pytest.mark.parametrize(
    ("settings", "answer", "is_right"),
    [
        ({}, "2.234 2.197 0", True),
        ({}, "2.234 -1.000 3.197", True),
        ({}, "ln(28/3), 0, ln 9", True),
        ({}, "2.234 2.197 2.197", False),
        ({}, "1.234 2.197 1.000", False),
        ({"copies": [2, 1]}, "1.000 0.197 1.000 0.234 2.000", True),
        ({"copies": [2, 1]}, "1.000 0.197 1.000 2.000 0.234", False),
        ({"given_one": ["0.8", 0], "given_zero": ["0.3", 0]}, "2.234 5.000 -7.000", True),
        ({"given_one": ["0.8", 1]}, "2.234 1.000 1.000", False),
    ],
)
def test_any_split_of_a_weight_among_copies_is_right(settings, answer, is_right):
    found = checking.check(TOPIC, solved("copied", **settings).state, "logistic_w", answer)
    assert (found.verdict == "correct") == is_right


@pytest.mark.parametrize(
    ("example", "answer", "remark"),
    [
        ("edge-cases", "1 0 1 0", "Only the ties"),
        ("copied", "0 1 1 1", "rows that the copies flip"),
    ],
)
def test_the_pattern_of_wrong_predictions_is_named(example, answer, remark):
    assert remark in checking.check(TOPIC, TOPIC.start(example), "predictions", answer).message


def reopened(data):
    table = CategoriesKind().table(data)
    return loaded(WRITERS[".csv"](table)).state.data


@pytest.mark.parametrize(
    ("text", "positive", "classes"),
    [
        (GAPS, None, ("no", "yes")),
        (GAPS, "no", ("yes", "no")),
        ("a,b,c\n+,0,+\n-,1,-\n+,1,-\n", None, ("-", "+")),
        ("a,b,c\n9,-1,1\n10,1,-1\n9,1,-1\n", "-1", ("1", "-1")),
        ("a,b,c\ny,0,cat\nn,1,dog\nn,0,cow\ny,1,cat\n", "cat", ("not cat", "cat")),
        ("a,b,c\nn,u,0\nn,u,1\nn,u,1\ny,u,?\n", None, ("0", "1")),
    ],
)
def test_exported_data_reopens_with_the_same_classes_and_values(text, positive, classes):
    data = loaded(text, Columns(positive=positive)).state.data
    assert data.classes == classes
    assert f"the positive class is “{classes[1]}”" in CategoriesKind().text(data)
    assert replace(reopened(reopened(data)), origin=data.origin) == data


def test_saved_values_in_any_order_survive_saving_and_export():
    saved = {
        "rows": ["0?1", "110", "001"],
        "names": ["a", "b", "y"],
        "values": [["yes", "no"], ["+", "-"], ["spam", "ham"]],
        "origin": "",
    }
    data = CategoriesKind().parse(saved)
    assert np.array_equal(data.X, [[0, np.nan], [1, 1], [0, 0]], equal_nan=True)
    assert CategoriesKind().dump(data) == saved
    assert replace(reopened(data), origin="") == data


def test_na_is_missing_even_beside_a_single_value():
    data = loaded("a,b,c\nyes,0,1\nNA,1,0\nyes,1,0\n").state.data
    assert np.array_equal(data.X[:, 0], [1, np.nan, 1], equal_nan=True)


def test_a_dataset_of_numbers_is_refused():
    with pytest.raises(InputError, match="not all categories"):
        solved(data=Dataset.of([[0.5], [2]], [1, -1]))
