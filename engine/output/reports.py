"""What goes into a report, a problem sheet and its key. Figures are drawn by the caller."""

from collections.abc import Sequence
from typing import Any

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.results import Results
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus, Topic
from mlchalk.engine.grading.practice import PracticeProblem, draw

from .session import Snapshot
from .table_formats import shown_rows
from .typeset import lesson_inputs

MAX_ROWS = 64  # of a table in a report; one that is longer says so
MAX_PROBLEMS = 600


def _table(table: Table) -> dict[str, Any]:
    header, *rows = shown_rows(table, MAX_ROWS)
    return {"title": table.title, "header": header, "rows": rows, "length": len(table.rows)}


def report_snapshots(snapshot: Snapshot) -> list[Snapshot]:
    """The tab as it is. Where the examples run on the user's data, also each course question."""
    topic = topics.load(snapshot.topic)
    if not any(setting.keep for setting in topic.state.declared().values()):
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
        tables = [_table(table) for table in topic.all_tables(result, focus) if len(table.rows)]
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
    asked = [(q.asks, getattr(result, q.output)) for q in topic.questions if q.example == example]
    return [(asks, show(value, 6)) for asks, value in asked if len(flatten(value)) <= 12]


def problem_sets(names: Sequence[str], seed: int, variants: int) -> list[list[PracticeProblem]]:
    """For each variant, one problem for each name. A name given twice gets two problems."""
    if len(names) * variants > MAX_PROBLEMS:
        raise InputError(
            f"That is {len(names) * variants:,} problems: the limit is {MAX_PROBLEMS}."
        )
    chosen = [topics.load(name) for name in names]
    repeats = [chosen[:index].count(topic) for index, topic in enumerate(chosen)]
    return [
        [
            draw(topic, seed, variant + MAX_PROBLEMS * repeat)
            for topic, repeat in zip(chosen, repeats, strict=True)
        ]
        for variant in range(variants)
    ]


def _question(drawn: PracticeProblem) -> dict[str, Any]:
    given = drawn.problem.given
    return {
        "topic": topics.CATALOGUE[drawn.topic].title,
        "text": drawn.problem.text,
        "given": given and _table(given),
    }


def sheet(sets: Sequence[Sequence[PracticeProblem]]) -> dict[str, Any]:
    """Not even the seed goes in: with it, anyone could print the key."""
    return {
        "title": "Problem sheet",
        "variants": [[_question(drawn) for drawn in each] for each in sets],
    }


def key(
    sets: Sequence[Sequence[PracticeProblem]], figures: Sequence[Sequence[bytes]], seed: int
) -> dict[str, Any]:
    def solved(drawn: PracticeProblem, figure: bytes) -> dict[str, Any]:
        return _question(drawn) | {
            "solution": drawn.problem.solution,
            "answer": f"Answer: {show(drawn.answer, 5)}",
            "figure": list(figure),
        }

    variants = [list(map(solved, *pair)) for pair in zip(sets, figures, strict=True)]
    return {"title": f"Key (seed {seed})", "variants": variants}
