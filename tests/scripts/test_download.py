"""The parts of the build that need no PyInstaller. Its own smoke test tries the rest."""

import json
import re
import sys
from importlib import metadata
from pathlib import Path

import numpy
import pytest
import typst

from mlchalk.engine import solve, topics
from scripts.download import contents, licences, samples
from scripts.environment import ROOT


def test_the_modules_that_are_imported_by_name_or_late_are_listed():
    modules = contents.modules(ROOT)
    for name in map(topics.module_name, topics.CATALOGUE):
        assert {f"mlchalk.engine.topics.{name}", f"mlchalk.gui.tabs.{name}.tab"} <= set(modules)
    assert {"typst", "scipy.io.arff", "python_calamine"} <= set(contents.imports(ROOT))
    assert all(map(metadata.version, contents.libraries(ROOT)))


def test_every_sample_table_holds_the_same_points(tmp_path):
    for path in samples.tables(tmp_path / "tables"):
        means = sorted(numpy.asarray(solve("gda", data=path).means).tolist())
        assert numpy.allclose(means, [[1 / 3, 1 / 3], [10 / 3, 11 / 3]]), path.name


def test_the_licences_are_of_what_is_bundled():
    text = licences.text(ROOT / "LICENSE", [Path(typst.__file__)])
    wanted = (f"Python {sys.version.split()[0]}", "GNU LESSER", "SIL OPEN FONT", "typst-assets 0.")
    assert all(words in text for words in wanted)
    assert f"typst {metadata.version('typst')}" in text and "NumPy Developers" not in text


def test_every_licence_in_the_tables_of_notices_has_its_text():
    folder = ROOT / "scripts/download"
    columns = re.findall(r"(?m)\S {2,}(\S.*)$", (folder / "notices.txt").read_text("utf-8"))
    named = {name for column in columns for name in column.split(", ")}
    assert {"FTL", "Imlib2", "0BSD"} <= named <= {path.stem for path in folder.glob("licences/*")}


def test_every_font_inside_typst_is_credited():
    notices = (ROOT / "scripts/download/notices.txt").read_text("utf-8")
    families = typst.Fonts(include_system_fonts=False).families()
    assert families and all(family.removesuffix(" Math") in notices for family in families)


@pytest.mark.parametrize(
    ("files", "complaint"),
    [((), "no licence file"), (("LICENSE", "a.cyclonedx.json"), "text of EUPL-1.2")],
)
def test_a_licence_that_is_not_at_hand_stops_the_build(tmp_path, files, complaint):
    crate = {"name": "a", "version": "1", "licenses": [{"expression": "MIT AND EUPL-1.2"}]}
    info = tmp_path / "new-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: new\nVersion: 1\n")
    (info / "RECORD").write_text("".join(f"{name},,\n" for name in files))
    for name in files:
        (tmp_path / name).write_text(json.dumps({"components": [crate]}))
    with pytest.raises(LookupError, match=complaint):
        list(licences.wheel_sections(metadata.PathDistribution(info)))
