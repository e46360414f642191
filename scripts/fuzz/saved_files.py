"""Cases for the files that MLChalk writes and reads again, and for a class's answers."""

import copy
import json
import random
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading import exam
from mlchalk.engine.output import chalk_file, exam_file, own_questions, slide_text
from mlchalk.engine.output.practice_record import Record, outcome
from mlchalk.engine.output.session import (
    Line,
    OwnQuestion,
    QuestionText,
    Scene,
    Session,
    Snapshot,
    ViewState,
)
from mlchalk.engine.output.table_formats import table_file
from mlchalk.engine.output.worksheets import grid, marking
from mlchalk.engine.output.worksheets.variants import Worksheet
from scripts import samples

from .mutation import as_file, change_one_value, damaged, mutated


@cache
def _class_answers() -> tuple[Worksheet, str]:
    worksheet = Worksheet(["k-means", "perceptron", "evaluation"], 1, ())
    return worksheet, samples.class_answers(worksheet)


def answers_grid(rng: random.Random) -> None:
    worksheet, text = _class_answers()
    data = mutated(rng, text).encode(rng.choice(["utf-8", "utf-16", "cp1252"]), "replace")
    with as_file("a.csv", data if rng.random() < 0.9 else damaged(rng, data)) as path:
        marked = marking.mark(worksheet, grid.read_answers(path))
    table_file(marked.table(), ".csv"), marked.slips(), marked.summary()


@cache
def _good_file(name: str) -> Any:
    snapshot = Snapshot(
        name, topics.load(name).start(), view_state=ViewState(1, 0, {"a": (0, 1, 0, 1)})
    )
    return json.loads(chalk_file.dumps(Session(name, {name: snapshot}, (Scene(snapshot, "t"),))))


def saved_file(rng: random.Random) -> None:
    whole = copy.deepcopy(_good_file(rng.choice(list(topics.CATALOGUE))))
    node = rng.choice(
        [whole, whole["data"] or whole, whole["tabs"][0], *[whole["tabs"][0]["settings"]] * 3]
    )
    _loaded_after_a_change(rng, whole, node)


@cache
def _good_lecture() -> Any:
    points = Dataset.of([(0, 0), (0, 4), (9, 0), (9, 6)])
    state = topics.load("k-means").state().changed({"points": points, "start": [(0, 0), (9, 0)]})
    snapshot, beside = Snapshot("k-means", state), Snapshot("k-means", state.changed({"k": 3}))
    lines = (Line("$x^2$"), Line(block="a/formula-1.2", waits=False))
    scenes = (
        Scene(None, "$t$", "q", answer="a", notes="n", lines=lines),
        Scene(snapshot, "t", controls=("k",), plots=("plane",), hidden_layers=("plane/a",)),
        Scene(snapshot, "t", hold_back=True, play=True, beside=beside, captions=("a", "b")),
    )
    question = OwnQuestion(snapshot, "inertia", QuestionText("Find $J$.", "Add.", "$J = 26$"))
    return json.loads(chalk_file.dumps(Session("k-means", {}, scenes, (question,))))


def saved_lecture(rng: random.Random) -> None:
    whole = copy.deepcopy(_good_lecture())
    session = _loaded_after_a_change(rng, whole, whole[rng.choice(["scenes", "questions"])])
    for scene in session.scenes:
        slide_text.formula_problem(scene), slide_text.line_inputs(scene.lines, 1), scene.differences
    for question in session.questions:
        own_questions.as_problem(question, 1, on_paper=True)


def _changed(rng: random.Random, whole: Any, node: Any) -> bytes:
    """The file `whole`, with one value changed under `node`, which is a part of it."""
    change_one_value(rng, node)
    data = json.dumps(whole).encode()
    return data if rng.random() < 0.9 else damaged(rng, data)


def _loaded_after_a_change(rng: random.Random, whole: Any, node: Any) -> Session:
    session = chalk_file.loads(_changed(rng, whole, node))
    again = chalk_file.loads(chalk_file.dumps(session))
    assert again.scenes == session.scenes
    for one, other in zip(again.questions, session.questions, strict=True):
        assert (one.snapshot.state, one.text) == (other.snapshot.state, other.text)
    return session


@cache
def _good_exam_and_record() -> tuple[bytes, bytes]:
    sitting, problems = exam_file.start(["perceptron", "evaluation"], exam.ExamOptions(count=2))
    sitting.answers = [[blank.typed(blank.right) for blank in each.blanks] for each in problems]
    missed = [outcome(each, "1", 0, None)._replace(slips={"a": "b"}) for each in problems]
    with tempfile.TemporaryDirectory() as folder:
        file, record = exam_file.ExamFile(Path(folder)), Record(Path(folder))
        file.write(sitting)
        record.add(missed)
        return file.path.read_bytes(), record.path.read_bytes()


def mock_exam(rng: random.Random) -> None:
    whole = json.loads(_good_exam_and_record()[0])
    with as_file("mock-exam.json", _changed(rng, whole, whole)) as path:
        file = exam_file.ExamFile(path.parent)
        if (sitting := file.read()) is None:
            raise InputError("A damaged exam counts as none.")
        file.write(sitting)
    assert 0 <= sitting.seconds_left <= 60 * sitting.options.minutes
    for drawn, answers in zip(sitting.problems(), sitting.answers, strict=True):
        exam.mark(drawn, answers)


def practice_record(rng: random.Random) -> None:
    whole = json.loads(_good_exam_and_record()[1])[: rng.randint(1, 2)]
    with as_file("practice-record.json", _changed(rng, whole, whole)) as path:
        record = Record(path.parent)
        record.add(record.outcomes())
        record.next_problem(1)
