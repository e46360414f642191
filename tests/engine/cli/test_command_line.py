import errno
import io
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from main import main
from mlchalk.engine import topics
from mlchalk.engine.grading import practice
from mlchalk.engine.output.table_formats import plain_json
from mlchalk.gui.app import system_libraries
from mlchalk.gui.files.archive import Archive

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="reads PDFs with poppler")


@pytest.fixture
def run(capsys, qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def ran(*words, code=0):
        status, said = main(words), capsys.readouterr()
        assert status == code, said.err
        return said.err if code else json.loads(said.out) if "--json" in words else said.out

    return ran


def text_of(pdf):
    return " ".join(subprocess.check_output(["pdftotext", pdf, "-"], encoding="utf-8").split())


def test_topics_lists_what_is_declared(run):
    assert all(name in run("topics") for name in topics.CATALOGUE)
    assert all(word in run("topics", "gda") for word in ("shared_covariance", "ellipse", "means"))


@pytest.mark.parametrize("name", topics.CATALOGUE)
def test_every_topic_lists_its_settings(run, name):
    listed = run("topics", name)
    assert all(setting in listed for setting in topics.load(name).state.declared())


def test_solve_and_check_import_no_qt():
    code = "import sys, main; main.main(['solve', 'svm']); sys.exit('PySide6' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code], cwd=Path(__file__).parents[3]) == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("solve nothing", "nothing"),
        ("solve gda --set nothing=1", "nothing"),
        ("solve gda --set probe", "NAME=VALUE"),
        ("solve gda --set probe=[1,NaN]", "probe"),
        ("solve gda --preset nothing", "nothing"),
        ("solve gda --data absent.csv", "absent.csv"),
        ("solve absent.chalk", "absent.chalk"),
        ("solve newton --data absent.csv", "no data"),
        ("solve gda --bogus", "--bogus"),
        ("check gda --answer nothing=1", "nothing"),
        ("export gda --out a.docx", "a.docx"),
        ("export gda --out a.png --size 9x9", "size"),
        ("export gda --out a.png --plot nothing", "plane"),
        ("export gda --out a.gif", "nothing to play"),
        ("export gda --out absent/a.csv", "a.csv"),
        ("worksheet gda --seed 1 --out a.pdf --key a.pdf", "different"),
    ],
)
def test_bad_input_exits_2_with_one_line_that_names_it(run, words, cause):
    (line,) = run(*words.split(), code=2).splitlines()
    assert cause in line


def test_a_missing_system_library_gives_the_install_command(monkeypatch):
    def missing(_):
        raise OSError("libxcb-cursor.so.0: cannot open shared object file")

    monkeypatch.setattr(system_libraries.ctypes, "CDLL", missing)
    message = system_libraries.obstacle(headless=True)
    assert sys.platform != "linux" or ("libxcb-cursor.so.0" in message and "sudo " in message)


def test_a_saved_file_needs_its_data_no_more(run):
    Path("t.csv").write_text("=a,b,c\n0,0,x\n1,0,x\n0,1,x\n3,3,y\n4,3,y\n3,5,y\n")
    first = run("solve", "gda", "--data", "t.csv", "--json")
    run("export", "gda", "--data", "t.csv", "--out", "w.chalk")
    Path("t.csv").unlink()
    assert run("solve", "w.chalk", "--json") == first
    run("export", "w.chalk", "--table", "data", "--out", "back.csv")
    assert Path("back.csv").read_text().startswith("'=a,b,class (positive: y)\n0,0,x\n")


def test_pictures_have_their_size_their_words_and_a_white_ground(run):
    run("export", "gda", "--plot", "log-odds", "--size", "900x600", "--out", "a.png")
    with Image.open("a.png") as image:
        pixels = np.asarray(image.convert("RGB")).astype(int)
    assert pixels.shape == (600, 900, 3) and (pixels[[0, -1]] == 255).all()
    assert (np.abs(pixels - (0x6B, 0x3F, 0xC4)).sum(axis=2) < 20).sum() > 1000
    run("export", "gda", "--out", "a.svg")
    words = "".join(ElementTree.parse("a.svg").getroot().itertext())
    assert all(
        word in words for word in ("Posterior and boundary", "distance from the probe", "y = +1")
    )


