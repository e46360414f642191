"""The stages of a student's program for Naive Bayes, in whichever form the tab is in."""

from collections.abc import Mapping, Sequence
from typing import Any

from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Topic
from mlchalk.engine.runs.findings import RunReport
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.topics.naive_bayes.result import Result
from mlchalk.engine.topics.naive_bayes.state import State, is_categorical, is_text

from .categorical import CategoricalStages
from .table import TableStages
from .text import TextStages


class Stages(TableStages):
    """Every form has the same stages, under the same names."""

    @classmethod
    def judge(
        cls,
        topic: Topic[Any, Result],
        state: Settings,
        arrays: Sequence[Stored],
        chosen: Mapping[str, str],
    ) -> RunReport:
        assert isinstance(state, State)
        if is_text(state):
            return TextStages.judge(topic, state, arrays, chosen)
        if state.data is not None and (is_categorical(state) or state.has_test_set):
            return CategoricalStages.judge(topic, state, arrays, chosen)
        return super().judge(topic, state, arrays, chosen)
