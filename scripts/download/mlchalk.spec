# PyInstaller's recipe. freezing.py runs it in a copy of the source that is laid out as installed.

import re
import sys
from pathlib import Path

SOURCE, RECIPE = Path.cwd(), Path(SPECPATH)
sys.path.insert(0, str(SOURCE))

from mlchalk.engine import __version__
from PyInstaller.utils.hooks import collect_data_files, copy_metadata
from scripts.download import licences
from scripts.download.contents import libraries, modules

# Nothing that MLChalk calls imports these, at start-up or later. Libraries name them as options.
UNUSED_MODULES = [
    *("PIL._avif", "PIL.AvifImagePlugin", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk"),
    *("PySide6.QtDBus", "PySide6.QtNetwork", "PySide6.QtUiTools"),
    *("pyqtgraph.examples", "pyqtgraph.opengl"),
    *("curses", "pkg_resources", "readline", "setuptools", "sqlite3", "ssl", "_ssl", "tkinter"),
]
# Qt's translations, its software OpenGL, and the C runtime that is a part of Windows.
UNUSED_FILES = re.compile(r"translations|opengl32sw|ucrtbase|api-ms-win-")
# Linux's libraries come from the user's system, but for those that a desktop may lack.
SYSTEM_LIBRARIES = [
    *("libbz2*", "libcrypto*", "libffi*", "liblzma*", "libmpdec*"),
    *(f"libxcb-{name}*" for name in "cursor icccm image keysyms render-util util".split()),
]

analysis = Analysis(
    [str(RECIPE / "start_in_terminal.py")],
    pathex=[str(SOURCE)],
    hiddenimports=modules(SOURCE / "mlchalk"),  # topics and tabs are imported by name
    hookspath=[str(RECIPE / "hooks")],
    runtime_hooks=[str(RECIPE / "start_typesetting.py")],
    excludes=UNUSED_MODULES,
    datas=[
        (str(SOURCE / "mlchalk/assets"), "mlchalk/assets"),
        *(
            (str(path), str(path.parent.relative_to(SOURCE)))  # the window shows their text
            for path in SOURCE.glob("mlchalk/engine/topics/*/algorithm.py")
        ),
        *collect_data_files("latex2mathml"),
        *(entry for name in libraries(SOURCE) for entry in copy_metadata(name)),  # for About
    ],
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(SYSTEM_LIBRARIES)
binaries, datas = (
    [entry for entry in entries if not UNUSED_FILES.search(entry[0])]
    for entries in (analysis.binaries, analysis.datas)
)

notice = Path(workpath, "LICENCES.txt")
bundled = [Path(path) for _, path, kind in analysis.pure + binaries if kind != "SYMLINK" and path]
notice.write_text(licences.text(SOURCE / "LICENSE", bundled), "utf-8")
datas.append((notice.name, str(notice), "DATA"))


def windows_details():
    """The name that the task bar and Open With show."""
    from PyInstaller.utils.win32 import versioninfo as info

    facts = {"FileDescription": "MLChalk", "ProductName": "MLChalk", "ProductVersion": __version__}
    numbers = (*map(int, __version__.split(".")[:3]), 0)
    table = info.StringTable("040904B0", [info.StringStruct(*fact) for fact in facts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language]
    )


archive = PYZ(analysis.pure)


def program(name, script, console):
    return EXE(
        archive,
        [*analysis.scripts[:-1], (script, str(RECIPE / f"{script}.py"), "PYSOURCE")],
        name=name,
        console=console,
        exclude_binaries=True,
        **(
            {"icon": str(SOURCE / "icon.ico"), "version": windows_details()}
            if sys.platform == "win32"
            else {}
        ),
    )


program("probe", "probe", console=True)  # for the smoke test; it is not shipped
folder = COLLECT(
    program("mlchalk", "start_in_terminal", console=True),
    program("mlchalk-window", "start_without_terminal", console=False),
    binaries,
    datas,
    name="MLChalk",
)

DOCUMENT = "org.mlchalk.document"
BUNDLE(  # it does nothing on other systems
    folder,
    name="MLChalk.app",
    icon=str(SOURCE / "icon.icns"),
    bundle_identifier="org.mlchalk.MLChalk",
    version=__version__,
    info_plist={
        "CFBundleExecutable": "mlchalk-window",
        "LSBackgroundOnly": False,
        "LSMinimumSystemVersion": "14.0",
        "NSHighResolutionCapable": True,
        "NSPrincipalClass": "NSApplication",
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": "MLChalk file",
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [DOCUMENT],
            }
        ],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": DOCUMENT,
                "UTTypeDescription": "MLChalk file",
                "UTTypeConformsTo": ["public.data"],
                "UTTypeTagSpecification": {"public.filename-extension": ["chalk"]},
            }
        ],
    },
)
