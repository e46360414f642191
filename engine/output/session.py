"""A user's work: the state of each tab, and the scenes of a lecture."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from mlchalk.engine import topics
from mlchalk.engine.core.data_kind import Private
from mlchalk.engine.core.kinds import Integer, Switch, Text
from mlchalk.engine.core.settings import Settings, setting


@dataclass(frozen=True)
class ViewState:
    """How a picture is being looked at. A change to it is not a step to undo."""

    step: int | None = None  # None is the end
    selected: int | None = None
    cameras: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # by plot


@dataclass(frozen=True)
class Snapshot:
    """One tab at one moment."""

    topic: str
    state: Settings
    example: str | None = None  # the one it started from, or None for the user's own data
    view_state: ViewState = field(default_factory=ViewState)
    as_loaded: Settings | None = field(default=None, compare=False)  # where Reset takes own data

    @property
    def lacks_data(self) -> bool:
        """Whether the data in use is a corpus that has yet to be located."""
        data = topics.load(self.topic).data_in_use(self.state)
        value = data and getattr(self.state, data[0])
        return isinstance(value, Private) and value.is_missing

    def with_found(self, found: Private) -> Self:
        """With `found` in place of any data that has its fingerprint."""

        def filled(state: Any) -> Any:
            fields = vars(state).items()
            names = [
                n
                for n, v in fields
                if isinstance(v, Private) and v.fingerprint == found.fingerprint
            ]
            return replace(state, **dict.fromkeys(names, found)) if names else state

        return replace(
            self, state=filled(self.state), as_loaded=self.as_loaded and filled(self.as_loaded)
        )


def differing(first: Settings, second: Settings) -> list[str]:
    """The names of the settings in which two states of one topic differ."""
    pairs = ((name, getattr(first, name), getattr(second, name)) for name in first.declared())
    return [name for name, one, other in pairs if one is not other and one != other]


@dataclass(frozen=True)
class Line:
    """One line of a scene: the lecturer's own text, or a block of the Working by its name."""

    text: str = ""
    block: str = ""
    waits: bool = True  # for a press of its own; otherwise it comes with what is before it


@dataclass(frozen=True)
class Scene:
    """One slide. Its words may hold LaTeX between dollar signs, and a layer is `plot/layer`."""

    snapshot: Snapshot | None  # None for a scene of text alone
    title: str
    question: str = ""
    hold_back: bool = False  # the result waits for the next press
    controls: tuple[str, ...] = ()  # the settings on show while presenting
    answer: str = ""
    notes: str = ""  # for the presenter's view
    lines: tuple[Line, ...] = ()
    play: bool = False  # a press plays from the snapshot's step, or from 0 if that is the end
    sentence: bool = True  # whether the live sentence appears
    plots: tuple[str, ...] | None = None  # None is all that the tab shows
    hidden_layers: tuple[str, ...] = ()
    hidden_legend: tuple[str, ...] = ()  # layers that are drawn, but not listed
    beside: Snapshot | None = None  # the same tab with other settings, on the right
    captions: tuple[str, ...] = ()  # of the two sides, in place of the settings that differ

    @property
    def snapshots(self) -> list[Snapshot]:
        return [snapshot for snapshot in (self.snapshot, self.beside) if snapshot]

    @property
    def differences(self) -> list[str]:
        """The settings in which the two sides differ. They share all the others."""
        return differing(*(each.state for each in self.snapshots)) if self.beside else []

    def with_found(self, found: Private) -> Self:
        snapshot, beside = (s and s.with_found(found) for s in (self.snapshot, self.beside))
        return replace(self, snapshot=snapshot, beside=beside)


@dataclass(frozen=True)
class QuestionText(Settings):
    """What a teacher writes and chooses for a question of their own."""

    words: str = setting("", Text(5000), "Question", "your own words, with LaTeX as $x^2$")
    hint: str = setting("", Text(5000), "Hints", "if any, one on each line")
    solution: str = setting("", Text(5000), "Solution", "if any, with a step on each line")
    decimals: int = setting(3, Integer(0, 8), "Decimals", "How many the answer is asked to")
    marks: int = setting(1, Integer(1, 100), "Marks", "What it is worth")
    gives_settings: bool = setting(True, Switch(), "List the settings", "After your words")
    gives_data: bool = setting(True, Switch(), "List the data", "If it has up to 30 examples")


@dataclass(frozen=True)
class OwnQuestion:
    """A teacher's question, whose answer is one result of a tab."""

    snapshot: Snapshot
    output: str
    text: QuestionText = field(default_factory=QuestionText)


@dataclass(frozen=True)
class Session:
    """All that a `.chalk` file holds."""

    current: str  # the topic of the open tab
    tabs: Mapping[str, Snapshot] = field(default_factory=dict)
    scenes: tuple[Scene, ...] = ()
    questions: tuple[OwnQuestion, ...] = ()

    def with_found(self, found: Private) -> Self:
        tabs = {name: tab.with_found(found) for name, tab in self.tabs.items()}
        scenes = (scene.with_found(found) for scene in self.scenes)
        questions = (replace(q, snapshot=q.snapshot.with_found(found)) for q in self.questions)
        return replace(self, tabs=tabs, scenes=tuple(scenes), questions=tuple(questions))

    @property
    def has_private_data(self) -> bool:
        snapshots = (*self.tabs.values(), *(s for scene in self.scenes for s in scene.snapshots))
        snapshots += tuple(question.snapshot for question in self.questions)
        values = (value for snapshot in snapshots for value in vars(snapshot.state).values())
        return any(isinstance(value, Private) and value.is_private for value in values)
