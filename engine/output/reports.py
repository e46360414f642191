"""What goes into a report. Figures are drawn by the caller."""

from collections.abc import Sequence
from typing import Any

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.results import Results
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus, Topic
from mlchalk.engine.course import questions

from .session import Snapshot
from .table_formats import shown_rows
from .typeset import lesson_inputs

MAX_ROWS = 64  # of a table in a report; one that is longer says so


def printed_table(table: Table) -> dict[str, Any]:
    header, *rows = shown_rows(table, MAX_ROWS)
    return {"title": table.title, "header": header, "rows": rows, "length": len(table.rows)}


def report_snapshots(snapshot: Snapshot) -> list[Snapshot]:
    """The tab as it is. Where the examples run on the user's data, also each course question."""
    topic = topics.load(snapshot.topic)
    if not (topic.keeps_data and topic.uses_corpus(snapshot.state)):
        return [snapshot]
    asked = [example.name for example in topic.examples if example.course]
    return [
        snapshot,
        *(Snapshot(topic.name, topic.start(name, snapshot.state), name) for name in asked),
    ]


def focus_of(snapshot: Snapshot, result: Results[Any]) -> Focus:
    return Focus.on(result, snapshot.view_state.step, snapshot.view_state.selected)


def report(
    snapshots: Sequence[Snapshot], results: Sequence[Results[Any]], figures: Sequence[list[bytes]]
) -> dict[str, Any]:
    topic = topics.load(snapshots[0].topic)
    sections = []
    for index, (snapshot, result) in enumerate(zip(snapshots, results, strict=True)):
        focus, example = focus_of(snapshot, result), topic.example(snapshot.example)
        tables = [
            printed_table(table) for table in topic.all_tables(result, focus) if len(table.rows)
        ]
        sections.append(
            {
                "title": f"{', '.join(example.course)}: {example.title}" if index else "",
                "sentence": topic.sentence(result, focus),
                "settings": list(snapshot.state.described().items()),
                "figures": [list(figure) for figure in figures[index]],
                "answers": _answers(topic, example.name, result) if index else [],
                "tables": [
                    t for t in tables[bool(index) :] if t["length"] <= 12 or len(snapshots) == 1
                ],
            }
        )
    values = topic.working(results[0], focus_of(snapshots[0], results[0]))
    return lesson_inputs(topic.name, values) | {
        "title": topics.CATALOGUE[topic.name].title,
        "conventions": topic.conventions,
        "sections": sections,
    }


def _answers(topic: Topic[Any, Any], example: str, result: Results[Any]) -> list[tuple[str, str]]:
    """The short numerical answers to the course's questions on this example."""
    names = [
        part.answer.output
        for _, part in questions.every_part()
        if isinstance(part.answer, questions.Numbers)
        and (part.topic, part.example) == (topic.name, example)
    ]
    values = {result.outputs()[name].label: getattr(result, name) for name in names}
    return [(label, show(value, 6)) for label, value in values.items() if len(flatten(value)) <= 12]
