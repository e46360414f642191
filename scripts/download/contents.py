"""What a download must hold, as read from the source."""

import ast
import re
import tomllib
from pathlib import Path


def _sources(package: Path) -> list[Path]:
    return sorted(path for name in ("engine", "gui") for path in (package / name).rglob("*.py"))


def modules(package: Path) -> list[str]:
    """The name of every module of MLChalk. `package` is the folder that has `engine` and `gui`."""
    parts = (path.relative_to(package).with_suffix("").parts for path in _sources(package))
    return [".".join(("mlchalk", *each)).removesuffix(".__init__") for each in parts]


def imports(package: Path) -> list[str]:
    """Every module that MLChalk imports by its full name, even inside a function."""
    names: set[str] = set()
    for node in (n for path in _sources(package) for n in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module)
    return sorted(names)


def libraries(project: Path) -> list[str]:
    """The distributions that the `pyproject.toml` in `project` depends on."""
    declared = tomllib.loads((project / "pyproject.toml").read_text("utf-8"))
    return [re.split("[<>=;]", line)[0] for line in declared["project"]["dependencies"]]
