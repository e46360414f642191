"""Cases for what is typed: settings, answers and formulas, and LaTeX in scenes and questions."""

import random
from functools import cache
from typing import Any

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.kinds import PAIR, Exact, Integer, ListOf, Number
from mlchalk.engine.course import attempts, questions
from mlchalk.engine.grading.practice import PracticeProblem, WorksheetOptions, draw
from mlchalk.engine.grading.reading import read_answer
from mlchalk.engine.output import math_text, own_questions, problem_text, slide_text
from mlchalk.engine.output.own_questions import OWN
from mlchalk.engine.output.question_text import formula_picture
from mlchalk.engine.output.session import (
    Line,
    OwnQuestion,
    QuestionText,
    Snapshot,
)
from mlchalk.engine.output.typeset import typeset
from mlchalk.engine.output.worksheets.files import KEYS, SHEETS
from mlchalk.engine.output.worksheets.variants import Worksheet
from mlchalk.gui.theme.style import LIGHT

from .mutation import SPLICES, mutated

_ARITHMETIC = (
    "-(ln 3, sqrt(2)/6)",
    r"\frac{1}{2}\times 10^{-1}",
    "1.0e+02 *\n0.5 1.5",
    "a | b\n1 | 2",
)


def number(rng: random.Random) -> None:
    kind: Any = rng.choice([Number(), Exact(0, 1), Integer(0, 99), PAIR, ListOf(PAIR, 2, 2)])
    value = kind.parse(mutated(rng, rng.choice(["0.05", "1/20", "5e-2", "7", "1, 2", "3 1; 1 2"])))
    assert kind.parse(kind.text(value)) == value


def answer(rng: random.Random) -> None:
    right = rng.choice([0.235, [2.5, 7.9, 28.4], 3, True, [("free", 7)], "line", float("inf")])
    text = mutated(
        rng, rng.choice(["47/200", "2.5 7.9 28.4", "η=0.1 & 23.5%", "free: 7", *_ARITHMETIC])
    )
    for entry, true in zip(read_answer(text, right), flatten(right), strict=False):
        entry.is_close(true), entry.shown()


def formula(rng: random.Random) -> None:
    topic = topics.load("kernels")
    text = rng.choice(["exp(-norm(x-z)^2/0.5)", "(dot(x,z)+1)^3", "min(x1,z1)*tanh(x2*z2)"])
    topic.result(topic.start().changed({"formula": mutated(rng, text)})).compute_fast()


_MATHS = [
    *(
        "sum_i ",
        r"\sum_{j \ne i}",
        r"\frac{",
        "^T",
        "_{ij}",
        "^{(i)}",
        "||",
        " = ",
        " s.t. ",
        "max_α ",
    ),
    *(
        "I",
        "X",
        "x_i",
        "inv(",
        "diag(",
        "O(",
        "∂²/∂η² ",
        "''",
        "^-1",
        " > 0",
        "[i]",
        r"\\",
        "$",
        "@",
        "^t",
    ),
]


def course_answer(rng: random.Random) -> None:
    parts = [part for _, part in questions.every_part() if part.form != "numbers"]
    part = rng.choice(parts + [each for each in parts if each.form == "formula"] * 4)
    text = attempts.right_answer(part)
    for _ in range(rng.randint(0, 2)):
        place = rng.randint(0, len(text))
        text = text[:place] + rng.choice(_MATHS) + text[place + rng.choice([0, 0, 1, 4]) :]
    text = mutated(rng, text) if rng.random() < 0.5 else text
    if lines := attempts.understood(part, text):
        formula_picture(lines, 1, {"width": 300, "size": 12, "palette": LIGHT}, 12)
    attempts.judge(part, text)
    if rng.random() < 0.2:
        attempts.at_work(part, text)


def setting(rng: random.Random) -> None:
    """Any setting of any example. What is accepted must be written in a form that reads back."""
    topic = topics.load(rng.choice(list(topics.CATALOGUE)))
    state, declared = topic.start(rng.choice(topic.examples).name), topic.state.declared()
    has_value = (each for each in declared if getattr(state, each) is not None)
    name = rng.choice([each for each in has_value if each not in topic.data_kinds])
    kind = declared[name].kind
    changed = state.changed({name: mutated(rng, kind.text(getattr(state, name)))})
    text = kind.text(getattr(changed, name))
    assert kind.text(kind.parse(text)) == text, name


@cache
def _problem(topic_name: str, kind: str) -> PracticeProblem:
    return draw(topics.load(topic_name), 1, kind=kind)


def practice_answer(rng: random.Random) -> None:
    """One part of any kind of problem, after earlier answers that may be damaged too."""
    topic = topics.load(rng.choice(list(topics.CATALOGUE)))
    drawn = _problem(topic.name, rng.choice(topic.problems).name)
    index = rng.randrange(len(drawn.blanks))
    answers = [blank.typed(blank.right) for blank in drawn.blanks]
    for place in {index, rng.randint(0, index)}:
        answers[place] = mutated(rng, answers[place], [*SPLICES, *_MATHS])
    drawn.judge(index, answers)


_LATEX = (
    r"So $\frac{1}{2}\|w\|^2 + C\sum_{i=1}^n \xi_i$ costs \$5.",
    r"$$\begin{pmatrix} a & b \\ c & \hat{d} \end{pmatrix}^{-1} \left( \sqrt[3]{x} \right]$$",
    r"$\arg\max_\theta \mathbb{E}[\text{loss}] \begin{cases} 1 & x' \\ 0 \end{cases}$",
)
_LATEX_WORDS = r"""
    \\ \left( \right. \middle| \frac \sqrt[ \over \choose \limits \not \big \text{
    \color{red} \hspace{1e9em} \underbrace \overset \binom \mathbf \phantom \vec
    \begin{array}{c|} \begin{aligned} \end{matrix} \hline \boxed \tag &#xD800;
"""
_LATEX_SPLICES = [*"${}^_&'#%~ \0\\", *_LATEX_WORDS.split(), "{" * 200 + "}" * 200]


def scene_text(rng: random.Random) -> None:
    text = mutated(rng, rng.choice(_LATEX), _LATEX_SPLICES)
    slide_text.spoken(text).encode()
    lines = slide_text.line_inputs([Line(text)], 1)
    if rng.random() < 0.2:
        typeset("slide", {"lines": lines, "width": 300, "size": 12, "palette": LIGHT}, "png", 12)
    math_text.for_typst(text)


def own_question(rng: random.Random) -> None:
    """A teacher's words, on the screen and in each form of a sheet and its key."""
    texts = {name: rng.choice(_LATEX) for name in ("words", "hint", "solution")}
    name = rng.choice(list(texts))
    texts[name] = mutated(rng, texts[name], _LATEX_SPLICES)
    snapshot = Snapshot("perceptron", topics.load("perceptron").start())
    question = OwnQuestion(snapshot, "mistakes", QuestionText().changed(texts))
    drawn = own_questions.as_problem(question, 1)
    passages = [problem_text.Passage(texts=(drawn.problem.text,)), problem_text.solution(drawn, 0)]
    if rng.random() < 0.2:
        problem_text.pictures([(each, 300, 12) for each in passages], LIGHT, 12)
    form = rng.choice([*SHEETS.values(), *KEYS.values()])
    form.write(Worksheet([OWN], 1, [question]).variants([1]), WorksheetOptions())
