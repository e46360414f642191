"""The perceptron, plain and with a kernel, and its mistake bound (midterm 6b)."""

from ...topic import Topic
from . import exercises, narration
from .examples import EXAMPLES
from .model import Result, State

TOPIC = Topic(
    "perceptron",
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
