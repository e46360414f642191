"""Gaussian discriminant analysis (midterm 6a)."""

from mlchalk.engine.core.topic import Topic

from . import exercises, narration
from .examples import EXAMPLES
from .problems import PROBLEMS
from .result import Result
from .slips import SLIPS
from .state import State

TOPIC = Topic(
    name="gda",
    state=State,
    result=Result,
    examples=EXAMPLES,
    conventions=narration.CONVENTIONS,
    sentence=narration.sentence,
    tables=narration.tables,
    working=narration.working,
    slips=SLIPS,
    problems=PROBLEMS,
    predictions=exercises.PREDICTIONS,
)
