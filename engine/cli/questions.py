"""The commands on the course's questions: `questions`, and `check QUESTION`."""

from argparse import Namespace

from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.tables import Table
from mlchalk.engine.course import attempts, questions
from mlchalk.engine.course.questions import Part
from mlchalk.engine.grading.proofs import Choice, Proof

from .printing import as_json, diagnosis, listing
from .request import columns_of

_HOW = {
    "proof": "Answer with the letters of the steps, in order.",
    "choice": "Answer with a letter and the number of a reason.",
}


def list_questions(args: Namespace) -> str:
    rows = [
        (part.name, f"{question.title}: {part.label}", part.form, ", ".join(part.symbols))
        for question, part in questions.every_part()
    ]
    return listing(args, Table("questions", ("Question", "About", "Answer", "Symbols"), rows))


def show_question(args: Namespace) -> str:
    from mlchalk.engine.output.question_text import SYMBOLS, as_text, statement

    question, part = questions.find(args.question)
    marked: dict[str, str] = {}
    if isinstance(part.answer, Proof):
        marked = {letter: step.text for letter, step in part.answer.lettered.items()}
    elif isinstance(part.answer, Choice):
        marked = part.answer.lettered | part.answer.numbered
    text = as_text(part, f"{statement(question, part)}\n\n{SYMBOLS}")
    options = {mark: as_text(part, markup) for mark, markup in marked.items()}
    if args.json:
        return as_json(
            {
                "question": part.name,
                "answer": part.form,
                "text": text,
                "symbols": dict(part.symbols),
                "options": options,
            }
        )
    listed = "\n".join(f"{mark}. {words}" for mark, words in options.items())
    return "\n\n".join(
        filter(None, (f"{question.heading}: {question.title}", text, listed, _HOW.get(part.form)))
    )


def check_question(args: Namespace) -> str:
    _, part = questions.find(args.source)
    state = _state(part, args)
    found = attempts.judge(part, args.answer, state)
    right = attempts.right_answer(part, state) if args.reveal else ""
    return diagnosis(args, found, state.summary() if state else "", right, right)


def _state(part: Part, args: Namespace) -> Settings | None:
    """A question has its own settings. One on the course's emails takes them with --data."""
    if args.set or args.preset or args.topic or args.standardise:
        raise attempts.settings_are_fixed(part)
    return attempts.state_for(part, args.data, columns_of(args))
