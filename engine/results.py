"""A topic's result: named parts, each computed on first use and reused while its inputs stand.

A part notes which fields of the state it reads, itself or through other parts. The next result
takes it over if those fields are unchanged, so moving one slider recomputes only what it feeds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, NamedTuple, Self, TypeVar, overload

from .progress import Experiment
from .settings import READING, Settings

S = TypeVar("S", bound=Settings)
T = TypeVar("T")


class _Computed(NamedTuple):
    value: Any
    reads: dict[str, Any]


class part(Generic[T]):  # noqa: N801 - used like `property`
    """Decorates a method of a result that is a pure function of `self.state`."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...
    @overload
    def __get__(self, result: "Results[Any]", owner: type) -> T: ...
    def __get__(self, result: "Results[Any] | None", owner: type) -> Any:
        if result is None:
            return self
        if self not in result._computed:
            result._computed[self] = self._reuse(result) or self._compute(result)
        value, reads = result._computed[self]
        reading = READING.get()
        if reading and reading[0] is result.state:
            reading[1].update(reads)
        return value

    def _reuse(self, result: "Results[Any]") -> _Computed | None:
        earlier, now = result._earlier.get(self), vars(result.state)
        if earlier and all(now[name] is v or now[name] == v for name, v in earlier.reads.items()):
            return earlier
        return None

    def _compute(self, result: "Results[Any]") -> _Computed:
        reads: dict[str, Any] = {}
        token = READING.set((result.state, reads))
        try:
            return _Computed(self.compute(result), reads)
        finally:
            READING.reset(token)


class Output(part[T]):
    def __init__(
        self, compute: Callable[[Any], T], label: str, slow: bool, when: Callable[[Any], bool]
    ) -> None:
        super().__init__(compute)
        self.label, self.slow, self.when = label, slow, when


def output(
    label: str, *, slow: bool = False, when: Callable[[Any], bool] = lambda state: True
) -> Callable[[Callable[[Any], T]], Output[T]]:
    """Declare a part that users see by name: in Numbers, in `solve`, and when checking answers.

    It holds numbers, truth values, text or nests of them, or None where it does not apply.
    One that waits for an experiment to `finish` is `slow`. Numbers lists it only `when` the state
    allows, which lets a student try by hand first.
    """
    return lambda compute: Output(compute, label, slow, when)


@dataclass(frozen=True)
class Timeline:
    """A recorded process of steps 0 to `last`, which the player moves through."""

    last: int
    noun: str = "Step"
    steps_per_second: float = 8


class Results(Generic[S]):
    """The base of every topic's `Result`. Any part may raise InputError."""

    def __init__(self, state: S, earlier: "Results[S] | None" = None) -> None:
        self.state = state
        self._computed: dict[part[Any], _Computed] = {}
        self._earlier: dict[part[Any], _Computed] = dict(earlier._computed) if earlier else {}

    @classmethod
    @cache
    def parts(cls) -> dict[str, part[Any]]:
        members = {name: m for base in reversed(cls.__mro__) for name, m in vars(base).items()}
        return {name: member for name, member in members.items() if isinstance(member, part)}

    @classmethod
    def outputs(cls) -> dict[str, Output[Any]]:
        return {name: member for name, member in cls.parts().items() if isinstance(member, Output)}

    @part
    def timeline(self) -> Timeline | None:
        return None

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        """Values to mark on sliders: setting name -> label -> value."""
        return {}

    def previous(self, wanted: part[T]) -> T | None:
        """What a part was in the result before this one: for a warm start, and nothing else."""
        earlier = self._earlier.get(wanted)
        return earlier.value if earlier else None

    def settle(self) -> Self:
        """Compute everything but experiments and the outputs that wait for them."""
        for name, member in self.parts().items():
            if not (isinstance(member, Output) and member.slow):
                getattr(self, name)
        self._earlier = {}  # a part that refers to its result would otherwise keep them all alive
        return self

    def unfinished(self) -> list[Experiment[Any]]:
        values = [computed.value for computed in list(self._computed.values())]
        return [value for value in values if isinstance(value, Experiment) and not value.done]

    def finish(self) -> Self:
        """Compute everything."""
        for experiment in self.settle().unfinished():
            experiment.finish()
        return self

    def values(self) -> dict[str, Any]:
        """Every output by name, leaving out the slow ones while experiments are unfinished."""
        waiting = bool(self.unfinished())
        ready = [name for name, each in self.outputs().items() if not (each.slow and waiting)]
        return {name: getattr(self, name) for name in ready}
