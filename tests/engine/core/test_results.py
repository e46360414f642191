from dataclasses import dataclass, replace
from functools import cached_property

import pytest

from mlchalk.engine.core.kinds import Number
from mlchalk.engine.core.progress import Cancelled, Experiment, Monitor
from mlchalk.engine.core.results import Results, output, part
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.core.tracking import LateReadError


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
    first = Result(State()).compute_fast()
    second = Result(State(b=5), first).compute_fast()
    third = Result(State(a=3, b=5), second).compute_fast()
    assert second.from_a is first.from_a
    assert (second.from_both, third.from_both) == ([6], [8])


def test_an_experiment_carries_on_through_a_cancellation_and_a_new_result():
    first = Result(State()).compute_fast()
    first.count.advance()
    assert (first.count.so_far, first.values()) == (1, {})
    with Monitor(cancelled=True).watching(), pytest.raises(Cancelled):
        first.compute_all()
    second = Result(State(a=9), first).compute_fast()
    assert second.count.so_far == 1
    assert second.compute_all().values() == {"total": 3}


class Careless(Results[State]):
    """Each part reads `a` in a way that could slip past the record of what it read."""

    def remembered(self):
        if not hasattr(self, "memo"):
            self.memo = self.state.a
        return self.memo

    @output("First")
    def first(self):
        return self.remembered()

    @output("Second")
    def second(self):
        return 10 * self.remembered() + 1

    @output("Through vars")
    def through_vars(self):
        return vars(self.state)["a"]

    @output("Through a copy")
    def through_copy(self):
        return replace(self.state, b=0.0).a

    @part
    def closure(self):
        return lambda: self.state.a


def test_a_value_kept_on_self_or_read_through_vars_cannot_go_stale():
    result = Careless(State(a=5), Careless(State()).compute_fast()).compute_fast()
    assert result.values() == {"first": 5, "second": 51, "through_vars": 5, "through_copy": 5}


def test_a_closure_that_reads_the_state_late_fails_loudly():
    with pytest.raises(LateReadError, match="closure read a"):
        Careless(State()).closure()


def test_a_cache_of_its_own_is_refused():
    with pytest.raises(TypeError, match="make it a @part"):

        class Cached(Results[State]):
            @cached_property
            def twice(self):
                return 2 * self.state.a


def test_a_part_is_computed_only_when_needed_and_is_right_whenever_it_is_read():
    calls = []

    class Lazy(Results[State]):
        @part.when(lambda state: state.b > 2)
        def costly(self):
            calls.append(self.state.a)
            return self.state.a

        @output("Costly", needed=lambda state: state.b > 2)
        def shown(self):
            return self.costly

    hidden = Lazy(State()).compute_fast()
    assert (calls, hidden.values()) == ([], {})
    shown = Lazy(State(b=3), hidden).compute_fast()
    hidden_again = Lazy(State(), shown).compute_fast()
    assert (hidden_again.costly, calls) == (1, [1])
    assert Lazy(State(a=7), hidden_again).compute_all().values() == {"shown": 7}
