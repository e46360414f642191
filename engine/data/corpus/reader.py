"""A corpus from spam and ham folders or from a table, loose or in an archive.

A missing split or dictionary is built, and the corpus's notes say so.
"""

import contextlib
import os
import random
from collections import Counter
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from unicodedata import normalize

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.archive import (
    File,
    listed,
    passed_over,
    require_small_enough,
    tables_among,
)
from mlchalk.engine.data.decoding import decode
from mlchalk.engine.data.table.files import completed
from mlchalk.engine.data.table.formats import sheet_of
from mlchalk.engine.data.table.sheet import Sheet

from .bag_of_words import (
    MAX_WORDS,
    Corpus,
    Message,
    lower_tokens,
    require_both_classes,
    require_few_enough,
)
from .from_table import SETS, joined, table_messages

BUILT_WORDS = 2000
MAX_DIFFERENT_WORDS = 2_000_000  # that a dictionary is built from
MAX_MESSAGE_BYTES = 8 * 2**20
_DICTIONARIES = ("dic.dat", "vocab.dat")
_CLASSES = {"ham": False, "spam": True}
Found = tuple[list[Message], list[str]]  # with notes


def corpus_root(path: Path) -> Path:
    """A dictionary stands for its folder, since a file dialog cannot always pick a folder."""
    return path.parent if path.name.lower() in _DICTIONARIES and path.is_file() else path


def source_paths(path: Path) -> list[Path]:
    """What opening `path` reads: that file, or a folder's dictionary and its messages or tables.

    Messages are given by their spam and ham folders. Nothing else in the folder is read.
    """
    root = corpus_root(path)
    if not os.path.isdir(root):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        return [path]
    with contextlib.suppress(InputError), listed(root) as files:  # reading it reports why
        others = _without_dictionaries(files)
        read = {file.parts for file in files if file.name.lower() in _DICTIONARIES}
        folders = {folder[: _class_places(folder)[-1] + 1] for folder in _classes(others)}
        read |= folders or {file.parts for file in _tables(root.name, others)}
        return [root.joinpath(*parts) for parts in sorted(read)]
    return []


def corpus_name(path: Path) -> str:
    return Path(os.path.realpath(corpus_root(path))).name.encode(errors="replace").decode()


def read_corpus(path: Path, columns: Columns) -> Corpus:
    with listed(corpus_root(path)) as files:
        return corpus_of(corpus_name(path), files, columns)


def corpus_of(name: str, files: list[File], columns: Columns) -> Corpus:
    messages, notes = _messages(name, files, columns)
    dictionaries = [file for file in files if file.name.lower() in _DICTIONARIES]
    words = _supplied_dictionary(name, dictionaries, notes)
    if len({message.is_test for message in messages}) < 2:
        messages = _split(messages)
        notes.append("split made here (a seeded fifth is for testing)")
    for message in messages:
        if len(message.text) > MAX_MESSAGE_BYTES:
            raise _too_long(message.name)
    require_both_classes(name, [message.is_spam for message in messages if not message.is_test])
    built = [] if words else _built_dictionary(name, messages)
    if built:
        notes.append("dictionary made here (commonest training words, lower-cased)")
    corpus = Corpus.of(name, messages, words or built, lowered=bool(built))
    return replace(corpus, notes=tuple(notes), columns=columns)


def _too_long(name: str) -> InputError:
    return InputError(
        f"{quoted(name)} is larger than the limit of {MAX_MESSAGE_BYTES >> 20} MiB "
        "for one message or dictionary. Take it out."
    )


def _text(file: File) -> str:
    if file.size > MAX_MESSAGE_BYTES:
        raise _too_long(file.name)
    return normalize("NFC", decode(file.read()))


def _class_places(folder: tuple[str, ...]) -> list[int]:
    """Which parts of a folder's path are called spam or ham."""
    return [i for i, part in enumerate(folder) if part.lower() in _CLASSES]


def _classes(files: list[File]) -> dict[tuple[str, ...], bool]:
    """Whether each folder of messages holds spam. The nearest folder so named decides, unless
    it has the other class inside it: the course's whole data set is in a folder called spam.
    """
    folders = {file.parts[:-1] for file in files}
    named = {folder: _class_places(folder) for folder in folders}
    wrappers = {
        folder[: i + 1]
        for folder, places in named.items()
        for i in places
        if folder[i].lower() != folder[places[-1]].lower()
    }
    return {
        folder: _CLASSES[folder[places[-1]].lower()]
        for folder, places in named.items()
        if places and folder[: places[-1] + 1] not in wrappers
    }


def _sets(folders: list[tuple[str, ...]]) -> dict[tuple[str, ...], bool]:
    """Whether each folder is for testing. Given a split, a folder outside it is left out."""
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))))
    sets = {
        folder: SETS[part.lower()]
        for folder in folders
        for part in folder[shared:]
        if part.lower() in SETS
    }
    return sets if len(set(sets.values())) == 2 else dict.fromkeys(folders, False)


