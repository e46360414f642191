"""Parity, on which only backward search works, and the cases in which it does not win."""

from mlchalk.engine.core.topic import Example

_TWELVE = {"features": 12, "relevant": (2, 3, 5, 8, 10, 11)}

EXAMPLES = (
    Example(
        "parity",
        "Parity of half the features",
        "A set that lacks one relevant feature says nothing about y. Click x₈ into your subset, "
        "and watch.",
        {"subset": (2, 3, 5)},
        course=("Midterm 6h",),
    ),
    Example(
        "sample",
        "Parity from 2,000 rows",
        "Sampling noise makes the estimates a little above zero. Forward search and the filter now "
        "follow that noise.",
        {"sampled": True, "subset": (2, 3, 5)},
    ),
    Example(
        "few-rows",
        "Too few rows for backward search",
        "With 40 rows, almost any 11 features tell the rows apart, and so seem to determine y. "
        "Drag Rows up until backward search recovers.",
        {**_TWELVE, "sampled": True, "rows": 40, "seed": 1, "subset": (1, 4, 6, 7, 9, 12)},
    ),
    Example(
        "majority",
        "Majority: backward search comes last",
        "Each relevant feature now has information on its own. With few rows, the scores of "
        "small sets are the most accurate.",
        {
            "target": "majority",
            "features": 14,
            "relevant": (2, 3, 5, 8, 10, 11, 13),
            "sampled": True,
            "rows": 150,
            "seed": 1,
            "subset": (2, 3, 5),
        },
    ),
    Example(
        "copies",
        "Redundant copies fool the filter",
        "The strongest feature has two copies. The filter takes all three; the searches see that "
        "a copy adds nothing.",
        {"target": "copies", "subset": (1, 2, 6)},
    ),
)
