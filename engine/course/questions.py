"""The papers' questions, read from `assets/course`. docs/adding-a-question.md has the format."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.paths import ASSETS
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.grading.growth import Growth
from mlchalk.engine.grading.intervals import Range, read_interval
from mlchalk.engine.grading.proofs import Choice, FalseStep, Proof, Step
from mlchalk.engine.grading.symbols import Formula, FormulaSlip

from . import PAPERS, further
from .notation import NOTATIONS


@dataclass(frozen=True)
class Numbers:
    """An answer in numbers or words: one output of the part's tab."""

    output: str


Answer = Numbers | Formula | Growth | Range | Proof | Choice
_FORMS = {
    Numbers: "numbers",
    Formula: "formula",
    Growth: "big-O",
    Range: "range",
    Proof: "proof",
    Choice: "choice",
}


@dataclass(frozen=True)
class Part:
    """One thing to answer. Its `asks`, `hints` and `solution` are Typst markup."""

    name: str
    label: str
    asks: str
    answer: Answer
    hints: tuple[str, ...]  # each stronger than the last
    solution: str
    topic: str
    example: str
    settings: Mapping[str, Any]
    plots: tuple[str, ...]  # if any are named, only these show until the question is answered
    given: Mapping[
        str, str
    ]  # a heading -> an output with a value for each point, to list with them
    experiment: str = ""  # a key of `EXPERIMENTS`, in `at_work` or in the topic's `further` module
    gives_away: str = ""  # the name of an earlier part whose answer it shows

    @property
    def form(self) -> str:
        return _FORMS[type(self.answer)]

    @property
    def symbols(self) -> Mapping[str, str]:
        if isinstance(self.answer, Formula):
            return self.answer.symbols.meanings
        return self.answer.meanings if isinstance(self.answer, Growth) else {}

    def state(self, current: Settings | None = None) -> Settings:
        """The tab as it is set up for this part, on the corpus of `current` if it has one."""
        state: Settings = (
            topics.load(self.topic).start(self.example, current).changed(self.settings)
        )
        return state


@dataclass(frozen=True)
class Question:
    paper: str
    number: str
    title: str
    points: int  # 0 on the further paper, which is not marked
    text: str  # Typst markup that all its parts share
    parts: tuple[Part, ...]
    picture_answers: tuple[str, ...] = ()  # the numbers of other questions that its tab gives away

    @property
    def heading(self) -> str:
        return f"{PAPERS[self.paper]} {self.number}"

    @property
    def worth(self) -> str:
        return f"{self.points} points" if self.points else ""


@cache
def paper(name: str) -> tuple[Question, ...]:
    return tuple(
        Question(
            name,
            entry.get("number", str(position)),
            entry["title"],
            entry.get("points", 0),
            "\n\n".join(filter(None, (entry["setting"], entry.get("text")))),
            tuple(_part(name, entry, each) for each in entry["part"]),
            tuple(entry.get("picture_answers", ())),
        )
        for position, entry in enumerate(_entries(name), 1)
    )


def _entries(name: str) -> Iterator[dict[str, Any]]:
    """A paper's questions as they are written. The further paper has a file for each topic."""
    folder = ASSETS / "course"
    files = [f"further-{topic}" for topic in topics.CATALOGUE] if name == "further" else [name]
    for path in (folder / f"{file}.toml" for file in files):
        if path.exists():
            saved = tomllib.loads(path.read_text("utf-8"))
            for entry in saved["question"]:
                yield entry | {"setting": saved.get("setting", {}).get(entry.get("setting"))}


def every_part() -> list[tuple[Question, Part]]:
    return [
        (question, part) for name in PAPERS for question in paper(name) for part in question.parts
    ]


def is_name(text: str) -> bool:
    """Whether `text` is meant as the name of a question, and not of a topic."""
    return text.lower().startswith(tuple(PAPERS))


def find(name: str) -> tuple[Question, Part]:
    paper_name = name.lower().partition("-")[0]
    for question in paper(paper_name) if paper_name in PAPERS else ():
        for part in question.parts:
            if part.name == name.lower():
                return question, part
    near = [part.name for _, part in every_part() if part.name.startswith(name.lower())]
    advice = f"try {', '.join(near)}" if 0 < len(near) < 9 else "see mlchalk questions"
    raise InputError(f"No question is called {quoted(name)}: {advice}.")


def _part(paper_name: str, question: dict[str, Any], entry: dict[str, Any]) -> Part:
    return Part(
        f"{paper_name}-{entry['name']}",
        entry["label"],
        entry["asks"],
        _answer(entry, question["topic"]),
        tuple(entry["hints"]),
        entry["solution"],
        question["topic"],
        entry.get("example", question["example"]),
        question.get("set", {}) | entry.get("set", {}),
        tuple(entry.get("plots", question.get("plots", ()))),
        entry.get("given", {}),
        entry.get("experiment", ""),
        f"{paper_name}-{entry['gives_away']}" if "gives_away" in entry else "",
    )


def _answer(entry: dict[str, Any], topic: str) -> Answer:
    if "output" in entry:
        return Numbers(entry["output"])
    if "options" in entry:
        return Choice(tuple(entry["options"]), tuple(entry["reasons"]))
    if "steps" in entry:
        steps = (Step(key, text, tuple(needs.split())) for key, needs, text in entry["steps"])
        return Proof(tuple(steps), tuple(FalseStep(*each) for each in entry["false_steps"]))
    if "ranges" in entry:
        right, wrong = (
            {read_interval(k): v for k, v in entry[key].items()}
            for key in ("ranges", "wrong_ranges")
        )
        return Range(right, wrong)
    if "order" in entry:
        slips = {order: (name, advice) for name, order, advice in entry["slips"]}
        limits = {words: (near, far) for words, near, far in entry["limits"]}
        return Growth(entry["order"], entry["meanings"], limits, slips)
    return Formula(
        NOTATIONS.get(entry["notation"]) or further.of(topic).NOTATIONS[entry["notation"]],
        entry["formula"],
        tuple(FormulaSlip(*each) for each in entry.get("slips", ())),
        entry.get("forbidden", {}),
        "constraints" in entry,
        tuple(entry.get("constraints", ())),
        entry.get("is_decision", False),
        entry.get("is_lower_bound", False),
        tuple(entry.get("subjects", ())),
        tuple(entry.get("remarks", ())),
        entry.get("unknown", ""),
    )
