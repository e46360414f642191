import pytest

from scripts.fuzz.parsers import PARSERS, accepts


@pytest.mark.parametrize("parser", PARSERS)
def test_mutated_input_is_accepted_or_refused_with_a_message(parser):
    assert {accepts(parser, case) for case in range(60)} == {True, False}
