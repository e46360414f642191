"""Scenes: their reveals, the blocks of a lesson that they name, and how they are saved."""

import json
from pathlib import Path

import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.output import chalk_file, math_text
from mlchalk.engine.output.lesson_text import lesson_text
from mlchalk.engine.output.reveals import Reveal, next_press, reveals
from mlchalk.engine.output.session import Line, Scene, Snapshot
from mlchalk.engine.output.slide_text import lesson_lines, own_line, text_of_block
from mlchalk.engine.output.typeset import lesson_inputs

SAMPLES = Path(__file__).parents[2] / "samples"
LECTURE = SAMPLES / "v2" / "lecture.chalk"
WITH, AFTER = Line("with", waits=False), Line("after")


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, [(True, 0)]),
        ({"answer": "a"}, [(True, 0), (True, 0, False, True)]),
        ({"hold_back": True, "answer": "a"}, [(False, 0), (True, 0, False, True)]),
        ({"lines": (WITH, AFTER, WITH, AFTER)}, [(True, 1), (True, 3), (True, 4)]),
        (
            {"hold_back": True, "lines": (AFTER,), "play": True, "answer": "a"},
            [(False, 0), (True, 0), (True, 1), (True, 1, True, True)],
        ),
    ],
)
def test_the_result_comes_first_then_the_lines_then_the_animation(fields, expected):
    scene = Scene(Snapshot("gda", topics.load("gda").start()), "", **fields)
    assert reveals(scene) == [Reveal(*each) for each in expected]
    said = [next_press(scene, index) for index in range(len(expected))]
    assert all(said[:-1]) and not said[-1]


def test_text_alone_has_nothing_to_hold_back_or_play():
    assert reveals(Scene(None, "", hold_back=True, play=True)) == [Reveal(True, 0)]


def values_of(name, **changes):
    topic = topics.load(name)
    result = topic.result(topic.start().changed(changes)).compute_fast()
    return topic.working(result, Focus.on(result))


@pytest.mark.parametrize("name", topics.CATALOGUE)
def test_the_lines_of_a_lesson_add_up_to_all_of_it(name):
    def letters(text):
        return "".join(filter(str.isalnum, text))

    values = values_of(name)
    whole = lesson_text(lesson_inputs(name, values))
    assert letters("".join(lesson_lines(name, values).values())) == letters(whole)


def test_a_block_keeps_its_name_when_the_numbers_change_or_are_absent():
    one, other = (lesson_lines("svm", values_of("svm", C=C)) for C in (1, 0.25))
    absent = lesson_lines("svm", None)
    formula, numbers = "the-lagrangian-and-the-dual/formula-2", "the-primal/numbers-1.1"
    assert one[f"{formula}.2"] == absent[f"{formula}.2"] != text_of_block(formula, one)
    assert one[f"{formula}.2"] in text_of_block(formula, one)
    assert "0.25 ×" in other[numbers] and "0.25 ×" not in one[numbers]
    assert text_of_block(numbers, absent) is None


def test_a_formula_that_cannot_be_read_is_shown_as_it_was_typed():
    assert own_line(r"So $\nonsense$")["text"] == [["text", r"So $\nonsense$"]]


def test_a_saved_lecture_opens_whole():
    session = chalk_file.read(LECTURE)
    title, dual, lift, costs, maths, _ = session.scenes
    assert title.snapshot is None and lift.play and not lift.sentence and maths.plots == ()
    assert dual.lines[0] == Line(block="the-lagrangian-and-the-dual/heading", waits=False)
    assert dual.hidden_layers == ("plane/slack",) and dual.notes and dual.answer
    assert costs.differences == ["C"]
    assert chalk_file.loads(chalk_file.dumps(session)).scenes == session.scenes


@pytest.mark.parametrize(
    "damage",
    [
        {"lines": ["text"]},
        {"plots": [1]},
        {"notes": 1},
        {"play": "yes"},
        {"snapshot": None, "controls": []},
    ],
)
def test_a_damaged_scene_is_refused(damage):
    saved = json.loads(LECTURE.read_bytes())
    saved["scenes"][3] |= damage
    with pytest.raises(InputError, match="damaged"):
        chalk_file.loads(json.dumps(saved).encode())


def test_version_1_keeps_its_dollar_signs_and_plays_from_an_early_step():
    saved = json.loads((SAMPLES / "v1" / "svm.chalk").read_bytes())
    words = r"Is $x$ worth $$5, \$6 or $$y$$?"
    saved["scenes"][0] |= {"title": words, "question": words}
    saved["scenes"][0]["snapshot"]["look"]["step"] = 0
    session = chalk_file.loads(json.dumps(saved).encode())
    (scene,) = chalk_file.loads(chalk_file.dumps(session)).scenes
    for text in (scene.title, scene.question):
        assert {piece.kind for piece in math_text.pieces(text)} == {"text"}
        assert math_text.plain(text) == words
    assert scene.play
