"""What judging a run finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset

# suspect: something is wrong, but the run does not show whether it is in this stage.
# unsure: the run does not show whether anything is wrong.
# absent: the run has no array for this stage.
Status = Literal["right", "wrong", "suspect", "unsure", "absent"]
MARKS: dict[Status, str] = {
    "right": "✓",
    "wrong": "✗",
    "suspect": "?",
    "unsure": "?",
    "absent": "–",
}
Curve = tuple[Array, Array]  # x and y, with NaN at each gap


@dataclass(frozen=True)
class Finding:
    """The judgement of one stage."""

    status: Status
    text: str  # where it is wrong, the first difference as one concrete example
    cause: str = ""  # what reproduces the difference, if anything was found that does
    rules: tuple[tuple[str, str], ...] = ()  # each rule that really ran, with the right one
    settings: Mapping[str, Any] = field(default_factory=dict)  # at which it would be right


def right(*sentences: str) -> Finding:
    return Finding("right", " ".join(filter(None, sentences)))


def absent(what: str) -> Finding:
    return Finding("absent", f"The run has no {what}.")


class Picture(NamedTuple):
    """The student's curve or boundary, and ours."""

    title: str
    x_label: str
    y_label: str
    right: Curve
    yours: Curve
    points: Dataset | None = None
    is_log: bool = False


class Taken(NamedTuple):
    """Which array was taken for one role."""

    role: str
    label: str
    array: str | None
    how: str = ""  # such as "one email in each column"


class Judged(NamedTuple):
    name: str
    title: str
    finding: Finding


@dataclass(frozen=True)
class RunReport:
    stages: tuple[Judged, ...]
    taken: tuple[Taken, ...]
    arrays: Mapping[str, str]  # the name of every array in the run, and the same with its shape
    picture: Picture | None

    @property
    def wrong_stages(self) -> list[str]:
        return [stage.name for stage in self._with("wrong")]

    def _with(self, *statuses: Status) -> list[Judged]:
        return [stage for stage in self.stages if stage.finding.status in statuses]

    @property
    def verdict(self) -> str:
        """One of the verdicts that an answer gets."""
        if faults := self._with("wrong", "suspect"):
            is_explained = all(f.status == "wrong" and f.cause for _, _, f in faults)
            return "explained" if is_explained else "unexplained"
        return "undecided" if self._with("unsure") else "correct"

    @property
    def headline(self) -> str:
        if wrong := self._with("wrong"):
            return f"Not right: look at {_listed(wrong)}."
        if suspects := self._with("suspect"):
            return f"Not right: the fault is in {_listed(suspects, 'or')}, or before."
        if unsure := self._with("unsure"):
            return f"Undecided: the run does not settle {_listed(unsure)}."
        if self._with("absent"):
            return f"Right as far as the run shows, which is {_listed(self._with('right'))}."
        return "Correct: every stage is right."

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that the run seems to have been made with, where they differ from ours."""
        return {k: v for stage in self.stages for k, v in stage.finding.settings.items()}


def _listed(stages: list[Judged], word: str = "and") -> str:
    titles = (stage.title for stage in stages)  # one that starts with an acronym keeps its capitals
    *others, last = (f"the {t if t[1].isupper() else t[0].lower() + t[1:]}" for t in titles)
    return f"{', '.join(others)} {word} {last}" if others else last
