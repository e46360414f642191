"""The example that is worked through, given by the names of its values."""

from collections.abc import Sequence
from typing import Any

from mlchalk.engine.core.errors import InputError, listed, quoted
from mlchalk.engine.core.kinds import Kind, ListOf, Text
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.data.dataset_kind import MAX_FEATURES
from mlchalk.engine.data.table.cells import category

from .probabilities import UNKNOWN

_WORDS = ListOf(Text(10_000), 0, MAX_FEATURES)
_SHOWN = 12


class QueryKind(Kind[tuple[str, ...]]):
    def parse(self, raw: Any) -> tuple[str, ...]:
        words = raw if isinstance(raw, list | tuple) else str(raw).split(",") if raw != "" else ()
        return _WORDS.parse([str(word).strip() for word in words])

    def describe(self) -> str:
        return f"one value for each feature, such as sun,mild,{UNKNOWN}"

    def dump(self, value: tuple[str, ...]) -> list[str]:
        return list(value)

    def text(self, value: tuple[str, ...]) -> str:
        return ", ".join([*value[:_SHOWN], "…"] if len(value) > _SHOWN else value)


def query_codes(
    query: Sequence[str], names: Sequence[str], values: Sequence[tuple[str, ...]]
) -> list[int]:
    """Return the index of each value among its feature's, or −1 where it is unknown."""
    if len(query) != len(names):
        raise InputError(
            f"it has {counted(len(query), 'value')}, and there are {len(names):,} features."
        )
    return list(map(_code, query, names, values))


def _code(word: str, name: str, values: tuple[str, ...]) -> int:
    if word in values:
        return values.index(word)
    if word == UNKNOWN:
        return -1
    keys = [category(value) for value in values]
    if category(word) not in keys:
        raise InputError(f"{quoted(name)} has no value {quoted(word)}: try {listed(values)}.")
    return keys.index(category(word))
