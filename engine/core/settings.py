"""A topic's state: one declaration a field gives its control, validation, help and saved form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Literal, Self, TypeVar

from .errors import InputError, quoted
from .kinds import Kind

T = TypeVar("T")
Place = Literal["main", "more", "view"]


def always(state: object) -> bool:
    """The condition that holds in every state."""
    return True


@dataclass(frozen=True)
class Setting:
    kind: Kind[Any]
    label: str
    help: str
    place: Place
    when: Callable[[Any], bool]
    keep: bool


def setting(
    default: T,
    kind: Kind[Any],
    label: str,
    help: str,
    *,
    place: Place = "main",
    when: Callable[[Any], bool] = always,
    keep: bool = False,
) -> T:
    """Declare a field of a `Settings` dataclass.

    Its control is among the `main` ones, folded under `more`, or left to the `view`, and shows
    only `when` it applies to the state. A field to `keep` survives a change of example.
    """
    declared = Setting(kind, label, help, place, when, keep)
    return field(default=default, metadata={"setting": declared})


@dataclass(frozen=True)
class Settings:
    """The base of every topic's `State`."""

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        return {each.name: each.metadata["setting"] for each in fields(cls)}

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with `changes`, each typed text, JSON or a value, and each checked."""
        declared, parsed = self.declared(), {}
        for name, raw in changes.items():
            if name not in declared:
                raise InputError(f"No setting is called {quoted(name)}: try {', '.join(declared)}.")
            is_cleared = raw is None and getattr(type(self), name, "") is None  # as its default is
            try:
                parsed[name] = None if is_cleared else declared[name].kind.parse(raw)
            except InputError as error:
                raise InputError(f"{declared[name].label} ({name}): {error}") from error
        return replace(self, **parsed).validated(frozenset(parsed))

    def validated(self, changed: frozenset[str]) -> Self:
        """Bring dependent fields into line with those that `changed`, or raise InputError."""
        return self

    def on_data_loaded(self) -> Self:
        """Suit the other fields to data that has just been loaded, such as by moving a probe."""
        return self

    def caveat(self) -> str:
        """Why a right answer to the course's question might be judged wrong on this state."""
        return ""

    def private_settings(self) -> tuple[str, ...]:
        """The settings that now quote an opened corpus, and so stay out of saved files too."""
        return ()

    def dumped(self) -> dict[str, Any]:
        values = ((name, s.kind, getattr(self, name)) for name, s in self.declared().items())
        return {name: None if value is None else kind.dump(value) for name, kind, value in values}

    def summary(self) -> str:
        """The settings that apply, on one line."""
        return "; ".join(f"{label}: {value}" for label, value in self.described().items())

    def described(self) -> dict[str, str]:
        """Label and value of each setting that applies."""
        applying = {
            name: s for name, s in self.declared().items() if s.when(self) and name != "show"
        }
        texts = {s.label: s.kind.text(getattr(self, name)) for name, s in applying.items()}
        return {label: text for label, text in texts.items() if text}
