"""The topic in docs/adding-a-topic.md is whole, and passes the checks that every topic must."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
CHECKS = ("tests/engine/topics/test_every_topic.py", "tests/gui/tabs/test_every_tab.py")


def test_the_guides_topic_passes_the_shared_checks(tmp_path):
    project = tmp_path / "project"
    shutil.copytree(
        ROOT, project, ignore=shutil.ignore_patterns(".*", "docs", "build", "*.egg-info")
    )
    guide = (ROOT / "docs" / "adding-a-topic.md").read_text("utf-8")
    for name, code in re.findall(r"```\w+\n(?:#|//) (\S+)\n(.*?)```", guide, re.DOTALL):
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(code, "utf-8")
    (project / "gui/tabs/nearest_mean/__init__.py").touch()
    with (project / "engine/topics/__init__.py").open("a", encoding="utf-8") as catalogue:
        catalogue.write('CATALOGUE["nearest-mean"] = Entry("Nearest mean", "Theory", "centroid")\n')
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-k",
        "nearest-mean",
        f"--basetemp={tmp_path / 'run'}",
        *CHECKS,
    ]
    run = subprocess.run(command, cwd=project, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-3000:]
    assert int(re.search(r"(\d+) passed", run.stdout)[1]) > 12
