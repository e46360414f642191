"""Running PyInstaller, which makes a folder that holds the programs, Python and the libraries."""

import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from scripts.environment import ROOT
from scripts.lint import lay_out

RECIPE = Path(__file__).parent
WORK = ROOT / "build" / "download"
FROZEN = WORK / "frozen"  # has the folder MLChalk, and on macOS MLChalk.app
PARTS = WORK / "mlchalk"  # PyInstaller's own files, with the probe and LICENCES.txt


def freeze() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    source = WORK / "source"
    lay_out(source)  # PyInstaller, too, names a package by its folder
    shutil.copytree(ROOT / "assets", source / "mlchalk" / "assets")
    shutil.copy2(ROOT / "LICENSE", source)
    _draw_icons(source)
    spec = source / RECIPE.relative_to(ROOT) / "mlchalk.spec"
    options = ["--log-level=WARN", f"--workpath={WORK}", f"--distpath={FROZEN}"]
    subprocess.check_call([sys.executable, "-m", "PyInstaller", *options, str(spec)], cwd=source)


def _draw_icons(folder: Path) -> None:
    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "assets" / "icon.svg")).render(painter)
    image.save(str(folder / "icon.png"))
    with Image.open(folder / "icon.png") as icon:
        icon.save(folder / "icon.ico")
        icon.save(folder / "icon.icns")
