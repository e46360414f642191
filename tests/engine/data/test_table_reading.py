import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.data.table.formats import sheet_of
from mlchalk.engine.data.table.sheet import parse_sheet
from mlchalk.engine.output import table_formats
from scripts.download.samples import workbook

XY = [[1.593, 3750.5], [-0.124, 1200], [0.21, 980.25], [12.471, 15000], [1.5, -2300], [0.667, 41]]
LABELS = [1, 1, -1, -1, 1, -1]
FRAME = pd.DataFrame(XY, columns=["größe", "body mass"]).assign(
    kind=["spam" if y > 0 else "ham" for y in LABELS]
)
CLEAN = FRAME.to_csv(index=False)


def read(data, mode="classes", **columns):
    sheet = sheet_of(data.encode() if isinstance(data, str) else data, "t.csv")
    return DatasetKind(mode).from_sheet(sheet, Columns(**columns))


def by_numpy(**options):
    out = io.StringIO()
    np.savetxt(out, np.column_stack([XY, LABELS]), **options)
    return out.getvalue()


SAVED_AS = {
    "pandas, with its index": FRAME.to_csv(),
    "pandas, with no names": FRAME.set_axis(range(3), axis=1).to_csv(index=False),
    "pandas, printed": FRAME.to_string(),
    "Markdown": "| a | b | c |\n|---|---|---|\n"
    + "".join(f"| {x} | {y} | {c} |\n" for (x, y), c in zip(XY, LABELS, strict=True)),
    "Excel in Germany": FRAME.to_csv(
        index=False, sep=";", decimal=",", lineterminator="\r\n"
    ).encode("cp1252"),
    "Excel's Unicode text": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "Excel, with a title": ("Lab 3,,\n,,\n" + CLEAN + ",,\nMeasured in May,,\n").encode(
        "utf-8-sig"
    ),
    "a hint line": "sep=|\n" + FRAME.to_csv(index=False, sep="|"),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "grouped thousands": CLEAN.replace("3750.5", '"3,750.5"').replace("1200.0", '"1,200"'),
    "R's write.table": FRAME.set_axis(list("abcdef")).to_csv(sep=" ", quoting=2, index_label=False),
    "numpy": by_numpy(),
    "numpy, with a header": by_numpy(delimiter=",", header="made by a script\na,b,c"),
    "no header": CLEAN.partition("\n")[2],
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "empty columns": "".join(f",{line.replace(',', ',,', 1)},\n" for line in CLEAN.splitlines()),
    "a row of totals": CLEAN + "16.3,18571.75,Total\n",
    "a row of units": CLEAN.replace("body mass", "mass").replace("\n", "\ncm,g,\n", 1),
    "a year for a title": "2024\n" + CLEAN + "n = 6\n",
    "numpy, printed": np.array2string(np.column_stack([XY, LABELS]), precision=6),
    "mixed case": CLEAN.replace("spam", " SPAM ", 1),
    "LIBSVM": "".join(f"{c:+d} 1:{x} 2:{y}\n" for (x, y), c in zip(XY, LABELS, strict=True)),
    "a workbook": workbook(
        [(1, ["Lab 3"]), *enumerate([list(FRAME), *FRAME.to_numpy().tolist()], 3)]
    ),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_clean_result(form):
    points = read(SAVED_AS[form])
    assert (points.xy.tolist(), points.y.tolist()) == (XY, LABELS)


@given(
    st.lists(
        st.tuples(*[st.integers(-(10**7), 10**7).map(lambda n: n / 1000)] * 2),
        min_size=3,
        max_size=12,
    ),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", "."), (" ", "."), ("|", ".")]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.booleans(),
    st.booleans(),
)
def test_whatever_pandas_writes_is_read_back_exactly(rows, marks, encoding, index, header):
    frame = pd.DataFrame(rows, columns=["é", "b"]).assign(c=np.resize(["no", "yes"], len(rows)))
    text = frame.to_csv(sep=marks[0], decimal=marks[1], index=index, header=header)
    points = read(text.encode(encoding))
    assert points.xy.tolist() == [list(row) for row in rows]
    assert points.classes == ("no", "yes")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("0.21", "0.2.1"), ["row 4", "0.2.1"]),
        (CLEAN.replace("1.593", "1.5.93").partition("\n")[2], ["row 1", "1.5.93"]),
        (CLEAN.replace("0.21", "0,21"), ["row 4", "4 cells"]),
        (CLEAN.replace("-2300.0,spam", "-2300.0,spma"), ["row 6", "spma"]),
        ("a\tb\tc\n1,250\t2\t0\n3,500\t4\t1\n", ["1,250", "ambiguous"]),
        ("a;b;c\n0,25;2;0\n1.593;4;1\n", ["1.593", "ambiguous"]),
        (CLEAN.replace("0.21", "1e300"), ["1e300", "limit"]),
        ("x;y;c\n1;1.200;0\n2;950;1\n", ["1.200", "ambiguous"]),
        ("x\n1,5\n2,5\n3,7\n", ["decimal commas"]),
        (CLEAN + CLEAN, ["row 8", "header"]),
        ("a,b,c\n", ["empty"]),
        ("a,b\n'',''\n", ["empty"]),
        ("\n \n", ["empty"]),
        ("a line of prose", ["empty", "a line of prose"]),
        ("# a remark\n", ["empty", "comments"]),
        (
            "a,b,c\n" + "".join(f"{i},1.5,{c.strip()}\n" for i, c in enumerate("x  y  x  ")),
            ["merged"],
        ),
        (FRAME.to_json(orient="records"), ["JSON", "not a table"]),
        (FRAME.to_html(), ["HTML", "not a table"]),
        (r"{\rtf1\ansi a,b,c\par 1,2,3\par}", ["rich text", "not a table"]),
        ("%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\n", ["PDF", "not a table"]),
        ("a,b,c\n" + "1,2,0\n" * 20_001, ["20,000"]),
        ("a,b,c\n" + "1,2,0\n" * 200_000, ["100,000"]),
        (b"PK\x03\x04 broken", ["damaged"]),
        (workbook([(1, [1, 2, 3]), (1_048_576, [1, 2, 3])]), ["limit"]),
        ("1 999999999:1\n-1 1:2\n", ["limit"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_slip_or_an_ambiguity_is_named(text, words):
    with pytest.raises(InputError) as refusal:
        read(text)
    assert all(word in str(refusal.value) for word in words), refusal.value


def test_missing_values_are_left_out_and_counted():
    points = read(CLEAN.replace("0.21", "NA").replace("41.0", "?").replace("1200.0", ""))
    assert len(points) == 3
    assert "3 rows left out" in points.origin


def test_columns_go_by_name_or_number_and_one_class_stands_against_the_rest():
    points = read(
        "k,a,b,c\nx,1,2,3\ny,4,5,6\nz,7,8,9\n", features=("C", "2"), label="k", positive="Y"
    )
    assert (points.xy.tolist(), points.y.tolist()) == ([[3, 1], [6, 4], [9, 7]], [-1, 1, -1])


def test_the_larger_number_is_the_positive_class():
    assert read("1,2,10\n3,4,9\n5,6,10.0\n").y.tolist() == [1, -1, 1]


def test_a_short_table_of_words_keeps_its_first_row():
    assert len(parse_sheet(b"yes,no,spam\nno,no,ham\nyes,yes,spam\n", "t").rows) == 3


def test_stray_quotes_in_messages_swallow_nothing():
    text = 'ham\t"Wait, he said\nspam\tWin "now"\nham\tSo long"\nham\t#1 fan\nspam\tOk\n'
    assert parse_sheet(text.encode(), "sms").column(0) == ["ham", "spam", "ham", "ham", "spam"]


@pytest.mark.parametrize("minus", ["-", "−", "–"])
def test_plus_is_the_positive_class_and_that_is_said(minus):
    points = read(f"a,b,c\n1,2,+\n3,4,{minus}\n5,6,+\n")
    assert points.y.tolist() == [1, -1, 1]
    assert "positive class is “+”" in DatasetKind("classes").text(points)
    assert read(table_formats.delimited(DatasetKind("classes").table(points))).classes[1] == "+"


def test_a_row_of_signs_is_data_and_a_ruled_line_is_not():
    sheet = parse_sheet(b"a,b,c\n---,---,---\n+,-,+\n-,-,-\n+,+,-\n-,+,+\n+,-,-\n+,+,+\n", "t.csv")
    assert len(sheet.rows) == 6


@pytest.mark.parametrize("value", [0.1, 1 / 3, 1e11 + 0.1, 0, -7])
def test_a_constant_column_standardises_to_zero(value):
    X = read("".join(f"{value!r},{i},{i % 2}\n" for i in range(3))).standardised().X
    assert X[:, 0].tolist() == [0, 0, 0] and X[:, 1].std() == pytest.approx(1)


@given(st.lists(st.text("αβγ√∑±≤°µéñü日本€", min_size=1, max_size=3), min_size=3, max_size=3))
def test_valid_utf8_is_always_read_as_utf8(names):
    text = ",".join(names) + "\n−1,2,a\n3,−4,b\n"
    assert parse_sheet(text.encode(), "t.csv").header == tuple(names)


@pytest.mark.parametrize(
    "data", [bytes(range(256)) * 3, CLEAN.encode("utf-16-le"), b"\x89PNG\r\n\x1a\n\0\0"]
)
def test_a_file_that_is_not_text_is_not_called_empty(data):
    with pytest.raises(InputError, match="not a table"):
        read(data)


@pytest.mark.parametrize(
    ("labels", "positive", "wanted"),
    [
        ("NA EU NA EU", None, [1, -1, 1, -1]),
        ("NA Europe NA Europe", None, [1, -1, 1, -1]),
        ("NA EU AS EU", "EU", [-1, 1, -1, 1]),
        ("NA Europe Asia Asia", "NA", [1, -1, -1, -1]),
        ("NA male female male", None, [1, -1, 1]),
        ("NA 1 0 1", None, [1, -1, 1]),
    ],
)
def test_na_is_a_class_where_it_cannot_mean_missing(labels, positive, wanted):
    text = "a,b,c\n" + "".join(f"{i},1.5,{label}\n" for i, label in enumerate(labels.split(), 5))
    assert read(text, positive=positive).y.tolist() == wanted


def test_a_merged_label_applies_to_all_its_rows():
    rows = [("a", "b", "c"), (1, 2, "x"), (3, 4), (5, 6), (7, 8, "y"), (9, 1)]
    assert read(workbook(enumerate(rows, 1), ["D2:D4", "D5:D6"])).y.tolist() == [-1, -1, -1, 1, 1]
    with pytest.raises(InputError, match="merged"):
        read("a,b,c\n1,2,x\n3,4,\n5,6,\n7,8,y\n9,1,\n", label="c")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_alone_is_an_empty_file(encoding):
    with pytest.raises(InputError, match=r"it is empty\.$"):
        read("\ufeff".encode(encoding))


@pytest.mark.parametrize("pair", ["-ve +ve", "ER- ER+", "(−) (+)", "— +", "-- ++"])
def test_a_plus_sign_anywhere_makes_the_positive_class(pair):
    minus, plus = pair.split()
    assert read(f"a,b,c\n1,2,{plus}\n3,4,{minus}\n5,6,{plus}\n").classes == (minus, plus)


@pytest.mark.parametrize("name", ["N/A", "?", "nan"])
def test_any_word_for_missing_can_be_named_as_the_positive_class_and_exported(name):
    points = read(f"a,b,c\n1,2,{name}\n3,4,x\n5,6,{name}\n", positive=name)
    again = read(table_formats.delimited(DatasetKind("classes").table(points)))
    assert points.y.tolist() == again.y.tolist() == [1, -1, 1]


def test_a_class_that_was_left_out_is_traced_to_its_rows():
    with pytest.raises(InputError, match="2 rows left out for missing values"):
        read("a,b,c\n1,2,N/A\n3,4,x\n5,6,N/A\n").require_every_class()


def test_a_named_column_with_nothing_in_it_is_said():
    assert "nothing under “y”" in read("t,x,y\n1,2.5,\n2,3.5,\n", "values").origin


def test_a_table_pasted_with_its_markdown_fence_is_read():
    assert read(f"```csv\n{CLEAN}```\n").xy.tolist() == XY


def test_a_workbook_whose_sheet_cannot_be_unpacked_is_called_damaged():
    data = bytearray(workbook([(1, [1, 2, 3]), (2, [4, 5, 6])]))
    name = b"xl/worksheets/s.xml"
    data[data.index(name) + len(name)] = 0xFF  # no block of a deflated stream starts so
    with pytest.raises(InputError, match="damaged"):
        sheet_of(bytes(data), "a.xlsx")
