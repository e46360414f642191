"""What the student has typed for each of the course's questions, and how it was judged."""

import json
from typing import NamedTuple

from .preferences import Preferences


class Attempt(NamedTuple):
    text: str = ""
    verdict: str = ""  # of this very text, or "" if it has not been judged
    hints: int = 0  # how many have been taken


class AnswerBook:
    """It is kept on this computer, and never in a `.chalk` file, which may be shared."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    def get(self, part_name: str) -> Attempt:
        try:
            text, verdict, hints = json.loads(self._preferences.get(f"answers/{part_name}"))
            return Attempt(str(text), str(verdict), int(hints))
        except (ValueError, TypeError, OverflowError):
            return Attempt()

    def put(self, part_name: str, attempt: Attempt) -> None:
        if attempt != self.get(part_name):
            self._preferences.set(f"answers/{part_name}", json.dumps(attempt))
