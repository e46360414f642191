"""Tables of ‖w‖ from programs with several bugs, with other headings, and with unknown bugs."""

import numpy as np
import pytest

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.grading.checking import check
from mlchalk.engine.topics.logistic import TOPIC
from mlchalk.engine.topics.logistic.state import COURSE_ETAS, COURSE_LAMS, State
from tests.engine.topics.logistic.programs import load, train

STATE = State(eta=0.01, iterations=20)


def norm(eta, lam, bugs=(), T=20):
    w = train(*load(STATE.emails, frozenset(bugs)), eta, lam, T, bugs)[0][-1]
    return f"{np.linalg.norm(w):.4f}"


def by_eta(bugs=(), T=20, factor=1):
    table = " ".join(norm(factor * eta, 0, bugs, T) for eta in COURSE_ETAS)
    return check(TOPIC, STATE, "norm_by_eta", table)


def by_lam(bugs=(), eta=0.01):
    return check(TOPIC, STATE, "norm_by_lam", " ".join(norm(eta, k, bugs) for k in COURSE_LAMS))


def test_four_slips_are_found_at_once():
    found = by_eta(("b from 0.01", "dots listed", "labels swapped", "one extra"))
    assert found.causes == [
        "bias-starts-at-hundredth",
        "folder-entries-as-emails",
        "ham-positive",
        "one-step-extra",
    ]


def test_a_slip_in_the_penalty_is_found_with_others():
    found = by_lam(("b from 0", "norm for w", "divided by length"))
    assert found.causes == ["bias-starts-at-zero", "counts-over-total", "norm-for-weights"]


@pytest.mark.parametrize(
    ("found", "words"),
    [
        (lambda: by_eta(T=100), "You made 100 updates, and not 20"),
        (lambda: by_eta(("b from 1",)), "You started from b = 1,"),
        (lambda: by_eta(factor=0.5), "0.5 times its heading"),
        (lambda: by_lam(eta=0.05), "You used η = 0.05"),
        (lambda: by_lam(eta=0.02), "You used η = 0.02"),
        (lambda: by_lam(("triple penalty",)), "You used 3·λw"),
        (lambda: by_eta(("mean gradient",)), "in the update of w alone"),
    ],
)
def test_a_number_is_fitted(found, words):
    diagnosis = found()
    assert diagnosis.verdict == "explained"
    assert words in diagnosis.message


@pytest.mark.parametrize(
    "bug", ["log counts", "first half of each file", "p clipped", "decaying step", "random start"]
)
def test_a_bug_that_is_on_no_list_is_not_explained(bug):
    assert by_eta((bug,)).verdict in ("unexplained", "close")


@pytest.mark.parametrize(
    "layout",
    [
        "eta {0} {1} {2}\nnorm {3} {4} {5}",
        "{0} {3}\n{1} {4}\n{2} {5}",
        "η = {0}: {3}, η = {1}: {4}, η = {2}: {5}",
        "| η | {0} | {1} | {2} |\n|---|---|---|---|\n| ‖w‖ | {3} | {4} | {5} |",
    ],
)
def test_a_table_is_judged_at_its_own_headings(layout):
    etas = (0.002, 0.02, 0.2)
    right, wrong = ([norm(eta, 0, bugs) for eta in etas] for bugs in ((), ("b from 0",)))
    assert check(TOPIC, STATE, "norm_by_eta", layout.format(*etas, *right)).verdict == "correct"
    found = check(TOPIC, STATE, "norm_by_eta", layout.format(*etas, *wrong))
    assert found.causes == ["bias-starts-at-zero"]


def test_the_homeworks_values_under_other_headings_are_wrong():
    values = " ".join(norm(eta, 0) for eta in COURSE_ETAS)
    found = check(TOPIC, STATE, "norm_by_eta", f"η 0.001 0.01 0.05 0.1 0.9\n‖w‖ {values}")
    assert found.wrong_entries == (5,)


def test_results_typed_in_two_rows_are_not_taken_for_headings():
    values = [norm(0.01, lam) for lam in COURSE_LAMS]
    table = f"{' '.join(values[:3])}\n{' '.join(values[3:])}"
    assert check(TOPIC, STATE, "norm_by_lam", table).verdict == "correct"


def test_an_impossible_heading_is_refused():
    with pytest.raises(InputError, match="Step size"):
        check(TOPIC, STATE, "norm_by_eta", "eta -0.1 0.2\nnorm 1.234 2.345")


def test_a_slip_that_moves_only_the_last_digits_is_not_stated_as_fact():
    table = " ".join(norm(0.001, lam, ("b penalised",)) for lam in COURSE_LAMS)
    found = check(TOPIC, STATE, "norm_by_lam", table)
    assert found.causes == ["other-step-size"]
    assert ("bias-penalised", "other-step-size") in found.candidates
    assert "may be chance" in found.message
