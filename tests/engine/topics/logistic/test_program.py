"""Whole programs with bugs, saved in several styles, against the stage that each bug is in."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.corpus.bag_of_words import tokens
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.output.run_report import as_text
from mlchalk.engine.topics.logistic import TOPIC
from mlchalk.engine.topics.logistic.state import COURSE_ETAS, State
from tests.engine.topics.logistic.programs import STAGE_OF, STYLES, load, run_of, train
from tests.engine.topics.logistic.reference import X_TEST, Y_TEST, loss

STATE = State(eta=0.01, lam=0.3, iterations=8)
X, Y = load(STATE.emails)
WS, BS, LOSSES = train(X, Y, 0.01, 0.3, 8)
ALL_STYLES = (*STYLES, "last only")


def judged(variables, state=STATE, **chosen):
    return check_run(TOPIC, state, variables, chosen)


def statuses(report):
    return {name: finding.status for name, _, finding in report.stages}


def taken(report):
    return {each.role: each.array for each in report.taken if each.array}


@pytest.mark.parametrize("style", ALL_STYLES)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(("eta", "lam", "T"), [(0.01, 0.3, 50), (0.001, 0, 3), (0.05, 0.1, 20)])
def test_a_right_program_is_right_at_every_stage(style, dtype, eta, lam, T):
    state = State(eta=eta, lam=lam, iterations=T)
    report = judged(run_of(state, (), style, dtype), state)
    assert set(statuses(report).values()) == {"right"}, as_text(report)
    assert report.verdict == "correct"


@pytest.mark.parametrize("bug", STAGE_OF)
@pytest.mark.sweep
def test_a_bug_is_found_in_its_own_stage_and_in_no_other(bug):
    for style in STYLES:
        report = judged(run_of(STATE, (bug,), style))
        assert report.wrong_stages == [STAGE_OF[bug]], (style, as_text(report))


@pytest.mark.parametrize("bug", STAGE_OF)
def test_from_the_last_w_a_bug_is_found_or_admitted_but_never_misplaced(bug):
    report = judged(run_of(STATE, (bug,), "last only"))
    assert report.verdict in ("explained", "unexplained")
    assert report.wrong_stages == [STAGE_OF[bug]] or (
        not report.wrong_stages and "suspect" in statuses(report).values()
    )


@pytest.mark.parametrize("seed", range(12))
def test_bugs_in_several_stages_give_one_finding_each(seed):
    rng = np.random.default_rng(seed)
    bugs = (
        rng.choice(["b from 0", "b from 0.01"]),
        rng.choice(["word 0 dropped", "presence", "dots listed", "first half of each file"]),
        rng.choice(["half penalty", "b never updated", "L1 penalty", "mean gradient"]),
        rng.choice(["mean loss", "log10", "loss has the norm"]),
    )
    report = judged(run_of(STATE, tuple(map(str, bugs)), STYLES[seed % 3]))
    assert report.wrong_stages == ["features", "start", "update", "loss"], as_text(report)


@pytest.mark.parametrize(
    ("bug", "words"),
    [
        ("word 0 dropped", f"(“{STATE.emails.words[0]}”) never counts"),
        ("dots listed", "4 extra rows are blank"),
        ("one file unread", "Each of those is blank"),
        ("last file skipped", "1 email went unread"),
        ("trains on the test set", "extra rows are test emails"),
        ("index off by one", "off by one"),
        ("vector never reset", "never reset"),
        ("divided by length", "by their total"),
        ("labels swapped", "classes are swapped"),
        ("labels are signs", "Your labels are −1 and 1"),
        ("labels shuffled alone", "in another order"),
        ("b from 0.01", "b starts at 0.01"),
        ("penalty's sign", "w ← w − 0.01·Σ(p − y)x + 0.006·w"),
        ("L1 penalty", "w ← w − 0.01·Σ(p − y)x − 0.006·sign(w)"),
        ("gradient never reset", "− 0.006·w − 0.01·(the earlier gradients)"),
        ("b never updated", "You ran:  b ← b\n"),
        ("b penalised", "− 0.006·b"),
        ("decaying step", "it goes 0.01, 0.005, 0.003333"),
        ("stochastic", "stochastic gradient descent"),
        ("one extra", "you make 9 and not 8"),
        ("other eta", "If you meant to run with eta=0.03"),
        ("log10", "base 10"),
        ("loss has the norm", "loss = cross-entropy + 0.3·‖w‖\n"),
    ],
)
def test_the_report_says_what_the_program_did(bug, words):
    assert words in as_text(judged(run_of(STATE, (bug,))))


def test_the_example_names_an_email_and_a_word_with_both_counts():
    wrong, i, j = X.copy(), 31, int(X[31].argmax())
    wrong[i, j] += 2
    order = np.random.default_rng(0).permutation(len(Y))
    text = as_text(judged({"X": wrong[order], "y": Y[order]}))
    word, row = STATE.emails.words[j], list(order).index(i) + 1
    assert f"Your row {row} is nearest to email 32" in text
    assert f"“{word}” you have {wrong[i, j]:.0f}, and it should be {X[i, j]:.0f}" in text


def test_reading_only_the_first_line_is_named():
    emails = STATE.emails
    messages = [
        each._replace(text=each.text[:40] + each.text[40:].replace(" ", "\n"))
        for each in emails.messages
    ]
    state = replace(STATE, corpus=emails.of("Lines", messages, emails.words))
    lines = [tokens(each.text.split("\n")[0]) for each in messages[: len(Y)]]
    first = [[line.count(word) for word in emails.words] for line in lines]
    assert "Only the first line" in as_text(judged({"X": first, "y": Y}, state))


@pytest.mark.parametrize(
    ("bug", "stage"),
    [("b from 0.01", "start"), ("b from 1", "start"), ("triple penalty", "update")]
    + [(bug, "update") for bug in ("b never updated", "over d + 1", "other eta", "two short")],
)
def test_a_cause_that_reproduces_the_last_w_is_blamed(bug, stage):
    report = judged(run_of(STATE, (bug,), "last only"))
    assert (report.verdict, report.wrong_stages) == ("explained", [stage])


def test_a_w_that_was_not_reset_between_step_sizes():
    w = np.zeros(X.shape[1])
    for eta in COURSE_ETAS[:2]:
        b = 0.1
        for _ in range(8):
            errors = 1 / (1 + np.exp(-X @ w - b)) - Y
            w, b = w - eta * (X.T @ errors + 0.6 * w), b - eta * errors.sum()
    assert judged({"X": X, "y": Y, "w": w, "b": b}).wrong_stages == ["start"]


@pytest.mark.parametrize(
    "variables",
    [
        {"w": WS[-1]},
        {"theta": np.append(BS[-1], WS[-1])},
        {"history": [*zip(WS, BS, strict=True)]},
        {"log": [{"w": w, "b": b} for w, b in zip(WS, BS, strict=True)]},
        {"ws": WS[:-1], "w": WS[-1]},
        {"ws": np.vstack([WS, 0 * WS])},
        {"every_other": WS[::2]},
        {"one_array_many_times": [WS[-1]] * 8},
        {"loss": LOSSES},
        {"X": csr_array(X), "y": 2 * Y - 1, "w": WS[-1]},
        {"X": X[:, ::-1], "y": Y + 1, "w": WS[-1, ::-1]},
        {"table": np.column_stack([X, Y]), "w": WS[-1]},
        {"ham": X[Y == 0], "spam": X[Y == 1], "w": WS[-1]},
        {"X": np.vstack([X, X_TEST]), "y": np.append(Y, Y_TEST), "w": WS[-1]},
        {"X": np.column_stack([X, 0 * Y]), "y": Y, "w": np.append(WS[-1], 0)},
        {"results": {"w": WS[-1][:, None], "loss": LOSSES[1:].tolist()}},
        {"for_each_eta": [train(X, Y, eta, 0.3, 8)[0][-1] for eta in COURSE_ETAS]},
    ],
    ids=lambda variables: "-".join(variables),
)
def test_any_subset_in_any_layout_of_a_right_run_is_correct(variables):
    report = judged(variables)
    assert report.verdict == "correct", as_text(report)


def test_the_test_set_and_other_strays_are_passed_over():
    tests = [loss(X_TEST, Y_TEST, w, b) for w, b in zip(WS, BS, strict=True)]
    strays = {"a": X_TEST, "c": Y_TEST, "d": tests, "e": np.linalg.norm(WS, axis=1)}
    strays |= {"f": np.diff(WS, axis=0), "text": "words", "np": np, "State": State, "none": None}
    report = judged(strays | {"p": X, "q": Y, "r": WS, "s": BS, "t": LOSSES})
    assert report.verdict == "correct"
    assert list(taken(report).values()) == ["p", "q", "r", "s", "t"]


def test_a_copy_of_the_right_w_does_not_hide_the_students_own():
    wrong = train(X, Y, 0.01, 0.3, 8, ("half penalty",))[0][-1]
    variables = {"X": X, "y": Y, "expected": WS[-1], "w": wrong}
    assert judged(variables).wrong_stages == ["update"]
    assert judged(variables, weights="expected").verdict == "correct"
    assert statuses(judged(variables, weights="none"))["update"] == "absent"


def test_a_choice_that_cannot_be_followed_is_refused():
    with pytest.raises(InputError, match=r"y \(\d+\) does not have the shape of the weights"):
        judged({"X": X, "y": Y}, weights="y")
    with pytest.raises(InputError, match="no array called “v”"):
        judged({"X": X}, weights="v")
    with pytest.raises(InputError, match="try features, labels"):
        judged({"X": X}, matrix="X")


def test_a_run_that_fits_nothing_is_told_what_was_found_and_what_is_needed():
    with pytest.raises(InputError, match=r"It holds m \(7×9\).*It needs.*synthetic emails"):
        judged({"m": np.ones((7, 9))})


def test_without_features_an_unexplained_step_is_not_blamed_on_the_update():
    ws, bs, _ = train(np.log1p(X), Y, 0.01, 0.3, 8)
    report = judged({"ws": ws, "bs": bs})
    assert (report.wrong_stages, statuses(report)["update"]) == ([], "suspect")


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e308])
@pytest.mark.parametrize("name", ["X", "y", "ws", "bs", "losses"])
def test_numbers_that_are_not_finite_are_never_correct(name, bad):
    variables = {"X": X.copy(), "y": Y.copy(), "ws": WS.copy(), "bs": BS.copy()}
    variables["losses"] = LOSSES.copy()
    variables[name][4:] = bad
    assert judged(variables).verdict != "correct"


@pytest.mark.parametrize("weights", ["ws", "w"])
@pytest.mark.parametrize("has_features", [True, False])
@pytest.mark.parametrize("bugs", [(), ("half penalty",)])
def test_predictions_with_the_name_of_labels_are_passed_over(bugs, has_features, weights):
    ws, bs, _ = train(X, Y, 0.01, 0.3, 2, bugs)
    predictions = 1.0 * (X @ ws[-1] + bs[-1] > 0)
    assert predictions.sum() != Y.sum()
    variables = {"t": Y, "labels": predictions, weights: ws if weights == "ws" else ws[-1]}
    report = judged(variables | ({"X": X} if has_features else {}), replace(STATE, iterations=2))
    assert report.wrong_stages == [STAGE_OF[bug] for bug in bugs], as_text(report)
    assert taken(report).get("labels") == ("t" if has_features else None)


def test_a_copy_of_the_right_labels_does_not_hide_those_that_were_trained_on():
    variables = run_of(STATE, ("one label wrong",)) | {"original": Y}
    assert judged(variables).wrong_stages == ["labels"]


@pytest.mark.parametrize("kept", [np.s_[:], -1])
@pytest.mark.parametrize("labels", [0 * Y, Y + 1])
def test_the_weights_show_that_unnamed_labels_were_not_0_and_1(labels, kept):
    ws = train(X, labels, 0.01, 0.3, 8)[0]
    assert judged({"A": X, "c": labels, "v": ws[kept]}).wrong_stages == ["labels"]


def test_labels_that_are_signs_are_found_beside_a_wrong_update():
    report = judged(run_of(STATE, ("labels are signs", "penalty's sign")))
    assert report.wrong_stages == ["labels", "update"]


def test_a_test_set_with_the_name_of_the_features_is_passed_over():
    report = judged({"X": X_TEST, "w": WS[-1]})
    assert (report.verdict, taken(report)) == ("correct", {"weights": "w"})


@pytest.mark.parametrize(("eta", "lam"), [(0.001, 0.3), (0.01, 0.5)])
def test_the_loss_of_another_run_is_passed_over(eta, lam):
    report = judged({"X": X, "y": Y, "ws": WS, "other": train(X, Y, eta, lam, 8)[2][1:]})
    assert (report.verdict, statuses(report)["loss"]) == ("correct", "absent")


@pytest.mark.parametrize("kept", [np.s_[:], np.s_[:-1]])
def test_a_loss_can_begin_at_a_start_that_was_not_saved(kept):
    ws, bs, losses = train(X, Y, 0.01, 0.3, 8, ("random start",))
    report = judged({"X": X, "y": Y, "ws": ws[1:], "bs": bs[1:], "loss": losses[kept]})
    assert (report.wrong_stages, statuses(report)["loss"]) == (["start"], "right")


def test_a_loss_with_p_and_1_minus_p_exchanged_is_named():
    losses = [loss(X, 1 - Y, w, b) + 0.3 * w @ w for w, b in zip(WS, BS, strict=True)]
    assert "changed places" in as_text(judged({"X": X, "y": Y, "ws": WS, "bs": BS, "t": losses}))


@pytest.mark.parametrize(("bug", "made"), [("one extra", 9), ("two short", 6)])
def test_the_final_w_counts_as_an_update_after_iterates_kept_before_each(bug, made):
    ws = train(X, Y, 0.01, 0.3, 8, (bug,))[0]
    assert f"you make {made} and not 8" in as_text(judged({"kept": ws[:-1], "v": ws[-1]}))


def test_biases_kept_before_each_update_are_judged():
    ws, bs, _ = train(X, Y, 0.01, 0.3, 8, ("b penalised",))
    report = judged({"X": X, "y": Y, "ws": ws[:-1], "bs": bs[:-1], "w": ws[-1]})
    assert (report.wrong_stages, taken(report)["bias"]) == (["update"], "bs")


def test_a_bias_that_leaves_no_trace_is_not_said_to_start_rightly():
    ws = train(X, Y, 0.01, 0.3, 8, ("b from 1", "score without b"))[0]
    assert "b = 0.1" not in as_text(judged({"X": X, "y": Y, "ws": ws}))


@pytest.mark.parametrize("kept", [np.s_[:], np.s_[1:]])
def test_a_wrong_first_b_is_found_without_biases_at_a_large_step_size(kept):
    ws = train(X, Y, 0.5, 0.3, 8, ("b from 1",))[0]
    report = judged({"X": X, "y": Y, "ws": ws[kept]}, replace(STATE, eta=0.5))
    assert report.wrong_stages == ["start"], as_text(report)


def test_counts_with_the_name_of_the_weights_are_passed_over():
    w = train(X, Y, 0.01, 0.3, 8, ("start of 0.1s",))[0][-1]
    assert taken(judged({"X": X, "y": Y, "weights": X.sum(axis=0), "beta": w}))["weights"] == "beta"


def test_iterates_are_found_when_wrong_labels_stand_beside_predictions():
    y = np.random.default_rng(1).permutation(Y)
    ws, bs, _ = train(X, y, 0.01, 0.3, 8)
    report = judged({"A": X, "c": y, "e": 1.0 * (X @ WS[1] + BS[1] > 0), "k": ws[1:], "m": bs[1:]})
    assert (report.wrong_stages, taken(report)["weights"]) == (["labels"], "k"), as_text(report)


def test_weights_for_other_features_and_no_labels_are_not_blamed_on_a_slip_in_ours():
    X = np.random.default_rng(0).integers(0, 3, (460, 2))
    report = check_run(TOPIC, TOPIC.start(), {"X": X, "w": np.array([0.3, -0.71])})
    assert report.verdict == "unexplained"
