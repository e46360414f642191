"""A run's arrays, and which of them has been taken for what."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mlchalk.engine.core.errors import InputError, quoted

from .findings import Taken
from .stored import DOUBLE, Stored

NOTHING = "none"  # chosen for a role, it says that the run has no such array


class Role(NamedTuple):
    """Something that an array can be. Shape and content decide, and a usual name breaks a tie."""

    name: str
    label: str
    usual_names: str  # a regular expression, for the name in lower case without _ or spaces
    partner: str = ""  # the role that may be the other part of one array, as μ₀ is for μ₁


class Run:
    def __init__(
        self, arrays: Sequence[Stored], roles: Sequence[Role], chosen: Mapping[str, str]
    ) -> None:
        """`chosen` holds the user's own choices: the name of an array for the name of a role."""
        self.arrays, self.roles, self.chosen = list(arrays), roles, chosen
        self._pieces = [piece for each in arrays for piece in (each, *each.slices())]
        self._taken: dict[Role, tuple[Stored, str]] = {}
        self._barred: dict[Role, Role] = {}  # for a role, the names that it must not take
        for role, name in chosen.items():
            if role not in (each.name for each in roles):
                known = ", ".join(each.name for each in roles)
                raise InputError(f"No part of this run is called {quoted(role)}: try {known}.")
            if name != NOTHING and name not in (piece.name for piece in self._pieces):
                raise InputError(f"The run has no array called {quoted(name)}. {self.contents()}")

    def contents(self) -> str:
        listed = [each.described for each in sorted(self.arrays, key=lambda a: -a.values.size)]
        more = f", and {len(listed) - 12:,} more" if listed[12:] else ""
        return f"It holds {', '.join(listed[:12]) or 'no arrays of numbers'}{more}."

    @property
    def epsilon(self) -> float:
        """The precision of the program's arithmetic, which is that of its coarsest array."""
        return max((each.epsilon for each in self.arrays if each.values.size > 1), default=DOUBLE)

    def candidates(self, role: Role, *, sparse: bool = False) -> list[Stored]:
        """The arrays, and slices of arrays, that are still free to be taken for `role`."""
        pieces = [piece for piece in self._pieces if sparse or piece.is_dense]
        if role.name in self.chosen:
            return [piece for piece in pieces if _is_within(piece, self.chosen[role.name])]
        if barred := self._barred.get(role):
            pieces = [piece for piece in pieces if not self.is_named(barred, piece)]
        others = [stored.name for other, (stored, _) in self._taken.items() if other != role]
        others += self.chosen.values()
        return [piece for piece in pieces if not any(_is_within(piece, name) for name in others)]

    def bar(self, roles: Sequence[Role], *names: str) -> None:
        """Keep `roles` from arrays whose names match these patterns, unless they are chosen."""
        self._barred |= dict.fromkeys(roles, Role("", "", "|".join(names)))

    def vectors(self, role: Role, *lengths: int) -> list[Stored]:
        return [each for each in self.candidates(role) if each.shape in [(n,) for n in lengths]]

    def is_named(self, role: Role, stored: Stored) -> bool:
        """Whether the user chose this array for the role, or it has one of the usual names."""
        name = re.sub(r"\[.*|[_ ]", "", stored.name.split(" in ")[0]).rpartition(".")[2]
        return role.name in self.chosen or bool(re.fullmatch(role.usual_names, name.lower()))

    def is_beside_partner(self, role: Role, stored: Stored) -> bool:
        """Whether another part of the same array was taken for the role's partner."""
        parts = (part for other, (part, _) in self._taken.items() if other.name == role.partner)
        return any(_is_within(stored, part.name.partition("[")[0]) for part in parts)

    def take(self, role: Role, stored: Stored, how: str = "") -> None:
        self._taken[role] = stored, how

    def taken_for(self, role: Role) -> Stored | None:
        return self._taken[role][0] if role in self._taken else None

    def release(self, role: Role) -> None:
        self._taken.pop(role, None)

    def offer(self, stored: Stored) -> None:
        """Add a piece of an array, such as the column of labels at the edge of a table."""
        self._pieces.append(stored)

    def taken(self) -> tuple[Taken, ...]:
        """What was taken for each role. A choice of the user's that did not fit is refused."""
        for role in self.roles:
            name = self.chosen.get(role.name, NOTHING)
            if name != NOTHING and role not in self._taken:
                shape = next(piece for piece in self._pieces if piece.name == name).described
                raise InputError(f"{shape} does not have the shape of {role.label}.")
        found = {role: (stored.name, how) for role, (stored, how) in self._taken.items()}
        return tuple(Taken(r.name, r.label, *found.get(r, (None, ""))) for r in self.roles)


def _is_within(piece: Stored, name: str) -> bool:
    return piece.name == name or piece.name.startswith(f"{name}[")
