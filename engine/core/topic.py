"""The shape that every topic has, against which the window and the command line are written."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from .data_kind import DataKind, Private
from .errors import InputError, quoted
from .exercises import Prediction, Search, Slip
from .problems import ProblemKind
from .results import Results
from .settings import Settings
from .tables import Table

S = TypeVar("S", bound=Settings)
R = TypeVar("R", bound=Results[Any])


@dataclass(frozen=True)
class Example:
    """Settings that make one point."""

    name: str
    title: str
    point: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    course: tuple[str, ...] = ()  # the questions it answers, such as "Midterm 6a"


class Focus(NamedTuple):
    """Where the user is looking: a step of the timeline, and the point or row selected.

    The step is always within the timeline. The selection may be out of range for a result.
    """

    step: int = 0
    selected: int | None = None

    @classmethod
    def on(
        cls, result: Results[Any], step: int | None = None, selected: int | None = None
    ) -> "Focus":
        """The focus at `step`, or at the end if that is None or past it."""
        last = result.timeline.last if result.timeline else 0
        return cls(last if step is None else min(step, last), selected)


@dataclass(frozen=True, kw_only=True)
class Topic(Generic[S, R]):
    """Everything that a topic declares. docs/adding-a-topic.md shows a whole one."""

    name: str
    state: type[S]
    result: type[R]
    examples: tuple[Example, ...]  # the tab opens on the first
    conventions: tuple[str, ...]
    sentence: Callable[[R, Focus], str]  # what the picture shows now
    tables: Callable[[R, Focus], list[Table]]
    working: Callable[[R, Focus], Mapping[str, Any]]  # the values that the lesson fills in
    slips: tuple[Slip, ...]
    problems: tuple[ProblemKind, ...]
    predictions: tuple[Prediction, ...] = ()
    search: Search | None = None  # for outputs on which more than two slips can be tried at once

    def example(self, name: str | None = None) -> Example:
        for example in self.examples:
            if name is None or name.lower() == example.name:
                return example
        names = ", ".join(example.name for example in self.examples)
        raise InputError(f"{self.name} has no preset {quoted(name)}: try {names}.")

    def problem_kind(self, name: str) -> ProblemKind:
        for kind in self.problems:
            if name.lower() == kind.name:
                return kind
        names = ", ".join(kind.name for kind in self.problems)
        raise InputError(f"{self.name} has no kind of problem {quoted(name)}: try {names}.")

    def start(self, example: str | None = None, current: S | None = None) -> S:
        """An example's state, with whatever of the `current` state is declared to be kept."""
        kept = [name for name, setting in self.state.declared().items() if current and setting.keep]
        changes = {name: getattr(current, name) for name in kept}
        return self.state().changed({**changes, **self.example(example).settings})

    @cached_property
    def data_kinds(self) -> dict[str, DataKind[Any]]:
        """The settings that a file can be loaded into: a table, a corpus, or one of each."""
        kinds = ((name, setting.kind) for name, setting in self.state.declared().items())
        return {name: kind for name, kind in kinds if isinstance(kind, DataKind)}

    @property
    def data(self) -> tuple[str, DataKind[Any]] | None:
        """The name and kind of the first setting that holds data."""
        return next(iter(self.data_kinds.items()), None)

    def data_in_use(self, state: S) -> tuple[str, DataKind[Any]] | None:
        """Like `data`, but the second such setting is the one in use unless it is None."""
        kinds = reversed(self.data_kinds.items())
        return next((each for each in kinds if getattr(state, each[0]) is not None), self.data)

    def uses_corpus(self, state: S) -> bool:
        data = self.data_in_use(state)
        return data is not None and isinstance(getattr(state, data[0]), Private)

    @property
    def keeps_data(self) -> bool:
        """Whether the examples run on the user's own data, as they do on an opened corpus."""
        return any(setting.keep for setting in self.state.declared().values())

    def with_data(self, state: S, data: object) -> S:
        """The state with `data` in use, in the setting of its sort. None clears the data."""
        first, *others = self.data_kinds
        name = next((n for n in others if self.data_kinds[n].holds(data)), first)
        changes = dict.fromkeys(others) | {first if data is None else name: data}
        return state.changed(changes).on_data_loaded()

    def all_tables(self, result: R, focus: Focus) -> list[Table]:
        """The outputs that fit on a line, then the topic's own tables."""
        outputs = self.result.outputs()
        rows = [
            (outputs[name].label, value)
            for name, value in result.values().items()
            if _is_short(value) and outputs[name].is_listed(result.state)
        ]
        summary = Table("Results", ("Quantity", "Value"), rows)
        return [summary, *self.tables(result, focus), *result.common_tables()]


def _is_short(value: object) -> bool:
    return value is not None and (
        not isinstance(value, list | tuple | np.ndarray) or len(value) < 7
    )
