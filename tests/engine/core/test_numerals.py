from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlchalk.engine.core import numerals
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import PAIR, Integer, ListOf, Number


@pytest.mark.parametrize(
    "text", ["0.05", "0,05", ",05", "5e-2", "5E-2", "1/20", " 1 / 20 ", "5%", "5×10⁻²", "+.050"]
)
def test_every_spelling_of_a_number(text):
    assert numerals.parse(text) == Fraction(1, 20)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,000", "ambiguous"),
        ("1/0", "zero"),
        ("nan", "not a number"),
        ("", "not a number"),
        ("1e999", "too large"),
        ("1e99999999", "not a number"),
        ("9" * 5000, "too long"),
        ("1.2.3", "1.2.3"),
    ],
)
def test_what_is_refused_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        numerals.parse(text)


@given(st.floats(-1e12, 1e12))
def test_a_field_gives_back_exactly_what_it_shows(value):
    assert Number().parse(Number().text(value)) == value


@given(st.fractions(0, 1, max_denominator=10**6))
def test_a_fraction_survives_its_text(value):
    assert numerals.parse(numerals.exact(value)) == value


@given(st.floats(-1e200, 1e200))
def test_a_shown_number_can_be_typed_back(value):
    assert float(numerals.parse(numerals.show(value))) == pytest.approx(value, rel=1e-3)


@pytest.mark.parametrize(
    "text", ["0.5, -2", "0.5 -2", "[0.5,-2]", "(0,5; −2)", "1/2, -2", "0,5 -2"]
)
def test_every_spelling_of_a_pair(text):
    assert PAIR.parse(text) == (0.5, -2)


@pytest.mark.parametrize("text", ["3, 1; 1, 2", "[[3, 1], [1, 2]]", "3 1\n1 2"])
def test_every_spelling_of_a_matrix(text):
    assert ListOf(PAIR, 2, 2).parse(text) == ((3, 1), (1, 2))


@pytest.mark.parametrize("raw", [2.5, 11, True, None, [1]])
def test_a_whole_number_is_never_rounded_or_clamped(raw):
    with pytest.raises(InputError):
        Integer(0, 10).parse(raw)
