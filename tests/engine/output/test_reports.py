"""What a report keeps of each table, and where it puts it."""

from mlchalk.engine import topics
from mlchalk.engine.core.tables import Table
from mlchalk.engine.output import reports
from mlchalk.engine.output.session import Snapshot


def report_of(name):
    topic = topics.load(name)
    result = topic.result(topic.start()).compute_fast()
    made = reports.report([Snapshot(name, result.state)], [result], [[]])
    return result, {table["title"]: table for table in made["sections"][0]["tables"]}, made


def test_the_svm_lists_only_its_support_vectors():
    result, tables, _ = report_of("svm")
    table = tables["Multipliers and slacks"]
    assert [int(row[0]) - 1 for row in table["rows"]] == list(result.support)
    assert f"{len(result.support)} of 80" in table["note"]


def test_long_tables_come_after_the_working():
    _, tables, made = report_of("k-means")
    assert "Centres" in tables and "Assignments" not in tables
    assert [table["title"] for table in made["long_tables"]] == ["Assignments"]


def test_a_confusion_matrix_is_not_printed_twice():
    _, tables, _ = report_of("logistic")
    assert sum("confusion" in title.lower() for title in tables) == 1


def test_a_large_table_keeps_its_ends_and_says_what_is_left_out():
    rows = [[y, [0.123456] * 500, *range(98)] for y in range(900)]
    table = reports.printed_table(Table("", list(map(str, range(100))), rows))
    assert [row[0] for row in table["rows"][55:58]] == ["55", "⋮", "892"]
    assert table["note"] == "the first 56 and the last 8 of 900 rows; the first 25 of 100 columns"
    assert table["rows"][0][1].endswith(" 0.123456, …") and len(table["rows"][0]) == 25
