"""The kernel lab (midterm 3 and 6c)."""

from mlchalk.engine.core.topic import Topic

from . import exercises, lesson, narration, problems, slips
from .examples import EXAMPLES
from .result import Result
from .state import State

TOPIC = Topic(
    name="kernels",
    state=State,
    result=Result,
    examples=EXAMPLES,
    conventions=narration.CONVENTIONS,
    sentence=narration.sentence,
    tables=narration.tables,
    working=lesson.working,
    slips=slips.SLIPS,
    problems=problems.PROBLEMS,
    predictions=exercises.PREDICTIONS,
)
