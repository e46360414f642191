"""How often a random wrong answer is "explained", and how often a real slip is named."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.grading import practice
from mlchalk.engine.grading.answers import is_finite

PROBLEMS = 100  # for each topic
GUESSES = 5  # for each problem


def random_answer(right: Any, rng: np.random.Generator) -> list[Any]:
    """Of the right answer's form and size. A wrong sign is drawn only for a whole-number list."""
    values = flatten(right)
    numbers = [value for value in values if is_finite(value)]
    size = max(map(abs, numbers), default=1)
    if size > 10**9:
        return [2 ** int(rng.integers(1, 2 * int(size).bit_length())) for _ in values]
    if all(abs(value - round(value)) < 1e-9 for value in numbers):
        reach = max(4, 2 * round(size))
        low = -reach if len(values) > 1 or min(numbers, default=0) < 0 else 0
        return [int(rng.integers(low, reach + 1)) if is_finite(v) else v for v in values]
    return [float((v or size) * rng.uniform(0.2, 1.8)) if is_finite(v) else v for v in values]


def _measure(name: str, seeds: range) -> tuple[int, int, int, int, int]:
    """Wrong guesses, and those explained; then real slips, those named, and those explained."""
    topic, rng = topics.load(name), np.random.default_rng(seeds.start)
    wrong, by_chance, real, named, explained = 0, 0, 0, 0, 0
    for blank in (blank for seed in seeds for blank in practice.draw(topic, seed).blanks):
        guesses = range(GUESSES if blank.form == "numbers" else 0)
        tried = [("", random_answer(blank.right, rng)) for _ in guesses]
        for trap, answer in [*tried, *((each.name, each.value) for each in blank.wrong)]:
            try:
                found = blank.judge(blank.typed(answer))
            except InputError:
                continue
            if trap:
                is_named = (trap,) in found.candidates
                real, named = real + 1, named + is_named
                explained += is_named and found.verdict == "explained"
            elif found.verdict not in ("correct", "undecided"):
                wrong, by_chance = wrong + 1, by_chance + (found.verdict == "explained")
    return wrong, by_chance, real, named, explained


def run(args: Namespace) -> Iterator[Sequence[object]]:
    yield "Topic", "Wrong guesses", "explained, %", "Real slips", "named, %", "as sure, %"
    for name in args.topic or topics.CATALOGUE:
        seeds = range(args.seed, args.seed + PROBLEMS)
        wrong, by_chance, real, named, explained = _measure(name, seeds)
        yield name, wrong, 100 * by_chance / wrong, real, 100 * named / real, 100 * explained / real
