import subprocess
import sys

from scripts import environment


def test_an_environment_whose_python_has_gone_is_made_afresh(tmp_path, monkeypatch):
    folder = tmp_path / ".venv"
    python = folder / environment.PYTHON.relative_to(environment.FOLDER)
    monkeypatch.setattr(environment, "FOLDER", folder)
    monkeypatch.setattr(environment, "PYTHON", python)
    monkeypatch.setattr(environment, "compile_sources", lambda: None)
    installs = []

    def run_without_pip(command, advice):
        if command[0] == sys.executable:
            subprocess.check_call([*command, "--without-pip"])
        else:
            installs.append(command)

    monkeypatch.setattr(environment, "_run", run_without_pip)
    environment.prepare()
    environment.prepare()
    assert len(installs) == 1
    python.unlink()
    if sys.platform != "win32":
        python.symlink_to(tmp_path / "a Python that was removed")
    environment.prepare()
    assert len(installs) == 2 and subprocess.call([python, "-c", ""]) == 0
