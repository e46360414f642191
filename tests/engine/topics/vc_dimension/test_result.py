import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.loading import prepare
from mlchalk.engine.grading import checking
from mlchalk.engine.output.table_formats import plain_json
from mlchalk.engine.topics.vc_dimension import TOPIC, thresholds
from mlchalk.engine.topics.vc_dimension.algorithm import all_labellings
from mlchalk.engine.topics.vc_dimension.labellings import as_text

GRID_POINTS = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=5)
IN_PLANE = st.sampled_from(["intervals", "half-planes", "rectangles"])


def solved(**changes):
    return TOPIC.result(TOPIC.start().changed(changes))


def is_separable(X, labels):
    signed = np.where(labels, -1, 1)[:, None] * np.column_stack([X, np.ones(len(X))])
    return linprog(np.zeros(signed.shape[1]), signed, -np.ones(len(X)), bounds=(None, None)).success


@pytest.mark.parametrize("bits", [1, 3, 6, 13])
def test_boolean_counts_are_exact_integers_in_json(bits):
    values = json.loads(json.dumps(plain_json(solved(bits=bits).values())))
    assert (values["class_size"], values["vc_dimension"]) == (2**2**bits, 2**bits)
    assert values["shattered"] is True


@pytest.mark.parametrize("bits", [14, 64, 1000])
def test_a_count_too_long_to_print_is_a_power(bits):
    result = solved(bits=bits).compute_all()
    assert (result.class_size, result.vc_dimension) == (f"2^(2^{bits})", 2**bits)


def test_threshold_counts_are_the_known_ones():
    known = [4, 14, 104, 1882, 94_572, 15_028_134]  # OEIS A000609
    assert [solved(hypotheses="threshold", bits=n).class_size for n in range(1, 7)] == known
    assert [len(thresholds.threshold_functions(n)) for n in range(1, 5)] == known[:4]
    assert set(range(16)) - set(thresholds.threshold_functions(2)) == {0b0110, 0b1001}


@given(st.lists(st.integers(-40, 40), min_size=2, max_size=7), st.integers(0, 127))
def test_a_truth_table_has_weights_or_a_clash_as_a_linear_program_says(numbers, flipped):
    t, *w = numbers
    X = all_labellings(len(w)).astype(int)
    labels = (X @ w >= t) ^ (np.arange(len(X)) == flipped % (2 * len(X)))
    result = solved(hypotheses="threshold", truth_table="".join("01"[y] for y in labels.tolist()))
    assert result.chosen_realisable == is_separable(X, labels)
    if result.threshold:
        assert np.array_equal(X @ result.threshold.w >= result.threshold.t, labels)
    else:
        a, b, c, d = X[result.conflict]
        assert labels[result.conflict].tolist() == [True, True, False, False]
        assert np.array_equal(a + b, c + d)


@settings(max_examples=25)
@given(GRID_POINTS)
def test_half_planes_match_a_linear_program(grid):
    typed = [[float(f"0.{3 * x}1"), float(f"7.{y}")] for x, y in grid]
    expected = [
        i for i, labels in enumerate(all_labellings(len(grid))) if is_separable(grid, labels)
    ]
    assert solved(hypotheses="half-planes", points=typed).realised.tolist() == expected


@given(GRID_POINTS)
def test_boxes_match_trying_every_box(grid):
    def labelling(a, b, c=0, d=3):
        return int("".join("01"[a <= x <= b and c <= y <= d] for x, y in grid), 2)

    for name, sides in (("intervals", 2), ("rectangles", 4)):
        expected = sorted({labelling(*box) for box in product(range(4), repeat=sides)})
        assert solved(hypotheses=name, points=grid).realised.tolist() == expected


