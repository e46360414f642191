"""From one coin to the guarantee, and what the guarantee costs."""

from mlchalk.engine.core.topic import Example

EXAMPLES = (
    Example(
        "thousand",
        "A thousand coins",
        "Drag the starting toss. About 8% of coins still leave after toss 100, and almost none "
        "after N: the bound is safe, and loose.",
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
        "Each toss adds its Hoeffding bound. The terms shrink geometrically, so the area from the "
        "start on is finite, and under δ from N.",
        {"start": 220, "show": "terms"},
        course=("Midterm 5",),
    ),
    Example(
        "fixed-n",
        "One n against all n",
        "Hoeffding covers any one toss from 185 on, but not all of them at once. Covering them "
        "all takes only about twice as many.",
        {"start": 185, "show": "fixed"},
        course=("Midterm 5",),
    ),
    Example(
        "growth",
        "How N grows as γ shrinks",
        "Halve γ and N a little more than quadruples. The big-O form runs just above N.",
        {"start": 381, "show": "growth"},
        course=("Midterm 5",),
    ),
    Example(
        "biased",
        "A biased coin",
        "The bound ignores φ, so N is unchanged. A biased coin varies less, so the bound is "
        "looser still.",
        {"phi": "0.1", "start": 40},
    ),
    Example(
        "narrow",
        "A narrow band: γ = 0.01",
        "Ten times the accuracy takes 160 times the tosses. The picture keeps its shape.",
        {"gamma": "0.01", "start": 10_000},
    ),
)
