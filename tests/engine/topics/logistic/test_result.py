"""Logistic regression against a student's plain program, scikit-learn and SciPy."""

import gc
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, log_loss

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.grading import checking
from mlchalk.engine.grading.practice import draw
from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.session import Session, Snapshot
from mlchalk.engine.topics.logistic import TOPIC
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import COURSE_ETAS, COURSE_LAMS, State
from tests.engine.topics.logistic.reference import (
    ALL,
    EMAILS,
    X_TEST,
    Y_TEST,
    N,
    X,
    loss,
    student,
)


def solved(example=None, **settings):
    return Result(TOPIC.start(example).changed(settings)).compute_fast()


@pytest.mark.parametrize(("eta", "lam"), [(0.001, 0), (0.01, 0.3), (0.05, 0.1), (0.5, 0)])
def test_a_run_matches_the_plain_program(eta, lam):
    result, (w, b, curve) = solved(eta=eta, lam=lam), student(eta, lam)
    assert result.run.theta == pytest.approx([*w, b], abs=1e-7)
    assert result.objective == pytest.approx(curve, rel=1e-6)
    assert (result.norm_w, result.b) == pytest.approx((np.linalg.norm(w), b))
    assert result.test_cross_entropy == pytest.approx(loss(X_TEST, Y_TEST, w, b), rel=1e-6)
    assert result.test_curve[-1] == pytest.approx(result.test_cross_entropy)
    expected = confusion_matrix(Y_TEST, X_TEST @ w + b > 0)
    assert result.confusions(50)[1] == tuple(expected.ravel())
    assert result.test_errors == expected[0, 1] + expected[1, 0]


def test_the_tables_match_runs_made_one_at_a_time():
    result = solved(eta=0.02, lam=0.05, iterations=8)
    by_lam = [student(0.02, lam, 8) for lam in COURSE_LAMS]
    norms = np.array([np.linalg.norm(w) for w, _, _ in by_lam])
    tests = [log_loss(Y_TEST, expit(X_TEST @ w + b), normalize=False) for w, b, _ in by_lam]
    assert result.norm_by_lam == pytest.approx(norms)
    assert result.test_cross_entropy_by_lam == pytest.approx(tests)
    assert result.test_objective_by_lam == pytest.approx(tests + np.array(COURSE_LAMS) * norms**2)
    by_eta = [np.linalg.norm(student(eta, 0.05, 8)[0]) for eta in COURSE_ETAS]
    assert result.norm_by_eta == pytest.approx(by_eta)


def test_a_long_run_reaches_the_minimiser():
    result = solved("by-hand", lam=0.5, iterations=400)
    data, y = result.train
    fit = LogisticRegression(tol=1e-12).fit(data.toarray()[:, :-1], y)
    assert result.run.theta == pytest.approx([*fit.coef_[0], *fit.intercept_], abs=1e-6)


def test_a_run_is_the_same_to_the_last_bit_alone_or_in_a_batch():
    state = State(eta=0.5, lam=0.1)
    assert np.array_equal(Result(state).run.theta, Result(state).runs_by_eta[-1].theta)


def test_moving_a_slider_descends_once_and_only_for_what_moved():
    batches = []

    class Watched(Result):
        def descend(self, settings, *, record=False):
            batches.append(list(settings))
            return super().descend(settings, record=record)

    first = Watched(State(eta=0.02)).compute_all()
    batches.clear()
    moved = Watched(State(eta=0.02, lam=0.25), first).compute_fast()
    Watched(State(eta=0.02, lam=0.25, show="inspector", message="free"), moved).compute_fast()
    assert batches == [[(eta, 0.25) for eta in (0.02, *COURSE_ETAS)]]