def test_an_animation_has_a_frame_for_each_step(run):
    run("export", "logistic", "--set", "iterations=6", "--size", "480x300", "--out", "a.gif")
    with Image.open("a.gif") as image:
        assert image.n_frames == 7


@pytest.mark.parametrize("name", topics.CATALOGUE)
def test_copied_python_gives_the_same_numbers(run, name):
    state = practice.draw(topics.load(name), 1).state
    settings = [
        word
        for key, value in state.dumped().items()
        for word in ("--set", f"{key}={json.dumps(value)}")
    ]
    wanted = run("solve", name, *settings, "--json")
    run("export", name, *settings, "--out", "a.py")
    values = plain_json(runpy.run_path("a.py")["result"].values())
    assert values == {key: wanted[key] for key in values}


@needs_poppler
@pytest.mark.parametrize("name", topics.CATALOGUE)
@pytest.mark.sweep
def test_a_report_holds_the_conventions_figures_and_working(run, name):
    run("export", name, "--out", "a.pdf")
    assert all(word in text_of("a.pdf") for word in ("Conventions", "Results", "Working"))


@needs_poppler
def test_a_users_text_stays_text_in_a_report(run):
    Path("t.csv").write_text(
        'x#panic("a"),$b_*,c\n0,0,@x\n1,0,@x\n0,1,@x\n3,3,<y>\n4,3,<y>\n3,5,<y>\n'
    )
    run("export", "gda", "--data", "t.csv", "--out", "a.pdf")
    assert all(word in text_of("a.pdf") for word in ('#panic("a")', "@x", "<y>"))


@needs_poppler
def test_a_sheet_is_repeatable_and_holds_nothing_of_its_key(run):
    for name in ("a", "b"):
        run(
            "worksheet",
            "gda",
            "svm",
            "--seed",
            "7",
            "--variants",
            "2",
            "--out",
            f"{name}.pdf",
            "--key",
            "key.pdf",
        )
    assert Path("a.pdf").read_bytes() == Path("b.pdf").read_bytes()
    sheet, key = text_of("a.pdf"), text_of("key.pdf")
    assert sorted(set(re.findall(r"Variant \d", sheet))) == ["Variant 1", "Variant 2"]
    assert "--seed 7" in key
    assert "seed" not in sheet.lower()


POINTS = "a,b,c\n0,0,x\n1,0,x\n0,1,x\n3,3,y\n4,3,y\n3,5,y\n"
BITS = "a,b,c\nn,y,x\ny,n,x\nn,n,x\ny,y,z\ny,?,z\nn,y,z\n"
MESSAGES = "".join(
    f"ring zebediah on 0770090{i:04} today,{'ham' if i % 2 else 'spam'},{i % 3}\n"
    for i in range(30)
)


def data_options(name):
    kind = topics.load(name).data[1]
    if name == "logistic":
        Path("t.csv").write_text(MESSAGES)
        return ["--data", "t.csv", "--label", "2", "--features", "1", "--positive", "ham"]
    Path("t.csv").write_text(BITS if name == "naive-bayes" else POINTS)
    labelled = ["--positive", "x"] if kind.needs.label_kind == "classes" else []
    if kind.needs.feature_counts[-1] == 1:
        labelled += ["--features", "a"]
    others = {"number": ["--features", "a", "--label", "b"], None: ["--features", "a,b"]}
    return ["--data", "t.csv", *others.get(kind.needs.label_kind, labelled)]


WITH_DATA = [name for name in topics.CATALOGUE if topics.load(name).data]


@pytest.mark.parametrize("name", WITH_DATA)
def test_exported_python_runs_on_ones_own_data(run, name):
    options = data_options(name)
    wanted = run("solve", name, *options, "--json")
    run("export", name, *options, "--out", "a.py")
    values = plain_json(runpy.run_path("a.py")["result"].values())
    assert values == {key: wanted[key] for key in values}
    assert "zebediah" not in Path("a.py").read_text("utf-8")


