"""Telling a corpus of messages from a table of features, for a topic that takes either."""

import re

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError

from . import array_files
from .archive import File, tables_among
from .corpus.from_table import is_of_messages
from .decoding import decode
from .table.arff import is_arff
from .table.formats import sheet_of
from .table.limits import MAX_TEXT_BYTES

_HEAD = 50_000  # bytes, from which a file's share of digits or of letters is taken


def holds_messages(files: list[File], columns: Columns) -> bool:
    """Whether there are folders of spam and ham, or a table with a column of messages.

    What cannot be read goes to the reader that is likelier to say why.
    """
    folders = {part.lower() for file in files for part in file.parts[:-1]}
    if folders & {"spam", "ham"} or not files:
        return True
    largest = max(tables_among(files) or files, key=lambda file: file.size)
    if largest.size > MAX_TEXT_BYTES or largest.name.lower().endswith(array_files.SUFFIXES):
        return False
    content = largest.read()
    head = content[:_HEAD]
    if (
        len(head) == _HEAD
        and 2 * len(re.findall(rb"[-+.,;:0-9\s]", head[_HEAD // 2 :])) > 0.9 * _HEAD
    ):
        return False  # it is nearly all numbers, and may be large, so it is not parsed twice
    try:
        return is_of_messages(sheet_of(content, largest.name, holds_messages=True), columns)
    except InputError:
        is_wordy = 2 * len(re.findall(rb"[A-Za-z ]", head)) > len(head) and not is_arff(
            decode(head)
        )
        return not tables_among(files) or is_wordy
