"""The text of LICENCES.txt, gathered from the files that a build really holds."""

import json
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

_HERE = Path(__file__).parent
_TEXTS = _HERE / "licences"  # standard texts, each named by its SPDX identifier
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|authors)(?!.*\.pyc?$)", re.IGNORECASE)
# These wheels have no licence file of their own. notices.txt speaks for them.
_IN_NOTICES = {"pyside6_essentials", "shiboken6", "latex2mathml"}

Section = tuple[str, str]  # a title and its text


def text(own_licence: Path, bundled: Iterable[Path]) -> str:
    """Raises LookupError if something in `bundled` has a licence whose text is not at hand."""
    files = set(bundled)
    sections = [
        ("MLChalk", _read(own_licence)),
        ("What this download includes", _read(_HERE / "notices.txt")),
        _python(),
        *(each for wheel in _wheels(files) for each in wheel_sections(wheel)),
        *_system_libraries(files),
        *((f"Standard text: {path.stem}", _read(path)) for path in sorted(_TEXTS.iterdir())),
    ]
    return "".join(f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{body}\n\n" for title, body in sections)


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace").strip()


def _python() -> Section:
    folders = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    found = [path for folder in folders for path in folder.glob("LICENSE*.txt")]
    if not found:
        raise LookupError("This Python has no LICENSE.txt.")
    return f"Python {sys.version.split()[0]}", _read(found[0])


def _wheels(files: set[Path]) -> list[metadata.Distribution]:
    """Those with a file in the build, and PyInstaller, whose loader is in each program."""
    used = [
        wheel
        for wheel in metadata.distributions()
        if wheel.name == "pyinstaller" or any(Path(f.locate()) in files for f in wheel.files or ())
    ]
    return sorted(used, key=lambda wheel: wheel.name.lower())


def wheel_sections(wheel: metadata.Distribution) -> Iterator[Section]:
    """A wheel's own licence files, and the Rust crates that its bill of materials lists."""
    title, files = f"{wheel.name} {wheel.version}", wheel.files or []
    own = [file for file in files if _LICENCE_FILE.search(file.name)]
    if not own:
        if wheel.name.lower().replace("-", "_") not in _IN_NOTICES:
            raise LookupError(f"{title} has no licence file: add it to notices.txt.")
        yield title, "See the list of what this download includes, above."
    for file in own:
        yield f"{title}: {file}", _read(Path(file.locate()))
    for file in (each for each in files if each.name.endswith(".cyclonedx.json")):
        lines = []
        for crate in json.loads(file.read_binary())["components"]:
            terms = " AND ".join(each["expression"] for each in crate["licenses"])
            for name in set(re.findall(r"[\w.-]+", terms)) - {"AND", "OR", "WITH"}:
                if not (_TEXTS / f"{name}.txt").exists():
                    raise LookupError(f"{crate['name']} needs the text of {name} in {_TEXTS.name}.")
            authors = crate.get("author") or "its contributors"
            links = crate.get("externalReferences", ())
            source = "".join(f"\n    {link['url']}" for link in links if link["type"] == "vcs")
            lines.append(f"{crate['name']} {crate['version']}, by {authors}: {terms}{source}")
        yield f"{title}: the Rust crates that are compiled in", "\n".join(lines)


def _system_libraries(files: set[Path]) -> Iterator[Section]:
    """A Linux build is made on Debian or Ubuntu, which keep each package's terms in one place."""
    for path in sorted(files):
        if sys.platform == "linux" and re.match(r"(/usr)?/lib/[^/]+/lib[^/]+$", str(path)):
            owner = subprocess.check_output(["dpkg", "--search", f"*/{path.name}"], text=True)
            package = owner.partition(":")[0]
            yield (
                f"{path.name}, from {package}",
                _read(Path("/usr/share/doc", package, "copyright")),
            )
