"""PyInstaller's hook, less the plugins that a desktop window never loads.

They are left out here, before PyInstaller follows them to Qt's network and PDF libraries.
"""

import re

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_OTHER_DEVICES = "generic|egldeviceintegrations|qeglfs|qlinuxfb|qminimal|qvnc|qvkkhr|qdirect2d"
_OTHER_FORMATS = "qpdf|qtga|qtiff|qwbmp|qwebp"  # Pillow reads the user's pictures
_EMBEDDED = "virtualkeyboard|qt-shell|ivi-shell|fullscreen-shell"
_UNUSED = re.compile(rf"plugins.*({_OTHER_DEVICES}|{_OTHER_FORMATS}|{_EMBEDDED})")

hiddenimports, _plugins, datas = add_qt6_dependencies(__file__)
binaries = [(path, place) for path, place in _plugins if not _UNUSED.search(path)]
