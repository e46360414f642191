"""From one coin to the guarantee, and what the guarantee costs."""

from mlchalk.engine.core.topic import Example

EXAMPLES = (
    Example(
        "thousand",
        "A thousand coins",
        "Drag the starting toss. About 8% of coins still leave after toss 100, and almost none "
        "after N: the union bound is true, but loose.",
        course=("Midterm 5",),
    ),
    Example(
        "one-coin",
        "One coin, toss by toss",
        "Press play. Being inside the band is not the same as staying there: this coin settles, "
        "and then leaves again.",
        {"coins": 1, "start": 30, "horizon": 400, "seed": 102, "show": "terms"},
    ),
    Example(
        "proof",
        "The proof: a sum that converges",
        "Each sample size n adds its Hoeffding bound. The terms shrink geometrically, so their "
        "sum is finite. From N on, the sum is at most δ.",
        {"start": 220, "show": "terms"},
        course=("Midterm 5",),
    ),
    Example(
        "fixed-n",
        "One n against all n",
        "Hoeffding's bound covers one fixed n ≥ 185. To cover all n ≥ N, the union bound needs "
        "381. The exact curve shows that a smaller N would do.",
        {"start": 185, "show": "fixed"},
        course=("Midterm 5",),
    ),
    Example(
        "growth",
        "How N grows as γ shrinks",
        "Halve γ, and the union bound's N more than quadruples. The big-O form stays above it.",
        {"start": 381, "show": "growth"},
        course=("Midterm 5",),
    ),
    Example(
        "biased",
        "A biased coin",
        "The bound ignores φ, so N is unchanged. A biased coin has a smaller variance, so the "
        "bound is even looser.",
        {"phi": "0.1", "start": 40},
    ),
    Example(
        "narrow",
        "A narrow band: γ = 0.01",
        "By the union bound, a band ten times narrower needs 160 times as many tosses.",
        {"gamma": "0.01", "start": 10_000},
    ),
)
