from dataclasses import dataclass

import pytest

from engine.kinds import Number
from engine.progress import Cancelled, Experiment, Monitor
from engine.results import Results, output, part
from engine.settings import Settings, setting


@dataclass(frozen=True)
class State(Settings):
    a: float = setting(1.0, Number(), "a", "first")
    b: float = setting(2.0, Number(), "b", "second")


class Result(Results[State]):
    @part
    def from_a(self):
        return [self.state.a]

    @part
    def from_both(self):
        return [self.from_a[0] + self.state.b]

    @part
    def count(self):
        return Experiment("Counting", ((i / 3, i) for i in (1, 2, 3)))

    @output("Total", slow=True)
    def total(self):
        return self.count.finish()


def test_only_the_parts_that_read_a_changed_field_are_recomputed():
    first = Result(State()).settle()
    second = Result(State(b=5), first).settle()
    third = Result(State(a=3, b=5), second).settle()
    assert second.from_a is first.from_a
    assert (second.from_both, third.from_both) == ([6], [8])


def test_an_experiment_carries_on_through_a_cancellation_and_a_new_result():
    first = Result(State()).settle()
    first.count.advance()
    assert (first.count.so_far, first.values()) == (1, {})
    with Monitor(cancelled=True).watching(), pytest.raises(Cancelled):
        first.finish()
    second = Result(State(a=9), first).settle()
    assert second.count.so_far == 1
    assert second.finish().values() == {"total": 3}
