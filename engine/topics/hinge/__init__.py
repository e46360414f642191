"""The hinge loss, and the bound that it puts on mistakes (homework 4)."""

from ...topic import Topic
from . import exercises, narration
from .examples import EXAMPLES
from .model import Result, State

TOPIC = Topic(
    "hinge",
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
