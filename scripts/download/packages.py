"""Each system's kind of download: how it is packed, installed and given a document."""

import contextlib
import os
import platform
import shutil
import subprocess
import tarfile
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path

from mlchalk.engine import __version__

from .freezing import FROZEN, PARTS, RECIPE, WORK

_LICENCES = PARTS / "LICENCES.txt"


def wait_for(condition: Callable[[], object], what: str, seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.2)


class Package(ABC):
    ending: str

    @property
    def name(self) -> str:
        return f"MLChalk-{__version__}-{self.ending.format(platform.machine())}"

    @abstractmethod
    def pack(self, download: Path) -> None:
        """Make the download from the frozen folder."""

    @abstractmethod
    def installed(self, download: Path, folder: Path) -> contextlib.AbstractContextManager[Path]:
        """Install the download in `folder`, and give the folder that has the programs."""

    @abstractmethod
    def double_click(self, programs: Path, document: Path, home: Path) -> list[str | Path]:
        """The command that opens `document` as the desktop would. `home` is MLCHALK_HOME."""


class Tarball(Package):
    ending = "linux-{}.tar.xz"

    def pack(self, download: Path) -> None:
        with tarfile.open(download, "w:xz", preset=9) as archive:
            archive.add(FROZEN / "MLChalk", "MLChalk", filter=_anonymous)
            archive.add(_LICENCES, f"MLChalk/{_LICENCES.name}", filter=_anonymous)

    @contextlib.contextmanager
    def installed(self, download: Path, folder: Path) -> Iterator[Path]:
        subprocess.check_call(["tar", "-xf", download, "-C", folder])
        yield folder / "MLChalk"

    def double_click(self, programs: Path, document: Path, home: Path) -> list[str | Path]:
        return [programs / "mlchalk-window", document]


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


class Installer(Package):
    ending = "windows-setup.exe"

    def pack(self, download: Path) -> None:
        values = {
            "VERSION": __version__,
            "FOLDER": FROZEN / "MLChalk",
            "ICON": WORK / "source" / "icon.ico",
            "LICENCES": _LICENCES,
            "OUT": download,
        }
        defined = [f"-D{name}={value}" for name, value in values.items()]
        subprocess.check_call(["makensis", "-V2", "-WX", *defined, RECIPE / "installer.nsi"])

    @contextlib.contextmanager
    def installed(self, download: Path, folder: Path) -> Iterator[Path]:
        programs = folder / "MLChalk"
        shortcut = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/MLChalk.lnk")
        subprocess.check_call(f'"{download}" /S /D={programs}')  # NSIS wants no quotes after /D
        try:
            assert shortcut.exists(), "The Start menu has no entry."
            yield programs
        finally:
            wait_for(lambda: _is_writable(programs / "mlchalk-window.exe"), "the window to close")
            subprocess.check_call([programs / "uninstall.exe", "/S"])
            wait_for(lambda: not programs.exists() and not shortcut.exists(), "the uninstaller")

    def double_click(self, programs: Path, document: Path, home: Path) -> list[str | Path]:
        return [os.environ["COMSPEC"], "/c", "start", "", document]


def _is_writable(program: Path) -> bool:
    """Windows locks a program's file for a moment after it has been stopped."""
    with contextlib.suppress(PermissionError), program.open("r+b"):
        return True
    return False


class DiskImage(Package):
    ending = "macos-{}.dmg"

    def pack(self, download: Path) -> None:
        with tempfile.TemporaryDirectory() as name:
            subprocess.check_call(["ditto", FROZEN / "MLChalk.app", Path(name, "MLChalk.app")])
            shutil.copy2(_LICENCES, name)
            Path(name, "Applications").symlink_to("/Applications")
            options = ["-volname", "MLChalk", "-srcfolder", name, "-format", "ULMO", "-ov"]
            subprocess.check_call(["hdiutil", "create", *options, download])

    @contextlib.contextmanager
    def installed(self, download: Path, folder: Path) -> Iterator[Path]:
        volume, app = folder / "volume", folder / "MLChalk.app"
        subprocess.check_call(["hdiutil", "attach", "-nobrowse", "-mountpoint", volume, download])
        try:
            subprocess.check_call(["ditto", volume / app.name, app])
        finally:
            subprocess.check_call(["hdiutil", "detach", volume])
        subprocess.check_call(["codesign", "--verify", "--deep", app])
        yield app / "Contents" / "MacOS"

    def double_click(self, programs: Path, document: Path, home: Path) -> list[str | Path]:
        app = programs.parents[1]
        return ["/usr/bin/open", "-n", "--env", f"MLCHALK_HOME={home}", "-a", app, document]


PACKAGES: dict[str, Package] = {"linux": Tarball(), "win32": Installer(), "darwin": DiskImage()}
