import pytest

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.picture import PictureKind


def test_a_picture_with_a_damaged_header_is_refused_with_a_message(tmp_path):
    (tmp_path / "a.ppm").write_bytes(b"P6 1U 1 255 abc")
    with pytest.raises(InputError, match="damaged"):
        PictureKind().load(tmp_path / "a.ppm", Columns())
