"""The errors that users are meant to see."""

from collections.abc import Sequence


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy, and is shown as written."""


class ChoiceError(InputError):
    """Bad input that a choice would mend. Only the command line names the `option` for it."""

    def __init__(self, advice: str, option: str) -> None:
        super().__init__(f"{advice}.")
        self.on_command_line = f"{advice} with {option}."


def quoted(text: object, longest: int = 60) -> str:
    """A user's text for use in a message: on one line, and not too long to read."""
    flat = " ".join(str(text).split())
    return f"“{flat if len(flat) <= longest else flat[:longest] + '…'}”"


def listed(names: Sequence[str], most: int = 12) -> str:
    """The first few of a user's names, for use in a message."""
    shown = ", ".join(quoted(name, 30) for name in names[:most])
    return f"{shown}, …" if len(names) > most else shown
