"""Corpora from folders, zips and tables, their limits, and their saved form."""

import base64
import csv
import json
import tracemalloc
import zipfile
import zlib
from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Cancelled, Monitor
from mlchalk.engine.data import archive
from mlchalk.engine.data.corpus import bag_of_words
from mlchalk.engine.data.corpus.bag_of_words import Corpus, Message, count_words
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.data.corpus.synthetic import synthetic
from mlchalk.engine.output import table_formats

KIND = CorpusKind()
COURSE = {
    "data/spam/dic.dat": "free\nlunch\nprize\ncafé\n",
    "data/spam/train/spam/1.txt": "free,free? Free prize. zebra",
    "data/spam/train/ham/2.txt": "lunch at the café? très bien, à bientôt",
    "data/spam/test/spam/3.txt": "prize! prize",
    "data/spam/test/ham/4.txt": "free\r\nlunch",
}
ROWS = [("spam", f"Win a prize, number {i} of many") for i in range(10)]
ROWS += [("ham", f"Lunch at {i}; see you in room{i}") for i in range(15)]


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def folder(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(as_bytes(content))
    return root


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return path


def table(path, rows, encoding="utf-8", **style):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **style).writerows(rows)
    return path


def load(path, **columns):
    return KIND.load(path, Columns(**columns))


def reopened(value):
    return KIND.parse(json.loads(json.dumps(KIND.dump(value))))


@pytest.fixture
def course(tmp_path):
    return load(zipped(tmp_path / "course.zip", COURSE))


def test_the_courses_layout_inside_a_folder_called_spam(course):
    assert course.words == ("free", "lunch", "prize", "café")
    assert course.is_spam.tolist() == [False, True, False, True]
    counts = [[0, 1, 0, 1], [2, 0, 1, 0], [1, 1, 0, 0], [0, 0, 1, 0]]
    assert course.matrix().toarray().tolist() == counts
    assert (course.train_count, course.notes) == (2, ())


def test_the_homeworks_bag_of_words():
    text = (
        "hey, i have a better offer for you, offer. better than all other spam filters. "
        "Do you like accepting offer?"
    )
    words = ["add", "better", "email", "filters", "hey", "offer", "like", "spam", "special"]
    made = Corpus.of("two", [Message(text, True), Message("", False)], words)
    assert made.matrix().toarray()[0].tolist() == [0, 2, 0, 1, 1, 3, 1, 1, 0]


@given(st.lists(st.text("abA.,?! \n\té", max_size=30), min_size=1, max_size=8))
def test_counts_agree_with_scikit_learn(texts):
    words = ["a", "b", "ab", "A", "é", "a!"]
    counter = CountVectorizer(vocabulary=words, token_pattern=r"[^\s.,?]+", lowercase=False)
    lengths, columns, values = count_words(texts * 30, words)
    ours = np.zeros((len(lengths), len(words)))
    ours[np.repeat(np.arange(len(lengths)), lengths), columns] = values
    assert np.array_equal(ours, counter.transform(texts * 30).toarray())


def test_spelling_litter_and_packing_change_nothing(tmp_path, course):
    files = {
        name.upper().replace("DIC", "VOCAB").replace(".TXT", ".txt"): text.encode("cp1252")
        for name, text in COURSE.items()
    }
    files["DATA/SPAM/VOCAB.DAT"] = "free\r\nlunch\r\nprize\r\ncafé".encode("utf-8-sig")
    for litter in (".DS_Store", "Thumbs.db", "desktop.ini", "._1.txt"):
        files[f"DATA/SPAM/TRAIN/SPAM/{litter}"] = "free"
    files["DATA/SPAM/TRAIN/HAM/2.txt"] = normalize("NFD", COURSE["data/spam/train/ham/2.txt"])
    files["__MACOSX/DATA/SPAM/TRAIN/SPAM/1.txt"] = "free"
    root = folder(tmp_path / "test", files)
    windows = {name.replace("/", "\\"): text for name, text in files.items()}
    for path in (root, root / "DATA/SPAM/VOCAB.DAT", zipped(tmp_path / "w.zip", windows)):
        assert load(path) == course
        assert load(path).notes == ()


def test_files_outside_the_split_are_passed_over_aloud(tmp_path, course):
    extra = {"data/spam/about.txt": "free", "data/spam/valid/ham/5.txt": "lunch"}
    loaded = load(zipped(tmp_path / "more.zip", COURSE | extra))
    assert loaded == course
    assert "“about.txt” and 1 other file passed over" in KIND.text(loaded)


