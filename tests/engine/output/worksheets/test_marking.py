"""`mlchalk mark`, on a class whose answers start from the key grid."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

from main import main
from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.problems import Mistake, Numbers, Part, Problem
from mlchalk.engine.data.table.cells import number_text
from mlchalk.engine.data.table.grid import Grid
from mlchalk.engine.grading import practice
from mlchalk.engine.output.worksheets import grid, marking
from mlchalk.engine.output.worksheets.variants import Worksheet

WORDS = ["k-means:one-step", "k-means:inertia", "k-means:one-more"]
SHEET = Worksheet(WORDS, 5)


@pytest.fixture
def rows(tmp_path, monkeypatch):
    """Three students, who each have every answer right."""
    monkeypatch.chdir(tmp_path)
    key = csv.DictReader(io.StringIO(grid.key(SHEET.variants([1, 2, 3]), None).decode()))
    return [{"student": f"s{number}"} | row for number, row in enumerate(key, 1)]


def as_text(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([rows[0], *(row.values() for row in rows)])
    return out.getvalue()


def marked(text, encoding="utf-8"):
    Path("a.csv").write_bytes(text.encode(encoding))
    marking.mark_file(SHEET, Path("a.csv"), Path("m.csv"))
    return list(csv.DictReader(Path("m.csv").read_text("utf-8-sig").splitlines()))


def own_marks(value, decimals, slip, cells):
    answer = Numbers(lambda _: value, decimals, mistakes=(Mistake("slip", "Advice.", slip),))
    problem = Problem({}, "A problem.", (Part("What?", answer, (), ()),))
    sheet = Worksheet(["k-means"], 1)
    sheet.sources[0] = lambda _: practice.set_problem(topics.load("k-means"), "own", problem)
    rows = [grid.Row(2, cell, sheet.variant(1).name, {"Q1": cell}, 0) for cell in cells]
    return [script.marks["Q1"] for script in marking.mark(sheet, rows).scripts]


def test_the_commands_write_a_grid_and_mark_it(rows, capsys):
    options = [*WORDS, "--seed", "5"]
    assert main(["worksheet", *options, "--variants", "3", "--out", "a.tex", "--key", "k.csv"]) == 0
    assert Path("k.csv").read_text().splitlines()[0] == "variant,Q1a,Q1b,Q2a,Q2b,Q3a,Q3b"
    for row, variant in zip(rows[:2], SHEET.variants([1, 2]), strict=True):
        blank = variant.problems[1].blanks[1]
        row["Q2b"] = f"{blank.wrong[1].value:.4f}"
    rows[0]["Q3a"] = "(mu + x)/2"
    Path("a.csv").write_text(as_text(rows))
    capsys.readouterr()
    assert main(["mark", *options, "--answers", "a.csv", "--out", "m.csv", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [(row["total"], row["out_of"]) for row in found["marks"]] == [(6, 8), (7, 8), (8, 8)]
    assert found["marks"][0]["slips"] == "Q2b: mean-for-sum; Q3a: plain-average"
    slips = [(row["students"], row["slip"], bool(row["advice"])) for row in found["slips"]]
    assert slips == [(2, "mean-for-sum", True), (1, "plain-average", True)]
    assert main(["mark", *options, "--answers", "a.csv", "--out", "a.csv"]) == 2
    assert Path("a.csv").read_text().startswith("student,variant,Q1a")


def test_a_later_part_earns_its_mark_from_the_students_own_error(rows):
    points = SHEET.variant(1).problems[0].problem.figure.points
    rows[0] |= {"Q1a": "1 and 2", "Q1b": str(np.mean(points[:2], axis=0))}
    rows[1] |= {"Q1a": "one and", "Q1b": "(77, 78)"}
    first, second, _ = marked(as_text(rows))
    assert (first["Q1b"], first["total"]) == ("carried", "7")
    assert (second["Q1a"], second["Q1b"]) == ("unreadable", "undecided")


@pytest.mark.parametrize(
    "cell", ["see over", "10-Mar", "2027-03-10", "3/10/2027", "#NAME?", "17?", "1, 2", "2e1"]
)
def test_what_cannot_be_judged_goes_to_a_person(rows, cell):
    rows[0]["Q2b"] = cell
    first, second, _ = marked(as_text(rows))
    assert first["Q2b"] in marking.FOR_A_PERSON and cell in first["to_check"]
    assert (first["total"], first["marks_to_check"], second["to_check"]) == ("7", "1", "")


def test_a_short_row_is_flagged_and_zeros_that_a_spreadsheet_drops_cost_nothing(rows):
    lines = as_text(rows).splitlines()
    first, *_ = marked("\n".join([lines[0], lines[1].rpartition(",")[0], "```"]))
    assert first["total"] == "6" and "fewer cells" in first["to_check"]
    assert own_marks(0.5004, 3, 2.0, ["0.5", "0,5", "0.6"]) == [
        *[marking.Mark("correct")] * 2,
        marking.Mark("unexplained"),
    ]


def test_a_slip_that_could_match_by_chance_is_only_possible():
    (found,) = own_marks(7, None, 6, ["6"])
    assert found.cause == "slip?"


def test_a_workbooks_number_has_only_the_digits_that_were_typed(monkeypatch):
    lines = [(1, ["student", "variant", "Q1"]), (2, ["s1", "1-A2B3", number_text(1.234)])]
    monkeypatch.setattr(grid, "read_grid", lambda _: Grid(lines))
    (row,) = grid._rows(grid._lines(b"", is_workbook=True))
    assert row.cells == {"Q1": "1.234"}


def test_a_blank_or_a_wrong_answer_needs_no_person(rows):
    rows[0] |= {"Q2b": "987.65", "Q3a": "", "Q3b": "-"}
    first, *_ = marked(as_text(rows))
    found = [first[name] for name in ("Q2b", "Q3a", "Q3b", "total", "to_check")]
    assert found == ["unexplained", "blank", "blank", "4", ""]


@pytest.mark.parametrize(("separator", "encoding"), [(";", "cp1252"), ("\t", "utf-16")])
def test_a_file_is_read_as_people_type_and_save_it(rows, separator, encoding):
    rows[0] |= {"student": "é7", "Q2b": rows[0]["Q2b"].replace(".", ",")}
    rows[1] |= {"variant": rows[1]["variant"].lower().replace("-", " – ")}
    rows[2] |= {"Q2b": "=" + rows[2]["Q2b"], "Q3a": "'" + rows[2]["Q3a"]}
    names = {"student": "Student ID", "variant": "Variant ", "Q2b": "2 (b)"}
    rows = [{names.get(k, k): v for k, v in reversed(row.items())} | {"Group": "B"} for row in rows]
    found = marked(f"Week 3, all groups\r\n\r\n{as_text(rows, separator)}{separator}\r\n", encoding)
    assert [(row["student"], row["total"], row["Group"]) for row in found] == [
        (student, "8", "B") for student in ("é7", "s2", "s3")
    ]


def test_rows_that_are_in_doubt_are_flagged_and_text_stays_text(rows):
    rows[0] |= {"student": "=1+1", "variant": "1"}
    rows[1] |= {"student": "s3", "variant": ""}
    shifted = ",".join((rows[2] | {"student": "s4"}).values())
    first, second, third, fourth = marked(as_text(rows) + shifted)
    assert (first["student"], first["total"]) == ("'=1+1", "8") and "no check" in first["to_check"]
    assert second["total"] == fourth["total"] == "" and "no variant" in second["to_check"]
    assert "more than one row" in third["to_check"] and "quotes" in fourth["to_check"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.replace("s2,2-", "s2,3-"), "in row 3. Others do"),
        (lambda text: text.replace("s2,2-", "s2,x-"), "Row 3 has the variant"),
        (lambda text: text.replace("Q2b", "Q2c"), "no column “Q2b”"),
        (lambda text: text.replace("Q2b", "Q2a"), "two columns"),
        (lambda text: text.replace("student", "who"), "no column “student”"),
        (lambda text: text.replace("variant", "sheet"), "“variant”"),
        (lambda text: text.splitlines()[0], "0 students"),
        (lambda text: "", "empty"),
    ],
)
def test_a_bad_file_is_refused_by_its_cause(rows, change, cause):
    with pytest.raises(InputError, match=cause):
        marked(change(as_text(rows)))
    assert not Path("m.csv").exists()


@pytest.mark.parametrize(("words", "seed"), [(WORDS, "6"), (WORDS[::-1], "5"), (WORDS[:2], "5")])
def test_another_seed_or_other_topics_are_refused(rows, capsys, words, seed):
    Path("a.csv").write_text(as_text(rows))
    assert main(["mark", *words, "--seed", seed, "--answers", "a.csv", "--out", "m.csv"]) == 2
    assert "does not match" in capsys.readouterr().err and not Path("m.csv").exists()


def test_a_huge_number_does_not_stop_the_marking():
    huge, right = own_marks((2.5, 4.0), 3, (1.0, 7.0), [f"({'9' * 400}, 7)", "(2.5, 4)"])
    assert huge.verdict not in marking.EARNING and right.verdict == "correct"
