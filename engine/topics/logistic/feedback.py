"""Which answers are equally right, and what the wrong entries of a course table suggest."""

from collections import Counter
from typing import Any

from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.comparison import Comparison, Typed


class TopWords(Comparison):
    """The (word, count) pairs may come in any order, and any word of a tie may take its place."""

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        totals = zip(result.emails().words, result.word_counts.sum(axis=0).tolist(), strict=True)
        counts = {word.lower(): count for word, count in totals if count >= right[-1][1]}
        chosen = {word: counts.get(word) for word in typed[::2]}
        is_top = Counter(chosen.values()) == Counter(count for _, count in right)
        return flatten(chosen.items() if is_top else right)


def pattern_by_eta(result: Any, wrong: tuple[int, ...]) -> str:
    if 1 in wrong:
        return "It is wrong even at the smallest η, so look at the features, start and gradient."
    return (
        "It is right at the smallest η. Check that each run starts again from w = 0 and b = 0.1, "
        "and that large scores are not clipped."
    )


def pattern_by_lam(result: Any, wrong: tuple[int, ...]) -> str:
    if result.by_lam()[0][1]:
        return ""
    if 1 in wrong:
        return "It is wrong even at λ = 0, so the penalty is not the only cause."
    return (
        "It is right at λ = 0, so look at the penalty. Also check that each run starts again "
        "from w = 0 and b = 0.1."
    )
