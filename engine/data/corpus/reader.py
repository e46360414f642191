"""A corpus from spam and ham folders or from a table, loose or zipped.

A missing split or dictionary is built, and the corpus's notes say so.
"""

import contextlib
import os
import random
import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from unicodedata import normalize

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.decoding import decode
from mlchalk.engine.data.table.sheet import parse_sheet

from .archive import File, listed, require_small_enough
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
_ABOUT = re.compile(r"(read_?me|licen[cs]e|index)\b.*|.*\.(md|names|pdf|html|py|ipynb|chalk)", re.I)
Found = tuple[list[Message], list[str]]  # with notes


def corpus_root(path: Path) -> Path:
    """A dictionary stands for its folder, since a file dialog cannot always pick a folder."""
    return path.parent if path.name.lower() in _DICTIONARIES and path.is_file() else path


def source_paths(path: Path) -> list[Path]:
    """What opening `path` reads: that file, or a folder's dictionary and its messages or tables.

    Messages are given by their spam and ham folders. Nothing else in the folder is read.
    """
    root = corpus_root(path)
    with contextlib.suppress(InputError):  # reading it reports why
        if os.path.isdir(root):  # noqa: PTH112 - unlike Path.is_dir, it never raises
            with listed(root) as files:
                others = [file for file in files if file.name.lower() not in _DICTIONARIES]
                read = {file.parts for file in files if file.name.lower() in _DICTIONARIES}
                folders = {folder[: _class_places(folder)[-1] + 1] for folder in _classes(others)}
                read |= folders or {file.parts for file in _tables(root.name, others)}
            return [root.joinpath(*parts) for parts in sorted(read)]
    return [path]


def read_corpus(path: Path, columns: Columns) -> Corpus:
    path = corpus_root(path)
    name = Path(os.path.realpath(path)).name.encode(errors="replace").decode()
    with listed(path) as files:
        files.sort(key=lambda file: file.parts)
        dictionaries = [file for file in files if file.name.lower() in _DICTIONARIES]
        others = [file for file in files if file.name.lower() not in _DICTIONARIES]
        if classes := _classes(others):
            if columns != Columns():
                raise InputError(f"{name} has spam and ham folders, so no columns to choose from.")
            messages, notes = _from_folders(name, others, classes)
        else:
            messages, notes = _from_tables(name, others, columns)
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
    notes = _passed_over([file for file in files if file.parts[:-1] not in sets])
    if len(sets) > len({(classes[folder], sets[folder]) for folder in sets}):
        notes.append(f"messages pooled from {len(sets):,} folders")
    return messages, notes


def _passed_over(files: list[File]) -> list[str]:
    if not files:
        return []
    others = f" and {counted(len(files) - 1, 'other file')}" * (len(files) > 1)
    return [f"{quoted(files[0].name, 30)}{others} passed over"]


def _tables(name: str, files: list[File]) -> list[File]:
    """The one table among `files`, or a pair named for training and testing."""
    tables = [file for file in files if len(files) == 1 or not _ABOUT.fullmatch(file.name)]
    pair = [[f for f in tables if word in f.name.lower()] for word in ("train", "test")]
    if len(pair[0]) == len(pair[1]) == 1 and pair[0] != pair[1]:
        tables = pair[0] + pair[1]
    elif len(tables) != 1:
        holds = f"has {len(files):,} files but no spam or ham folder" if files else "is empty"
        raise InputError(
            f"{name} {holds}. Open a folder or zip that has spam and ham folders inside it, "
            "or one table of label and text."
        )
    return tables


def _from_tables(name: str, files: list[File], columns: Columns) -> Found:
    tables = _tables(name, files)
    require_small_enough(name, tables)
    sheets = [parse_sheet(file.read(), file.name, holds_messages=True) for file in tables]
    messages, notes = table_messages(joined(*sheets) if sheets[1:] else sheets[0], columns)
    return messages, _passed_over([file for file in files if file not in tables]) + notes


def _supplied_dictionary(name: str, files: list[File], notes: list[str]) -> list[str]:
    if not files:
        return []
    require_small_enough(name, files)
    best = min(file.name.lower() for file in files)
    texts = {_text(file) for file in files if file.name.lower() == best}
    if len(texts) > 1:
        raise InputError(f"{name} has several different files called {best}. Keep only one.")
    notes += _passed_over([file for file in files if file.name.lower() != best])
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
