"""Checks that every part of every question must pass."""

import itertools
import re

import numpy as np
import pytest

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.course import PAPERS, attempts, questions
from mlchalk.engine.course.questions import Numbers
from mlchalk.engine.grading.formulas import slipped_formulas
from mlchalk.engine.grading.growth import Growth
from mlchalk.engine.grading.proofs import Choice, FalseStep, Proof
from mlchalk.engine.grading.symbols import Formula
from mlchalk.engine.output import question_text
from mlchalk.gui.theme.style import LIGHT

PARTS = {part.name: (question, part) for question, part in questions.every_part()}
PAGE = {"width": 400, "size": 15, "palette": LIGHT}


def of_form(kind):
    return pytest.mark.parametrize(
        "part",
        [part for _, part in PARTS.values() if isinstance(part.answer, kind)],
        ids=lambda part: part.name,
    )


def test_the_papers_have_all_their_points():
    points = {name: sum(q.points for q in questions.paper(name)) for name in PAPERS}
    # The midterm's question 3 has 2 unassigned.
    assert points == {"homework": 100, "midterm": 120, "further": 0}
    assert len(PARTS) == len(questions.every_part())


@pytest.mark.parametrize("name", PARTS)
def test_a_part_is_typeset_and_its_own_answer_is_right(name):
    question, part = PARTS[name]
    blocks = [question_text.statement(question, part), *part.hints, part.solution]
    assert len(question_text.pictures(part, blocks, PAGE, 36)) == len(blocks)
    assert len(part.hints) >= 2 and (not part.gives_away or PARTS[part.gives_away][0] == question)
    answer = attempts.right_answer(part)
    assert attempts.judge(part, answer).verdict == "correct"
    if lines := attempts.understood(part, answer):
        assert question_text.formula_picture(lines, 1, PAGE, 36).startswith(b"\x89PNG")


@of_form(Numbers)
def test_a_numerical_answer_is_not_in_the_question_or_its_hints(part):
    words = " ".join([question_text.statement(*PARTS[part.name]), *part.hints])
    decimals = re.findall(r"\d\.\d{2,3}", attempts.right_answer(part))
    assert not [number for number in decimals if number in words]


@of_form(Formula)
def test_each_slip_gives_a_wrong_formula_and_is_named(part):
    singles = [(slips[0], text) for slips, text in slipped_formulas(part.answer) if len(slips) == 1]
    assert [slip for slip, _ in singles] == list(part.answer.slips)
    assert all(attempts.understood(part, text) for _, text in slipped_formulas(part.answer))
    for slip, text in singles:
        found = attempts.judge(part, text)
        assert (
            found.causes == [slip.name]
            and slip.advice in found.message
            and "Take " in found.message
        )


@of_form(Formula)
def test_a_formula_at_work_follows_the_right_curve_only_if_it_is_right(part):
    if not part.experiment:
        assert attempts.at_work(part, part.answer.right) is None
        return
    trial = attempts.at_work(part, part.answer.right)
    np.testing.assert_array_equal(trial.right, trial.yours)
    assert np.isfinite(trial.right[1]).sum() > 5
    for slips, text in slipped_formulas(part.answer):
        if len(slips) == 1:
            yours = attempts.at_work(part, text).yours[1]
            assert yours.shape != trial.right[1].shape or not np.allclose(
                yours, trial.right[1], equal_nan=True
            ), slips


@of_form(Growth)
def test_a_known_wrong_order_is_offered_as_a_possibility(part):
    for order, (name, _) in part.answer.slips.items():
        found = attempts.judge(part, f"O({order})")
        assert (found.verdict, found.candidates) == ("unexplained", ((name,),))


@of_form(Proof)
def test_a_proof_is_right_in_just_the_orders_that_respect_what_each_step_needs(part):
    proof = part.answer
    letters = {step: letter for letter, step in proof.lettered.items()}
    for order in itertools.islice(itertools.permutations(proof.needed), 800):
        keys = [step.key for step in order]
        early = [i for i, step in enumerate(order) if not set(step.needs) <= set(keys[:i])]
        found = attempts.judge(part, " ".join(letters[step] for step in order))
        assert (found.verdict == "correct", found.first_wrong_line) == (
            not early,
            early[0] + 1 if early else None,
        )
    right = proof.right.split()
    assert right != sorted(right)
    for index in range(len(right)):
        assert (
            attempts.judge(part, "".join(right[:index] + right[index + 1 :])).verdict != "correct"
        )
    for step in (each for each in letters if isinstance(each, FalseStep)):
        found = attempts.judge(part, " ".join([letters[step], *right]))
        assert found.first_wrong_line == 1 and step.why in found.message


def test_a_needless_step_is_pointed_out_and_an_unknown_one_refused():
    part = PARTS["homework-4-bound"][1]
    (spare,) = (
        k for k, step in part.answer.lettered.items() if getattr(step, "key", "") == "convex"
    )
    assert f"without {spare}" in attempts.judge(part, f"{spare} {part.answer.right}").message
    with pytest.raises(InputError, match="“Z” is not a step"):
        attempts.judge(part, "A Z")


@of_form(Choice)
def test_a_choice_needs_the_right_reason_too(part):
    pairs = itertools.product(part.answer.lettered, part.answer.numbered)
    right = [pair for pair in pairs if attempts.judge(part, " ".join(pair)).verdict == "correct"]
    assert right == [tuple(part.answer.right.split())]
