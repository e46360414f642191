from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.comparison import (
    ANY_ORDER,
    AS_SET,
    IN_ORDER,
    UP_TO_SIGN,
    ByPredicate,
    UpToScale,
    UpToShift,
)
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.exercises import slipped as slips_slipped
from mlchalk.engine.core.kinds import ListOf, Number
from mlchalk.engine.core.progress import Monitor
from mlchalk.engine.core.results import Results, output
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.generators import moons
from mlchalk.engine.grading import checking
from mlchalk.engine.grading.slips import Trials
from mlchalk.engine.topics.svm import result as svm_result

GDA = topics.load("gda")
STATE = GDA.start("ellipse")
SLIPS = {slip.name: slip for slip in GDA.slips}


def check(text, state=STATE):
    return checking.check(GDA, state, "probe_probability", text)


def slipped(*names):
    return slips_slipped(tuple(SLIPS[name] for name in names), STATE).probe_probability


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
        @output("Priors")
        def priors(self):
            return [0.5, 0.5]

    topic = replace(GDA, slips=(*GDA.slips, Slip("twin", EvenPrior, "You took φ = ½.")))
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
    ("text", "cause"), [("", "Type"), ("abc", "abc"), ("1 2", "1 value"), ("1.2.3", "“.3”")]
)
def test_an_unreadable_answer_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        check(text)


@dataclass(frozen=True)
class Given(Settings):
    values: tuple[float, ...] = setting((0.0,), ListOf(Number(), 1, 9), "Values", "The answer")


def judged(text, values, compare=IN_ORDER, slip=None, ruled_out=()):
    """The diagnosis of `text`, where the answer is `values` and the one slip gives `slip`."""

    class Result(Results[Given]):
        def step(self):
            return self.state.values

        @output("Answer", compare=compare)
        def answer(self):
            return self.step()

    class Slipped(Result):
        def step(self):
            return slip

    slips = (Slip("slip", Slipped, "You slipped."),) if slip else ()
    topic = replace(GDA, state=Given, result=Result, slips=slips)
    return checking.check(topic, Given(tuple(values)), "answer", text, ruled_out)


@pytest.mark.parametrize(
    ("compare", "values", "right", "wrong"),
    [
        (ANY_ORDER, (3.14159, -1.0, 3.5), "3.5 3.142 -1", "3.5 3.5 -1"),
        (AS_SET, (2, 3, 5), "{5, 2, 3, 2}", "{2, 3}"),
        (UP_TO_SIGN, (0.6, -0.8), "-0.6 0.8", "0.6 0.8"),
        (UpToScale(), (1.0, -2.0), "-1.5 3", "0 0"),
        (UpToScale(positive=True), (1.0, -2.0), "1.5 -3", "-1.5 3"),
        (UpToShift(lambda _: np.array([[0, 1, -1]])), (1.0, 1.5, 1.5), "1 3 0", "1 3 3"),
        (ByPredicate(lambda _, c: c.sum() < 0), (-1.0, 0.0), "5 -7", "5 7"),
    ],
)
def test_an_equally_right_answer_is_right(compare, values, right, wrong):
    assert judged(right, values, compare).verdict == "correct"
    assert judged(wrong, values, compare).verdict == "unexplained"


@pytest.mark.parametrize("text", ["0 0 0 0.93", "0.1 0.5 0.5 0.93", "0.14 0.59 1 0.93"])
def test_one_precise_entry_does_not_vouch_for_rough_ones(text):
    assert judged(text, (0.137, 0.588, 0.597, 0.930)).verdict == "undecided"


def test_a_small_entry_is_precise_enough_at_the_place_of_the_others():
    assert judged("2.2341 0.0003 0", (2.23412, 0.00031, 0.00002)).verdict == "correct"


def test_rounded_steps_are_close_and_the_wrong_entries_are_marked():
    found = judged("1.234 5.70", (1.2341, 5.6789))
    assert (found.verdict, found.wrong_entries) == ("close", (2,))
    assert "0.37%" in found.message and "Entry 2 is wrong" in found.message
    assert judged("1.234 5.75", (1.2341, 5.6789)).verdict == "unexplained"


def test_a_slip_is_stated_as_fact_only_when_chance_cannot_account_for_it():
    sure, unsure = judged("3.217", (2.5,), slip=(3.2171,)), judged("3", (2.0,), slip=(3.0,))
    assert (sure.verdict, sure.causes) == ("explained", ["slip"])
    assert (unsure.verdict, unsure.causes, unsure.candidates) == ("unexplained", [], (("slip",),))
    assert "may be chance" in unsure.message and "You slipped." in unsure.message
    assert sure.message.startswith("Not right.") and unsure.message.startswith("Not right.")
    assert judged("3.000", (2.0,), slip=(3.0,)).verdict == "unexplained"


def test_a_slip_that_the_problem_rules_out_is_never_blamed():
    assert not judged("3.217", (2.5,), slip=(3.2171,), ruled_out=("slip",)).candidates


