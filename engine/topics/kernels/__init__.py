"""The kernel lab (midterm 3 and 6c)."""

from ...topic import Topic
from . import exercises, lesson, narration
from .examples import EXAMPLES
from .model import Result
from .state import State

TOPIC = Topic(
    "kernels",
    State,
    Result,
    EXAMPLES,
    narration.CONVENTIONS,
    narration.sentence,
    narration.tables,
    lesson.working,
    exercises.QUESTIONS,
    exercises.SLIPS,
    exercises.practice,
    exercises.PREDICTIONS,
)
