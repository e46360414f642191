"""Install a download in a temporary folder and use it, with no Python on the path."""

import contextlib
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from mlchalk.engine import topics
from mlchalk.engine.output import chalk_file, lectures
from mlchalk.engine.output.session import Session
from mlchalk.main import main
from scripts.environment import ROOT

from . import contents, samples
from .freezing import PARTS
from .packages import Package, wait_for

_SUFFIX = ".exe" if sys.platform == "win32" else ""
_SIGNATURES = {
    ".pdf": b"%PDF",
    ".png": b"\x89PNG",
    ".gif": b"GIF8",
    ".zip": b"PK",
    ".svg": b"<svg",
    ".html": b"<math",
    ".xml": b"<quiz",
    ".tex": b"\\begin",
    ".py": b"import ",
    ".chalk": b'"mlchalk"',
}


def test(package: Package, download: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve() / "Zoë's files"
        folder.mkdir()
        with package.installed(download, folder) as programs:
            trial = Trial(programs, folder)
            for step in (trial.topics, trial.data_files, trial.documents, trial.inside):
                print(f"Trying: {step.__doc__}", flush=True)
                step()
            print("Trying: a double-clicked document.", flush=True)
            trial.double_click(package)
    print(f"{download.name} works.")


class Trial:
    def __init__(self, programs: Path, folder: Path) -> None:
        self.programs, self.folder, self.home = programs, folder, folder / "home"
        kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        self.environment = kept | {"PATH": "", "MLCHALK_HOME": str(self.home)}

    def run(self, *words: str | Path, program: str = "mlchalk", code: int = 0) -> str:
        ran = subprocess.run(
            [self.programs / f"{program}{_SUFFIX}", *words],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=1800,
        )
        assert ran.returncode == code and "Traceback" not in ran.stderr, f"{words}\n{ran.stderr}"
        return ran.stdout

    def agrees_with_source(self, *words: str | Path) -> None:
        with contextlib.redirect_stdout(io.StringIO()) as wanted:
            assert main([str(word) for word in words]) == 0, words
        assert self.run(*words) == wanted.getvalue(), words

    def writes(self, name: str, *words: str | Path, program: str = "mlchalk") -> Path:
        out = self.folder / name
        self.run(*words, "--out", out, program=program)
        assert _SIGNATURES[out.suffix] in out.read_bytes(), name
        return out

    def topics(self) -> None:
        """each topic's results, picture and report."""
        for name in topics.CATALOGUE:
            self.agrees_with_source("solve", name)
            with Image.open(self.writes(f"{name}.png", "export", name)) as picture:
                assert picture.getcolors(50) is None, f"The picture of {name} is blank."
            self.writes(f"{name}.pdf", "export", name)
        self.run("solve", "nothing", code=2)

    def data_files(self) -> None:
        """each kind of data file, an answer and a program's run."""
        tables = samples.tables(self.folder / "tables")
        for path in tables:
            self.agrees_with_source("solve", "gda", "--data", path)
        for path in samples.pictures(self.folder / "pictures"):
            self.agrees_with_source("solve", "k-means", "--data", path)
        self.agrees_with_source("solve", "naive-bayes", "--data", samples.corpus(self.folder))
        self.agrees_with_source("check", "midterm-2", "--answer", "inv(X'X + I) X'y")
        run = self.folder / "tables" / "a.mat"
        self.agrees_with_source("check", "svm", "--data", tables[0], "--run", run)

    def documents(self) -> None:
        """the other exports, worksheets and a lecture."""
        for suffix in (".svg", ".gif", ".tex", ".py"):
            self.writes(f"perceptron{suffix}", "export", "perceptron")
        self.writes("report.pdf", "export", "gda", program="mlchalk-window")  # it starts itself
        self.writes("sheet.pdf", "worksheet", "all", "--seed", "1", "--key", "key.pdf")
        for suffix in (".tex", ".xml", ".zip"):
            self.writes(f"sheet{suffix}", "worksheet", "svm", "gda", "--seed", "1")
        lecture = self.folder / "lecture.chalk"
        lecture.write_bytes(chalk_file.dumps(lectures.build("clustering", Session("pca"))))
        for suffix in (".pdf", ".html"):
            self.writes(f"lecture{suffix}", "export", lecture, "--scenes")

    def inside(self) -> None:
        """every import, example, tab and panel, from inside."""
        names = self.folder / "modules.json"
        names.write_text(json.dumps(contents.modules(ROOT) + contents.imports(ROOT)), "utf-8")
        probe, home = Path(shutil.copy2(PARTS / f"probe{_SUFFIX}", self.programs)), self.home / "a"
        try:
            self.run(names, home, program="probe")
        finally:
            probe.unlink()
        _assert_no_fault(home)

    def double_click(self, package: Package) -> None:
        document = self.writes("week 3.chalk", "export", "svm")
        command = package.double_click(self.programs, document, self.home)
        preferences = self.home / "preferences.ini"

        def is_open() -> bool:
            is_noted = preferences.exists() and document.name in preferences.read_text("utf-8")
            return is_noted and any(self.home.glob("recovery/*.chalk"))

        starter = subprocess.Popen(command, env=self.environment)
        try:
            wait_for(is_open, "the window to open the document")
            _assert_no_fault(self.home)
        finally:
            # The desktop may have started the window, so only its lock file names the process.
            for lock in self.home.glob("recovery/*.lock"):
                os.kill(int(lock.read_bytes().split()[0]), signal.SIGTERM)
            starter.terminate()
            starter.wait()


def _assert_no_fault(home: Path) -> None:
    log = home / "faults.log"
    assert not log.exists(), log.read_text("utf-8")
