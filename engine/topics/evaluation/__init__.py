"""Evaluating a classifier from its scores: thresholds, ROC, precision and recall, and costs."""

from mlchalk.engine.core.topic import Topic

from . import exercises, narration, slips
from .examples import EXAMPLES
from .problems import PROBLEMS
from .result import Result
from .state import State

TOPIC = Topic(
    name="evaluation",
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
