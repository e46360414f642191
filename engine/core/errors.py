"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy, and is shown as written."""


def quoted(text: object, longest: int = 60) -> str:
    """A user's text for use in a message: on one line, and not too long to read."""
    flat = " ".join(str(text).split())
    return f"“{flat if len(flat) <= longest else flat[:longest] + '…'}”"
