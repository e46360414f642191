"""Judging a stage whose outcome is one array, such as a mean or a vector of predictions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show

from .findings import Finding, absent, right
from .rounded_by_hand import as_rounded, is_rounding_of
from .run import Role, Run
from .stored import Stored


class Outcome(NamedTuple):
    finding: Finding
    values: Array  # the student's, for the later stages to start from; or else the right ones
    is_theirs: bool


def judge_values(
    run: Run,
    role: Role,
    wanted: ArrayLike,
    slips: Callable[[], Mapping[str, Any]] = dict,
    *,
    share: float = 0,
    also_right: Mapping[str, Any] | None = None,
    is_plausible: Callable[[Array], Any] = lambda values: True,
    among: Sequence[Stored] = (),
) -> Outcome:
    """Find the array for `role`, and compare it with `wanted`.

    slips: gives what the array would be under each known slip, by the slip's advice.
    share: how far from the largest entry a right array may be, beyond the rounding of its own.
    also_right: other right forms of the array, each under a sentence that says what it is.
    is_plausible: whether an array of the right shape could be meant for this role at all.
    among: the only arrays to look at, if the caller has already chosen.
    """
    wanted = np.asarray(wanted, dtype=float)
    share = max(share, 1e-9, 200 * run.epsilon)
    arrays = among or run.candidates(role)
    forms = [form for stored in arrays for form in _forms(as_rounded(stored), wanted.shape)]
    named = [(stored, values) for stored, values in forms if run.is_named(role, stored)]

    def agrees(stored: Stored, values: Array, other: Any) -> bool:
        if not named and _is_trivial(values) and not run.is_beside_partner(role, stored):
            return False
        other = np.asarray(other, dtype=float)
        room = share * np.abs(other[np.isfinite(other)]).max(initial=0) + 2 * stored.error(values)
        is_alike = other.shape == values.shape
        return is_alike and bool(((values == other) | (np.abs(values - other) <= room)).all())

    # A copy of the right answer must not hide the student's own array, so names come first.
    forms = named or [(stored, values) for stored, values in forms if is_plausible(values)]
    if not forms:
        return Outcome(absent(role.label.removeprefix("the ")), wanted, False)
    for note, other in {"": wanted, **(also_right or {})}.items():
        for stored, values in forms:
            if agrees(stored, values, other):
                run.take(role, stored)
                text = f"It is {show(wanted, 5)}." if wanted.size <= 4 else "Every entry matches."
                return Outcome(right(note or text), wanted if note else values, True)
    for advice, other in slips().items():
        for stored, values in forms:
            if agrees(stored, values, other):
                run.take(role, stored)
                return Outcome(Finding("wrong", difference(values, wanted), advice), values, True)
    # One or two decimal places could be an exact result, so every slip has been tried first.
    for other in (wanted, *(also_right or {}).values()):
        for stored, values in named:
            if is_rounding_of(values, np.asarray(other, dtype=float)):
                run.take(role, stored)
                return Outcome(right("It matches, to the digits that you kept."), wanted, True)
    named = named or [form for form in forms if run.is_beside_partner(role, form[0])]
    stored, values = min(named or forms, key=lambda form: _distance(form[1], wanted))
    is_likely = wanted.size > 2 and _distance(values, wanted) < 0.5
    if not named and (
        wanted.size == 1 or (stored.is_whole and not is_likely) or "[" in stored.name
    ):
        return Outcome(absent(role.label.removeprefix("the ")), wanted, False)
    run.take(role, stored)
    text, cause = difference(values, wanted), _pattern(values, wanted)
    if named or is_likely or (cause and wanted.size > 2):
        is_usable = bool(np.isfinite(values).all())
        return Outcome(Finding("wrong", text, cause), values if is_usable else wanted, is_usable)
    text = f"Only its shape suggests that {stored.name} is {role.label}. If it is: {text}"
    return Outcome(Finding("unsure", text), wanted, False)


def _forms(stored: Stored, shape: tuple[int, ...]) -> Iterator[tuple[Stored, Array]]:
    squeezed = tuple(length for length in shape if length != 1)
    if stored.shape == squeezed:
        yield stored, stored.values.reshape(shape)
    if len(squeezed) == 2 and stored.shape == squeezed[::-1]:
        yield stored, stored.values.T.reshape(shape)


def _is_trivial(values: Array) -> bool:
    """Whether a stray variable, such as a loop's counter or a vector of zeros, could be this."""
    return bool((values == values.flat[0]).all() and values.flat[0] == np.round(values.flat[0]))


def _distance(values: Array, wanted: Array) -> float:
    gap = np.linalg.norm(values - wanted) / (np.linalg.norm(wanted) or 1)
    return float(np.nan_to_num(gap, nan=1e300))


def difference(values: Array, wanted: Array) -> str:
    """A short array in full, or the entry of a long one that is furthest out."""
    if wanted.size <= 4:
        return f"You have {show(values, 6)}, and it should be {show(wanted, 6)}."
    worst = np.unravel_index(
        np.nan_to_num(np.abs(values - wanted), nan=np.inf).argmax(), wanted.shape
    )
    place = ", ".join(f"{index + 1:,}" for index in worst)
    return (
        f"At entry {f'({place})' if len(worst) > 1 else place} you have {show(values[worst], 6)}, "
        f"and it should be {show(wanted[worst], 6)}."
    )


def _pattern(values: Array, wanted: Array) -> str:
    if np.allclose(values, -wanted, rtol=1e-4, atol=0):
        return "Only the sign is wrong."
    ratio = float((values * wanted).sum() / (wanted * wanted).sum())
    is_multiple = np.count_nonzero(wanted) > 1 and np.allclose(values, ratio * wanted, 1e-4, 1e-12)
    if is_multiple and ratio and abs(ratio - 1) > 1e-3:
        return f"Every entry is {show(ratio)} times what it should be."
    return ""


def unless_caused(found: Finding, earlier: str) -> Finding:
    """The finding, with no blame if the fault in the stage named `earlier` may have caused it."""
    if found.status != "wrong" or not earlier:
        return found
    return Finding("unsure", f"{found.text} That may follow from the fault in {earlier}.")


def combined(outcomes: Mapping[str, Outcome], what: str) -> Finding:
    """One finding for a stage that has several arrays, each under its symbol."""
    for status in ("wrong", "unsure", "right"):
        chosen = {k: o.finding for k, o in outcomes.items() if o.finding.status == status}
        if chosen:
            text = " ".join(f"{symbol}: {finding.text}" for symbol, finding in chosen.items())
            causes = {symbol: each.cause for symbol, each in chosen.items() if each.cause}
            cause = " ".join(f"{symbol}: {cause}" for symbol, cause in causes.items())
            if len(set(causes.values())) == 1:
                cause = next(iter(causes.values()))
            return Finding(next(iter(chosen.values())).status, text, cause)
    return absent(what)
