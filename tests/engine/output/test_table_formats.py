import csv
import io
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from mlchalk.engine.core.tables import Table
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
