"""Logistic regression by batch gradient descent, on emails (homework 3) or on numbers."""

from mlchalk.engine.core.topic import Topic

from . import exercises, narration, problems
from .examples import EXAMPLES
from .result import Result
from .sentences import sentence
from .slips import SLIPS
from .state import State
from .table_search import search_table

TOPIC = Topic(
    name="logistic",
    state=State,
    result=Result,
    examples=EXAMPLES,
    conventions=narration.CONVENTIONS,
    sentence=sentence,
    tables=narration.tables,
    working=narration.working,
    slips=SLIPS,
    problems=problems.PROBLEMS,
    predictions=exercises.PREDICTIONS,
    search=search_table,
)
