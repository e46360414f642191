import struct

import pytest
from PIL import Image

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.picture import PictureKind


def test_a_picture_with_a_damaged_header_is_refused_with_a_message(tmp_path):
    (tmp_path / "a.ppm").write_bytes(b"P6 1U 1 255 abc")
    with pytest.raises(InputError, match="damaged"):
        PictureKind().load(tmp_path / "a.ppm", Columns())


def test_a_tiff_with_a_tag_of_the_wrong_type_is_refused_with_a_message(tmp_path):
    Image.new("RGB", (4, 4)).save(path := tmp_path / "a.tif")
    offsets, as_text = (struct.pack("<HH", 273, kind) for kind in (4, 2))
    path.write_bytes(path.read_bytes().replace(offsets, as_text))
    with pytest.raises(InputError, match="damaged"):
        PictureKind().load(path, Columns())