def test_a_split_and_a_dictionary_are_built_from_the_training_part_only(tmp_path):
    files = {f"{label}/{i}.txt": text for i, (label, text) in enumerate(ROWS)}
    loaded = load(folder(tmp_path / "plain", files))
    assert loaded.is_spam[loaded.train_count :].tolist() == [False] * 3 + [True] * 2
    seen = {t for m in loaded.messages if not m.is_test for t in bag_of_words.lower_tokens(m.text)}
    assert set(loaded.words) == seen
    assert sum(word.startswith("room") for word in loaded.words) == 12
    assert loaded.matrix()[:, [loaded.words.index("win")]].sum() == 10
    assert "split made here" in KIND.text(loaded) and "dictionary made here" in KIND.text(loaded)
    assert load(zipped(tmp_path / "plain.zip", files)) == loaded


def test_tables_as_people_save_them(tmp_path):
    clean = load(table(tmp_path / "clean.csv", [("label", "text"), *ROWS]))
    assert (len(clean), clean.is_spam.sum()) == (25, 10)
    coded = [(i, text, int(label == "spam")) for i, (label, text) in enumerate(ROWS)]
    tabs = "".join(f"{label}\t{text}\n" for label, text in ROWS)
    for path in (
        table(tmp_path / "a.csv", [(text, label.title()) for label, text in ROWS], delimiter=";"),
        table(tmp_path / "b.txt", ROWS, "utf-16", delimiter="\t"),
        table(tmp_path / "c.csv", [("", "message", "class"), *coded]),
        table(tmp_path / "d.csv", [(k.replace("ham", "valid"), text) for k, text in ROWS]),
        table(tmp_path / "f.csv", [(*row, "", "") for row in [("v1", "v2"), *ROWS]], "cp1252"),
        zipped(tmp_path / "e.zip", {"Messages": tabs, "readme": "About\tthis"}),
    ):
        assert load(path) == clean, path.name


def test_columns_can_be_chosen_and_are_remembered_for_relinking(tmp_path):
    rows = [("kind", "subject", "body"), *((k, f"s{i}", text) for i, (k, text) in enumerate(ROWS))]
    path = table(tmp_path / "wide.csv", [*rows, ("", "s", "no label"), ("ham", "", "")])
    assert "not used: “subject”; 2 rows left out" in KIND.text(load(path))
    chosen = load(path, features=("subject", "3"), label="kind", positive="ham")
    assert chosen.is_spam.sum() == 15 and "“ham” is the positive class" in KIND.text(chosen)
    assert all(message.text.startswith("s") for message in chosen.messages)
    assert KIND.relinked(reopened(chosen), path).messages == chosen.messages


