from pathlib import Path

import pytest

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.output.writing import refuse_to_overwrite, write_files


def test_if_one_file_cannot_be_written_none_is(tmp_path):
    key = tmp_path / "key.pdf"
    key.write_bytes(b"old")
    with pytest.raises(InputError, match=r"sheet\.pdf.*Nothing was changed"):
        write_files({key: b"new", tmp_path / "absent" / "sheet.pdf": b"new"})
    assert (key.read_bytes(), list(tmp_path.iterdir())) == (b"old", [key])


def test_a_file_that_is_locked_at_the_last_moment_undoes_the_others(tmp_path, monkeypatch):
    key, sheet, replace = tmp_path / "key.pdf", tmp_path / "sheet.pdf", Path.replace
    key.write_bytes(b"old")

    def replace_unless_open(draft, target):
        if target.name == sheet.name:
            raise PermissionError(13, "It is open in another program")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    with pytest.raises(InputError, match="open in another program"):
        write_files({key: b"new", sheet: b"new"})
    assert (key.read_bytes(), list(tmp_path.iterdir())) == (b"old", [key])


def test_an_input_is_recognised_under_another_name_and_inside_a_folder(tmp_path):
    (tmp_path / "mail").mkdir()
    data, link = tmp_path / "mail" / "1.csv", tmp_path / "link.csv"
    data.touch()
    link.hardlink_to(data)
    for target, source in (
        (link, data),
        (tmp_path / "mail/../mail/1.csv", data),
        (data, data.parent),
    ):
        with pytest.raises(InputError, match="input"):
            refuse_to_overwrite(target, [source])
    refuse_to_overwrite(tmp_path / "mail" / "new.csv", [data, data.parent])
