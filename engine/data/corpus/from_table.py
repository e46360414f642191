"""Messages from a table with a column of labels and a column of text, in either order."""

from collections import Counter
from dataclasses import replace
from unicodedata import normalize

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import ChoiceError, InputError, quoted
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.data.table.cells import category, is_missing, is_number
from mlchalk.engine.data.table.columns import find_column
from mlchalk.engine.data.table.labels import categories, read_classes
from mlchalk.engine.data.table.sheet import Sheet

from .bag_of_words import Message, require_few_enough

SETS = {"train": False, "training": False, "test": True, "testing": True}


def table_messages(sheet: Sheet, columns: Columns) -> tuple[list[Message], list[str]]:
    """With notes on what was chosen and left out. A column of train and test gives the split."""
    require_few_enough(sheet.name, len(sheet.rows))
    everything = range(len(sheet.header))
    split = _split_column(sheet)
    texts, label = _choose(sheet, columns, [j for j in everything if j != split])
    found = categories(sheet, label)
    positive = columns.positive
    if positive is None and len(found) <= 2 and "spam" in found:
        positive = "spam"
    labels, (_, spam) = read_classes(sheet, label, positive)
    if list(found) == ["ham"]:
        labels = labels.clip(max=0)
    messages = [
        Message(text, bool(y > 0), split is not None and SETS[row[split].lower()], f"row {number}")
        for row, y, number in zip(sheet.rows, labels, sheet.line_numbers, strict=True)
        if y >= 0 and (text := normalize("NFC", "\n".join(row[j] for j in texts if row[j])))
    ]
    notes = list(sheet.notes)
    if spam.lower() != "spam":
        notes.append(f"the label {quoted(spam)} is the positive class, and counts as spam")
    if unused := [sheet.header[j] for j in everything if j not in (*texts, label, split)]:
        notes.append(f"labels from {quoted(sheet.header[label])}")
        notes.append(f"not used: {quoted(', '.join(unused))}")
    if left_out := len(sheet.rows) - len(messages):
        notes.append(f"{counted(left_out, 'row')} left out for a missing label or text")
    return messages, notes


def message_columns(sheet: Sheet) -> tuple[list[int], int, str | None, bool]:
    """The likeliest text, label and positive class, and whether there is nothing else to choose."""
    usable = list(range(len(sheet.header)))
    try:
        split = _split_column(sheet)
        usable = [j for j in usable if j != split] or usable
        texts, label = _choose(sheet, Columns(), usable)
    except InputError:
        return usable[:1], usable[-1], None, False
    found = categories(sheet, label)
    return texts, label, found.get("spam"), len(usable) == 2 and found.keys() == {"ham", "spam"}


def is_of_messages(sheet: Sheet, columns: Columns) -> bool:
    """Whether a table's examples are texts, and not rows of numbers or categories.

    A short text beside several other columns, such as a name, does not make it one of messages.
    """
    sample = sheet.rows[:: 1 + len(sheet.rows) // 500]
    chosen = [find_column(sheet, name) for name in columns.features]
    cells = [
        [row[j] for row in sample] for j in chosen or range(sheet.has_index, len(sheet.header))
    ]
    texts = [column for column in cells if _wordiness(column)]
    is_spam_marked = any(_likeness_to_labels(column)[0] for column in cells if column not in texts)
    texts = [column for column in texts if is_spam_marked or not _is_categories(column)]
    if chosen or not texts:
        others = len(chosen) - len(texts)
    elif is_spam_marked:
        others = 0
    else:
        others = len(cells) - 2 - (_split_column(sheet) is not None)
    words = (sum(len(cell.split()) for cell in column) / len(sample) for column in texts)
    return max(words, default=0) > min(2 * max(others, 0), 7)


def _is_categories(cells: list[str]) -> bool:
    """Whether a column only repeats a few values of one or two words, such as “very wet”."""
    values = set(cells)
    return 3 * len(values) <= min(len(cells), 60) and all(len(v.split()) <= 2 for v in values)


def joined(train: Sheet, test: Sheet) -> Sheet:
    """A pair of tables as one, so that a label means the same in both."""
    headers = [[name.casefold() for name in sheet.header] for sheet in (train, test)]
    if headers[0] != headers[1]:
        raise InputError(f"{train.name} and {test.name} must have the same columns, in one order.")
    return replace(
        train,
        name=f"{train.name} with {test.name}",
        header=(*train.header, "set"),
        rows=[[*row, "train"] for row in train.rows] + [[*row, "test"] for row in test.rows],
        line_numbers=train.line_numbers + test.line_numbers,
        notes=tuple(dict.fromkeys(train.notes + test.notes)),
    )


def _split_column(sheet: Sheet) -> int | None:
    for column in reversed(range(len(sheet.header))):
        odd = [i for i, cell in enumerate(sheet.column(column)) if cell.lower() not in SETS]
        if 2 * len(odd) < len(sheet.rows):
            if odd:
                raise sheet.fault(odd[0], column, "is neither train nor test.")
            return column
    return None


def _choose(sheet: Sheet, columns: Columns, usable: list[int]) -> tuple[list[int], int]:
    """By default the text is the wordiest column, and the label the most nearly two-valued."""
    texts = [find_column(sheet, name) for name in columns.features]
    label = None if columns.label is None else find_column(sheet, columns.label)
    if label in texts:
        raise InputError("A column is chosen twice: the text and the label must differ.")
    free = [j for j in usable if j not in texts and j != label]
    wordiness = {} if texts else {j: _wordiness(sheet.column(j)) for j in free}
    wordy = [j for j in wordiness if wordiness[j]]
    if label is None and len(free) > (not texts):
        candidates = [j for j in free if wordy != [j]]  # the only column of text is not the label
        label = max(candidates, key=lambda j: _likeness_to_labels(sheet.column(j)))
    if others := [j for j in wordy if j != label]:
        texts = [max(others, key=wordiness.__getitem__)]
    if label is None or not texts:
        raise ChoiceError(
            f"This topic takes messages: a column of text and a column of labels. {sheet.name} "
            f"has {quoted(', '.join(sheet.header), 100)}. Choose the columns",
            "--features and --label",
        )
    return texts, label


def _likeness_to_labels(cells: list[str]) -> tuple[bool, float, int]:
    values = Counter(category(cell[:40]) for cell in cells if cell)
    share = sum(count for _, count in values.most_common(2)) / len(cells)
    is_named = 2 * (values["spam"] + values["ham"]) > len(cells)
    return is_named, share if len(values) > 1 else 0, -sum(map(len, cells))


def _wordiness(cells: list[str]) -> int:
    """Zero for a column of numbers, or of a few one-word categories."""
    words = [cell for cell in cells if not is_missing(cell) and not is_number(cell[:40])]
    is_text = any(" " in cell for cell in words) or 2 * len(set(words)) > len(words)
    return sum(map(len, words)) if is_text and 2 * len(words) >= len(cells) else 0
