import sys

import pytest

from mlchalk.engine.cli import arguments
from mlchalk.gui.app.startup import open_window
from mlchalk.gui.files import file_dialogs
from mlchalk.gui.session.preferences import Preferences
from mlchalk.gui.session.solver import Solver
from scripts.driver import Driver


@pytest.fixture
def picks(monkeypatch):
    """The paths that the file dialogs will return, in turn."""
    paths = []
    for name in ("existing_file", "existing_folder", "new_file"):
        monkeypatch.setattr(file_dialogs, name, lambda *_: paths.pop(0))
    return paths


@pytest.fixture
def start(qapp, tmp_path, monkeypatch):
    """Starts the app as the command does."""
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    windows = []

    def started(*words, home=tmp_path / "home"):
        windows.append(open_window(arguments.parse(words), Preferences(home)))
        driver = Driver(windows[-1])
        driver.wait_until_idle()
        return driver

    yield started
    for window in windows:
        window.close()
        window.deleteLater()


@pytest.fixture(scope="session")
def _results():
    return {}


@pytest.fixture
def shared_results(_results, monkeypatch):
    """A solver takes over another's finished result for the same state, such as a network."""
    compute = Solver._compute

    def from_the_same_state(solver, state, step):
        if state in _results and not _results[state].unfinished():
            solver._latest = _results[state]
        _results[state] = result = compute(solver, state, step)
        return result

    monkeypatch.setattr(Solver, "_compute", from_the_same_state)
