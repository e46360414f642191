"""What goes into a problem sheet and its key. Figures are drawn by the caller."""

from collections.abc import Sequence
from typing import Any

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import show
from mlchalk.engine.grading.practice import PracticeProblem, draw

from .reports import printed_table

MAX_PROBLEMS = 600


def problem_sets(names: Sequence[str], seed: int, variants: int) -> list[list[PracticeProblem]]:
    """For each variant, one problem for each name. A name given twice gets two problems."""
    if len(names) * variants > MAX_PROBLEMS:
        raise InputError(
            f"That is {len(names) * variants:,} problems: the limit is {MAX_PROBLEMS}."
        )
    chosen = [topics.load(name) for name in names]
    repeats = [chosen[:index].count(topic) for index, topic in enumerate(chosen)]
    return [
        [
            draw(topic, seed, variant + MAX_PROBLEMS * repeat)
            for topic, repeat in zip(chosen, repeats, strict=True)
        ]
        for variant in range(variants)
    ]


def _question(drawn: PracticeProblem) -> dict[str, Any]:
    given = drawn.problem.given
    return {
        "topic": topics.CATALOGUE[drawn.topic].title,
        "text": drawn.problem.text,
        "given": given and printed_table(given),
    }


def sheet(sets: Sequence[Sequence[PracticeProblem]]) -> dict[str, Any]:
    """Not even the seed goes in: with it, anyone could print the key."""
    return {
        "title": "Problem sheet",
        "variants": [[_question(drawn) for drawn in each] for each in sets],
    }


def key(
    sets: Sequence[Sequence[PracticeProblem]], figures: Sequence[Sequence[bytes]], seed: int
) -> dict[str, Any]:
    def solved(drawn: PracticeProblem, figure: bytes) -> dict[str, Any]:
        return _question(drawn) | {
            "solution": drawn.problem.parts[0].solution,
            "answer": f"Answer: {show(drawn.blanks[0].right, 5)}",
            "figure": list(figure),
        }

    variants = [list(map(solved, *pair)) for pair in zip(sets, figures, strict=True)]
    return {"title": f"Key (seed {seed})", "variants": variants}
