"""On Linux, Qt aborts if a system library is missing. This finds that out first, without Qt."""

import ctypes
import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

_INSTALL = {
    "apt-get": "apt-get install -y libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 "
    "fonts-dejavu-core fonts-liberation libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0 libxcb-randr0 libxcb-xkb1",
    "dnf": "dnf install -y libglvnd-egl libglvnd-glx glib2 dbus-libs fontconfig dejavu-sans-fonts "
    "libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms",
    "pacman": "pacman -S --needed libglvnd glib2 dbus fontconfig ttf-dejavu libxkbcommon-x11 "
    "xcb-util-cursor xcb-util-wm xcb-util-keysyms",
    "zypper": "zypper install -y libglvnd libgthread-2_0-0 libdbus-1-3 fontconfig dejavu-fonts "
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0",
}


def install_command() -> str:
    return _INSTALL[next((manager for manager in _INSTALL if shutil.which(manager)), "apt-get")]


def obstacle(*, headless: bool) -> str | None:
    """Why Qt could not start, and what to do about it."""
    spec = find_spec("PySide6")
    if spec is None or spec.origin is None:
        python = "py" if sys.platform == "win32" else "python3"
        return f"PySide6 is not installed. Start with: {python} scripts/run.py"
    if sys.platform != "linux":
        return None
    platform = "offscreen" if headless else os.environ.get("QT_QPA_PLATFORM", "")
    if not (platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return (
            "There is no display to open the window on. The other commands need none: see --help."
        )
    uses_x = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    plugin = (
        Path(spec.origin).parent / f"Qt/plugins/platforms/libq{'xcb' if uses_x else 'offscreen'}.so"
    )
    try:
        if (
            plugin.exists()
        ):  # a distribution's own PySide6 keeps it elsewhere, and has its needs met
            ctypes.CDLL(str(plugin))
    except OSError as error:
        missing = str(error).partition(":")[0]
        return (
            f"Qt needs the system library {missing}. Install it with:\n  sudo {install_command()}"
        )
    return None
