"""A topic's result: named parts, each computed on first use and reused while its inputs stand.

A part records which fields of the state it reads, directly or through other parts. The next result
takes it over if those fields are unchanged, so moving one slider recomputes only what it feeds.

A part is computed on a private copy of the result, whose state does the recording. Nothing stored
on `self` outlives that copy, so no hidden cache can carry a value from one part to another.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, overload

from .comparison import IN_ORDER, Comparison
from .progress import Experiment
from .settings import Settings, always
from .tables import Table
from .tracking import Reads, tracked

S = TypeVar("S", bound=Settings)
T = TypeVar("T")
V = TypeVar("V")
Condition = Callable[[Any], bool]  # of a state
Pattern = Callable[[Any, tuple[int, ...]], str]


class _Computed(NamedTuple):
    value: Any
    reads: Reads


class part(Generic[T]):  # noqa: N801 - used like `property`
    """Decorates a method of a result that depends on nothing but `self.state` and other parts."""

    def __init__(self, compute: Callable[[Any], T], needed: Condition = always) -> None:
        self.compute, self.needed = compute, needed
        self.__doc__ = compute.__doc__

    @staticmethod
    def when(needed: Condition) -> Callable[[Callable[[Any], V]], "part[V]"]:
        """Declare a part that the window computes only for states in which it is `needed`.

        It is still computed on demand in any other state, so its value is always right.
        """
        return partial(part, needed=needed)

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...
    @overload
    def __get__(self, result: "Results[Any]", owner: type) -> T: ...
    def __get__(self, result: "Results[Any] | None", owner: type) -> Any:
        return self if result is None else result.cached(self, self.compute)


class Output(part[T]):
    """A part that users see by name. `output` declares one."""

    def __init__(
        self,
        compute: Callable[[Any], T],
        label: str,
        slow: bool,
        when: Condition,
        needed: Condition,
        compare: Comparison,
        pattern: Pattern | None,
        over: str,
    ) -> None:
        super().__init__(compute, needed)
        self.label, self.slow, self.is_listed, self.compare = label, slow, when, compare
        self.pattern, self.over = pattern, over


def output(
    label: str,
    *,
    slow: bool = False,
    when: Condition = always,
    needed: Condition = always,
    compare: Comparison = IN_ORDER,
    pattern: Pattern | None = None,
    over: str = "",
) -> Callable[[Callable[[Any], T]], Output[T]]:
    """Declare a part that users see by name: in Numbers, in `solve`, and when checking answers.

    It holds numbers, truth values, text or nested lists of them, or None where it does not apply.

    slow: it waits for an experiment to finish.
    when: the states in which Numbers lists it, which lets a student try by hand first.
    needed: the states in which the window computes it. `compute_all` always does.
    compare: which other answers are equally right. See `comparison`.
    pattern: from the result and the wrong entries of a typed list, numbered from 1, a sentence
        on what they have in common, or "".
    over: for a table with an entry for each of several values of a setting, that setting's name.
        The output takes those values from `headings`, if they are there, up to `entry_count`.
    """
    return lambda compute: Output(compute, label, slow, when, needed, compare, pattern, over)


@dataclass(frozen=True)
class Timeline:
    """A recorded process of steps 0 to `last`, which the player moves through."""

    last: int
    noun: str = "Step"
    steps_per_second: float = 8


def _is_running(value: object) -> bool:
    return isinstance(value, Experiment) and not value.done


class Results(Generic[S]):
    """The base of every topic's `Result`. Any part may raise InputError."""

    # While a typed table is checked: the values of a setting that its headings give.
    headings: ClassVar[Mapping[str, Sequence[float]]] = {}
    # While slips are screened: how many of such a table's first entries are wanted.
    entry_count: ClassVar[int | None] = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, member in vars(cls).items():
            if isinstance(member, cached_property) or hasattr(member, "cache_info"):
                raise TypeError(f"{cls.__name__}.{name} has a cache of its own: make it a @part.")

    def __init__(self, state: S, earlier: "Results[S] | None" = None) -> None:
        self.state = self._untracked_state = state
        self._computed: dict[Hashable, _Computed] = {}
        self._earlier: dict[Hashable, _Computed] = dict(earlier._computed) if earlier else {}
        self._reads: Reads | None = None  # set only on the copy that a part is computed on
        self._shared: dict[Hashable, Any] | None = None

    def sharing(self, values: dict[Hashable, Any]) -> Self:
        """Keep what `shared` computes in `values`, which other results of this state use too."""
        self._shared = values
        return self

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The value of `compute()`, which a check works out once for all the slips that it tries.

        `key` must hold whatever `compute` uses that a slip could change.
        """
        values = self._shared
        if values is None:
            values = self._reads.shared if self._reads else {}
        if key not in values:
            values[key] = compute()
        value: T = values[key]
        return value

    def shared_values(self) -> dict[Hashable, Any]:
        """What `shared` has computed, for a check of this state to start from on any thread."""
        computed = list(self._computed.values())
        pairs = (pair for each in computed for pair in each.reads.shared.items())
        return {key: value for key, value in pairs if not _is_running(value)}

    def cached(self, key: Hashable, compute: Callable[[Self], T]) -> T:
        """The value of `compute(self)`, kept under `key` and reused just as a part is.

        Call this directly for a part that takes arguments, and put those arguments in the key.
        `compute` must read the state through the result that it is given.
        """
        found = self._lookup(key)
        if found is None:
            reads = Reads(getattr(compute, "__name__", str(key)))
            found = self._computed[key] = _Computed(compute(self._recording_copy(reads)), reads)
            reads.is_closed = True
        if self._reads:
            self._reads.record(found.reads.values)
        value: T = found.value
        return value

    def is_cached(self, key: Hashable) -> bool:
        """Whether the part or key has a value already, from this result or the one before."""
        return self._lookup(key) is not None

    def _lookup(self, key: Hashable) -> _Computed | None:
        if key not in self._computed:
            earlier = self._earlier.get(key)
            if earlier is None or not earlier.reads.still_hold(self._untracked_state):
                return None
            self._computed[key] = earlier
        return self._computed[key]

    def _recording_copy(self, reads: Reads) -> Self:
        copy = object.__new__(type(self))
        copy._untracked_state, copy._reads = self._untracked_state, reads
        copy._computed, copy._earlier, copy._shared = self._computed, self._earlier, self._shared
        copy.state = tracked(self._untracked_state, reads)
        return copy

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

    def common_tables(self) -> list[Table]:
        """Tables that a base class adds after the topic's own, such as a confusion matrix."""
        return []

    def previous(self, wanted: part[T]) -> T | None:
        """What a part was in the result before this one: for a warm start, and nothing else."""
        earlier = self._earlier.get(wanted)
        return earlier.value if earlier else None

    def compute_fast(self) -> Self:
        """Compute the parts that the window needs now. Experiments are set up but not run."""
        for name, member in self.parts().items():
            if not member.needed(self.state):
                self._lookup(member)  # if it is still valid, keep it for when it is needed again
            elif not (isinstance(member, Output) and member.slow):
                getattr(self, name)
        self._earlier.clear()  # a part that holds a closure would otherwise keep them all alive
        return self

    def compute_step(self, step: int) -> None:
        """Override this to do any heavy work for one step of the player, on the worker."""

    def is_step_ready(self, step: int) -> bool:
        """Whether `compute_step` has nothing left to do for this step."""
        return True

    def compute_all(self) -> Self:
        """Compute every output, needed or not, and run the experiments to their end."""
        for name, member in self.outputs().items():
            if not member.slow:
                getattr(self, name)
        for experiment in self.compute_fast().unfinished():
            experiment.finish()
        for name in self.outputs():
            getattr(self, name)
        return self

    def unfinished(self) -> list[Experiment[Any]]:
        """The experiments that this state needs and that have not yet run to their end."""
        needed = (member for member in self.parts().values() if member.needed(self.state))
        values = (self._computed[member].value for member in needed if member in self._computed)
        return [value for value in values if isinstance(value, Experiment) and not value.done]

    def values(self) -> dict[str, Any]:
        """The outputs by name, without those that are not needed or still wait for experiments."""
        is_waiting = bool(self.unfinished())
        return {
            name: getattr(self, name)
            for name, member in self.outputs().items()
            if member in self._computed
            or (member.needed(self.state) and not (member.slow and is_waiting))
        }
