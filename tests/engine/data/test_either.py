import zipfile

import pytest

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.data.source import Source
from mlchalk.engine.data.table.sheet import parse_sheet


def table(header, row):
    return "\n".join([header, *(row(i) for i in range(12))])


NUMBERS = table("a,b,y", lambda i: f"{i / 7:.3f},{i * i},{i % 2}")
MESSAGES = table("text,y,length", lambda i: f"ring me on {i} today,{i % 2},{i}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (NUMBERS, False),
        (table("a,b,y", lambda i: f"{i},{i * i},{('spam', 'ham')[i % 2]}"), False),
        (table("name,age,y", lambda i: f"Ada Byron{i},{20 + i},{i % 2}"), False),
        (table("sky,wind,y", lambda i: f"{('light rain', 'sun')[i % 2]},weak,{i % 2}"), False),
        (MESSAGES, True),
        (table("y,text", lambda i: f"{('spam', 'ham')[i % 2]},word{i}"), True),
    ],
)
def test_a_table_is_a_corpus_only_if_its_examples_are_texts(tmp_path, text, expected):
    (tmp_path / "t.csv").write_text(text)
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("t.csv", text)
    assert [Source(tmp_path / name).is_corpus(Columns()) for name in ("t.csv", "t.zip")] == [
        expected
    ] * 2


def test_the_chosen_features_decide(tmp_path):
    (tmp_path / "t.csv").write_text(MESSAGES)
    assert Source(tmp_path / "t.csv").is_corpus(Columns(("text",)))
    assert not Source(tmp_path / "t.csv").is_corpus(Columns(("length",), "y"))


def test_folders_of_spam_and_ham_are_a_corpus_whatever_the_messages_say(tmp_path):
    (tmp_path / "Spam").mkdir()
    (tmp_path / "Spam" / "1.txt").write_text(NUMBERS)
    assert Source(tmp_path).is_corpus(Columns())


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("words", ["call {} now", "offer {}", "w{0} {0} 7 {0}"])
def test_messages_of_one_length_with_a_number_are_not_aligned_columns(separator, order, words):
    rows = [[("ham", "spam")[i % 2], words.format(i)][::order] for i in range(40)]
    source = Source("\n".join(map(separator.join, [["label", "text"][::order], *rows])))
    assert source.is_corpus(Columns())
    assert list(source.read(CorpusKind(), Columns()).sheet.rows) == rows


@pytest.mark.parametrize("row", ["{0},5 7 8 9 red", "Ada{0},B {0} 7", "{0} 7 8\t1"])
def test_aligned_columns_may_hold_a_comma_or_a_tab(row):
    lines = [row.format(i) for i in range(40)]
    sheet = parse_sheet("\n".join(lines).encode(), "t")
    assert list(sheet.rows) == [line.split() for line in lines]
