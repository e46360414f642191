from dataclasses import replace
from fractions import Fraction

import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.results import output
from mlchalk.engine.grading import checking
from mlchalk.engine.grading.answers import agree, read_answer

GDA = topics.load("gda")
STATE = GDA.start("ellipse")
SLIPS = {slip.name: slip for slip in GDA.slips}


def check(text, state=STATE):
    return checking.check(GDA, state, "probe_probability", text)


def slipped(*names):
    return checking.slipped(tuple(SLIPS[name] for name in names), STATE).probe_probability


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


def test_one_rough_digit_is_not_traced_to_a_slip():
    assert check("1").verdict == "unexplained"


def test_part_of_a_curve_is_lined_up_and_synthetic_emails_are_owned_up_to():
    topic = topics.load("logistic")
    curve = topic.result(topic.start()).objective
    found = checking.check(topic, topic.start(), "objective", " ".join(map(str, curve[:30])))
    assert found.parts_at is None and "step 0 to step 29 is right" in found.message
    assert "synthetic" in checking.check(topic, topic.start(), "norm_w", "3.21098").message


def test_too_few_digits_are_undecided():
    assert check(f"{slipped('unbiased-covariance'):.1f}").verdict == "undecided"


def test_a_pair_of_slips_is_found_only_when_no_single_one_fits():
    assert check(f"{slipped('prior-left-out'):.5f}").causes == ["prior-left-out"]
    found = check(f"{slipped('prior-left-out', 'other-class'):.5f}")
    assert (found.verdict, found.causes) == ("explained", ["other-class", "prior-left-out"])


def test_several_fits_are_listed_with_a_number_that_separates_them():
    class EvenPrior(GDA.result):
        @output("φ")
        def phi(self):
            return 0.5

    topic = replace(GDA, slips=(*GDA.slips, checking.Slip("twin", EvenPrior, "You took φ = ½.")))
    found = checking.check(topic, STATE, "probe_probability", f"{slipped('prior-left-out'):.5f}")
    assert found.candidates == (("prior-left-out",), ("twin",))
    assert "check “Prior φ" in found.message


def test_nothing_is_guessed_and_untried_slips_are_named():
    assert check("0.98765").verdict == "unexplained"
    lonely = STATE.changed(
        {"points": [[0, 0, 1], [1, 0, -1], [0, 1, -1], [2, 3, -1]], "shared_covariance": False}
    )
    found = checking.check(GDA, lonely, "covariances", "1 2 3 4 5 6 7 8")
    assert found.untried == ("unbiased-covariance",)
    assert "could not be tried" in found.message


@pytest.mark.parametrize(
    ("text", "cause"), [("", "Type"), ("abc", "no number"), ("1 2", "1 value"), ("1.2.3", "1.2.3")]
)
def test_an_unreadable_answer_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        check(text)
