"""The commands on topics: `topics`, `solve` and `check`. Each returns the text to print."""

from argparse import Namespace

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.grading import checking
from mlchalk.engine.output import lectures
from mlchalk.engine.output.chalk_file import is_saved_file
from mlchalk.engine.output.table_formats import aligned

from .printing import as_json, diagnosis, listing
from .request import requested


def list_topics(args: Namespace) -> str:
    if args.topic is None:
        rows = [(name, entry.title, entry.group) for name, entry in topics.CATALOGUE.items()]
        return listing(args, Table("topics", ("Topic", "Title", "Group"), rows))
    topic = topics.load(args.topic)
    state = topic.start()
    settings = [
        (
            name,
            each.kind.text(getattr(state, name))[:40],
            f"{each.help.rstrip('.')}: {each.kind.describe()}",
        )
        for name, each in topic.state.declared().items()
    ]
    presets = [(example.name, example.point) for example in topic.examples]
    results = [(name, output.label) for name, output in topic.result.outputs().items()]
    return listing(
        args,
        Table("settings", ("Setting", "Default", "Meaning"), settings),
        Table("presets", ("Preset", "Point"), presets),
        Table("results", ("Result", "Meaning"), results),
        Table("conventions", ("Convention",), [(line,) for line in topic.conventions]),
        Table("slips", ("Slip", "Advice"), [(slip.name, slip.advice) for slip in topic.slips]),
    )


def solve(args: Namespace) -> str:
    session = requested(args)
    topic, state = topics.load(session.current), session.tabs[session.current].state
    result = topic.result(state).compute_all()
    data = topic.data_in_use(state)
    notes = {"data": data[1].text(getattr(state, data[0]))} if data else {}
    if args.json:
        return as_json(result.values() | notes)
    table = Table("Results", ("Result", "Value"), list((notes | result.values()).items()))
    return f"{topic.sentence(result, Focus.on(result))}\n\n{aligned(table).rstrip()}"


def check(args: Namespace) -> str:
    if args.run:
        from .runs import check_run_files

        return check_run_files(args)
    if args.take:
        raise InputError("--take goes with --run.")
    if args.source.lower().startswith(tuple(lectures.TITLES)) and not is_saved_file(args.source):
        from .questions import check_question

        return check_question(args)
    session = requested(args)
    topic, state = topics.load(session.current), session.tabs[session.current].state
    name, equals, typed = args.answer.partition("=")
    if not equals:
        raise InputError(f"--answer takes RESULT=VALUES, not {quoted(args.answer)}.")
    found = checking.check(topic, state, name.strip(), typed)
    right = getattr(topic.result(state), name.strip()) if args.reveal else None
    return diagnosis(args, found, state.summary(), right, show(right, 6))


def list_questions(args: Namespace) -> str:
    from . import questions

    return questions.show_question(args) if args.question else questions.list_questions(args)


COMMANDS = {"topics": list_topics, "questions": list_questions, "solve": solve, "check": check}