def test_going_back_reuses_a_finished_run_only_on_the_same_data_and_length():
    first = Result(State(iterations=3)).compute_fast()
    moved = Result(State(iterations=3, lam=0.5), first).compute_fast()
    assert Result(first.state, moved).run is first.run
    for changes in (
        {"iterations": 4},
        {"corpus": 5},
        {"hold_out": 0.5},
        {"typed_emails": "spam: a; ham: b"},
    ):
        state = first.state.changed(changes)
        assert Result(state, moved).objective == pytest.approx(Result(state).objective)


def test_the_scores_of_a_step_are_found_before_it_is_drawn():
    result = Result(State(iterations=3)).compute_fast()
    assert result.is_step_ready(3) and not result.is_step_ready(1)
    result.compute_step(1)
    assert result.is_step_ready(1)


def test_a_long_drag_keeps_only_as_many_old_runs_as_there_is_room_for(monkeypatch):
    room = 2 * Result(State(iterations=3)).run.size + 10 * Result(State()).run.theta.size
    monkeypatch.setattr("mlchalk.engine.topics.logistic.descent._MAX_KEPT_NUMBERS", room)
    result, traces = None, []
    for lam in np.linspace(0, 1, 8):
        result = Result(State(lam=lam, iterations=3), result).compute_fast()
        traces.append(weakref.ref(result.trace))
    gc.collect()
    assert [trace() is not None for trace in traces[1:]] == [False] * 4 + [True] * 3
    assert sum(run.trace is not None for run in result.runs_by_eta) == 1


def test_a_later_result_leaves_an_earlier_one_as_it_was():
    first = solved()
    Result(State(show="shrinkage"), first).compute_fast()
    assert not first.is_cached(Result.runs_by_lam) and "norm_by_lam" not in first.values()


def test_the_guaranteed_step_is_two_over_the_largest_curvature():
    norm = np.linalg.norm(np.column_stack([X, np.ones(N)]), 2)
    assert solved(lam=0.3).safe_eta == pytest.approx(2 / (norm**2 / 4 + 0.6), rel=1e-10)


@given(
    st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=9), min_size=2, max_size=6),
    st.floats(0, 5),
    st.floats(0.01, 0.999),
)
def test_a_guaranteed_step_never_overshoots(bags, lam, share):
    typed = ";".join(f"{('ham', 'spam')[i % 2]}: {' '.join(bag)}" for i, bag in enumerate(bags))
    state = State().changed({"typed_emails": typed, "lam": lam, "iterations": 15})
    result = Result(state.changed({"eta": share * Result(state).safe_eta}))
    assert result.overshoot_step is None
    assert result.objective[-1] < result.objective[0]


def test_the_commonest_words_are_counted_in_the_training_set():
    totals = X.sum(axis=0)
    assert solved().top_words == [(EMAILS.words[j], totals[j]) for j in np.argsort(-totals)[:3]]


def test_the_homeworks_bag_of_words():
    result = solved(
        message="hey, i have a better offer for you, offer. better than all other spam filters. "
        "Do you like accepting offer?",
        own_words="[add, better, email, filters, hey, offer,like, spam,special]",
    )
    assert result.message_vector == [0, 2, 0, 1, 1, 3, 1, 1, 0]


def test_an_emails_shares_add_up_to_its_score():
    result, (w, b, _) = solved(email=N + 7), student(0.01, 0)
    scored = result.scored(50)
    assert scored.shares.sum() + scored.bias == pytest.approx(ALL[N + 6] @ w + b)
    assert result.spam_probability == pytest.approx(expit(ALL[N + 6] @ w + b))
    typed = solved(message=EMAILS.messages[N + 6].text)
    assert typed.spam_probability == result.spam_probability


def test_the_worked_update_is_the_one_that_was_made():
    update = solved("one-update").worked_update(2)
    assert update.after == pytest.approx(update.before - 0.001 * (update.gradient + update.penalty))
    assert update.penalty[:-1].any() and not update.penalty[-1]


