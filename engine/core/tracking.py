"""Recording which fields of a state a computation reads, so that its value can be safely reused."""

from collections.abc import Hashable, Mapping
from functools import cache
from typing import Any, TypeVar

from .settings import Settings

S = TypeVar("S", bound=Settings)


class LateReadError(RuntimeError):
    """A closure or generator read a field that its part did not read while it was computed.

    The part could be reused after that field had changed, and would then give a stale value.
    """


class Reads:
    """The fields, with their values, that one part has read. It is closed when the part returns."""

    def __init__(self, part_name: str) -> None:
        self.part_name = part_name
        self.values: dict[str, Any] = {}
        self.shared: dict[Hashable, Any] = {}  # what the part computed through `Results.shared`
        self.is_closed = False

    def record(self, values: Mapping[str, Any]) -> None:
        if not self.is_closed:
            self.values.update(values)
        elif late := values.keys() - self.values.keys():
            raise LateReadError(
                f"The part {self.part_name} read {', '.join(sorted(late))} after it had returned. "
                "Give its closure or generator plain values, and not `self` or the state."
            )

    def still_hold(self, state: Settings) -> bool:
        """Whether every field that was read has the same value in `state`."""
        now = vars(state)
        return all(now[name] is value or now[name] == value for name, value in self.values.items())


def tracked(state: S, reads: Reads) -> S:
    """A stand-in for `state` that records in `reads` each field that is read from it."""
    stand_in: S = object.__new__(_tracking_class(state.__class__))  # type: ignore[arg-type]
    object.__setattr__(stand_in, "_fields", vars(state))
    object.__setattr__(stand_in, "_reads", reads)
    return stand_in


@cache
def _tracking_class(state_class: type[S]) -> type[S]:
    def read(stand_in: Any, name: str) -> Any:
        value = stand_in._fields[name]
        stand_in._reads.record({name: value})
        return value

    names = list(state_class.declared())
    members: dict[str, Any] = {
        name: property(lambda stand_in, name=name: read(stand_in, name))  # type: ignore[misc]
        for name in names
    }
    members["__slots__"] = ("_fields", "_reads")
    # `vars` reads every field, and `dataclasses.replace` makes an ordinary state.
    members["__dict__"] = property(lambda stand_in: {name: read(stand_in, name) for name in names})
    members["__class__"] = state_class
    return type(f"Tracked{state_class.__name__}", (state_class,), members)
