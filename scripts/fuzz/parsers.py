"""Every parser by name, with the function that gives it one mutated input."""

import contextlib
import random
from collections.abc import Callable

from mlchalk.engine.core.errors import InputError

from . import data_files, runs, saved_files, typed

PARSERS: dict[str, Callable[[random.Random], None]] = {
    "number": typed.number,
    "setting": typed.setting,
    "answer": typed.answer,
    "formula": typed.formula,
    "course answer": typed.course_answer,
    "practice answer": typed.practice_answer,
    "scene text": typed.scene_text,
    "own question": typed.own_question,
    "table": data_files.table,
    "second file": data_files.second_file,
    "workbook": data_files.workbook,
    "corpus": data_files.corpus,
    "arrays": data_files.arrays,
    "ARFF": data_files.arff,
    "packed": data_files.packed,
    "picture": data_files.picture,
    "run": runs.run,
    "run as text": runs.run_as_text,
    "answers grid": saved_files.answers_grid,
    "saved file": saved_files.saved_file,
    "saved lecture": saved_files.saved_lecture,
    "mock exam": saved_files.mock_exam,
    "practice record": saved_files.practice_record,
}


def accepts(parser: str, case: int) -> bool:
    with contextlib.suppress(InputError):
        PARSERS[parser](random.Random(case))
        return True
    return False
