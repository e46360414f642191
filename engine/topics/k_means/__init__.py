"""k-means clustering."""

from mlchalk.engine.core.topic import Topic

from . import exercises, narration, problems
from .examples import EXAMPLES
from .result import Result
from .slips import SLIPS
from .state import State

TOPIC = Topic(
    name="k-means",
    state=State,
    result=Result,
    examples=EXAMPLES,
    conventions=narration.CONVENTIONS,
    sentence=narration.sentence,
    tables=narration.tables,
    working=narration.working,
    slips=SLIPS,
    problems=problems.PROBLEMS,
    predictions=exercises.PREDICTIONS,
)