def test_brackets_are_asked_for_when_only_the_other_grouping_is_right():
    assert judged("1/2 sqrt(3)", (3**0.5 / 2,)).verdict == "correct"
    with pytest.raises(InputError, match="brackets"):
        judged("1/2 sqrt(3)", (1 / (2 * 3**0.5),))


@pytest.mark.parametrize(
    ("text", "remark"),
    [("3.3 1.1 2.2", "another order"), ("-1.1 -2.2 -3.3", "sign"), ("2.2 4.4 6.6", "2 times")],
)
def test_the_pattern_of_wrong_entries_is_pointed_out(text, remark):
    assert remark in judged(text, (1.1, 2.2, 3.3)).message


@pytest.mark.parametrize(
    ("name", "output", "yes", "no"),
    [
        ("one-class", "feasible", "feasible", "infeasible"),
        ("perceptron", "separable", "linearly separable", "not separable"),
        ("vc-dimension", "shattered", "shattered", "not shattered"),
        ("gda", "singular", "singular", "invertible"),
        ("glm", "concave", "concave", "not concave"),
    ],
)
def test_a_property_may_be_answered_by_its_name(name, output, yes, no):
    topic = topics.load(name)
    holds = getattr(topic.result(topic.start()), output)
    verdicts = [checking.check(topic, topic.start(), output, text).verdict for text in (yes, no)]
    assert [verdict == "correct" for verdict in verdicts] == [holds, not holds]


def test_a_slip_that_the_data_do_not_expose_does_not_hold_up_a_right_answer():
    topic = topics.load("k-means")
    inertia = topic.result(topic.start()).inertia
    for decimals in (2, 4):
        found = checking.check(topic, topic.start(), "inertia", f"{inertia:.{decimals}f}")
        assert found.verdict == "correct" and "not ruled out" in found.message
    found = checking.check(topic, topic.start(), "inertia", f"{inertia:.6f}")
    assert found.verdict == "correct" and "slip" not in found.message


def test_a_slip_that_one_more_digit_would_show_leaves_the_answer_undecided():
    right = GDA.result(STATE).probe_probability
    near = type("Near", (GDA.result,), {"probe_probability": round(right, 2)})
    topic = replace(GDA, slips=(Slip("near", near, "You rounded on the way."),))
    found = checking.check(topic, STATE, "probe_probability", f"{right:.2f}")
    assert found.verdict == "undecided" and "known slip" in found.message


@pytest.mark.parametrize(
    ("name", "changes", "quantity"),
    [
        ("svm", {"kernel": "gaussian", "sigma": 0.7}, "probe_score"),
        ("svm", {"kernel": "quadratic", "folds": 2}, "cv_errors"),
        ("neighbours", {"scaling": "standard", "k": 2}, "leave_one_out_predictions"),
        ("neighbours", {"scaling": "standard"}, "errors_by_k"),
        ("perceptron", {"kernel": "gaussian"}, "mistakes"),
        ("ensembles", {"method": "bagging", "rounds": 3}, "oob_error"),
    ],
)
def test_sharing_work_between_slips_changes_no_value(name, changes, quantity):
    topic = topics.load(name)
    state = topic.with_data(topic.start(), moons(40, 0.4, 1)).changed(changes)
    trials = Trials(topic.result, state, quantity)
    values = {str(trials.unslipped()[1])}
    for slips in (*combinations(topic.slips, 1), *combinations(topic.slips, 2)):
        alone = getattr(slips_slipped(slips, state), quantity)
        np.testing.assert_array_equal(trials.value(slips), alone)
        values.add(str(alone))
    assert len(values) > 2


def test_a_check_fits_each_svm_once_and_its_progress_only_rises(monkeypatch):
    svm, monitor, fits, shares = topics.load("svm"), Monitor(), [], []
    solve = svm_result.solve

    def counted(kernel, X, y, C, warm):
        fits.append((kernel, C))
        shares.append(monitor.fraction)
        return solve(kernel, X, y, C, warm=warm)

    monkeypatch.setattr(svm_result, "solve", counted)
    with monitor.watching():
        assert checking.check(svm, svm.start("moons"), "b", "0.73519").verdict == "unexplained"
    assert len(fits) == len(set(fits)) == 7  # four widths at this C, and three at C/n
    assert shares == sorted(set(shares))
    assert 0.95 < monitor.fraction <= 1


def test_a_check_takes_the_fit_from_a_result_of_the_same_state_only(monkeypatch):
    svm = topics.load("svm")
    state = svm.start("moons")
    moved = state.changed({"probe": (0.3, 0.1)})
    shown = svm.result(moved, svm.result(state).compute_fast()).compute_fast()
    other, text = moved.changed({"points": moons(30, 0.2, 5)}), f"{shown.b:.9f}"
    assert checking.check(svm, other, "b", text, computed=shown).verdict != "correct"
    monkeypatch.delattr(svm_result, "solve")
    assert checking.check(svm, moved, "b", text, computed=shown).verdict == "correct"
