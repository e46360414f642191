"""Feature selection by mutual information (midterm 6h)."""

from ...topic import Topic
from . import exercises, narration
from .examples import EXAMPLES
from .model import Result, State

TOPIC = Topic(
    "feature-selection",
    State,
    Result,
    EXAMPLES,
    narration.CONVENTIONS,
    narration.sentence,
    narration.tables,
    narration.working,
    exercises.QUESTIONS,
    exercises.SLIPS,
    exercises.practice,
    exercises.PREDICTIONS,
)
