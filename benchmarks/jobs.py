"""Launch, memory, long jobs through the window, and the command line."""

import os
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
from PySide6.QtCore import Qt, QTimer

from benchmarks.baselines import BARE_WINDOW, median_ms
from benchmarks.drags import Row, rest
from mlchalk.engine import topics
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.data.generators import moons
from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.session import Session, Snapshot
from mlchalk.gui.files import export_tasks, file_dialogs
from mlchalk.gui.panels.table_preview import TablePreview
from mlchalk.gui.panels.workspace import KEPT_PAGES
from mlchalk.gui.session.tasks import run_task
from scripts.driver import Driver, wait_until
from scripts.environment import ROOT

_TO_FIRST_PLOT = """
import gc, os, sys, main
def leave_when_drawn():  # in place of `gc.freeze`, which comes just before the event loop
    app = sys.modules["PySide6.QtWidgets"].QApplication.instance()
    window = next(each for each in app.topLevelWidgets() if hasattr(each, "page"))
    area = window.page.plot_area
    area.drawn.connect(lambda: area.result and (area.repaint(), os._exit(0)))
gc.freeze = leave_when_drawn
main.main([])
"""
_ALL_TABS = """
import sys
from pathlib import Path
from scripts.driver import Driver, resident_mib
from mlchalk.engine.topics import CATALOGUE
driver = Driver.open("logistic", home=Path(sys.argv[1]))
for name in CATALOGUE:
    driver.window.workspace.open_tab(name)
    driver.wait_until_idle()
print(resident_mib())
driver.window.close()
"""


def _python(args: Namespace, *words: object) -> bytes:
    environment = os.environ | {"MLCHALK_HOME": str(args.folder)}
    return subprocess.check_output([sys.executable, *map(str, words)], cwd=ROOT, env=environment)


def launch(args: Namespace) -> Iterator[Row]:
    yield "Measure", "Value"
    launches = (BARE_WINDOW, _TO_FIRST_PLOT)  # in turns, since the machine's speed drifts
    times = [
        [median_ms(partial(_python, args, "-c"), [code]) for code in launches] for _ in range(15)
    ]
    bare, ours = np.median(times, axis=0).tolist()
    yield "A bare pyqtgraph window, ms", bare
    yield "Launch to first plot, ms", ours
    yield "Ratio", f"{ours / bare:.2f}"
    yield "Memory with all tabs opened, MiB", float(_python(args, "-c", _ALL_TABS, args.folder))


