"""Judging a run of a student's program, from files or from variables in memory."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mlchalk.engine import topics
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Topic
from mlchalk.engine.runs.files import read_run
from mlchalk.engine.runs.findings import RunReport
from mlchalk.engine.runs.stored import arrays_in


def check_run(
    topic: Topic[Any, Any],
    state: Settings,
    source: Sequence[Path] | Mapping[str, Any],
    chosen: Mapping[str, str] | None = None,
) -> RunReport:
    """`chosen` names the array to take for a role, where the one that is recognised is wrong."""
    program = topics.load_program(topic.name)
    arrays = arrays_in(source) if isinstance(source, Mapping) else read_run(source)
    return program.judge(topic, state, arrays, chosen or {})
