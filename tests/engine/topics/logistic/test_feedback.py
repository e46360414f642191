import pytest

from mlchalk.engine.grading import checking
from mlchalk.engine.topics.logistic import TOPIC
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import State


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [
        ("{(free: 4), (lunch: 3), (offer: 2)}", True),
        ("{(lunch: 3), (offer: 2), (free: 4)}", True),
        ("free 4, lunch 3, Today 2", True),
        ("free 4, offer 2, today 2", False),
        ("free 4, lunch 3, agenda 1", False),
        ("free 3, lunch 4, offer 2", False),
        ("free 4, free 4, lunch 3", False),
    ],
)
def test_the_top_words_may_come_in_any_order_and_break_a_tie_either_way(answer, is_right):
    typed = "spam: free free free free offer offer; ham: lunch lunch lunch today today agenda"
    found = checking.check(TOPIC, State(typed_emails=typed), "top_words", answer)
    assert (found.verdict == "correct") == is_right


@pytest.mark.parametrize(
    ("output", "first_wrong", "remark"),
    [
        ("norm_by_eta", 0, "wrong even at the smallest η"),
        ("norm_by_eta", 1, "right at the smallest η"),
        ("norm_by_lam", 0, "wrong even at λ = 0"),
        ("norm_by_lam", 1, "right at λ = 0, so look at the penalty"),
        ("test_cross_entropy_by_lam", 1, "right at λ = 0, so look at the penalty"),
        ("test_objective_by_lam", 1, "right at λ = 0, so look at the penalty"),
    ],
)
def test_the_wrong_entries_of_a_course_table_say_where_to_look(output, first_wrong, remark):
    state = State(iterations=2)
    values = list(getattr(Result(state), output))
    values[first_wrong:] = [1.37 * value + 1 for value in values[first_wrong:]]
    found = checking.check(TOPIC, state, output, " ".join(f"{value:.4f}" for value in values))
    assert remark in found.message
