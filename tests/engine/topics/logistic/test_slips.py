"""Each slip against the wrong program that its advice describes."""

import numpy as np
import pytest

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.grading import checking
from mlchalk.engine.topics.logistic import TOPIC
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import COURSE_LAMS, State
from tests.engine.topics.logistic.reference import (
    ALL,
    EMAILS,
    X_TEST,
    Y_TEST,
    N,
    X,
    Y,
    loss,
    student,
)

SLIPS = {slip.name: slip for slip in TOPIC.slips}
IN_THE_DESCENT = (
    "mean-gradient",
    "half-penalty",
    "penalty-without-step",
    "bias-penalised",
    "bias-starts-at-zero",
    "bias-after-weights",
    "bias-in-norm",
    "one-step-short",
    "one-step-extra",
    "ham-positive",
    "word-tokens",
    "presence-features",
    "bias-starts-at-hundredth",
    "bias-never-updated",
    "gradient-over-width",
    "gradient-never-reset",
    "penalty-sign",
    "penalty-not-squared",
    "norm-for-weights",
    "counts-over-total",
    "counts-over-length",
    "folder-entries-as-emails",
)
NOT_RESET = ("weights-not-reset", "nothing-reset")
IN_THE_REPORT = [
    ("squared-norm", "norm_w", lambda w, b: w @ w),
    ("mean-loss", "final_objective", lambda w, b: loss(X, Y, w, b) / N + 0.3 * w @ w),
    ("mean-loss", "test_cross_entropy", lambda w, b: loss(X_TEST, Y_TEST, w, b) / len(Y_TEST)),
    ("penalty-left-out", "final_objective", lambda w, b: loss(X, Y, w, b)),
    (
        "penalty-in-test-loss",
        "test_cross_entropy",
        lambda w, b: loss(X_TEST, Y_TEST, w, b) + 0.3 * w @ w,
    ),
]


def test_every_slip_is_tested():
    in_the_report = {name for name, _, _ in IN_THE_REPORT}
    by_themselves = {"test-set-counted", "undecodable-email-blank", *NOT_RESET}
    in_test_numbers = ("classes-swapped", "signed-labels", "features-standardised")
    assert {*IN_THE_DESCENT, *in_the_report, *by_themselves, *in_test_numbers} == set(SLIPS)


@pytest.mark.parametrize("name", NOT_RESET)
def test_a_run_starts_where_the_one_before_ended(name):
    w, b, norms = np.zeros(X.shape[1]), 0.1, []
    for lam in COURSE_LAMS:
        b = b if name == "nothing-reset" else 0.1
        for _ in range(5):
            errors = 1 / (1 + np.exp(-X @ w - b)) - Y
            w, b = w - 0.01 * (X.T @ errors + 2 * lam * w), b - 0.01 * errors.sum()
        norms.append(np.linalg.norm(w))
    assert SLIPS[name].result(State(iterations=5)).norm_by_lam == pytest.approx(norms, 1e-10)


def test_an_email_that_does_not_decode_is_blank():
    state = State().changed({"typed_emails": "spam: free café; ham: lunch; spam: free"})
    assert Result(state).features().sum(axis=1).tolist() == [2, 1, 1]
    assert SLIPS["undecodable-email-blank"].result(state).features().sum(axis=1).tolist() == [
        0,
        1,
        1,
    ]


@pytest.mark.parametrize(("name", "output", "reported"), IN_THE_REPORT)
def test_a_right_run_is_reported_wrongly(name, output, reported):
    w, b, _ = student(0.01, 0.3, 10)
    state = State(eta=0.01, lam=0.3, iterations=10)
    assert getattr(SLIPS[name].result(state), output) == pytest.approx(reported(w, b))
    assert getattr(Result(state), output) != pytest.approx(reported(w, b))


def test_counting_the_test_emails_too():
    totals = ALL.sum(axis=0)
    wrong = [(EMAILS.words[j], totals[j]) for j in np.argsort(-totals)[:3]]
    assert SLIPS["test-set-counted"].result(State()).top_words == wrong != Result(State()).top_words


@pytest.mark.parametrize(
    "slips",
    [(name,) for name in IN_THE_DESCENT]
    + [
        ("bias-after-weights", "mean-gradient"),
        ("bias-after-weights", "bias-penalised"),
        ("half-penalty", "penalty-without-step"),
        ("bias-penalised", "penalty-without-step"),
        ("half-penalty", "bias-penalised"),
        ("presence-features", "word-tokens"),
    ],
    ids="+".join,
)
def test_a_slip_gives_what_the_slipped_program_gives(slips):
    w, b, _ = student(0.01, 0.3, 10, slips)
    state = State(eta=0.01, lam=0.3, iterations=10)
    result = slipped(tuple(SLIPS[name] for name in slips), state)
    norm = np.linalg.norm([*w, b * ("bias-in-norm" in slips)])
    assert (result.norm_w, result.b) == pytest.approx((norm, b), rel=1e-10)
    assert result.norm_w != Result(state).norm_w


def test_a_table_made_with_two_slips_is_traced_to_both():
    slips = ("half-penalty", "ham-positive")
    table = " ".join(f"{np.linalg.norm(student(0.01, k, 50, slips)[0]):.4f}" for k in COURSE_LAMS)
    found = checking.check(TOPIC, TOPIC.start("shrinkage"), "norm_by_lam", table)
    assert found.candidates == (slips,)
    assert "fair reading" in found.message


def test_without_texts_the_tokenising_slip_is_named_as_untried():
    counts_only = State().dumped()["corpus"] | {"seed": None}
    del counts_only["texts"]
    state = State().changed({"corpus": counts_only, "iterations": 3})
    assert checking.check(TOPIC, state, "norm_w", "77").untried == (
        "word-tokens",
        "counts-over-length",
        "undecodable-email-blank",
    )
