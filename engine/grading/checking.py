"""Judging an answer in numbers or words, and tracing a wrong one to the slips that reproduce it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.exercises import Leads, Slip, Slips
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.progress import portion
from mlchalk.engine.core.results import Output, Results
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Topic

from .answers import CURVE_LENGTH, Entry, aligned, too_rough
from .chance import MAX_CHANCE, MIN_EFFECT, MIN_EFFECT_ALONE, chance_of_match
from .headings import read_with_headings
from .patterns import curve_remark, curves, entry_remarks
from .reading import read_answer
from .slips import Trials, differ
from .verdict import BRACKETS_WANTED, Diagnosis

# A slip that moves no entry by this share is lost in four digits, so the data do not expose it.
_EXPOSED = 2e-3
_MAX_CHANCE_OF_PAIRS = MAX_CHANCE / 4
# The portions of the progress bar: for the right answer, for single slips, and for several.
_RIGHT, _SINGLES, _SEVERAL = (0, 0.25), (0.25, 0.7), (0.7, 1)


class Precision(NamedTuple):
    """How precise a question asks its answer to be: to so many decimals, or with None exact."""

    decimals: int | None

    @property
    def unit(self) -> Fraction:
        return Fraction(0) if self.decimals is None else Fraction(1, 10**self.decimals)

    def __str__(self) -> str:
        return "exactly" if self.decimals is None else f"to {counted(self.decimals, 'decimal')}"


class _Search(NamedTuple):
    """The outcome of trying some sets of slips."""

    fits: list[Slips]
    chance: float  # that any of those tried would fit a wrong answer that has another cause
    only_sure: Slips = ()  # where a fit has slips that could be chance, its other ones


def find_output(topic: Topic[Any, Any], name: str) -> Output[Any]:
    outputs: dict[str, Output[Any]] = topic.result.outputs()
    if name not in outputs:
        raise InputError(
            f"{topic.name} has no result called {quoted(name)}: try {', '.join(outputs)}."
        )
    return outputs[name]


def check(
    topic: Topic[Any, Any],
    state: Settings,
    output: str,
    text: str,
    ruled_out: Collection[str] = (),
    precision: Precision | None = None,
    computed: Results[Any] | None = None,
) -> Diagnosis:
    """Judge `text` as the value of `output`. The slips that are `ruled_out` are never blamed.

    With a `precision`, an answer that is rounded more coarsely is not correct. A result that is
    `computed` already saves fitting again, if it is of this state.
    """
    found = _Checker(topic, state, output, text, ruled_out, computed).diagnose(precision)
    if found.verdict in ("unexplained", "close") and state.caveat():
        return replace(found, message=f"{found.message}\n{state.caveat()}")
    return found


class _Checker:
    def __init__(
        self,
        topic: Topic[Any, Any],
        state: Settings,
        name: str,
        text: str,
        ruled_out: Collection[str],
        computed: Results[Any] | None,
    ) -> None:
        self.topic, self.text, self.name = topic, text, name
        self.output = find_output(topic, name)
        setting = self.output.over
        table = read_with_headings(text, state, setting) if setting else None
        overrides = {"headings": {setting: tuple(table)}} if table else {}
        self.trials = Trials(topic.result, state, name, **overrides)
        self.first_entries = Trials(topic.result, state, name, entry_count=1, **overrides)
        if computed and computed.state == state:
            self.trials.shared = computed.shared_values()
        with portion(*_RIGHT):
            self.result, self.right = self.trials.unslipped()
        if self.right is None:
            raise InputError(f"“{self.output.label}” has no value at these settings.")
        self.slips = [slip for slip in topic.slips if slip.name not in ruled_out]
        self.entries = list(table.values()) if table else self.read()
        self.values = self.lined_up(self.result, self.right, self.entries)

    def read(self, denominator_factors: int = 0) -> list[Entry]:
        entries = read_answer(self.text, self.right, denominator_factors=denominator_factors)
        typed = [entry.plain for entry in entries]
        kept = self.output.compare.canonical(typed)
        return entries if len(kept) == len(typed) else [entries[typed.index(v)] for v in kept]

    def lined_up(
        self, result: Results[Any], value: Any, entries: list[Entry]
    ) -> Sequence[Any] | None:
        """The entries of `value`, or of the equally good value nearest to `entries`."""
        values = flatten(value)
        if len(values) != len(entries):
            return aligned(values, len(entries))
        if all(map(Entry.agrees, entries, values)) and not too_rough(entries, values):
            return values
        return self.output.compare.nearest(result, value, [entry.plain for entry in entries])

    def diagnose(self, precision: Precision | None) -> Diagnosis:
        entries, values = self.entries, self.values
        if self.output.compare.accepts(self.result, [entry.plain for entry in entries]):
            found = Diagnosis("correct", "Correct.")
        elif values is not None and all(map(Entry.agrees, entries, values)):
            found = self.judge_to(precision, values) if precision else self.judge_agreeing(values)
        else:
            found = self.judge_wrong()
        found = replace(
            found,
            untried=tuple(self.trials.untried),
            read_as=tuple(entry.shown() for entry in entries),
        )
        if not self.is_curve:
            return found
        both = curves(entries, flatten(self.right))
        remark = "" if found.verdict == "correct" else "\n" + curve_remark(both)
        return replace(found, message=found.message + remark, curves=both)

    @property
    def is_curve(self) -> bool:
        right = flatten(self.right)
        is_long = min(len(right), 2 * len(self.entries)) >= CURVE_LENGTH
        return is_long and all(isinstance(value, float) for value in right)

    def judge_to(self, precision: Precision, values: Sequence[Any]) -> Diagnosis:
        """The answer is right to the digits typed. Those that it lacks are taken as zeros."""
        is_shortened = any(entry.unit > 1 for entry in self.entries)  # as a spreadsheet's 2E+01
        self.entries = [entry.padded(precision.unit) for entry in self.entries]
        if all(map(Entry.agrees, self.entries, values)):
            return self.judge_agreeing(values)
        request = f"The answer is asked for {precision}."
        if is_shortened or all(map(Entry.is_close, self.entries, values)):
            return Diagnosis("undecided", f"Too few digits to decide. {request}")
        found = self.judge_wrong()
        return replace(found, message=f"{found.message}\n{request}")

    def judge_agreeing(self, values: Sequence[Any]) -> Diagnosis:
        """The answer is right to the digits typed, but those may be too few to tell."""
        if all(map(Entry.equals, self.entries, values)):
            return Diagnosis("correct", "Correct.")
        if rough := too_rough(self.entries, values):
            where = f" in {_entries(rough)}" if len(values) > 1 else ""
            guesses = self.guesses(fits := self.search_singles().fits)
            lines = [f"Too few digits to decide{where}. Give more.", *guesses]
            return Diagnosis("undecided", "\n".join(lines), _names(fits))
        fits = self.search_singles().fits
        if any(self.is_exposed(slips, values) for slips in fits):
            message = "Too few digits to decide: a known slip fits as well as the right answer."
            return Diagnosis("undecided", f"{message} Give more.")
        faint = "\nA known slip changes only later digits here, so it is not ruled out."
        return Diagnosis("correct", f"Correct, to the digits you gave.{faint if fits else ''}")

    def is_exposed(self, slips: Slips, values: Sequence[Any]) -> bool:
        """Whether these slips move some entry of the right `values` within its first digits."""
        theirs = self.lined_up(*self.trials.attempt(slips), self.entries)
        return differ(theirs, values, _EXPOSED)

    def search_singles(self) -> _Search:
        with portion(*_SINGLES):
            return self.search([(slip,) for slip in self.slips])

    def search(self, sets: Sequence[Slips]) -> _Search:
        """Each entry of a table is a run of its own, so sets are screened by the first alone."""
        if not self.output.over or len(self.entries) != len(flatten(self.right)):
            return self.search_in_full(sets)
        hits = []
        for count, slips in enumerate(sets):
            with portion(0.6 * count / len(sets), 0.6 * (count + 1) / len(sets)):
                first = self.first_entries.value(slips)
            if first is not None and self.entries[0].agrees(flatten(first)[0]):
                hits.append(slips)
        self.trials.untried |= self.first_entries.untried
        with portion(0.6, 0.7):
            found = self.search_in_full(hits, screened_out=len(sets) - len(hits))
        if not found.fits or found.chance <= _MAX_CHANCE_OF_PAIRS:
            return found
        with portion(0.7, 1):  # the bound on the chance is too loose to decide by
            return self.search_in_full(sets)

    def search_in_full(self, sets: Sequence[Slips], screened_out: int = 0) -> _Search:
        """Each set that was `screened_out` counts as the strongest rival that it could be."""
        fits: list[Slips] = []
        chances: dict[str, float] = {}
        for count, slips in enumerate(sets):
            with portion(count / len(sets), (count + 1) / len(sets)):
                result, value = self.trials.attempt(slips)
            if value is None or not differ(value, self.right):
                continue
            values = self.lined_up(result, value, self.entries)
            if values is None or (self.values is not None and not differ(values, self.values)):
                continue
            right = self.values or [None] * len(values)
            chance = chance_of_match(self.entries, values, right)
            if all(map(Entry.agrees, self.entries, values)) and not too_rough(self.entries, values):
                fits.append(slips)
                chances["fits"] = max(chance, chances.get("fits", 0))
            elif 0 < chance < 1:
                chances[show(values, 8)] = chance
        # A cause that is likelier to be hit than the one that fits would not have been believed.
        fitted = chances.get("fits", 1.0)
        rivals = sum(min(chance, fitted) for chance in chances.values())
        return _Search(fits, rivals + screened_out * fitted)

    def find_slips(self) -> _Search:
        """One slip if one fits, or else several, if there are digits enough to test so many."""
        singles = self.search_singles()
        if singles.fits:
            # A table's entries move together, so the last digit of each is not evidence of its own.
            is_faint = self.output.over and not self.plain_slips(singles.fits[:1], MIN_EFFECT_ALONE)
            return singles._replace(chance=1.0) if is_faint else singles
        if sum(entry.digits or 3 for entry in self.entries) < 3:
            return singles
        with portion(*_SEVERAL):
            if (leads := self.leads()) is not None:
                return self.follow(leads) or singles
            possible = [slip for slip in self.slips if slip.name not in self.trials.untried]
            pairs = self.search(list(combinations(possible, 2)))
        return pairs if pairs.chance <= _MAX_CHANCE_OF_PAIRS else singles

    def leads(self) -> Iterator[Leads] | None:
        """The topic's own search, if it has one for this output."""
        if (
            not self.topic.search
            or self.values is None
            or any(e.exact is None for e in self.entries)
        ):
            return None
        typed = np.array([[entry.plain, entry.unit] for entry in self.entries], dtype=float)
        return self.topic.search(self.result, self.name, *typed.T)

    def follow(self, leads: Iterator[Leads]) -> _Search | None:
        """The likeliest sets of slips that fit, for as long as the digits can bear more."""
        for sets, chance in leads:
            if chance > MAX_CHANCE:
                break
            if fits := self.search_in_full(sets).fits:
                if all(self.plain_slips([slips]) == slips for slips in fits):
                    return _Search(fits, chance)
                sure = self.plain_slips(fits)
                return _Search(fits, chance if sure else 1.0, sure)
        return None

    def plain_slips(self, fits: list[Slips], effect: int = MIN_EFFECT) -> Slips:
        """The slips, common to all `fits`, without which the answer would be far out.

        Among so many sets, one that moves only the last digit or two will often fit by chance.
        """

        def is_plain(slip: Slip) -> bool:
            others = tuple(each for each in fits[0] if each is not slip)
            values = flatten(self.trials.value(others) if others else self.right)
            pairs = zip(self.entries, values, strict=True)
            return any(not abs(v - e.plain) <= effect * e.unit for e, v in pairs)

        shared = set.intersection(*({slip.advice for slip in slips} for slips in fits))
        return tuple(slip for slip in fits[0] if slip.advice in shared and is_plain(slip))

    def judge_wrong(self) -> Diagnosis:
        entries, values = self.entries, self.values
        self.refuse_if_only_the_grouping_is_wrong()
        search = self.find_slips()
        if values is None and not search.fits and not self.is_curve:
            return self.judge_wrong_count()
        pairs = enumerate(zip(entries, values or (), strict=False), 1)
        wrong = tuple(number for number, (entry, true) in pairs if not entry.agrees(true))
        names = _names(search.fits)
        remarks = [] if values is None or self.is_curve else self.remarks(values, wrong)
        if sure := search.only_sure:
            rest = [tuple(s for s in f if s.name not in _names([sure])[0]) for f in search.fits]
            advice = " Also: ".join(slip.advice for slip in sure)
            lines = ["Not right.", *remarks[:1], "This gives all but the last digits:", advice]
            message = "\n".join([*lines, *self.guesses(list(filter(None, rest)))])
            return Diagnosis(
                "explained", message, names, wrong_entries=wrong, sure=_names([sure])[0]
            )
        if search.fits and search.chance <= MAX_CHANCE:
            lines = ["Not right.", *remarks[:1], *self.explanation(search.fits)]
            return Diagnosis("explained", "\n".join(lines), names, wrong_entries=wrong)
        guesses = self.guesses(search.fits)
        if values is not None and all(map(Entry.is_close, entries, values)):
            lines = [_closeness(entries, values, wrong), *remarks[:1], *guesses]
            return Diagnosis("close", "\n".join(lines), names, wrong_entries=wrong)
        untried = [
            f"The slip {n} could not be tried: {why}." for n, why in self.trials.untried.items()
        ]
        lines = ["Not right.", *remarks, *(guesses or ["No known slip gives this."]), *untried]
        return Diagnosis("unexplained", "\n".join(lines), names, wrong_entries=wrong)

    def judge_wrong_count(self) -> Diagnosis:
        """A set of the wrong size is a wrong answer. Any other list was probably misread."""
        if self.output.compare.has_free_length:
            return Diagnosis("unexplained", "Not right.\nNo known slip gives this.")
        wanted, shown = counted(len(flatten(self.right)), "value"), self.entries[:8]
        raise InputError(
            f"The answer should have {wanted}, and this has {len(self.entries):,}: "
            f"{', '.join(entry.shown() for entry in shown)}{', …' if self.entries[8:] else ''}."
        )

    def refuse_if_only_the_grouping_is_wrong(self) -> None:
        for factors in (1, 2) if "/" in self.text else ():
            try:
                entries = self.read(factors)
            except InputError:
                continue
            values = self.lined_up(self.result, self.right, entries)
            if values is not None and all(map(Entry.agrees, entries, values)):
                raise InputError(BRACKETS_WANTED)

    def remarks(self, values: Sequence[Any], wrong: tuple[int, ...]) -> list[str]:
        """Which entries are wrong, and then what their pattern shows."""
        if len(values) == 1:
            return []
        if len(wrong) == len(values):
            which = "Every entry is wrong."
        else:
            which = f"{_entries(wrong).capitalize()} {'is' if len(wrong) == 1 else 'are'} wrong."
        own = self.output.pattern(self.result, wrong) if self.output.pattern else ""
        return [which, *filter(None, [own, *entry_remarks(self.entries, values)])]

    @staticmethod
    def guesses(fits: list[Slips]) -> list[str]:
        lines = [f"• {' Also: '.join(slip.advice for slip in slips)}" for slips in fits]
        return lines and [
            "With so few digits this may be chance, but here is one way to get it:",
            *lines,
        ]

    def explanation(self, fits: list[Slips]) -> list[str]:
        advice = [" Also: ".join(slip.advice for slip in slips) for slips in fits]
        if len(fits) == 1:
            count = ("", "", "Two", "Three", "Four", "Five")[len(fits[0])]
            cause = f"{count} slips together give" if count else "This slip gives"
            return [f"{cause} your answer:", advice[0]]
        further = self.trials.telling_apart(fits)
        closing = (
            f"To tell them apart, check “{further}”."
            if further
            else "No other number here tells them apart."
        )
        return ["Each of these gives your answer:", *(f"• {line}" for line in advice), closing]


def _names(sets: list[Slips]) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(sorted(slip.name for slip in slips)) for slips in sets)


def _entries(numbers: Sequence[int]) -> str:
    """`entry 3`, or `entries 1, 2 and 4`."""
    if len(numbers) == 1:
        return f"entry {numbers[0]}"
    if len(numbers) > 8:
        return f"{len(numbers):,} entries, from entry {numbers[0]} on,"
    return f"entries {', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"


def _closeness(entries: Sequence[Entry], values: Sequence[Any], wrong: Sequence[int]) -> str:
    errors = [float(entries[n - 1].relative_error(values[n - 1]) or 0) for n in wrong]
    most = "up to " if len(wrong) > 1 else ""
    return (
        f"Close, but not right: it is off by {most}{show(100 * np.max(errors), 2)}%. Rounding on "
        "the way, a solver's tolerance or a small bug can each do that."
    )