def _from_folders(name: str, files: list[File], classes: dict[tuple[str, ...], bool]) -> Found:
    sets = _sets(list(classes))
    used = [file for file in files if file.parts[:-1] in sets]
    require_few_enough(name, len(used))
    require_small_enough(name, used)
    # The order must not depend on how the folders happen to be spelled.
    used.sort(key=lambda file: (classes[file.parts[:-1]], file.name))
    messages = []
    for index, file in enumerate(used):
        checkpoint(index / len(used))
        folder = file.parts[:-1]
        messages.append(Message(_text(file), classes[folder], sets[folder], file.name))
    notes = passed_over([file for file in files if file.parts[:-1] not in sets])
    if len(sets) > len({(classes[folder], sets[folder]) for folder in sets}):
        notes.append(f"messages pooled from {len(sets):,} folders")
    return messages, notes


def _tables(name: str, files: list[File]) -> list[File]:
    if tables := tables_among(files):
        return tables
    holds = f"has {len(files):,} files but no spam or ham folder" if files else "is empty"
    raise InputError(
        f"{name} {holds}. Open a folder or an archive that has spam and ham folders inside it, "
        "or one table of label and text."
    )


def message_sheet(name: str, files: list[File], columns: Columns) -> Sheet | None:
    """The table that the messages are in, with any test table joined on. Folders have none."""
    files = _without_dictionaries(files)
    if _classes(files):
        return None
    tables = _tables(name, files)
    require_small_enough(name, tables)
    sheets = [sheet_of(file.read(), file.name, holds_messages=True) for file in tables]
    own = Columns(header=columns.header, label_file=columns.label_file)
    sheets = [completed(sheet, own) for sheet in sheets[: 1 if columns.test else 2]]
    if columns.test:
        own = Columns(header=columns.header, label_file=columns.test_label_file)
        with listed(columns.test) as others:
            if (test := message_sheet(columns.test.name, others, own)) is None:
                raise InputError(f"The test set must be a table, as {name} is.")
        sheets.append(test)
    sheet = joined(*sheets) if sheets[1:] else sheets[0]
    read = tables[: 1 if columns.test else 2]
    unread = passed_over([file for file in files if file not in read])
    return replace(sheet, notes=(*unread, *sheet.notes))


def _without_dictionaries(files: list[File]) -> list[File]:
    others = (file for file in files if file.name.lower() not in _DICTIONARIES)
    return sorted(others, key=lambda file: file.parts)


def _messages(name: str, files: list[File], columns: Columns) -> Found:
    if columns.transposed:
        raise InputError(f"{name} is read as messages, which cannot be transposed.")
    if (sheet := message_sheet(name, files, columns)) is not None:
        return table_messages(sheet, columns)
    if columns != Columns(test=columns.test):
        raise InputError(f"{name} has spam and ham folders, so no columns to choose from.")
    files = _without_dictionaries(files)
    messages, notes = _from_folders(name, files, _classes(files))
    if columns.test is None:
        return messages, notes
    with listed(corpus_root(columns.test)) as others:
        tests, _ = _messages(columns.test.name, others, Columns())
    if any(message.is_test for message in tests):
        tests = [message for message in tests if message.is_test]
    messages = [message for message in messages if not message.is_test]
    require_few_enough(name, len(messages) + len(tests))
    notes.append(f"the test set is from {columns.test.name}")
    return messages + [message._replace(is_test=True) for message in tests], notes


def _supplied_dictionary(name: str, files: list[File], notes: list[str]) -> list[str]:
    if not files:
        return []
    require_small_enough(name, files)
    best = min(file.name.lower() for file in files)
    texts = {_text(file) for file in files if file.name.lower() == best}
    if len(texts) > 1:
        raise InputError(f"{name} has several different files called {best}. Keep only one.")
    notes += passed_over([file for file in files if file.name.lower() != best])
    entries = texts.pop().removesuffix("\x1a").replace(",", " ").split()
    words = list(dict.fromkeys(entries))
    if not 0 < len(words) <= MAX_WORDS:
        raise InputError(
            f"{best} has {len(words):,} words: it needs from 1 up to the limit of {MAX_WORDS:,}. "
            "Take it out to have a dictionary built."
        )
    if len(words) < len(entries):
        notes.append(f"{counted(len(entries) - len(words), 'repeat')} in {best} counted once")
    return words


def _split(messages: list[Message]) -> list[Message]:
    draw = random.Random(0).random  # the one stream that Python keeps the same in every version
    held_out = set()
    for is_spam in (False, True):
        members = [i for i, message in enumerate(messages) if message.is_spam == is_spam]
        held_out.update(sorted(members, key=lambda _: draw())[: len(members) // 5])
    return [message._replace(is_test=i in held_out) for i, message in enumerate(messages)]


def _built_dictionary(name: str, messages: list[Message]) -> list[str]:
    seen: Counter[str] = Counter()
    for index, message in enumerate(messages):
        checkpoint(index / len(messages))
        if not message.is_test:
            seen.update(lower_tokens(message.text))
        if len(seen) > MAX_DIFFERENT_WORDS:
            raise InputError(
                f"{name} has more different words than the limit of {MAX_DIFFERENT_WORDS:,}. "
                "Put a dictionary called dic.dat beside its messages."
            )
    if not seen:
        raise InputError(f"The training messages of {name} are empty: they hold no words.")
    return sorted(word for word, _ in seen.most_common(BUILT_WORDS))
