"""VC dimension and shattering (midterm 6e)."""

from ...topic import Topic
from . import exercises, narration
from .examples import EXAMPLES
from .model import Result
from .state import State

TOPIC = Topic(
    "vc-dimension",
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
