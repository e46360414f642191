"""From a file's bytes to text."""

import logging

# The decoder logs a false warning about a file that holds nothing but a byte-order mark.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def decode(data: bytes) -> str:
    """UTF-16 if it has a byte-order mark, UTF-8 if it is valid as that, or else Windows-1252."""
    from bs4.dammit import UnicodeDammit

    return (
        UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
        or ""
    )
