"""A user's work: the state of each tab, and the scenes of a lecture."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from mlchalk.engine.core.data_kind import Private
from mlchalk.engine.core.settings import Settings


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


@dataclass(frozen=True)
class Scene:
    snapshot: Snapshot
    title: str
    question: str = ""
    hold_back: bool = False  # the result waits for the next press
    controls: tuple[str, ...] = ()  # the settings on show while presenting


@dataclass(frozen=True)
class Session:
    """All that a `.chalk` file holds."""

    current: str  # the topic of the open tab
    tabs: Mapping[str, Snapshot] = field(default_factory=dict)
    scenes: tuple[Scene, ...] = ()

    def with_found(self, found: Private) -> Self:
        tabs = {name: tab.with_found(found) for name, tab in self.tabs.items()}
        scenes = (
            replace(scene, snapshot=scene.snapshot.with_found(found)) for scene in self.scenes
        )
        return replace(self, tabs=tabs, scenes=tuple(scenes))

    @property
    def has_private_data(self) -> bool:
        snapshots = (*self.tabs.values(), *(scene.snapshot for scene in self.scenes))
        values = (value for snapshot in snapshots for value in vars(snapshot.state).values())
        return any(isinstance(value, Private) and value.is_private for value in values)
