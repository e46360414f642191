"""Answers as people type and paste them."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.grading.answers import Entry
from mlchalk.engine.grading.reading import read_answer


def agree(entries, value):
    values = flatten(value)
    return len(entries) == len(values) and all(map(Entry.agrees, entries, values))


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ("0.2368", True),
        ("0.237", True),
        ("0.236", True),
        ("0,237", True),
        ("23.7 %", True),
        ("2.37e-1", True),
        ("p = 0.237", True),
        ("≈0.237.", True),
        ("2.37*10^-1", True),
        ("0.23679002", True),
        ("9/38 = 0.237", True),
        ("0.238", False),
        ("0.2370", False),
        ("-0.237", False),
        ("237/1000", False),
    ],
)
def test_an_answer_is_judged_to_its_digits_rounded_or_cut_off(text, fits):
    assert agree(read_answer(text, 0.23679), 0.23679) is fits


def test_a_digit_short_of_an_exact_value_is_wrong():
    assert not agree(read_answer("0.29", 0.3), 0.3)
    assert agree(read_answer("47/200", 0.2), Fraction(47, 200))


@pytest.mark.parametrize(
    "text",
    [
        "2.59 7.97 28.5",
        "[2.59, 7.97, 28.5]",
        "2,59; 7,97; 28,5",
        "array([ 2.59,  7.97, 28.5 ])",
        "eta\t0.001\t0.01\t0.05\nnorm\t2.59\t7.97\t28.5",
        "η norm\n0.001 2.59\n0.01 7.97\n0.05 28.5",
        "0.05 28.5\n0.01 7.97\n0.001 2.59",
        "{0.001: 2.59, 0.01: 7.97, 0.05: 28.5}",
        "| L2 norm | 2.59 | 7.97 | 28.5 |",
        r"$\|w\|$ & 2.59 & 7.97 & 28.5 \\",
        "[np.float64(2.59), np.float64(7.97), np.float64(28.5)]",
    ],
)
def test_a_table_is_read_however_it_is_pasted(text):
    right = [2.5933, 7.9696, 28.4815]
    assert agree(read_answer(text, right), right)


def test_words_and_counts_are_compared_exactly():
    right = [("offer", 12), ("free", 7)]
    assert agree(read_answer("{(Offer: 12), (free: 7)}", right), right)
    assert not agree(read_answer("offer 12 free 8", right), right)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("1 - 0.765", 0.235),
        ("1 -0.765", 0.235),
        ("2^8", 256),
        ("2⁸", 256),
        ("2**(2**3)", 256),
        ("2^{2^{16}}", 2**65536),
        ("65,536", 65536),
        ("1,048,576", 2**20),
        ("1,234.5", 1234.5),
        ("sqrt(2)/6", math.sqrt(2) / 6),
        ("√2/6", math.sqrt(2) / 6),
        (r"$\dfrac{\sqrt{2}}{6}$", math.sqrt(2) / 6),
        (r"\frac12", 0.5),
        (r"0{,}235", 0.235),
        ("2 sqrt(2)", 2 * math.sqrt(2)),
        ("np.sqrt(2)", math.sqrt(2)),
        ("ln 3", math.log(3)),
        ("log_2 8", 3),
        ("log2(8)", 3),
        ("1/(1+e^-2)", 1 / (1 + math.exp(-2))),
        ("- 2", -2),
        ("‒2", -2),
        ("\u202a0.235\u202c", 0.235),
        ("2.35 e-1", 0.235),
        ("2.35×10⁻¹", 0.23512),
        (r"2.35\times 10^{-1}", 0.23512),
        (r"23.5\%", 0.23512),
        ("½", 0.5),
        ("381 tosses", 381),
        ("The answer is 381.", 381),
        ("P(Y=1|x) = 0.93", 0.9302),
        ("‖w‖₂ = 2.59", 2.5933),
        (r"\|\mathbf{w}\|_2 \approx 2.59", 2.5933),
        ("error rate: 0.235", 0.235),
        ("ans =\n\n    2.5933\n", 2.59331),
        ("tensor(2.5933)", 2.59331),
        ("inf", math.inf),
        ("-(−2, 4)", [2, -4]),
        ("2 -4", [2, -4]),
        ("2,-4", [2, -4]),
        ("(2, -4)^T", [2, -4]),
        ("[2; -4]'", [2, -4]),
        ("x1=2,x2=-4", [2, -4]),
        ("x_2 = -4, x_1 = 2", [2, -4]),
        (r"\begin{bmatrix} 2 \\ -4 \end{bmatrix}", [2, -4]),
        ("1/3 (1, 2)", [1 / 3, 2 / 3]),
        ("(1, 2)/3", [1 / 3, 2 / 3]),
        ("1/3 2/3", [1 / 3, 2 / 3]),
        ("2 sqrt(2), 1 - 1/2", [2 * math.sqrt(2), 0.5]),
        ("ln(28/3) ln 3", [math.log(28 / 3), math.log(3)]),
        ("[[1. 2.]\n [3. 4.]]", [[1.0, 2.0], [3.0, 4.0]]),
        ("(1,2) (3,4)", [[1.0, 2.0], [3.0, 4.0]]),
        ("array([1., 2.], dtype=float32)", [1.0, 2.0]),
        ("w =\n\n   1.0e+02 *\n\n    0.0259    2.7578", [2.5933, 275.7817]),
        ("Columns 1 through 2\n 1.5 2.5\nColumn 3\n 3.5", [1.5, 2.5, 3.5]),
        ("eta = 0.01, norm = 7.97\neta = 0.001, norm = 2.59", [2.5933, 7.9696]),
        ("| η | 0.001 | 0.01 |\n|---|---|---|\n| ||w|| | 2.59 | 7.97 |", [2.5933, 7.9696]),
        ("Step size\tη = 0.001\tη = 0.01\nL2 norm (λ = 0)\t2.59\t7.97", [2.5933, 7.9696]),
        ("[False True]", [0, 1]),
        ("[np.False_, np.True_]", [False, True]),
        ("Yes.", True),
        ("An “Ellipse”.", "ellipse"),
        ("{(‘offer’: 1,200), (“free”: 7)}", [("offer", 1200), ("free", 7)]),
    ],
    ids=lambda value: "" if not isinstance(value, str) else None,
)
def test_a_right_answer_is_read_however_it_is_written(text, right):
    assert agree(read_answer(text, right), right)


@pytest.mark.parametrize(
    "text", ["sqrt(2)", "ln 2", "- 2", "2^2", "2%", "2 pi", "e2", "(2)(2)", "2e"]
)
def test_no_part_of_an_answer_is_dropped(text):
    try:
        assert not agree(read_answer(text, 2.0), 2.0)
    except InputError as error:
        assert "character" in str(error)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("not 2", "not"),
        ("2 or less", "or"),
        ("2x", "x"),
        ("2 nats", "nats"),
        ("> 2", ">"),
        ("p != 2", "p"),
        ("1 - p = 2", "p"),
        ("log(p) = 2", "p"),
        ("±2", "±"),
        ("2!", "!"),
        ("1 + 2 = 2", "not equal"),
        ("2/0", "zero"),
        ("sqrt(-2)", "undefined"),
        ("9^9^9^9", "too large"),
        ("2,000", "ambiguous"),
        ("2^2 " * 300, "too many powers"),
    ],
)
def test_what_cannot_be_accounted_for_is_refused_by_name(text, named):
    with pytest.raises(InputError, match=named):
        read_answer(text, 2.0)


@pytest.mark.parametrize(
    "text", ["2 three 4", "not 2 4", "2 4\noops", "2\nminus 4", "2 4 and more"]
)
def test_a_stray_word_in_a_list_is_refused(text):
    with pytest.raises(InputError, match="not known"):
        read_answer(text, [2.0, 4.0])


def test_a_space_is_never_both_a_separator_and_nothing():
    assert len(read_answer("1 1 -2", [1.0, -1.0])) == 3


@given(
    st.lists(st.floats(-1e6, 1e6).filter(lambda v: abs(v) > 1e-6), min_size=2, max_size=30),
    st.sampled_from(["{:.6g}", "{:.4e}", "{!r}", "np.float64({!r})"]),
    st.sampled_from([" ", ", ", ",", "\t", "\n", "; ", " & ", "\r\n"]),
)
def test_any_printed_list_reads_back(values, form, separator):
    assert agree(read_answer(separator.join(map(form.format, values)), values), values)
