import csv
import io
import shutil
import subprocess
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlchalk.engine import topics
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.output import table_formats

WORDS = ["=1+1", "+cmd", "-x", "@sum", "a_b", "50%", "#1", "x|y", "\\input{f}", "<b>"]
TABLE = Table("Words", ("=name", "weight"), [(word, -0.5) for word in WORDS])


def test_a_spreadsheet_gets_words_as_text_and_numbers_as_numbers():
    header, *rows = csv.reader(io.StringIO(table_formats.delimited(TABLE)))
    assert header[0] == "'=name"
    assert [row[0] for row in rows[:5]] == ["'=1+1", "'+cmd", "'-x", "'@sum", "a_b"]
    assert {row[1] for row in rows} == {"-0.5"}
    assert table_formats.delimited(Table("", ("p",), [(Fraction(1, 4),)])) == "p\n0.25\n"


def test_latex_and_markdown_escape_their_own_signs():
    latex, markdown = table_formats.latex(TABLE), table_formats.markdown(TABLE)
    assert all(text in latex for text in (r"a\_b", r"50\%", r"\#1", r"\textbackslash{}input\{f\}"))
    assert all(text in markdown for text in (r"a\_b", r"\#1", r"x\|y", r"\<b\>"))


def test_latex_spells_out_the_courses_symbols():
    assert table_formats.latex(Table("", ("‖w‖² at η₁",), [(1.5e-9,)])).isascii()


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_csv_keeps_every_digit(value):
    assert float(table_formats.delimited(Table("", ("x",), [(value,)])).split()[1]) == value


def test_a_large_latex_table_goes_on_with_its_heading_and_first_column():
    header = ["row", *(f"c{x}" for x in range(20))]
    rows = [[f"r{y}", *(f"{y}-{x}" for x in range(20))] for y in range(100)]
    pieces = table_formats.latex(Table("", header, rows)).split("\\begin{tabular}")[1:]
    lines = [[line.strip(" \\").split(" & ") for line in each.splitlines()] for each in pieces]
    assert all(each[1][0] == "row" and len(each) < 50 and len(each[1]) < 12 for each in lines)
    cells = [cell for each in lines for line in each[3:] for cell in line[1:]]
    assert sorted(cells) == sorted(cell for row in rows for cell in row[1:])


def built_in_tables(name):
    topic = topics.load(name)
    for example in topic.examples:
        result = topic.result(topic.start(example.name)).compute_fast()
        for table in topic.all_tables(result, Focus.on(result)):
            yield Table(table.title, table.header, table.rows[:12], table.digits)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="compiles with pdflatex")
@pytest.mark.parametrize("name", topics.CATALOGUE)
def test_every_table_of_every_example_compiles_as_latex_and_fits_the_page(name, tmp_path):
    body = "\n".join(dict.fromkeys(map(table_formats.latex, [*built_in_tables(name), TABLE])))
    source = f"\\documentclass{{article}}\\begin{{document}}\n{body}\\end{{document}}"
    (tmp_path / "t.tex").write_text(source, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "t.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert not [line for line in run.stdout.splitlines() if line.startswith(("!", "Overfull"))]
    assert run.returncode == 0