def test_overshoot_and_overflow_are_said_with_their_steps():
    def said(result):
        return TOPIC.sentence(result, Focus.on(result))

    curve = student(0.05, 0)[2]
    first = next(t for t in range(1, 51) if curve[t] > curve[t - 1])
    assert f"overshoots at step {first}" in said(solved(eta=0.05))
    assert "has not settled" in said(solved(eta=0.5, lam=0.1))
    for show in ("training", "shrinkage", "test-loss", "update", "inspector"):
        wild = solved(eta=10, lam=10, iterations=500, show=show)
        lost = wild.overflow_step
        assert np.isfinite(wild.objective[lost - 1]) and not np.isfinite(wild.objective[lost])
        assert "diverges" in said(wild) and f"overflows at step {lost}" in said(wild)
        assert wild.test_errors is None
    assert Result(TOPIC.start(), wild).compute_fast().norm_w == solved().norm_w


def test_a_table_out_of_sight_waits_until_everything_is_asked_for():
    result = Result(TOPIC.start()).compute_fast()
    assert "norm_by_lam" not in result.values()
    assert not result.is_cached(Result.runs_by_lam)
    assert result.compute_all().values()["norm_by_lam"] == solved("shrinkage").norm_by_lam


def test_the_synthetic_emails_make_the_examples_points():
    assert 0 < np.argmin(solved("best-penalty").test_cross_entropy_by_lam) < 5
    assert np.all(np.diff(solved("shrinkage").norm_by_lam) < 0)
    norms = solved("step-sizes").norm_by_eta
    assert np.all(np.diff(norms) > 0) and 8 < norms[4] / norms[2] < 12
    assert solved("penalised").runs_by_eta[-1].is_unsettled(50)
    safe = solved("guaranteed")
    assert safe.state.eta < safe.safe_eta
    assert len(safe.pinned_runs[0].rises(50))
    assert safe.pinned_runs[0].objective[-1] < safe.final_objective
    overfitted = solved("overfitting")
    assert overfitted.best_step(80) < 40 and overfitted.run.rises(80).tolist() == [1]


def test_typed_emails_and_pins_are_saved_and_leave_the_corpus_alone():
    other = State().changed({"corpus": 5})
    state = TOPIC.start("by-hand", other).changed({"pins": "0.1 0; 0.2 0.3"})
    session = Session("logistic", {"logistic": Snapshot("logistic", state)})
    assert chalk_file.loads(chalk_file.dumps(session)) == session
    assert len(state.emails) == 4
    assert TOPIC.start(None, state).emails == other.corpus != EMAILS


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"eta": 0}, "eta"),
        ({"email": 941}, "0 to 940"),
        ({"pins": [[0, 1]]}, "above 0"),
        ({"typed_emails": "free offer"}, "not a labelled message"),
        ({"typed_emails": "spam: free"}, "no ham"),
        ({"corpus": "emails.zip"}, "from a file"),
    ],
)
def test_bad_settings_name_their_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        State().changed(changes)


def test_three_decimals_decide_a_practice_problem():
    for seed, kind in enumerate(["two-updates", "weights", "probability"] * 2):
        for blank in draw(TOPIC, seed, kind=kind).blanks:
            typed = " ".join(f"{value:.3f}" for value in np.atleast_1d(blank.right))
            assert blank.judge(typed).verdict == "correct"


def test_a_slip_that_the_problem_rules_out_is_not_blamed():
    drawn = draw(TOPIC, 1, kind="two-updates")
    wrong = f"{Result(drawn.state.changed({'iterations': 1})).norm_w:.6f}"
    assert ("one-step-short",) in checking.check(TOPIC, drawn.state, "norm_w", wrong).candidates
    found = checking.check(TOPIC, drawn.state, "norm_w", wrong, drawn.problem.ruled_out)
    assert "one-step-short" not in found.causes
    assert set(drawn.problem.ruled_out) < {slip.name for slip in TOPIC.slips}


# its penalty is λ = ½
