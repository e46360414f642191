"""The mock exam that a student last sat, with what they typed. It stays on this computer."""

import json
from dataclasses import dataclass
from pathlib import Path

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Number
from mlchalk.engine.grading.exam import ExamOptions, fingerprint, set_exam
from mlchalk.engine.grading.practice import PracticeProblem

from .private_store import erase, write_private


@dataclass
class Sitting:
    topics: list[str]
    options: ExamOptions
    fingerprint: int
    answers: list[list[str]]  # by question, and then by part
    seconds_used: float = 0.0
    is_handed_in: bool = False
    is_recorded: bool = False  # in the student's record

    @property
    def seconds_left(self) -> float:
        return max(0.0, 60 * self.options.minutes - self.seconds_used)

    def problems(self) -> list[PracticeProblem]:
        """Set its problems again. Raises InputError unless they are the ones that were answered."""
        problems = set_exam(self.topics, self.options)
        sizes = [len(drawn.blanks) for drawn in problems]
        if fingerprint(problems) != self.fingerprint or sizes != list(map(len, self.answers)):
            raise InputError("Another version of MLChalk set that exam, so it cannot be opened.")
        return problems


def start(names: list[str], options: ExamOptions) -> tuple[Sitting, list[PracticeProblem]]:
    problems = set_exam(names, options)
    answers = [[""] * len(drawn.blanks) for drawn in problems]
    return Sitting(names, options, fingerprint(problems), answers), problems


class ExamFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "mock-exam.json"

    def read(self) -> Sitting | None:
        """None if there is none, or it is damaged."""
        try:
            saved = json.loads(self.path.read_bytes())
            return Sitting(
                [str(name) for name in saved["topics"]],
                ExamOptions().changed(saved["options"]),
                saved["fingerprint"],
                [[str(text) for text in texts] for texts in saved["answers"]],
                Number(0).parse(saved["seconds_used"]),
                bool(saved["is_handed_in"]),
                bool(saved["is_recorded"]),
            )
        except (OSError, ValueError, TypeError, LookupError, AttributeError, InputError):
            return None

    def write(self, sitting: Sitting) -> None:
        """Raises InputError if it cannot be kept."""
        options = {name: getattr(sitting.options, name) for name in ExamOptions.declared()}
        write_private(self.path, vars(sitting) | {"options": options})

    def erase(self) -> None:
        erase(self.path)
