"""The record of what was missed, and the saved mock exam."""

import pytest

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.grading.exam import ExamOptions, set_exam
from mlchalk.engine.output import exam_file
from mlchalk.engine.output.practice_record import Outcome, Record


def tried(kind, problem, is_right, *slips, part=0, topic="k-means"):
    return Outcome(topic, kind, problem, part, is_right, dict.fromkeys(slips, ""), "2027-01-01")


@pytest.fixture
def record(tmp_path):
    return Record(tmp_path / "new")


def test_the_first_try_counts_and_later_tries_add_their_slips(record):
    for each in (("1", False, "a"), ("1", False, "b"), ("1", False, "a"), ("1", True)):
        record.add([tried("seeding", *each)])
    (standing,) = record.standings()
    assert (standing.tried, standing.missed, standing.slips) == (1, 1, {"a": 1, "b": 1})


def test_a_missed_part_is_due_until_that_part_is_right_twice(record):
    record.add([tried("inertia", "1", False, part=1)])
    record.add([tried("inertia", name, True) for name in "23"])
    record.add([tried("inertia", "2", True, part=1)])
    assert record.next_problem(5).kind == "inertia"
    record.add([tried("inertia", "3", True, part=1)])
    with pytest.raises(InputError, match="Nothing that you missed"):
        record.next_problem(5)


def test_a_repeated_slip_comes_first_but_not_twice_running(record):
    record.add([tried("one-step", "1", False), *(tried("seeding", n, False, "a") for n in "12")])
    assert record.next_problem(5).kind == "one-step"
    record.add([tried("one-more", "1", True)])
    assert record.next_problem(5).kind == "seeding"


def test_a_slip_is_tried_in_another_kind_that_exposes_it(record):
    record.add([tried("seeding", "1", False, "distances-not-squared"), tried("seeding", "2", True)])
    assert record.next_problem(5).kind == "inertia"
    record.add([tried("inertia", "5", True)])
    assert record.next_problem(6).kind == "seeding"


@pytest.mark.parametrize("text", ["", "{", "3", "[3]", '[{"topic": 1}]', '{"topics": 1}', "null"])
def test_a_damaged_file_is_empty(tmp_path, text):
    record, exam = Record(tmp_path), exam_file.ExamFile(tmp_path)
    for each in (record, exam):
        each.path.write_text(text)
    assert record.standings() == [] and exam.read() is None


def test_a_kind_that_is_no_longer_set_is_left_out(record):
    record.add([tried("gone", "1", False), tried("seeding", "1", False, topic="gone")])
    assert record.standings() == []


def test_topics_take_turns_in_an_exam_and_use_every_kind():
    problems = set_exam(["k-means", "pca"], ExamOptions(count=8))
    assert [each.topic for each in problems] == [each.topic for each in problems[:2]] * 4
    assert len({each.kind for each in problems if each.topic == "k-means"}) == 4


def test_a_saved_exam_is_refused_if_its_problems_have_changed(tmp_path):
    sitting, problems = exam_file.start(["k-means"], ExamOptions(count=1))
    exam_file.ExamFile(tmp_path).write(sitting)
    again = exam_file.ExamFile(tmp_path).read()
    assert again == sitting and again.problems()[0].problem.text == problems[0].problem.text
    again.fingerprint += 1
    with pytest.raises(InputError, match="Another version"):
        again.problems()


@pytest.mark.parametrize("seconds", [-1, 10**400, float("nan")])
def test_an_exam_with_an_impossible_clock_counts_as_damaged(tmp_path, seconds):
    sitting, _ = exam_file.start(["k-means"], ExamOptions(count=1))
    sitting.seconds_used = seconds
    exam_file.ExamFile(tmp_path).write(sitting)
    assert exam_file.ExamFile(tmp_path).read() is None
