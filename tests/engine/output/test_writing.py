import sys
from pathlib import Path

import pytest

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.corpus.reader import read_corpus, source_paths
from mlchalk.engine.output.writing import refuse_to_overwrite, write_files

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")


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
        (tmp_path / "absent/../mail/1.csv", data),
        (data / "../1.csv", data),
        (data, data.parent),
        (tmp_path / "mail" / "new.csv", data.parent),
    ):
        with pytest.raises(InputError, match="input"):
            refuse_to_overwrite(target, [source])
    refuse_to_overwrite(tmp_path / "new.csv", [data, data.parent, tmp_path / "absent"])


def make_files(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def test_only_what_is_read_of_a_corpus_folder_is_an_input(tmp_path):
    make_files(tmp_path, "dic.dat", "report.pdf", "train/ham/old/1.txt", "train/spam/2.txt")
    expected = [tmp_path / name for name in ("dic.dat", "train/ham", "train/spam")]
    assert source_paths(tmp_path) == source_paths(tmp_path / "dic.dat") == expected


@needs_links
def test_a_table_that_a_corpus_folder_links_to_is_an_input(tmp_path):
    make_files(tmp_path, "sms.csv", "folder/work.chalk")
    (tmp_path / "folder/link.csv").symlink_to(tmp_path / "sms.csv")
    for name in ("sms.csv", "folder/link.csv"):
        with pytest.raises(InputError, match="is an input"):
            refuse_to_overwrite(tmp_path / name, source_paths(tmp_path / "folder"))


@needs_links
def test_a_loop_of_links_is_no_crash(tmp_path):
    loop = tmp_path / "loop.csv"
    loop.symlink_to(loop)
    with pytest.raises(InputError, match=r"Cannot read loop\.csv"):
        read_corpus(loop, Columns())
    with pytest.raises(InputError, match=r"Cannot write a\.csv"):
        write_files({loop / "a.csv": b"new"})
