import pytest

from mlchalk.gui.files import file_dialogs


@pytest.fixture
def picks(monkeypatch):
    """The paths that the file dialogs will return, in turn."""
    paths = []
    for name in ("existing_file", "existing_folder", "new_file"):
        monkeypatch.setattr(file_dialogs, name, lambda *_: paths.pop(0))
    return paths