@pytest.mark.parametrize("name", [name for name in WITH_DATA if name != "logistic"])
def test_exported_data_reopens_with_the_same_classes_and_numbers(run, name):
    options = data_options(name)
    first = run("solve", name, *options, "--json")
    run("export", name, *options, "--table", "data", "--out", "back.csv")
    again = run("solve", name, "--data", "back.csv", "--json")
    assert again | {"data": ""} == first | {"data": ""}
    assert "--positive" not in options or "positive class is “x”" in again["data"]


def test_no_command_writes_over_an_input(run):
    Path("p.csv").write_text(POINTS)
    run("export", "gda", "--out", "w.chalk")
    before = Path("w.chalk").read_bytes()
    assert "input" in run("export", "gda", "--data", "p.csv", "--out", "./p.csv", code=2)
    assert "input" in run("export", "w.chalk", "--preset", "line", "--out", "w.chalk", code=2)
    assert (Path("p.csv").read_text(), Path("w.chalk").read_bytes()) == (POINTS, before)


def test_a_document_that_an_export_replaces_is_kept(run, tmp_path):
    run("export", "gda", "--set", "probe=[7, 7]", "--out", "w.chalk")
    before = Path("w.chalk").read_bytes()
    run("export", "svm", "--out", "w.chalk")
    (kept,) = Archive(tmp_path / "home").entries()
    assert kept.path.read_bytes() == before and "w.chalk" in kept.title


def test_a_worksheet_that_fails_leaves_the_old_key(run):
    Path("key.pdf").write_bytes(b"old")
    run("worksheet", "gda", "--seed", "1", "--out", "absent/a.pdf", "--key", "key.pdf", code=2)
    assert Path("key.pdf").read_bytes() == b"old"


def test_a_shared_file_reveals_no_message_and_asks_for_its_corpus(run, monkeypatch, tmp_path):
    options = [*data_options("logistic"), "--set", "eta=0.02", "--set", "email=3"]
    wanted = run("solve", "logistic", *options, "--json")
    run("export", "logistic", *options, "--out", "w.chalk")
    run("export", "w.chalk", "--include-corpus", "--out", "whole.chalk")
    Path("t.csv").rename("moved.csv")
    assert run("solve", "w.chalk", "--json")["norm_w"] == wanted["norm_w"]
    monkeypatch.setenv("MLCHALK_HOME", str(tmp_path / "another computer"))
    assert "t.csv" in run("export", "w.chalk", "--table", "data", "--out", "a.csv", code=2)
    assert "--data" in run("solve", "w.chalk", code=2)
    assert "--data" in run("check", "w.chalk", "--answer", "message_count=0", code=2)
    assert run("solve", "w.chalk", "--data", "moved.csv", "--json")["norm_w"] == wanted["norm_w"]
    assert run("solve", "whole.chalk", "--json")["norm_w"] == wanted["norm_w"]


ONE_ENGINE = """
import sys, types
sys.modules["engine"] = sys.modules["gui"] = types.ModuleType("the user's own")
from mlchalk.engine import InputError
from mlchalk.main import main
assert main(["solve", "gda"]) == 0 and main(["solve", "nothing"]) == 2
copies = [name for name in sys.modules if name.endswith("engine.core.errors")]
assert copies == [InputError.__module__]
"""


def test_there_is_one_engine_whatever_the_user_has_imported():
    assert subprocess.call([sys.executable, "-c", ONE_ENGINE], cwd=Path(__file__).parents[3]) == 0


@pytest.mark.parametrize("word", ["topics", "--help"])
def test_a_closed_pipe_is_not_an_error(word):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, Path(__file__).parents[3] / "main.py", word]
    ran = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_a_closed_pipe_is_known_by_the_error_that_windows_gives(tmp_path, monkeypatch):
    class Failing(io.FileIO):
        def write(self, _):
            raise OSError(code, os.strerror(code))

    with Failing(tmp_path / "out", "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        code = errno.EINVAL
        assert main(["topics"]) == 0
        code = errno.ENOSPC
        with pytest.raises(OSError, match="space"):
            main(["topics"])
