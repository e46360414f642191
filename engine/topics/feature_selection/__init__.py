"""Feature selection by mutual information (midterm 6h)."""

from mlchalk.engine.core.topic import Topic

from . import exercises, narration, problems, slips
from .examples import EXAMPLES
from .result import Result
from .state import State

TOPIC = Topic(
    name="feature-selection",
    state=State,
    result=Result,
    examples=EXAMPLES,
    conventions=narration.CONVENTIONS,
    sentence=narration.sentence,
    tables=narration.tables,
    working=narration.working,
    slips=slips.SLIPS,
    problems=problems.PROBLEMS,
    predictions=exercises.PREDICTIONS,
)
