"""Uniform convergence of a coin's running mean (midterm 5)."""

from ...topic import Topic
from . import exercises, narration
from .examples import EXAMPLES
from .model import Result, State

TOPIC = Topic(
    "uniform-convergence",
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
