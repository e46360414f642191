"""How a topic declares the stages of a student's program, and how they are judged in turn."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip, slipped
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import Results
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Topic

from .findings import Finding, Judged, Picture, RunReport
from .run import Role, Run
from .stored import Stored

R = TypeVar("R", bound=Results[Any])


class Stage(NamedTuple):
    title: str
    judge: Callable[[Any], Finding | None]  # None if the stage does not apply at these settings


def stage(title: str) -> Callable[[Callable[[Any], Finding | None]], Stage]:
    """Declare a method of a `Program` as its next stage."""
    return lambda judge: Stage(title, judge)


class Program(Generic[R]):
    """The base of a topic's `program.Stages`. An instance judges one run.

    Each stage is judged from the student's own earlier stages, so that two bugs give two findings
    and one bug gives one. A stage passes its values on by storing them in `own`.
    """

    roles: ClassVar[tuple[Role, ...]]
    variables: ClassVar[tuple[str, ...]]  # for the line that shows how to save a run
    # Patterns for the names of results, which are then never mistaken for the features or labels.
    not_data: ClassVar[tuple[str, ...]] = ()
    tip: ClassVar[str] = ""  # what else to save, to get more from the check

    def __init__(self, topic: Topic[Any, R], state: Settings, run: Run) -> None:
        self.topic, self.run = topic, run
        self.ours: R = topic.result(state)
        self.state: Any = state  # with the student's data in it, once that has been found
        self.own: dict[str, Any] = {}  # the student's values of the result's parts, by name

    @classmethod
    def stages(cls) -> dict[str, Stage]:
        members = {name: m for base in reversed(cls.__mro__) for name, m in vars(base).items()}
        return {name: member for name, member in members.items() if isinstance(member, Stage)}

    def theirs(self, *slips: Slip) -> R:
        """The result that follows from the student's earlier stages, with these slips made."""
        made: R = slipped(slips, self.state, self.topic.result, **self.own)
        return made

    def advice(self, slip: str) -> str:
        """What the topic says about the slip of this name."""
        return next(each.advice for each in self.topic.slips if each.name == slip)

    def under_slips(self, compute: Callable[[R], Any]) -> dict[str, Any]:
        """The value of `compute` under each of the topic's slips, by the slip's advice."""
        values = {}
        for slip in self.topic.slips:
            checkpoint()
            try:
                values[slip.advice] = compute(self.theirs(slip))
            except (InputError, ArithmeticError, np.linalg.LinAlgError):
                continue
        return {advice: value for advice, value in values.items() if value is not None}

    def picture(self) -> Picture | None:
        """The student's curve or boundary over ours. It is asked for after the last stage."""
        return None

    @classmethod
    def judge(
        cls,
        topic: Topic[Any, R],
        state: Settings,
        arrays: Sequence[Stored],
        chosen: Mapping[str, str],
    ) -> RunReport:
        run = Run(arrays, cls.roles, chosen)
        if cls.not_data:
            run.bar(
                [role for role in cls.roles if role.name in ("features", "labels")], *cls.not_data
            )
        program, judged = cls(topic, state, run), []
        with np.errstate(all="ignore"):  # a student's numbers may be infinite or undefined
            for name, each in cls.stages().items():
                checkpoint()
                if finding := each.judge(program):
                    judged.append(Judged(name, each.title, finding))
            taken = run.taken()
            if all(each.finding.status == "absent" for each in judged):
                raise InputError(
                    f"Nothing in the run fits this tab. {run.contents()} {program.needs()} "
                    f"{state.caveat()}".strip()
                )
            described = {each.name: each.described for each in arrays}
            return RunReport(tuple(judged), taken, described, program.picture())

    def needs(self) -> str:
        """What to save, for a run in which nothing was recognised."""
        return f"It needs at least one of: {', '.join(role.label for role in self.roles)}."
