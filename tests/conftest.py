import gc
import json
import os
import re
import sys
from functools import lru_cache
from uuid import uuid4

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # Qt's offscreen platform does not look for the system's fonts
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ.get("WINDIR", "C:/Windows") + "/Fonts")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings
from PySide6.QtCore import QEvent, QTimer

from mlchalk.engine.output import typeset
from mlchalk.gui.panels import working
from mlchalk.gui.panels.lecture import typeset_text
from mlchalk.gui.session import solver
from mlchalk.gui.session.application import application
from mlchalk.gui.session.worker import Worker
from scripts.driver import Driver

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


def pytest_configure():
    gc.disable()  # as in the app


def pytest_collection_finish():
    """Spare the collector from walking every module and test, again and again."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _typeset_each_page_once():
    """Hundreds of windows open on the same few lessons, and Typst always gives the same bytes.

    Typst also keeps its usual cache, which the app spends time on emptying to save memory.
    """
    compile_anew = typeset._compile

    @lru_cache(maxsize=400)
    def remembered(source, document, inputs, *form):
        return compile_anew(source, document, json.loads(inputs), *form)

    def compile_once(source, document, inputs, *form):
        return list(remembered(source, document, json.dumps(inputs), *form))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typeset, "_compile", compile_once)
        patch.setattr(typeset, "_age_cache", lambda compilations: None)
        yield


@pytest.fixture(scope="session")
def _tops_of_lessons():
    return {}


@pytest.fixture(autouse=True)
def _brief_working(request, monkeypatch, _tops_of_lessons):
    """Unless a test is marked `reads_working`, the Working lays out its lesson but draws one line.

    It does so once for values that differ only in the digits of their decimals.
    """

    def top_of_lesson(template, given, *form):
        given = given | {"band": (0, 40)}
        if (key := re.sub(r"\d+\.\d+", "#", json.dumps([given, form]))) not in _tops_of_lessons:
            _tops_of_lessons[key] = typeset.typeset(template, given, *form)
        return _tops_of_lessons[key]

    if not request.node.get_closest_marker("reads_working"):
        monkeypatch.setattr(working, "typeset", top_of_lesson)


@pytest.fixture(scope="session", autouse=True)
def _short_pauses():
    """The window pauses in case a drag goes on. A test would sit through that after each action."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(working, "_DELAY_MS", 0)
        patch.setattr(working, "_PAUSE_MS", 10)
        patch.setattr(typeset_text, "_PAUSE_MS", 10)
        patch.setattr(solver, "_QUIET_MS", 30)
        yield


@pytest.fixture(scope="session")
def qapp():
    return application()


@pytest.fixture(autouse=True)
def _own_app_folder(request, tmp_path_factory, monkeypatch):
    """Making a `tmp_path` lists all the earlier ones, so only a test that uses one gets one."""
    if "tmp_path" in request.fixturenames:
        home = request.getfixturevalue("tmp_path") / "home"
    else:
        home = tmp_path_factory.getbasetemp() / "homes" / uuid4().hex
    monkeypatch.setenv("MLCHALK_HOME", str(home))


@pytest.fixture(autouse=True)
def _collect():
    """The app turns the automatic collector off, so tests collect between themselves."""
    yield
    gc.collect(1)


@pytest.fixture
def open_tab(qtbot, qapp, tmp_path):
    """Opens the real window on a topic. Afterwards no job or timer may be left running."""
    drivers = []

    def opened(topic, example=None, **options):
        drivers.append(Driver.open(topic, example, home=tmp_path / "home", **options))
        return drivers[-1]

    yield opened
    for driver in drivers:
        driver.window.close()
        qapp.processEvents()
        assert not [
            timer
            for timer in driver.window.findChildren(QTimer)
            if timer.isActive() and not timer.isSingleShot()
        ]
        jobs = [worker.running for worker in driver.window.findChildren(Worker)]
        assert all(job.future.done() for job in jobs if job)
        driver.window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
