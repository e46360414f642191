"""Practice problems."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import other_slips
from mlchalk.engine.core.latex import tex
from mlchalk.engine.core.problems import (
    Boundary,
    Expression,
    Figure,
    Mistake,
    Numbers,
    Part,
    Problem,
    ProblemKind,
    Shape,
)
from mlchalk.engine.core.tables import Table

from . import algorithm
from .inputs.distribution import all_rows
from .inputs.reading import dataset_of
from .slips import SLIPS

_NAMED = {slip.name: slip for slip in SLIPS}
_ROWS, _WORDS = all_rows(2), ("cash", "free", "lunch", "today")
_IN_ERROR = ("accuracy-for-error", "conditional-for-joint", "complement-misread")
_IN_SMOOTHING = ("smoothing-left-out", "total-not-smoothed", "alpha-added-once")
_IN_POSTERIOR = ("prior-left-out", "prior-smoothed", "posterior-not-normalised")
_LAPLACE = r"with Laplace smoothing $\alpha = 1$ for the features and none for the prior"


def _error_rate(rng: np.random.Generator, has_copy: bool) -> Problem | None:
    """Two features with probabilities in tenths, and no tie. A copy, if any, flips a row."""
    prior, *tenths = (Fraction(int(k), 10) for k in rng.integers(1, 10, 5))
    copied, p = int(rng.integers(2)), np.array([tenths[2:], tenths[:2]], dtype=float)
    copies = has_copy * np.eye(2, dtype=int)[copied]
    joint, products = (
        np.array(algorithm.scores(float(prior), p, _ROWS, c)) for c in (0 * copies, copies)
    )
    if any(np.isclose(*pair).any() for pair in (p, joint, products)) or prior == Fraction(1, 2):
        return None
    decisions = products.argmax(axis=0)
    if np.ptp(decisions) == 0 or (decisions != joint.argmax(axis=0)).sum() != has_copy:
        return None
    settings = {
        "prior": prior,
        "given_one": tenths[:2],
        "given_zero": tenths[2:],
        "copies": copies,
        "copied": copied + 1,
        "complement": True,
    }

    def shares(said: Array) -> Array:
        return np.asarray(np.where(said > 0, *joint))

    own = "copy-ignored" if has_copy else "prior-left-out"
    predict = Part(
        "Give its prediction, 0 or 1, for $(X_1, X_2) = (0, 0)$, $(0, 1)$, $(1, 0)$ and $(1, 1)$, "
        "in that order.",
        Numbers("predictions", None, (own,)),
        (
            "Read the table's headings with care. Which class explains each row better?",
            "For each class, multiply $P(y)$ by one factor for every feature that the classifier "
            "is given.",
        ),
        (
            f"For $Y = 0$ the four products are ${tex(products[0])}$.",
            f"For $Y = 1$ they are ${tex(products[1])}$.",
            f"The larger of each pair gives ${tex(decisions)}$.",
        ),
        marks=2,
    )
    traps = (*_IN_ERROR, own, *(("model-distribution",) if has_copy else ()))
    error = Part(
        "What is its true error rate?",
        Numbers("error_rate", traps=traps, follows=lambda said: shares(said).sum()),
        (
            "In each row, how often does the class that was not predicted really occur?",
            "Add up the true $P(x_1, x_2, y)$ of the class that lost each row.",
        ),
        (
            f"The true $P(x_1, x_2, y)$ of the class that lost each row are "
            f"${tex(shares(decisions))}$.",
            f"Their sum is ${tex(shares(decisions).sum())}$.",
        ),
        marks=2,
    )
    copy = f" It is also given $X_3$, an exact copy of $X_{copied + 1}$." if has_copy else ""
    header = ("Feature", r"$P(X_i = 1 \mid Y = 1)$", r"$P(X_i = 0 \mid Y = 0)$")
    rows = [(f"$X_{i + 1}$", float(tenths[i]), float(1 - tenths[2 + i])) for i in range(2)]
    return Problem(
        settings,
        "The binary features $X_1$ and $X_2$ are conditionally independent given the class $Y$, "
        f"and $P(Y = 1) = {float(prior)}$. Naive Bayes uses the true probabilities.{copy}",
        (predict, error),
        Table("Probabilities", header, rows),
        ruled_out=other_slips(SLIPS, *traps, "prior-left-out"),
    )


def _posterior(
    asks: str,
    output: str,
    traps: tuple[str, ...],
    sizes: Array,
    factors: Callable[[Array], Array],
    estimates: Array,
) -> Part:
    """The part that asks for the second class's posterior, after one that gave the `estimates`.

    `factors` turns those estimates into the factors (2, m) of the two classes' likelihoods.
    """

    def products(estimates: Array) -> Array:
        return np.asarray(sizes / sizes.sum() * factors(estimates).prod(axis=1), dtype=float)

    def posterior(estimates: Array) -> float:
        return float(products(estimates)[1] / products(estimates).sum())

    low, high = (
        r" \cdot ".join(map(tex, (Fraction(int(size), int(sizes.sum())), *row))) + f" = {tex(q)}"
        for size, row, q in zip(sizes, factors(estimates), products(estimates), strict=True)
    )
    return Part(
        asks,
        Numbers(output, traps=traps, follows=posterior),
        (
            "Weigh how well each class explains what was seen against how common that class is.",
            "Multiply each prior by its class's factors, and divide by the sum of both products.",
        ),
        (
            f"For this class, the prior times the factors is ${high}$.",
            f"For the other class it is ${low}$.",
            f"The first over the sum of the two is ${tex(posterior(estimates))}$.",
        ),
        marks=2,
    )


def _smoothed(counts: Array, totals: Array, choices: int) -> Array:
    """The Laplace estimates (2m,) as fractions, for counts (2, m) out of totals (2,)."""
    pairs = zip(counts.tolist(), totals.tolist(), strict=True)
    return np.array([Fraction(c + 1, total + choices) for row, total in pairs for c in row])


def _many_values(rng: np.random.Generator) -> Problem | None:
    """Eight days with two three-valued features. One class has never seen one of the values."""
    values = [("sun", "cloud", "rain"), ("cold", "mild", "warm"), ("no", "yes")]
    labels = rng.permutation(np.arange(8) < rng.choice([3, 5]))
    X, query = rng.integers(3, size=(8, 2)), rng.integers(3, size=2)
    counts, sizes = (
        np.array([(X[labels == y] == query).sum(axis=0) for y in (0, 1)]),
        np.bincount(labels),
    )
    if (counts == 0).sum() != 1:
        return None
    data = dataset_of(np.column_stack([X, labels]), ("sky", "air", "walk"), values, "")
    sky, air, estimates = values[0][query[0]], values[1][query[1]], _smoothed(counts, sizes, 3)
    estimate = Part(
        f"Give P({sky} | no), P({air} | no), P({sky} | yes) and P({air} | yes), in that order.",
        Numbers(
            lambda result: [
                float(result.model.given(j, y)[query[j]]) for y in (0, 1) for j in (0, 1)
            ],
            traps=(*_IN_SMOOTHING, "two-values-assumed"),
        ),
        (
            "Smoothing pretends that each class has seen every value once more.",
            "Add 1 to each count. The total grows by 1 for each of the feature's values.",
        ),
        (
            f"The counts are ${tex(counts[0])}$ of {sizes[0]} days for “no”, and "
            f"${tex(counts[1])}$ of {sizes[1]} for “yes”.",
            f"Adding 1 to each count and 3 to each total gives ${tex(estimates)}$.",
        ),
        marks=2,
    )
    asks = f"Find P(yes | {sky}, {air})."
    return Problem(
        {"data": data, "query": (sky, air)},
        "The feature “sky” has the values sun, cloud and rain. The feature “air” has the values "
        "cold, mild and warm. The class is “walk”, which is yes or no. "
        f"Train Naive Bayes on these days, {_LAPLACE}.",
        (
            estimate,
            _posterior(
                asks,
                "query_probability",
                _IN_POSTERIOR,
                sizes,
                lambda p: np.reshape(p, (2, 2)),
                estimates,
            ),
        ),
        Table("Training set", ("sky", "air", "walk"), [*map(data.cells, range(8))]),
        ruled_out=other_slips(SLIPS, *_IN_SMOOTHING, *_IN_POSTERIOR, "two-values-assumed"),
    )


def _typed(labels: list[str], texts: list[str]) -> str:
    return "; ".join(f"{y}: {text}" for y, text in zip(labels, texts, strict=True))


def _spam(rng: np.random.Generator, event_model: str) -> Problem | None:
    """Five emails of three tokens over four words, and a message in which a word is repeated."""
    sizes, is_bernoulli = rng.permutation([2, 3]), event_model == "bernoulli"
    chances = (0.1, 0.2, 0.35, 0.35), (0.35, 0.35, 0.1, 0.2)
    tokens = [rng.choice(4, (size, 3), p=p) for size, p in zip(sizes, chances, strict=True)]
    bags = [(each[..., None] == np.arange(4)).sum(axis=1) for each in tokens]
    counts = np.array([(bag > 0 if is_bernoulli else bag).sum(axis=0) for bag in bags])
    totals, choices = (sizes, 2) if is_bernoulli else (3 * sizes, 4)
    estimates, (repeated, single) = _smoothed(counts, totals, choices), rng.permutation(4)[:2]

    def factors(estimates: Array) -> Array:
        p = estimates.reshape(2, 4)
        if is_bernoulli:
            return np.where(np.isin(range(4), (repeated, single)), p, 1 - p)
        return p[:, [repeated, single, repeated]]

    ham, spam = sizes * factors(estimates).prod(axis=1)
    if not counts.any(axis=0).all() or not 1 / 9 < spam / ham < 9:
        return None
    labels = ["ham"] * sizes[0] + ["spam"] * sizes[1]
    texts = [" ".join(_WORDS[j] for j in email) for email in np.vstack(tokens)]
    message = " ".join(_WORDS[j] for j in (repeated, single, repeated))
    own = ("absent-words-ignored",) if is_bernoulli else ("repeats-ignored", "two-values-assumed")
    unit = "emails" if is_bernoulli else "tokens"
    estimate = Part(
        "Give P(word | ham) for the four words in the dictionary's order, and then P(word | spam).",
        Numbers(
            lambda result: result.word_estimates.as_floats().T.ravel(),
            traps=(*_IN_SMOOTHING, "other-event-model"),
        ),
        (
            "What does this model count, and out of what? Work on one class at a time.",
            f"Count {unit}. Add 1 to each count, and to the total add 1 for each possible outcome.",
        ),
        (
            f"The counts are ${tex(counts[0])}$ of {totals[0]} {unit} in ham, and "
            f"${tex(counts[1])}$ of {totals[1]} in spam.",
            f"Adding 1 to each count and {choices} to each total gives ${tex(estimates)}$.",
        ),
        marks=2,
    )
    model = (
        "Bernoulli event model, in which each word of the dictionary is present or absent"
        if is_bernoulli
        else "multinomial event model, in which each token is a draw from the dictionary"
    )
    asks, traps = f"Find P(spam | “{message}”).", (*own, "prior-left-out")
    return Problem(
        {"typed_emails": _typed(labels, texts), "message": message, "event_model": event_model},
        f"The dictionary is {', '.join(_WORDS)}. Train Naive Bayes on these emails, {_LAPLACE}. "
        f"Use the {model}.",
        (estimate, _posterior(asks, "message_probability", traps, sizes, factors, estimates)),
        Table("Training set", ("Class", "Email"), list(zip(labels, texts, strict=True))),
        ruled_out=other_slips(SLIPS, *_IN_SMOOTHING, *_IN_POSTERIOR, *own, "other-event-model"),
    )


def _boundary(rng: np.random.Generator) -> Problem | None:
    """A dictionary of two words. Eight tokens in each class give smoothed estimates in tenths."""
    tenths, sizes = np.sort(rng.integers(1, 10, 2)), rng.permutation([1, int(rng.integers(2, 8))])
    if tenths[1] - tenths[0] < 3:
        return None
    ham, spam = np.column_stack([tenths, 10 - tenths]) / 10
    w, b = np.log(spam / ham), np.log(sizes[1] / sizes[0])
    if abs(b) > 4 * np.abs(w).min():
        return None
    tokens = [np.repeat(_WORDS[1:3], (t - 1, 9 - t)) for t in tenths]
    texts = [
        " ".join(e) for each, m in zip(tokens, sizes, strict=True) for e in np.array_split(each, m)
    ]
    no_log = "Those are the ratios themselves. The log-odds adds their natural logarithms."
    base_ten = "You used logarithms to base 10. These are natural logarithms."
    both = np.append(w, b)
    weights = Part(
        r"The log-odds $\ln (P(\text{spam} \mid x) / P(\text{ham} \mid x))$ is "
        "$w_1 x_1 + w_2 x_2 + b$. Give $w_1$, $w_2$ and $b$, in that order.",
        Numbers(
            lambda _: both,
            mistakes=(
                Mistake("log-left-out", no_log, np.exp(both)),
                Mistake("base-ten", base_ten, both / np.log(10)),
                Mistake("classes-swapped", "That is the log-odds of ham against spam.", -both),
            ),
        ),
        (
            "By what factor does one more “free” change the odds? What are they with no words?",
            "A weight is the log of a word's probability in spam over its probability in ham.",
        ),
        (
            f"The odds are ${tex(Fraction(*sizes[::-1].tolist()))} "
            rf"\cdot ({spam[0]} / {ham[0]})^{{x_1}} ({spam[1]} / {ham[1]})^{{x_2}}$.",
            f"Taking logarithms gives $(w_1, w_2, b) = {tex(both)}$.",
        ),
        marks=2,
    )
    start = np.array([0, -b / w[1]] if b > 0 else [-b / w[0], 0])
    line = Part(
        "Where is the boundary, on which spam and ham are equally probable?",
        Boundary(
            (w[0], w[1], b), mistakes=(_NAMED["prior-left-out"].giving((*w, 0)),), follows=tuple
        ),
        (
            "What is the log-odds on the boundary?",
            "Choose two values of $x_1$, and solve $w_1 x_1 + w_2 x_2 + b = 0$ for $x_2$.",
        ),
        (
            f"The log-odds is 0 on the line through ${tex(start, 3)}$ and "
            f"${tex(start + 2 * np.abs(w[::-1]) / np.abs(w).max(), 3)}$.",
        ),
    )
    labels = ["ham"] * sizes[0] + ["spam"] * sizes[1]
    return Problem(
        {"typed_emails": _typed(labels, texts), "message": "free lunch"},
        "A multinomial Naive Bayes filter has a dictionary of two words, and the prior "
        rf"$P(\text{{spam}}) = {tex(Fraction(int(sizes[1]), int(sizes.sum())))}$. A message $x$ "
        "has the word “free” $x_1$ times, and “lunch” $x_2$ times.",
        (weights, line),
        Table(
            "Probabilities",
            ("Word", "P(word | ham)", "P(word | spam)"),
            list(zip(_WORDS[1:3], ham.tolist(), spam.tolist(), strict=True)),
        ),
        Figure("x₁, the count of “free”", "x₂, the count of “lunch”", (0, 8), (0, 8)),
        other_slips(SLIPS),
    )


def _copies(rng: np.random.Generator) -> Problem:
    tenths, times = int(rng.choice([1, 2, 3, 4, 6, 7, 8, 9])), int(rng.integers(2, 13))
    prior, rest, seen = tenths / 10, (10 - tenths) / 10, int(rng.integers(2))
    symbols: dict[str, tuple[Shape, str]] = {
        "p": ("probability", f"P(X = {seen} | Y = 1)"),
        "q": ("probability", f"P(X = {seen} | Y = 0)"),
    }

    def posterior(power: str, one: str = f"{prior} ", zero: str = f"{rest} ") -> str:
        return f"{one}p{power} / ({one}p{power} + {zero}q{power})"

    def written(power: str) -> str:
        return rf"\frac{{{prior} p{power}}}{{{prior} p{power} + {rest} q{power}}}"

    power, raised = f"^{times}", f"^{{{times}}}"
    naive = Part(
        f"Every input is {seen}. Write Naive Bayes' posterior of $Y = 1$, in terms of $p$ and $q$.",
        Expression(
            posterior(power),
            symbols,
            (
                _NAMED["copy-ignored"].giving(posterior("")),
                _NAMED["prior-left-out"].giving(posterior(power, "", "")),
                _NAMED["posterior-not-normalised"].giving(f"{prior} p{power}"),
            ),
        ),
        (
            "What does Naive Bayes assume about its inputs?",
            "Each input gives each class's product one more factor.",
        ),
        (
            f"The products are ${prior} p{raised}$ for $Y = 1$ and ${rest} q{raised}$ for $Y = 0$.",
            f"So its posterior is ${written(raised)}$.",
        ),
    )
    counted = "You counted the copies as evidence. In truth they say nothing that X has not said."
    true = Part(
        "Write the true posterior of $Y = 1$ for the same inputs.",
        Expression(
            posterior(""),
            symbols,
            (
                Mistake("copies-counted", counted, posterior(power)),
                _NAMED["prior-left-out"].giving(posterior("", "", "")),
            ),
        ),
        ("Once $X$ is known, what does a copy add?", "Apply Bayes' rule to $X$ alone."),
        (f"The copies are certain once $X$ is known, so it is ${written('')}$.",),
    )
    return Problem(
        {"prior": prior, "given_one": [0.8], "given_zero": [0.3], "copies": [times - 1]},
        rf"A binary feature $X$ has $P(X = {seen} \mid Y = 1) = p$ and $P(X = {seen} \mid Y = 0) = "
        f"q$, and $P(Y = 1) = {prior}$. Naive Bayes knows these probabilities. It has {times} "
        "inputs, each of which is an exact copy of $X$.",
        (naive, true),
    )


PROBLEMS = (
    ProblemKind("error-rate", "Error rate", partial(_error_rate, has_copy=False)),
    ProblemKind("copied-feature", "Error with a copy", partial(_error_rate, has_copy=True)),
    ProblemKind("many-values", "Posterior with smoothing", _many_values),
    ProblemKind(
        "multinomial", "Spam, multinomial model", partial(_spam, event_model="multinomial")
    ),
    ProblemKind("bernoulli", "Spam, Bernoulli model", partial(_spam, event_model="bernoulli")),
    ProblemKind("boundary", "The linear boundary", _boundary),
    ProblemKind("double-counting", "Formulas with copies", _copies),
)
