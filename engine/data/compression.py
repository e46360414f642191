"""Unpacking a file that gzip, bzip2 or xz has compressed, up to a limit."""

import bz2
import gzip
import io
import lzma
import re
import zlib

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint

MAX_BYTES = 2**30  # of any file of data, packed or unpacked
_GZIP = rb"\x1f\x8b\x08"
_OPENERS = {_GZIP: gzip.open, rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open, rb"\xfd7zXZ\x00": lzma.open}
_STEP = 4 * 2**20


def is_compressed(start: bytes) -> bool:
    return any(re.match(mark, start) for mark in _OPENERS)


def too_large(name: str) -> InputError:
    return InputError(f"{name} holds more than the limit of {MAX_BYTES >> 20:,} MiB.")


def decompressed(data: bytes, name: str) -> bytes:
    """The file's content. A file that is not compressed is its own content."""
    opener = next((each for mark, each in _OPENERS.items() if re.match(mark, data)), None)
    if opener is None:
        return data
    content = io.BytesIO()
    try:
        with opener(io.BytesIO(data)) as file:  # type: ignore[operator]
            while piece := file.read(_STEP):
                checkpoint()
                content.write(piece)
                if content.tell() > MAX_BYTES or _declares_too_much(data, content.tell()):
                    raise too_large(name)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{name} is damaged. Download or make it again.") from error
    return content.getvalue()


def _declares_too_much(data: bytes, unpacked: int) -> bool:
    """A gzip file ends with its size. One that is cut short does not, so that is only believed
    of a file that has already unpacked to many times its own size.
    """
    is_swelling = unpacked > 50 * len(data) and bool(re.match(_GZIP, data))
    return is_swelling and int.from_bytes(data[-4:], "little") > MAX_BYTES
