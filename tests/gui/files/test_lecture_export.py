import base64
import io
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from PIL import Image

from main import main
from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.lectures import scene_from
from mlchalk.engine.output.reveals import reveals
from mlchalk.engine.output.session import Session

HOSTILE = '<script>alert(1)</script> #panic("x") & $5'
ENTRIES = [
    {"title": HOSTILE, "question": r"What is $\frac{1}{2}$?", "notes": "private words"},
    {
        "topic": "k-means",
        "example": "steps",
        "title": "Two steps",
        "plots": ["plane"],
        "hold_back": True,
        "step": 0,
        "controls": ["k"],
        "lines": [
            {"text": "The setting", "waits": False},
            {"block": "two-steps-in-turn/formula-1"},
            "My own line",
        ],
        "answer": "It settles.",
    },
]


@pytest.fixture
def lecture(qapp, tmp_path):
    scenes = tuple(scene_from(entry, Session("gda")) for entry in ENTRIES)
    (path := tmp_path / "talk.chalk").write_bytes(chalk_file.dumps(Session("gda", {}, scenes)))
    return path, scenes


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="reads PDFs with poppler")
def test_the_pdf_has_a_page_for_each_reveal(lecture, tmp_path):
    (path, scenes), out = lecture, tmp_path / "slides.pdf"
    assert main(["export", str(path), "--scenes", "--out", str(out)]) == 0
    pages = subprocess.check_output(["pdftotext", out, "-"], encoding="utf-8").split("\f")[:-1]
    assert len(pages) == sum(len(reveals(scene)) for scene in scenes) == 6
    assert "no point changes" in pages[-1] and not any("no point changes" in p for p in pages[:-1])
    assert not re.search("(?i)drag|press", " ".join(pages))


def test_the_web_page_stands_alone_and_a_lecturers_words_stay_text(lecture, tmp_path):
    out, tags = tmp_path / "talk.html", []
    assert main(["export", str(lecture[0]), "--scenes", "--out", str(out)]) == 0
    page, parser = out.read_text("utf-8"), HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    assert {"math", "mfrac", "details"} <= {tag for tag, _ in tags} and "<script" not in page
    links = [value for _, each in tags for name, value in each.items() if name in ("src", "href")]
    assert all(link.startswith(("data:", "#")) for link in links)
    assert "My own line" in page and "It settles." in page and "private words" not in page
    assert page.index("The setting") < page.index("Show the result") < page.index("My own line")
    files = (base64.b64decode(link.partition(",")[2]) for link in links if link[0] != "#")
    assert [Image.open(io.BytesIO(file)).n_frames > 5 for file in files] == [False, False, True]


def test_the_window_exports_its_scenes_and_a_file_with_none_is_refused(
    lecture, tmp_path, open_tab, picks, capsys
):
    tab = open_tab("gda")
    tab.window.workspace.set_scenes(lecture[1][:1])
    picks.append(tmp_path / "out.pdf")
    tab.command("export-lecture")
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")
    assert main(["export", "gda", "--scenes", "--out", str(tmp_path / "none.pdf")]) == 2
    assert "no scenes" in capsys.readouterr().err
