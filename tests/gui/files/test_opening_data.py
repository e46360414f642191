"""The preview of wide tables and of messages, label and test files, and dropped arrays."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from mlchalk.gui.panels.table_preview import TablePreview
from scripts.driver import LEFT, PLAIN, wait_until

Y = np.arange(30) % 3
X = (np.random.default_rng(0).normal(size=(30, 3)) + Y[:, None]).round(2)
REVIEWS = "stars,mood,title,review\n" + "".join(
    f"{i % 5},{('glad', 'sad', 'flat')[i % 3]},film {i},it was a film of sort {i % 3} to me\n"
    for i in range(30)
)


def summary(tab):
    tab.wait_until_idle()
    preview = tab.find(TablePreview, "")
    wait_until(lambda: not preview.worker.running)
    return preview.summary.text()


def use(tab):
    summary(tab)
    tab.press("use")
    return tab.page.store.data_in(tab.page.store.now)


def drop(tab, *paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path) for path in paths])
    tab.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, PLAIN))
    tab.wait_until_idle()


@pytest.fixture
def saved(tmp_path):
    def saved(name, *columns):
        np.savetxt(tmp_path / name, np.column_stack(columns))
        return tmp_path / name

    return saved


def test_open_takes_data_and_a_few_of_many_columns_can_be_chosen(open_tab, picks, tmp_path):
    tab = open_tab("gda")
    np.savez(tmp_path / "wide.npz", X=np.random.default_rng(1).normal(size=(30, 2000)), y=Y)
    picks.append(tmp_path / "wide.npz")
    tab.command("open")
    assert "2,000 features in 3 classes" in summary(tab)
    tab.press("no-features")
    assert "Tick at least one" in summary(tab)
    tab.find(QWidget, "find-features").setText("2-3, x₁₉₉₉")
    tab.press("all-features")
    data = use(tab)
    assert (data.feature_names, data.k) == (("x₂", "x₃", "x₁₉₉₉"), 3)


def test_the_preview_transposes_and_takes_label_and_test_files(open_tab, picks, saved):
    tab, labels = open_tab("gda"), saved("y.dat", Y)
    picks += [saved("x.dat", X.T), labels, labels, saved("t.dat", X.T), labels]
    tab.command("open-data")
    tab.press("label-file")
    assert "3 rows, but y.dat has 30 labels" in summary(tab)
    for name in ("transposed", "label-file", "test"):
        tab.press(name)
        message = summary(tab)
    assert "file of test labels." in message
    tab.press("test-label-file")
    data = use(tab)
    assert data.X.tolist() == data.test.X.tolist() == X.tolist()
    assert tab.result.test_errors == tab.result.training_errors


def test_files_dropped_together_are_data_and_labels_and_a_test_file_follows(open_tab, picks, saved):
    tab = open_tab("gda")
    drop(tab, saved("y.dat", Y), saved("x.dat", X))
    data = use(tab)
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), Y.tolist())
    picks += [saved("u.dat", X[:9]), saved("v.dat", Y[:9]), saved("w.dat", X, Y + 5)]
    tab.press("test-error")
    tab.press("open-test")
    assert tab.state.points.test.y.tolist() == Y[:9].tolist()
    tab.press("open-test")
    assert "not a class" in tab.sentence
    tab.page.store.undo()
    assert tab.state.points == data


def test_dropped_arrays_are_data_or_a_run_and_doubt_is_asked_about(open_tab, tmp_path):
    tab, path = open_tab("gda"), tmp_path / "ex.npz"
    np.savez(path, X=X, y=Y)
    drop(tab, path)
    assert use(tab).d == 3
    drop(tab, path)
    tab.press("as-data")
    assert use(tab).d == 3
    drop(tab, path)
    tab.press("as-run")
    assert tab.find(QLabel, "run-verdict").text()


@pytest.mark.parametrize("topic", ["logistic", "naive-bayes"])
def test_messages_have_a_preview_that_never_advises_a_flag(open_tab, topic, tmp_path):
    tab = open_tab(topic)
    (tmp_path / "reviews.csv").write_text(REVIEWS)
    drop(tab, tmp_path / "reviews.csv")
    tab.choose("label", "title")
    assert "pick a positive class." in summary(tab)
    tab.choose("label", "mood")
    tab.choose("positive", "glad")
    corpus = use(tab)
    assert (len(corpus), corpus.is_spam.sum(), "sort" in corpus.words) == (30, 10, True)
    QApplication.clipboard().setText("spam\twin cash now\nham\tsee you soon\n" * 4)
    tab.window.imports.paste()
    assert use(tab).words == ("cash", "now", "see", "soon", "win", "you")


@pytest.mark.parametrize("topic", ["logistic", "naive-bayes"])
def test_a_corpus_takes_a_test_file(open_tab, topic, picks, tmp_path):
    tab = open_tab(topic)
    picks.append(tmp_path / "held.tsv")
    for name, count in (("sms.tsv", 5), ("held.tsv", 2)):
        (tmp_path / name).write_text("spam\twin cash now\nham\tsee you soon\n" * count)
    drop(tab, tmp_path / "sms.tsv")
    tab.command("open-test-file")
    corpus = tab.page.store.data_in(tab.page.store.now)
    assert (corpus.train_count, corpus.test_count) == (10, 4)


@pytest.mark.parametrize("topic", ["logistic", "naive-bayes"])
def test_a_tab_that_takes_messages_also_takes_a_table_and_its_test_file(
    open_tab, topic, picks, tmp_path
):
    tab, text = (
        open_tab(topic),
        "a,b,go\n" + "".join(f"{i % 2},{i % 3},{i % 5 < 2}\n" for i in range(30)),
    )
    QApplication.clipboard().setText(text)
    tab.window.imports.paste()
    assert use(tab).feature_names == ("a", "b")
    (tmp_path / "held.csv").write_text("go,b,a\ntrue,2,1\nfalse,0,0\nfalse,1,0\n")
    picks.append(tmp_path / "held.csv")
    tab.command("open-test-file")
    test = tab.page.store.data_in(tab.page.store.now).test
    assert (test.X.tolist(), test.y.tolist()) == ([[1, 2], [0, 0], [0, 1]], [1, -1, -1])
    assert tab.result.test_errors <= 3


def test_the_preview_can_overrule_whether_a_table_is_of_messages(open_tab):
    tab = open_tab("naive-bayes")
    rows = "".join(f"{('very wet', 'quite dry')[i % 2]},{'ab'[i % 3 > 0]}\n" for i in range(12))
    QApplication.clipboard().setText(f"sky,go\n{rows}")
    tab.window.imports.paste()
    assert use(tab).categories == (("quite dry", "very wet"),)
    tab.window.imports.paste()
    summary(tab)
    tab.press("messages")
    assert use(tab).words == ("dry", "quite", "very", "wet")


def test_a_tab_that_takes_pictures_tells_one_from_a_table(open_tab, saved, tmp_path):
    tab = open_tab("k-means")
    Image.fromarray(np.arange(48, dtype=np.uint8).reshape(4, 4, 3)).save(tmp_path / "tile.png")
    drop(tab, tmp_path / "tile.png")
    assert tab.state.picture.pixels.shape == (4, 4, 3)
    drop(tab, saved("x.dat", X))
    assert (use(tab).X.tolist(), tab.state.picture) == (X.tolist(), None)
