"""The hard-margin one-class SVM (midterm 4)."""

from mlchalk.engine.core.topic import Topic

from . import exercises, narration
from .examples import EXAMPLES
from .problems import PROBLEMS
from .result import Result
from .state import State

TOPIC = Topic(
    name="one-class",
    state=State,
    result=Result,
    examples=EXAMPLES,
    conventions=narration.CONVENTIONS,
    sentence=narration.sentence,
    tables=narration.tables,
    working=narration.working,
    slips=exercises.SLIPS,
    problems=PROBLEMS,
    predictions=exercises.PREDICTIONS,
)
