"""A picture as data: each pixel is a point whose features are its red, green and blue."""

import base64
import io
import logging
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.data_kind import Columns, DataKind
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Text
from mlchalk.engine.core.tables import Table

CHANNELS = ("red", "green", "blue")
MAX_PIXELS = 1024 * 1024  # a larger picture is shrunk to this, and its origin says so
MAX_FILE_PIXELS = 64_000_000
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "PPM")

logging.getLogger("PIL").addHandler(logging.NullHandler())  # a refusal is one message


class Palette(NamedTuple):
    """The m different colours of a picture."""

    colours: Array  # (m, 3), from 0 to 255
    counts: Array  # (m,), how many pixels have each
    indices: Array  # (height, width), the colour of each pixel


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Array  # (height, width, 3), of bytes
    origin: str = ""

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Picture)
            and self.origin == other.origin
            and np.array_equal(self.pixels, other.pixels)
        )

    def __hash__(self) -> int:
        return hash((self.pixels.shape, self.origin))

    @cached_property
    def palette(self) -> Palette:
        codes = self.pixels @ np.array([1 << 16, 1 << 8, 1], np.int32)
        different, indices, counts = np.unique(codes, return_inverse=True, return_counts=True)
        colours = (different[:, None] >> np.array([16, 8, 0])) & 255
        return Palette(frozen(colours), frozen(counts), indices.reshape(codes.shape))

    @cached_property
    def saved(self) -> str:
        """The picture as a PNG file, in base 64."""
        from PIL import Image

        Image.fromarray(self.pixels).save(file := io.BytesIO(), "PNG")
        return base64.b64encode(file.getvalue()).decode()


def _read(file: Path | BinaryIO, name: str) -> tuple[Array, list[str]]:
    """The pixels (height, width, 3), and a note on each change that was made to them."""
    from PIL import Image, ImageOps

    warnings.filterwarnings("ignore", category=UserWarning, module="PIL")  # on damaged metadata
    too_large = InputError(f"{name} has more than the limit of {MAX_FILE_PIXELS:,} pixels.")
    try:
        with Image.open(file, formats=_FORMATS) as opened:
            if opened.width * opened.height > MAX_FILE_PIXELS:
                raise too_large
            image, notes = ImageOps.exif_transpose(opened), []
            if image.mode.startswith(("I", "F")):
                raise InputError(
                    f"{name} has more than 8 bits for each grey level: save it with 8."
                )
            if image.has_transparency_data:
                image = image.convert("RGBA")
                if image.getchannel("A").getextrema() != (255, 255):
                    image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
                    notes.append("white where it was transparent")
            image = image.convert("RGB")
    except InputError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_large from error
    except (OSError, SyntaxError, EOFError, ValueError, IndexError, TypeError) as error:
        cause = getattr(error, "strerror", None) or "It is damaged, or is not a picture"
        raise InputError(f"{name} cannot be read. {cause}.") from error
    if (scale := (MAX_PIXELS / (image.width * image.height)) ** 0.5) < 1:
        notes.append(f"shrunk from {image.width:,} × {image.height:,}")
        width, height = (max(1, int(side * scale)) for side in image.size)
        image = image.resize((width, height), Image.Resampling.BOX)
    return frozen(np.asarray(image), np.uint8), notes


class PictureKind(DataKind[Picture]):
    suffixes = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".ppm")

    def parse(self, raw: Any) -> Picture:
        if isinstance(raw, Picture):
            return raw
        try:
            file = io.BytesIO(base64.b64decode(raw["png"], validate=True))
        except (KeyError, TypeError, ValueError) as error:
            raise self.refuse(raw) from error
        return Picture(
            _read(file, "The saved picture")[0], Text(10_000).parse(raw.get("origin", ""))
        )

    def describe(self) -> str:
        return "a picture, opened as data"

    def dump(self, value: Picture) -> dict[str, str]:
        return {"png": value.saved, "origin": value.origin}

    def text(self, value: Picture) -> str:
        height, width, _ = value.pixels.shape
        return "; ".join(filter(None, (f"{width:,} × {height:,} pixels", value.origin)))

    def holds(self, value: object) -> bool:
        return isinstance(value, Picture)

    def load(self, path: Path, columns: Columns) -> Picture:
        if columns != Columns():
            raise InputError(f"{path.name} is a picture, so it has no columns or labels to choose.")
        pixels, notes = _read(path, path.name)
        return Picture(pixels, "; ".join([f"from {path.name}", *notes]))

    def table(self, value: Picture) -> Table:
        channels = dict(zip(CHANNELS, value.pixels.reshape(-1, 3).T, strict=True))
        return Table.of_columns("Data", channels, given=True)
