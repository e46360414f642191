"""`topics`, `solve` and `check`. Each returns the text to print."""

import json
from argparse import Namespace
from typing import Any

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.grading import checking
from mlchalk.engine.output.table_formats import aligned, plain_json

from .request import requested


def _json(value: dict[str, Any]) -> str:
    return json.dumps(plain_json(value), allow_nan=False)


def _listing(args: Namespace, *tables: Table) -> str:
    if not args.json:
        return "\n".join(map(aligned, tables)).rstrip()
    return _json(
        {
            t.title: [dict(zip(map(str.lower, t.header), row, strict=True)) for row in t.rows]
            for t in tables
        }
    )


def list_topics(args: Namespace) -> str:
    if args.topic is None:
        rows = [(name, entry.title, entry.group) for name, entry in topics.CATALOGUE.items()]
        return _listing(args, Table("topics", ("Topic", "Title", "Group"), rows))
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
    return _listing(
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
    notes = {"data": topic.data[1].text(getattr(state, topic.data[0]))} if topic.data else {}
    if args.json:
        return _json(result.values() | notes)
    table = Table("Results", ("Result", "Value"), list((notes | result.values()).items()))
    return f"{topic.sentence(result, Focus.on(result))}\n\n{aligned(table).rstrip()}"


def check(args: Namespace) -> str:
    session = requested(args)
    topic, state = topics.load(session.current), session.tabs[session.current].state
    name, equals, typed = args.answer.partition("=")
    if not equals:
        raise InputError(f"--answer takes RESULT=VALUES, not {quoted(args.answer)}.")
    found = checking.check(topic, state, name.strip(), typed)
    right = {"answer": getattr(topic.result(state), name.strip())} if args.reveal else {}
    if args.json:
        fields = (
            "verdict",
            "causes",
            "candidates",
            "untried",
            "wrong_entries",
            "parts_at",
            "read_as",
            "message",
        )
        return _json({field: getattr(found, field) for field in fields} | right)
    settings = "; ".join(f"{label}: {value}" for label, value in state.described().items())
    lines = [f"Checked at {settings}", f"Read as {', '.join(found.read_as[:24])}", found.message]
    return "\n".join(lines + [f"The answer is {show(value, 6)}." for value in right.values()])


COMMANDS = {"topics": list_topics, "solve": solve, "check": check}
