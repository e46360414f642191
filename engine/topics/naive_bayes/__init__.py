"""Naive Bayes on a table or on text, and double counting the evidence (homework 2)."""

from mlchalk.engine.core.topic import Topic

from . import exercises, narration, slips
from .examples import EXAMPLES
from .problems import PROBLEMS
from .result import Result
from .state import State

TOPIC = Topic(
    name="naive-bayes",
    state=State,
    result=Result,
    examples=EXAMPLES,
    conventions=narration.CONVENTIONS,
    sentence=narration.sentence,
    tables=narration.tables,
    working=narration.working,
    slips=slips.SLIPS,
    problems=PROBLEMS,
    predictions=exercises.PREDICTIONS,
)
