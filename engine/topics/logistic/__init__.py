"""Logistic regression for spam, by batch gradient descent (homework 3)."""

from ...topic import Topic
from . import exercises, narration
from .examples import EXAMPLES
from .model import Result
from .sentences import sentence
from .slips import SLIPS
from .state import State

TOPIC = Topic(
    "logistic",
    State,
    Result,
    EXAMPLES,
    narration.CONVENTIONS,
    sentence,
    narration.tables,
    narration.working,
    exercises.QUESTIONS,
    SLIPS,
    exercises.practice,
    exercises.PREDICTIONS,
)
