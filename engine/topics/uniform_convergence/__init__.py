"""Uniform convergence of a coin's running mean (midterm 5)."""

from mlchalk.engine.core.topic import Topic

from . import exercises, narration, problems, slips
from .examples import EXAMPLES
from .result import Result
from .state import State

TOPIC = Topic(
    name="uniform-convergence",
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
