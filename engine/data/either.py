"""Telling a corpus of messages from a table of features, for a topic that takes either."""

import re
from pathlib import Path
from typing import Any

from mlchalk.engine.core.data_kind import Columns, DataKind
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Topic

from .corpus.archive import MAX_UNPACKED, listed
from .corpus.from_table import is_of_messages
from .corpus.reader import corpus_root
from .table.sheet import parse_sheet

_HEAD = 50_000  # bytes, from which a file's share of digits or of letters is taken


def kind_for(topic: Topic[Any, Any], path: Path, columns: Columns) -> DataKind[Any]:
    """The one of the topic's kinds of data that should read `path`."""
    kinds = {kind.holds_messages: kind for kind in topic.data_kinds.values()}
    return kinds[is_corpus(path, columns)] if len(kinds) == 2 else kinds.popitem()[1]


def is_corpus(path: Path, columns: Columns) -> bool:
    """Whether `path` has folders of spam and ham, or a table with a column of messages.

    What cannot be read goes to the reader that is likelier to say why.
    """
    with listed(corpus_root(path)) as files:
        folders = {part.lower() for file in files for part in file.parts[:-1]}
        if folders & {"spam", "ham"} or not files:
            return True
        largest = max(files, key=lambda file: file.size)
        if largest.size > MAX_UNPACKED or largest.name.lower().endswith((".npy", ".mat")):
            return False
        content = largest.read()
    head = content[:_HEAD]
    if not re.search(rb"[A-DF-Za-df-z\x80-\xff]", head[len(head) // 2 :]) and len(head) == _HEAD:
        return False  # it is all numbers, and may be large, so it is not parsed twice
    try:
        return is_of_messages(parse_sheet(content, largest.name, holds_messages=True), columns)
    except InputError:
        return len(files) > 1 or 2 * len(re.findall(rb"[A-Za-z ]", head)) > len(head)