@given(GRID_POINTS, IN_PLANE)
def test_every_labelling_has_its_separator_or_a_least_conflict(grid, name):
    X, m = np.array(grid, dtype=float), len(grid)
    for chosen, labels in enumerate(all_labellings(m)):
        result = solved(hypotheses=name, points=grid, labelling=as_text(chosen, m))
        if result.conflict:
            few = result.conflict
            alone = solved(hypotheses=name, points=X[few].tolist())
            assert int("".join("01"[y] for y in labels[few].tolist()), 2) not in alone.realised
            assert len(few) <= result.vc_dimension + 1
        elif name == "half-planes":
            assert np.array_equal(X @ result.separator[:2] + result.separator[2] > 0, labels)
        else:
            low, high = np.split(result.separator, 2)
            seen = X[:, : len(low)]
            assert np.array_equal(((low <= seen) & (seen <= high)).all(axis=1), labels)
    assert result.realisable <= result.sauer_bound
    assert solved(hypotheses=name, points=X[np.add(result.shattered_subset, -1)].tolist()).shattered
    assert result.shattered == (len(result.shattered_subset) == m)


def test_collinear_means_collinear_as_typed():
    line = Dataset.of([(0.1, 0.1), (0.2, 0.3), (0.3, 0.5)])
    assert solved(hypotheses="half-planes", points=line).realisable == 6
    assert solved(hypotheses="half-planes", points=line.standardised()).realisable == 6
    assert solved(hypotheses="half-planes", points=line.moved(1, (0.2, 0.30000000000001))).shattered


def test_ten_points_in_general_position_give_covers_count():
    result = TOPIC.result(TOPIC.start("ten"))
    assert result.growth.realised[1:] == [m * (m - 1) + 2 for m in range(1, 11)]
    assert result.sauer_bound == 1 + 10 + 45 + 120


def test_the_truth_table_and_the_bits_keep_in_step():
    assert solved(bits=3).state.truth_table == "00111100"
    assert solved(truth_table="01101001").state.bits == 3
    for bad in ({"truth_table": "011"}, {"truth_table": "01x0"}, {"labelling": "1"}):
        with pytest.raises(InputError, match="label"):
            solved(**bad)


def test_a_file_starts_the_game_and_eleven_points_are_refused(tmp_path):
    path = tmp_path / "points.csv"
    path.write_text("a,b\n0,0\n1,0\n0,1\n1,1\n")
    assert TOPIC.result(prepare(TOPIC, TOPIC.start(), path)).realisable == 14
    path.write_text("a,b\n" + "".join(f"{i},{i * i}\n" for i in range(11)))
    with pytest.raises(InputError, match="limit is 10"):
        prepare(TOPIC, TOPIC.start(), path)


def is_accepted(output, typed, example=None, **changes):
    state = TOPIC.start(example).changed(changes)
    return checking.check(TOPIC, state, output, typed).verdict == "correct"


def test_any_largest_shattered_subset_is_right_in_any_order():
    points = {"hypotheses": "half-planes", "points": [(0, 0), (1, 1), (2, 2), (0, 3)]}
    for typed in ("1 2 4", "{4, 3, 1}", "2, 3, 4"):
        assert is_accepted("shattered_subset", typed, **points)
    for typed in ("1 2 3", "1 4", "1 4 4", "1 2 3 4", "1 4 5"):
        assert not is_accepted("shattered_subset", typed, **points)


@pytest.mark.parametrize("output", ["class_size", "labelling_count", "realisable"])
def test_a_count_that_is_left_as_a_power_can_be_spelt_in_several_ways(output):
    for typed in ("2^(2^14)", "2^2^14", "2**(2**14)", "2^{2^{14}}", "2^16384", "2¹⁶³⁸⁴"):
        assert is_accepted(output, typed, bits=14), typed
    for typed in ("(2^2)^14", "2^14", "2^(2^15)", "2^16385"):
        assert not is_accepted(output, typed, bits=14), typed


@pytest.mark.parametrize("typed", ["inf", "∞", "infinity"])
def test_a_class_in_the_plane_is_infinite(typed):
    assert is_accepted("class_size", typed, "triangle")


def test_the_growth_is_computed_only_when_shown_but_is_always_there():
    result = solved().compute_fast()
    assert not result.is_cached(TOPIC.result.growth)
    assert result.growth.total[:3] == [2, 4, 8]
