"""From a file's bytes to text."""


def decode(data: bytes) -> str:
    """UTF-16 if it has a byte-order mark, UTF-8 if it is valid as that, or else Windows-1252."""
    from bs4.dammit import UnicodeDammit

    return (
        UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
        or ""
    )
