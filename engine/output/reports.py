"""What goes into a report. Figures are drawn by the caller."""

from collections.abc import Sequence
from dataclasses import replace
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

# Of one table. A report says what it leaves out.
MAX_ROWS, MAX_COLUMNS, MAX_CELL_LENGTH = 64, 25, 200
_LAST_ROWS = 8  # of a long table, since the end of a run matters most
_SHORT_ROWS, _SHORT_COLUMNS = 12, 14  # a table that is larger goes after the working


def _shortened(text: str) -> str:
    """A long text is cut between words, so that no number loses its last digits."""
    if len(text) <= MAX_CELL_LENGTH:
        return text
    return text[:MAX_CELL_LENGTH].rsplit(" ", 1)[0] + " …"


def printed_table(table: Table) -> dict[str, Any]:
    chosen: Sequence[int] = range(len(table.rows))
    notes = []
    if table.notable and len(chosen) > max(_SHORT_ROWS, len(table.notable[1])):
        name, chosen = table.notable
        notes.append(f"only the {name}: {len(chosen):,} of {len(table.rows):,} rows")
    first = MAX_ROWS - _LAST_ROWS
    if is_cut := len(chosen) > MAX_ROWS:
        notes.append(f"the first {first} and the last {_LAST_ROWS} of {len(chosen):,} rows")
        chosen = [*chosen[:first], *chosen[-_LAST_ROWS:]]
    if len(table.header) > MAX_COLUMNS:
        notes.append(f"the first {MAX_COLUMNS} of {len(table.header):,} columns")
    kept = [table.rows[int(index)][:MAX_COLUMNS] for index in chosen]
    shown = shown_rows(replace(table, header=table.header[:MAX_COLUMNS], rows=kept))
    header, *rows = (list(map(_shortened, row)) for row in shown)
    if is_cut:
        rows.insert(first, ["⋮"] * len(header))
    return {"title": table.title, "header": header, "rows": rows, "note": "; ".join(notes)}


def _repeats(table: dict[str, Any], earlier: dict[str, Any]) -> bool:
    """Whether it is an earlier table again, or a confusion matrix that one has among its rows."""
    if all("confusion" in each["title"].lower() for each in (table, earlier)):
        counts = [row[1:] for row in earlier["rows"]]
        return counts[-len(table["rows"]) :] == [row[1:] for row in table["rows"]]
    return all(table[key] == earlier[key] for key in ("header", "rows"))


def _tables(topic: Topic[Any, Any], result: Results[Any], focus: Focus) -> list[dict[str, Any]]:
    kept: list[dict[str, Any]] = []
    for table in map(printed_table, topic.all_tables(result, focus)):
        if table["rows"] and not any(_repeats(table, earlier) for earlier in kept):
            kept.append(table)
    return kept


def _is_short(table: dict[str, Any]) -> bool:
    is_small = len(table["rows"]) <= _SHORT_ROWS and len(table["header"]) <= _SHORT_COLUMNS
    return is_small or table["title"] == "Results"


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
    sections, long_tables = [], []
    for index, (snapshot, result) in enumerate(zip(snapshots, results, strict=True)):
        focus, example = focus_of(snapshot, result), topic.example(snapshot.example)
        tables = _tables(topic, result, focus)
        if len(snapshots) == 1:
            long_tables = [table for table in tables if not _is_short(table)]
        settings = snapshot.state.described().items()
        sections.append(
            {
                "title": f"{', '.join(example.course)}: {example.title}" if index else "",
                "sentence": topic.sentence(result, focus),
                "settings": [(name, _shortened(text)) for name, text in settings],
                "figures": [list(figure) for figure in figures[index]],
                "answers": _answers(topic, example.name, result) if index else [],
                "tables": [table for table in tables[bool(index) :] if _is_short(table)],
            }
        )
    values = topic.working(results[0], focus_of(snapshots[0], results[0]))
    return lesson_inputs(topic.name, values) | {
        "title": topics.CATALOGUE[topic.name].title,
        "conventions": topic.conventions,
        "sections": sections,
        "long_tables": long_tables,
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
