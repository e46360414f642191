import platform
import subprocess
import sys
import sysconfig

import pytest

from scripts import environment


def test_an_environment_whose_python_has_gone_is_made_afresh(tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "compile_sources", lambda: None)
    installs = []

    def run_without_pip(command, advice):
        if command[0] == sys.executable:
            subprocess.check_call([*command, "--without-pip"])
        else:
            installs.append(command)

    monkeypatch.setattr(environment, "_run", run_without_pip)
    environment.prepare(folder=tmp_path)
    python = environment.prepare(folder=tmp_path)
    assert len(installs) == 1
    python.unlink()
    if sys.platform != "win32":
        python.symlink_to(tmp_path / "a Python that was removed")
    environment.prepare(folder=tmp_path)
    assert len(installs) == 2 and subprocess.call([python, "-c", ""]) == 0


@pytest.mark.parametrize(
    ("kind", "version", "advice"),
    [
        ("macosx-10.13-universal2", "13.7.1", "macOS 14"),
        ("macosx-10.13-universal2", "14.0", "connection"),
        ("win-arm64", "", "x64"),
        ("win32", "", "64-bit"),
        ("win-amd64", "", "connection"),
        ("linux-x86_64", "2.31", "glibc 2.34"),
        ("linux-x86_64", "2.34", "connection"),
        ("linux-x86_64", "", "another C library"),
        ("linux-aarch64", "2.36", "glibc 2.39"),
        ("linux-armv7l", "2.40", "64-bit"),
    ],
)
def test_a_failed_install_blames_the_connection_only_if_there_are_wheels(
    tmp_path, monkeypatch, kind, version, advice
):
    monkeypatch.setattr(sysconfig, "get_platform", lambda: kind)
    monkeypatch.setattr(platform, "mac_ver", lambda: (version, (), ""))
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc" if version else "", version))
    monkeypatch.setattr(subprocess, "call", lambda command, cwd: int("pip" in command))
    with pytest.raises(SystemExit, match=advice) as refusal:
        environment.prepare(folder=tmp_path)
    assert ("connection" in str(refusal.value)) == (advice == "connection")
