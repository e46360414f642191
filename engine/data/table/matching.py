"""Finding a training set's columns in a table of test examples."""

from collections import Counter

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import ChoiceError, InputError, listed, quoted
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.data.dataset import SIGNS, Dataset

from . import cells
from .columns import Chosen, Needs, choose, distinct_values, holds_numbers
from .features import Coding, class_coding, response_coding
from .sheet import Sheet


class MissingLabelsError(ChoiceError):
    def __init__(self, problem: str) -> None:
        advice = "Without labels nothing can be scored: give a file of test labels"
        super().__init__(f"{problem}. {advice}", "--test-label-file")


def same_columns(train: Sheet, chosen: Chosen, test: Sheet) -> Chosen:
    """By name if both tables have names, or else by place. A marked label is found either way."""
    features = chosen.features
    label = None if chosen.label is None else test.label
    if train.has_header and test.has_header and train.header != test.header:
        places = _places(test)
        for j in features:
            if train.header[j].casefold() not in places:
                raise _lacks(test, train.header[j])
        features = [places[train.header[j].casefold()] for j in features]
        if chosen.label is not None:
            label = places.get(train.header[chosen.label].casefold(), label)
        if chosen.label is not None and label is None:
            name = quoted(train.header[chosen.label])
            raise MissingLabelsError(f"{test.name} has no column called {name}")
        return Chosen(features, label, [])
    if len(train.header) == len(test.header) and (label is None or train.label is not None):
        return Chosen(
            features, chosen.label if label is None or chosen.label != train.label else label, []
        )
    # One of them has its label in another place, or has none.
    own = train.label if chosen.label is None else chosen.label
    before, after = (
        [j for j in range(len(sheet.header)) if j != skipped]
        for sheet, skipped in ((train, own), (test, test.label))
    )
    sizes = f"{test.name} has {counted(len(test.header), 'column')}"
    sizes += f", and {train.name} has {len(train.header):,}"
    if len(before) != len(after) or own in features:
        raise InputError(f"{sizes}. They must have the same columns.")
    if chosen.label is not None and label is None:
        raise MissingLabelsError(sizes)
    moved = dict(zip(before, after, strict=True))
    return Chosen([moved[j] for j in features], label, [])


def _places(sheet: Sheet) -> dict[str, int]:
    """The column that each name stands for. A name that is used twice stands for none."""
    names = [name.casefold() for name in sheet.header]
    counts = Counter(names)
    return {name: j for j, name in enumerate(names) if counts[name] == 1}


def _lacks(test: Sheet, name: str) -> InputError:
    return InputError(
        f"{test.name} needs one column called {quoted(name)}, as the training set has. "
        f"It has {listed(test.header)}."
    )


def columns_for(
    data: Dataset, sheet: Sheet, needs: Needs
) -> tuple[Chosen, list[Coding], Coding | None]:
    """The columns that hold a dataset's features and target, and how each is to be read.

    They go by name. Where no feature's name is in the table, they are its default columns.
    """
    places = _places(sheet)
    sources = [
        name if name.casefold() in places else name.partition(" = ")[0]
        for name in data.feature_names
    ]
    found = [places.get(source.casefold()) for source in sources]
    if None not in found:
        features = [j for j in found if j is not None]
        chosen = Chosen(features, _label_among(sheet, set(features), data), [])
    elif any(j is not None for j in found):
        raise _lacks(sheet, sources[found.index(None)])
    else:
        if data.target is not None and len(sheet.header) == data.d:
            raise MissingLabelsError(f"{sheet.name} has only {counted(data.d, 'column')}")
        chosen = choose(sheet, Columns(), needs._replace(feature_counts=range(1, 10**6)))
        if len(chosen.features) != data.d:
            raise _lacks(sheet, sources[0])
        chosen.notes.append("its columns are matched by their order")
    categories = data.categories or ((),) * data.d
    codings = [
        _coding(sheet, j, name, words)
        for j, name, words in zip(chosen.features, data.feature_names, categories, strict=True)
    ]
    if chosen.label is None:
        return chosen, codings, None
    if data.has_response:
        _, _, word = data.target_name.partition(" = ")
        return chosen, codings, response_coding(sheet, chosen.label, word or None)
    return chosen, codings, _class_coding(sheet, chosen.label, data.classes)


def _coding(sheet: Sheet, column: int, name: str, categories: tuple[str, ...]) -> Coding:
    if categories:
        return Coding((name,), _indices(categories), categories)
    if holds_numbers(sheet, column):
        return Coding((name,))
    _, is_indicator, word = name.partition(" = ")
    return (
        Coding((name,), {cells.category(word): 1}, rest=0)
        if is_indicator
        else Coding((name,), cells.TRUTH)
    )


def _indices(words: tuple[str, ...]) -> dict[float | str, int]:
    return {cells.category(word): index for index, word in enumerate(words)}


def _class_coding(sheet: Sheet, column: int, classes: tuple[str, ...]) -> Coding:
    """Two classes without names of their own are matched by any two labels, such as 0 and 1."""
    if classes == SIGNS:
        return class_coding(sheet, column, None, 2)
    return Coding.of_classes(classes, _indices(classes))


def _label_among(sheet: Sheet, features: set[int], data: Dataset) -> int | None:
    """The marked label, or else the other column that has the response's name or the classes."""
    if data.target is None:
        return None
    if sheet.label is not None:
        return sheet.label
    others = [j for j in range(len(sheet.header)) if j not in features]
    if data.has_response:
        name = data.target_name.partition(" = ")[0].casefold()
        suited = [j for j in others if sheet.header[j].casefold() == name]
    else:
        known = _indices(data.classes).keys() | ({0.0} if data.classes == SIGNS else set())
        values = {j: distinct_values(sheet, j) for j in others}
        suited = [j for j in others if values[j] and values[j] <= known]
        suited = suited or [j for j in others if values[j] & known and len(values[j]) <= 20]
    if len(suited) > 1:
        names = listed([sheet.header[j] for j in suited])
        raise InputError(f"In {sheet.name} any of {names} could be the label. Keep only one.")
    suited = suited or [j for j in others if not (j == 0 and sheet.has_index) and len(others) == 1]
    if not suited:
        raise MissingLabelsError(f"{sheet.name} has no column of labels")
    return suited[0]
