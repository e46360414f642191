"""Naive Bayes, and double counting the evidence (homework 2)."""

from ...topic import Topic
from . import exercises, narration
from .examples import EXAMPLES
from .model import Result
from .state import State

TOPIC = Topic(
    "naive-bayes",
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