def test_a_given_split_is_kept(tmp_path, course):
    pair = {"train.csv": ROWS[5:20], "test.csv": ROWS[:5] + ROWS[20:]}
    for name, rows in pair.items():
        table(tmp_path / name, rows)
    loaded = load(zipped(tmp_path / "pair.zip", {n: (tmp_path / n).read_bytes() for n in pair}))
    assert (loaded.train_count, loaded.test_count) == (15, 10)
    (tmp_path / "exported.csv").write_text(table_formats.delimited(KIND.table(loaded)), "utf-8")
    again = load(tmp_path / "exported.csv")
    assert np.array_equal(again.matrix().toarray(), loaded.matrix().toarray())


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "is empty"),
        ({"spam/1.txt": "free", "spam/2.txt": "prize"}, "no ham"),
        ({"spam/1.txt": "", "ham/2.txt": " "}, "hold no words"),
        ({"a.txt": "free", "b.txt": "lunch"}, "no spam or ham folder"),
        (COURSE | {"data/spam/dic.dat": "\n"}, "dic.dat has 0 words"),
        (COURSE | {"other/dic.dat": "zebra"}, "several different files"),
        ({"t.csv": "x,y,label\n1,2,0\n3,4,1\n5,6,1\n"}, "a column of text"),
        ({"t.csv": "island,sex\n" + "Dream,male\nBiscoe,female\n" * 5}, "a column of text"),
        ({"t.csv": "label,text\n" + "ham,see you\n" * 9}, "no spam"),
        ({"t.csv": "k,text\n" + "ham,see you\nspam,win it\n" * 5 + "spma,oops\n"}, "row 12.*spma"),
    ],
)
def test_a_corpus_that_cannot_be_used_says_why(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        load(zipped(tmp_path / "bad.zip", files))


def test_missing_and_damaged_files_say_so(tmp_path):
    whole = zipped(tmp_path / "whole.zip", COURSE, zipfile.ZIP_STORED).read_bytes()
    folder(tmp_path, {"cut.zip": whole[:200], "changed.zip": whole.replace(b"zebra", b"zebro")})
    for name, cause in (("none.zip", "no such"), ("cut.zip", "damaged"), ("changed.zip", "1.txt")):
        with pytest.raises(InputError, match=cause):
            load(tmp_path / name)


@pytest.mark.parametrize(
    ("module", "limit"),
    [(bag_of_words, "MAX_MESSAGES"), (archive, "MAX_FILES"), (archive, "MAX_UNPACKED")],
)
def test_past_a_limit_nothing_is_read(tmp_path, monkeypatch, module, limit):
    paths = zipped(tmp_path / "big.zip", COURSE), folder(tmp_path / "big", COURSE)
    monkeypatch.setattr(module, limit, 3)
    for reader in ("_unpack", "_read_file"):
        monkeypatch.setattr(archive, reader, lambda *_: pytest.fail("a file was read"))
    for path in paths:
        with pytest.raises(InputError, match="limit"):
            load(path)


def test_loading_reports_progress_and_can_be_cancelled(tmp_path):
    path, monitor = zipped(tmp_path / "course.zip", COURSE), Monitor()
    with monitor.watching():
        load(path)
    assert monitor.fraction is not None
    with Monitor(cancelled=True).watching(), pytest.raises(Cancelled):
        load(path)


def test_the_saved_form_has_counts_but_no_text_or_path(tmp_path, course):
    written, again = json.dumps(KIND.dump(course)), reopened(course)
    assert "zebra" not in written and tmp_path.name not in written and "1.txt" not in written
    assert again == course and course.has_texts and not again.has_texts
    assert KIND.relinked(again, folder(tmp_path / "moved", COURSE)).messages == course.messages
    edited = COURSE | {"data/spam/train/spam/1.txt": "free free prize"}
    with pytest.raises(InputError, match="not hold the same messages"):
        KIND.relinked(again, zipped(tmp_path / "edited.zip", edited))


def packed(*numbers):
    return base64.b64encode(zlib.compress(np.array(numbers, "<i4").tobytes())).decode()


@pytest.mark.parametrize(
    "damage",
    [
        {"labels": "0121"},
        {"labels": "0001"},
        {"labels": "01010"},
        {"train_count": 5},
        {"words": ["free", "free", "prize", "x"]},
        {"words": ["free", "lunch"]},
        {"words": ["a", "b", "c", "\ud800"]},
        {"fingerprint": "abc"},
        {"counts": "not base64"},
        {"counts": packed(1, 0, 0, 0, 2, 0)},
        {"counts": packed(2, 0, 0, 0, 1, 1, 1, 1)},
        {"counts": packed(1, -1, 0, 0)},
        {"counts": packed(0, 0, 0, 0, 7)},
    ],
    ids=repr,
)
def test_a_damaged_corpus_is_refused(course, damage):
    with pytest.raises(InputError, match="damaged"):
        KIND.parse(KIND.dump(course) | damage)


def test_no_entry_may_be_missing_or_of_another_type(course):
    good = KIND.dump(course)
    for key in good:
        for bad in ({k: v for k, v in good.items() if k != key}, good | {key: [[{}]]}):
            with pytest.raises(InputError, match="damaged"):
                KIND.parse(bad)


def test_synthetic_emails_follow_their_seed_and_reopen_with_their_texts():
    made = synthetic(7)
    assert synthetic.__wrapped__(7) == made != synthetic(8)
    assert reopened(made).messages == made.messages
    assert 0.2 < made.is_spam.mean() < 0.35


def test_saved_synthetic_emails_do_not_depend_on_the_generator():
    made = synthetic(7)
    opened = KIND.parse(KIND.dump(made) | {"seed": 8})
    assert opened == made
    assert opened.messages == made.messages
    with pytest.raises(InputError, match="texts do not fit"):
        KIND.parse(KIND.dump(made) | {"texts": KIND.dump(synthetic(8))["texts"]})


def test_a_label_means_the_same_in_a_pair_of_tables(tmp_path):
    (tmp_path / "train.csv").write_text("label,text\n" + "no,see you soon\nyes,win a prize\n" * 4)
    (tmp_path / "test.csv").write_text("label,text\n" + "no,see you at lunch\n" * 4)
    loaded = KIND.load(tmp_path, Columns())
    assert loaded.train_count == 8 and not loaded.is_spam[8:].any()


def test_a_blank_cell_in_the_split_is_named(tmp_path):
    rows = "train,ham,see you soon\ntest,spam,win a prize\n" * 4
    (tmp_path / "mail.csv").write_text(f"set,label,text\n{rows},ham,see you\n")
    with pytest.raises(InputError, match=r"row 10.*neither train nor test"):
        KIND.load(tmp_path / "mail.csv", Columns())


def texts_of(path, lines):
    path.write_text("\n".join(lines), "utf-8")
    return sorted(message.text for message in load(path).messages)


@pytest.mark.parametrize(
    "line", ["{label},{text}", "{text},{label}", "{i},{label},{text}", "{label};{text}"]
)
@pytest.mark.parametrize("closed_in", [None, 5, 6, 19])
def test_a_stray_quote_swallows_no_row(tmp_path, line, closed_in):
    texts = [f"see you in room {i}" for i in range(20)]
    texts[4] = '"hello there'
    if closed_in:
        texts[closed_in] = 'the screen is 24"'
    lines = [
        line.format(i=i, label=("ham", "spam")[i % 2], text=text) for i, text in enumerate(texts)
    ]
    assert texts_of(tmp_path / "m.csv", lines) == sorted(texts)


def test_a_stray_quote_leaves_properly_quoted_messages_whole(tmp_path):
    rows = [*ROWS, ("ham", "Dear all,\n\nlunch, as usual.\nThanks, Jo"), ("spam", "Win\nnow")]
    path = table(tmp_path / "m.csv", rows)
    lines = ['ham,"oh no', *path.read_text().splitlines()]
    assert texts_of(path, lines) == sorted(['"oh no', *(text for _, text in rows)])


@pytest.mark.parametrize(
    "header", [["v1,v2,,,"], ["v1,v2,Unnamed: 2,Unnamed: 3"], ["label,text"], []]
)
@pytest.mark.parametrize("spilling", [1, 8, 18])
def test_text_that_spills_into_further_columns_is_rejoined(tmp_path, header, spilling):
    texts = [
        f"see you in room {i}" + (", or later, maybe" if i >= 20 - spilling else "")
        for i in range(20)
    ]
    lines = [f"{('ham', 'spam')[i % 2]},{text}" for i, text in enumerate(texts)]
    assert texts_of(tmp_path / "m.csv", [*header, *lines]) == sorted(texts)


@pytest.mark.parametrize("labels", [("ham", "spam"), ("0", "1")])
@pytest.mark.parametrize("header", [["# exported today, by hand", "text,label"], []])
def test_a_message_may_start_like_a_comment_or_a_total(tmp_path, labels, header):
    texts = ["#win a prize", *(f"see you in room {i}" for i in range(12)), "% off now", "Total"]
    lines = [f"{text},{labels[i % 2]}" for i, text in enumerate(texts)]
    assert texts_of(tmp_path / "m.csv", [*header, *lines]) == sorted(texts)


def test_long_messages_are_counted_a_few_at_a_time():
    texts = ["ab cd " * 40_000] * 30
    tracemalloc.start()
    counts = count_words(texts, ["ab", "cd"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert counts.values.tolist() == [40_000] * 60
    assert peak < 2 * sum(map(len, texts))


@pytest.mark.parametrize("header", [["text,label"], []])
def test_text_that_spills_before_its_label_is_rejoined(tmp_path, header):
    texts = [f"see you in room {i}" + ", or later" * (i % 3) for i in range(1, 21)]
    lines = [f"{text},{('ham', 'spam')[i % 2]}" for i, text in enumerate(texts)]
    assert texts_of(tmp_path / "m.csv", [*header, *lines]) == sorted(texts)


@pytest.mark.parametrize("labels", [("NA", "EU"), ("#ham", "#spam")])
def test_a_label_may_look_missing_or_like_a_comment(tmp_path, labels):
    texts = [f"see you in room {i}" for i in range(20)]
    lines = [f"{labels[i % 4 > 0]},{text}" for i, text in enumerate(texts)]
    assert texts_of(tmp_path / "m.csv", ["label,text", *lines]) == sorted(texts)


def test_merged_labels_beside_messages_are_named(tmp_path):
    lines = [f"{({0: 'ham', 10: 'spam'}).get(i, '')},see you in room {i % 5}" for i in range(20)]
    with pytest.raises(InputError, match="merged"):
        texts_of(tmp_path / "m.csv", ["label,text", *lines])
