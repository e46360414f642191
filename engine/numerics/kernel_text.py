"""φ and long vectors in words, for the tables and lessons of the topics that have a kernel."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import lowered, raised, show
from mlchalk.engine.data.plane import Plane

from .kernels import MAX_TERMS, Kernel

MAX_WRITTEN = 4  # entries of a vector that fit in a line of text


def term_names(kernel: Kernel, d: int) -> list[str]:
    """Write out each term of φ on d features, such as `√2·x₁x₂`."""

    def name(c: float, factors: list[int]) -> str:
        powers = sorted(Counter(j for j in factors if j < d).items())
        monomial = "".join(f"x{lowered(j + 1)}{raised(n) if n > 1 else ''}" for j, n in powers)
        root = "" if c == 1 else f"√{show(float(c))}"
        return "·".join(filter(None, (root, monomial))) or "1"

    return list(map(name, kernel.coefficients(d).tolist(), kernel.monomials(d).tolist()))


def why_w_is_unlisted(kernel: Kernel, d: int) -> str:
    """A sentence for a finite φ that is too long to write out, and otherwise ""."""
    count = kernel.term_count(d)
    if count is None or count <= MAX_TERMS:
        return ""
    return f"φ has {show(count if count < 10**9 else float(count), 3)} terms: too many to list w."


def first_entries(vector: Sequence[Any] | Array) -> list[Any]:
    """The vector for a lesson's `tuple`: a long one is cut short, and ends with dots."""
    return list(vector) if len(vector) <= MAX_WRITTEN else [*vector[: MAX_WRITTEN - 1], "…"]


def drawn_columns(plane: Plane) -> dict[str, Array]:
    """The columns of a table of points: the features that are drawn, as x₁, x₂ and so on."""
    return {f"x{lowered(j + 1)}": plane.data.X[:, j] for j in plane.columns}
