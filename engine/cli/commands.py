"""The commands `solve`, `check` and `questions`. Each returns the text to print."""

from argparse import Namespace

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.course import PAPERS
from mlchalk.engine.grading import checking
from mlchalk.engine.output.chalk_file import is_saved_file
from mlchalk.engine.output.table_formats import aligned

from .printing import as_json, diagnosis
from .request import requested_tab


def solve(args: Namespace) -> str:
    topic, state = requested_tab(args)
    result = topic.result(state).compute_all()
    data = topic.data_in_use(state)
    notes = {"data": data[1].text(getattr(state, data[0]))} if data else {}
    if args.json:
        return as_json(result.values() | notes)
    rows = [row for row in (notes | result.values()).items() if row[1] is not None]
    table = Table("Results", ("Result", "Value"), rows)
    return f"{topic.sentence(result, Focus.on(result))}\n\n{aligned(table).rstrip()}"


def check(args: Namespace) -> str:
    if args.run:
        from .runs import check_run_files

        return check_run_files(args)
    if args.take:
        raise InputError("--take goes with --run.")
    if args.source.lower().startswith(tuple(PAPERS)) and not is_saved_file(args.source):
        from .questions import check_question

        return check_question(args)
    topic, state = requested_tab(args)
    name, equals, typed = args.answer.partition("=")
    if not equals:
        raise InputError(f"--answer takes RESULT=VALUES, not {quoted(args.answer)}.")
    found = checking.check(topic, state, name.strip(), typed)
    right = getattr(topic.result(state), name.strip()) if args.reveal else None
    return diagnosis(args, found, state.summary(), right, show(right, 6))


def list_questions(args: Namespace) -> str:
    from . import questions

    return questions.show_question(args) if args.question else questions.list_questions(args)


COMMANDS = {"questions": list_questions, "solve": solve, "check": check}