def _watched(driver: Driver, title: str, job: Callable[[], object]) -> Row:
    """The time a job takes, and the longest that the event loop went unanswered during it."""
    beats, pulse = [time.perf_counter()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    pulse.start()
    job()
    wait_until(lambda: not (driver.page.tasks.running or driver.page.plot_area.solver.busy), 600)
    beats.append(time.perf_counter())
    pulse.stop()
    assert not driver.page.plot_area.banner.is_problem, driver.sentence
    driver.wait_until_idle()
    return title, 1000 * (beats[-1] - beats[0]), 1000 * float(np.diff(beats).max())


def _points_file(args: Namespace, count: int) -> Path:
    points, path = moons(count, 0.25, args.seed + count), Path(args.folder, f"{count}.csv")
    np.savetxt(path, np.column_stack([points.xy, points.y]), "%g", ",", header="a,b,c", comments="")
    return path


def _messages_file(args: Namespace, count: int) -> Path:
    """Sixty words a message, drawn by Zipf's law."""
    rng, path = np.random.default_rng(args.seed), Path(args.folder, f"{count}.tsv")
    words = rng.zipf(1.3, (count, 60)) % 20_000
    lines = (
        f"{('ham', 'spam')[i % 2]}\tw{' w'.join(map(str, row + i % 2))}"
        for i, row in enumerate(words)
    )
    path.write_text("label\ttext\n" + "\n".join(lines))
    return path


def _load_table(driver: Driver, path: Path) -> None:
    driver.window.imports.open(path)
    wait_until(lambda: not driver.page.tasks.running)
    preview = driver.find(TablePreview, "")
    wait_until(lambda: not preview.worker.running)
    driver.press("use")


def in_the_window(args: Namespace) -> Iterator[Row]:
    yield "Job", "Time, ms", "Longest stall, ms"
    driver = Driver.open("logistic", home=args.folder)
    window, watched = driver.window, partial(_watched, driver)

    def switch(name: str) -> None:
        plot_area = window.workspace.open_tab(name).plot_area
        wait_until(lambda: not plot_area.solver.quick.running)
        plot_area.solver.pause()

    names = list(topics.CATALOGUE)[1:]
    for title, visited in (
        ("Open a tab for the first time", names),
        ("Switch to one of the latest tabs", 3 * names[-KEPT_PAGES:]),
        ("Return to an earlier tab", names[:-KEPT_PAGES]),
    ):
        window.workspace.drop_old_pages()
        rows = [watched("", partial(switch, name))[1:] for name in visited]
        yield (
            f"{title} (median; worst stall)",
            float(np.median(np.array(rows)[:, 0])),
            float(np.array(rows)[:, 1].max()),
        )
    switch("svm")
    driver.choose("example", "moons")
    request = export_tasks.Request(window.workspace.session(), Path())
    for suffix in (".png", ".svg", ".pdf"):
        job = export_tasks.export(
            export_tasks.Request(request.session, args.folder / f"out{suffix}")
        )
        yield watched(
            f"Export the SVM tab as {suffix}",
            partial(run_task, driver.page.tasks, job, sys.exit, ""),
        )
    for count in (2000, 20_000):
        yield watched(
            f"Load {count:,} points and fit a Gaussian SVM",
            partial(_load_table, driver, _points_file(args, count)),
        )
    with mock.patch.object(file_dialogs, "new_file", lambda *_: args.folder / "work.chalk"):
        yield watched("Save that work", window.documents.save)
    driver.page.store.edit({"sigma": 0.2})
    driver.wait_until_idle()
    driver.panel("Check")
    driver.choose("quantity", "b")
    yield watched(
        "Check a wrong b on those points, at σ = 0.2", partial(driver.answer, "answer", "0.73519")
    )
    switch("logistic")
    corpora = {f"{count:,} messages": _messages_file(args, count) for count in (5000, 50_000)}
    for title, path in (
        corpora | ({"the course's emails": args.emails} if args.emails else {})
    ).items():
        yield watched(f"Load and fit {title}", partial(window.imports.open, path))
    driver.panel("Check")
    driver.choose("quantity", "norm_by_eta")
    yield watched(
        "Check a norm table that no slips explain",
        partial(driver.answer, "answer", "3.11 9.22 31.33 64.44 300.55"),
    )
    with mock.patch.object(file_dialogs, "new_file", lambda *_: args.folder / "report.pdf"):
        yield watched("Export the logistic report", window.exports().report)
    wait_until(lambda: not window.documents.busy)
    for milliseconds in (1000, 5000):  # the first wait lets the last job's tidying end
        began = time.process_time()
        rest(milliseconds)
    yield "CPU used in five idle seconds", 1000 * (time.process_time() - began), ""
    window.close()


def reading(args: Namespace) -> Iterator[Row]:
    """Each form beside its usual library, which leaves the choice of columns to its user."""
    from scipy.io import loadmat, savemat
    from sklearn.datasets import dump_svmlight_file, load_svmlight_file

    def once_ms(job: Callable[[], object]) -> float:
        began = time.process_time()
        job()
        return 1000 * (time.process_time() - began)

    yield "File", "MiB", "Read, ms", "Library, ms", "First save, ms", "Reopen, ms", "Saved, MiB"
    rng, topic = np.random.default_rng(args.seed), topics.load("gda")
    (kind,) = topic.data_kinds.values()
    for n, d in ((2000, 200), (20_000, 200), (20_000, 2000)):
        X, y = rng.normal(size=(n, d)).round(3), np.arange(n) % 20
        csv, mat, libsvm = (Path(args.folder, name) for name in ("t.csv", "t.mat", "t.libsvm"))
        np.savetxt(csv, np.column_stack([X, y]), "%g", ",")
        savemat(mat, {"X": X, "y": y})
        dump_svmlight_file(X * (rng.random(X.shape) < 0.05), y, str(libsvm))
        libraries: dict[Path, Callable[[Path], object]] = {
            csv: partial(np.loadtxt, delimiter=","),
            mat: loadmat,
            libsvm: load_svmlight_file,
        }
        for path, library in libraries.items():
            began = time.process_time()
            data = kind.load(path, Columns())
            read = 1000 * (time.process_time() - began)
            state = topic.with_data(topic.start(), data)
            session = Session(topic.name, {topic.name: Snapshot(topic.name, state)})
            save = once_ms(partial(chalk_file.dumps, session))
            saved = chalk_file.dumps(session)
            yield (
                f"{path.suffix}, {n:,} × {d:,}",
                path.stat().st_size / 2**20,
                read,
                once_ms(partial(library, path)),
                save,
                once_ms(partial(chalk_file.loads, saved)),
                len(saved) / 2**20,
            )


def commands(args: Namespace) -> Iterator[Row]:
    yield "Command", "Time, ms"
    emails = ["--data", args.emails] if args.emails else []
    out = args.folder
    lines: dict[str, list[object]] = {
        "topics": ["topics"],
        "solve svm": ["solve", "svm"],
        "solve svm, Gaussian, 20,000 points": [
            "solve",
            "svm",
            "--set",
            "kernel=gaussian",
            "--data",
            _points_file(args, 20_000),
        ],
        **{
            f"check svm, σ = 0.2, 20,000 points, a wrong {name}": [
                *("check", "svm", "--set", "kernel=gaussian", "--set", "sigma=0.2"),
                *("--data", _points_file(args, 20_000), "--answer", f"{name}=0.73519"),
            ]
            for name in ("b", "objective", "probe_score")
        },
        **{
            f"check {topic}, 20,000 points, a wrong {answer.split('=')[0]}": [
                *("check", topic, "--data", _points_file(args, 20_000), "--answer", answer)
            ]
            for topic, answer in (
                ("logistic", "norm_by_eta=3.11 9.22 31.33 64.44 300.55"),
                ("neural-network", "loss=0.73519"),
                ("perceptron", "mistakes=7351"),
            )
        },
        "solve logistic": ["solve", "logistic", *emails],
        "check logistic, no slip fits": [
            "check",
            "logistic",
            *emails,
            "--answer",
            "norm_by_eta=3.11 9.22 31.33 64.44 300.55",
        ],
        "export svm, PNG": ["export", "svm", "--out", out / "a.png"],
        "export logistic, report": ["export", "logistic", *emails, "--out", out / "a.pdf"],
        "worksheet, all topics": [
            "worksheet",
            "all",
            "--seed",
            args.seed,
            "--out",
            out / "s.pdf",
            "--key",
            out / "k.pdf",
        ],
    }
    for title, words in lines.items():
        yield title, median_ms(lambda each: _python(args, "main.py", *each), [words] * 3)
