"""A teacher's own question: as a problem, in a file and on a worksheet."""

import json

import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.output import chalk_file, math_text
from mlchalk.engine.output.own_questions import as_problem
from mlchalk.engine.output.session import OwnQuestion, QuestionText, Session, Snapshot
from mlchalk.engine.output.worksheets import pdf
from mlchalk.engine.output.worksheets.variants import Worksheet

POINTS = Dataset.of([(0, 0), (0, 4), (9, 0), (9, 6)])
STATE = topics.load("k-means").state().changed({"points": POINTS, "start": [(0, 0), (9, 0)]})


def own(output="inertia", state=STATE, topic="k-means", **text):
    text = QuestionText().changed({"words": "Find $J$."} | text)
    return OwnQuestion(Snapshot(topic, state), output, text)


def test_it_gives_its_data_and_is_marked_with_the_topics_slips():
    drawn = as_problem(own(hint="One.\n\nTwo."), 1)
    assert drawn.problem.given.rows[1][1:] == ("0", "4", "0", "6")
    assert drawn.problem.parts[0].hints == ("One.", "Two.")
    assert drawn.judge(0, ["26"]).verdict == "correct"
    assert drawn.judge(0, ["6.500"]).causes == ["mean-for-sum"]
    bare = as_problem(own(gives_data=False, gives_settings=False), 1).problem
    assert (bare.text, bare.given) == ("Find $J$.", None)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (own(words=" "), "words"),
        (own(solution=r"$\frac{1}{$"), "cannot be typeset"),
        (own("assignments", topics.load("k-means").start()), "limit is 30"),
    ],
)
def test_a_question_that_cannot_be_set_says_why(question, cause):
    with pytest.raises(InputError, match=cause):
        as_problem(question, 1)


@pytest.mark.parametrize("name", topics.CATALOGUE)
def test_every_topics_first_view_can_be_asked_about(name):
    topic = topics.load(name)
    state = topic.start()
    values = topic.result(state).compute_fast().values()
    output = next(each for each, value in values.items() if isinstance(value, int | float))
    drawn = as_problem(own(output, state, name, decimals=6), 1)
    assert "Find" in math_text.plain(drawn.problem.text)
    assert drawn.judge(0, [f"{values[output]!s}"]).verdict == "correct"


def test_a_file_keeps_it_and_refuses_a_result_that_its_topic_lacks():
    session = Session("k-means", questions=(own(marks=4),))
    data = chalk_file.dumps(session)
    assert chalk_file.loads(data) == session
    saved = json.loads(data)
    saved["questions"][0]["output"] = "compute_all"
    with pytest.raises(InputError, match="its topic lacks"):
        chalk_file.loads(json.dumps(saved).encode())


def test_on_a_worksheet_it_has_a_figure_and_slips_and_its_words_are_in_the_code():
    first = Worksheet(["own:2", "k-means:seeding"], 5, [own(), own(marks=3)]).variant(1)
    drawn = first.problems[0]
    assert pdf.words(first) == "own:2 k-means:seeding --questions FILE.chalk" and first.marks == 5
    assert len(drawn.problem.figure.points) == 4
    assert ("mean-for-sum", 6.5) in [(each.name, each.value) for each in drawn.blanks[0].wrong]
    codes = {Worksheet(["own"], 5, [own(words=w)]).variant(1).code for w in ("A.", "B.")}
    assert len(codes) == 2
    for words, questions in ((["own"], []), (["own:3"], [own()])):
        with pytest.raises(InputError, match=r"[Oo]wn question"):
            Worksheet(words, 5, questions)


def test_a_sheet_refuses_data_that_is_too_long_to_list():
    state = topics.load("k-means").start()
    assert as_problem(own(state=state), 1).problem.given is None  # the tab shows it
    with pytest.raises(InputError, match="lists up to 30 rows"):
        as_problem(own(state=state), 1, on_paper=True)
    assert as_problem(own(state=state, gives_data=False), 1, on_paper=True).problem.given is None
