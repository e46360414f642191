"""Predictions and practice problems."""

from fractions import Fraction
from functools import partial

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table

from .binary.narration import symbol
from .binary.prediction_table import prediction_table
from .categorical.narration import query_powers
from .inputs.reading import dataset_of
from .products import Powers, product_text, rate_text, short_text
from .result import Result
from .state import State
from .text.narration import message_powers

PREDICTIONS = (
    Prediction(
        "Homework 2c(ii)",
        "Naive Bayes is given the true table, and then a third feature that is an exact copy of "
        "X₂. What can happen to its error rate?",
        "copied",
        options=("It can rise, but not fall", "It can fall, but not rise", "It cannot change"),
        reasons=(
            "It was already the best rule, and it wrongly treats the copy as new evidence",
            "A classifier can always ignore a feature that does not help",
            "The copy multiplies both classes' products by the same number",
        ),
        explanation="X₂ and its copy are not conditionally independent given Y, so X₂'s factor is "
        "counted twice. Any row that this flips now goes to the less probable class.",
    ),
    Prediction(
        "Homework 2c(iv)",
        "Logistic regression is trained again, with no penalty, after X₂ is copied as X₃. What "
        "happens to its predictions?",
        "logistic",
        options=("None of them changes", "They get worse, like Naive Bayes'", "They get better"),
        reasons=(
            "The weights are fitted together, and w₂′ + w₃′ equals the old w₂",
            "X₂ and X₃ each get the old weight w₂",
            "Three weights can express more functions of X₁ and X₂ than two",
        ),
        explanation="With x₃ = x₂ the score depends only on the sum w₂′ + w₃′. The model can "
        "express the same functions as before, so the same one is best.",
    ),
    Prediction(
        "Smoothing",
        "No training day is both sunny and spent indoors. With no smoothing, what is "
        "P(stay in | x) on a day that is sunny, but cold and windy?",
        "weather",
        options=("Exactly 0", "Small, but above 0", "Above 1/2"),
        reasons=(
            "One factor of the product is 0, whatever the others are",
            "Two features outvote one",
            "The prior keeps every class possible",
        ),
        explanation="P(sun | stay in) is estimated as 0, and so the whole product is 0. Laplace "
        "smoothing adds α to every count, so that an unseen value is unlikely and not impossible.",
    ),
)


def _error_rate_problem(rng: np.random.Generator, has_copy: bool) -> Problem | None:
    """Draw two features with probabilities in tenths. A copy, if any, must flip a row."""
    prior, *tenths = (Fraction(int(k), 10) for k in rng.integers(1, 10, 5))
    copied = int(rng.integers(2))
    settings = {
        "prior": prior,
        "given_one": tenths[:2],
        "given_zero": tenths[2:],
        "copies": [int(has_copy and i == copied) for i in range(2)],
        "copied": copied + 1,
        "complement": True,
    }
    result = Result(State().changed(settings))
    is_dull = not (result.naive_w.all() and result.log_odds.all() and result.true_log_odds.all())
    if is_dull or np.ptp(result.decisions) == 0 or has_copy != bool(result.flipped_rows):
        return None
    copy = f" It is also given X₃, an exact copy of {symbol(copied)}." if has_copy else ""
    copy_hint = " The copy belongs in the comparison, but not in P(x, y)." if has_copy else ""
    copy_slips = ("copy-ignored", "model-distribution")
    given = [(symbol(i), float(tenths[i]), float(1 - tenths[2 + i])) for i in range(2)]
    return Problem(
        settings,
        "error_rate",
        text=f"The binary features X₁ and X₂ are conditionally independent given Y, and "
        f"P(Y = 1) = {short_text(prior)}. Naive Bayes uses the true probabilities in the table."
        f"{copy} Find its true error rate, to three decimals.",
        given=Table("Probabilities", ("Feature", "P(Xᵢ = 1 | Y = 1)", "P(Xᵢ = 0 | Y = 0)"), given),
        hint="In each of the four rows, compare P(y) times the features' probabilities for the two "
        f"classes. Then add up the true P(x, y) of each class that lost.{copy_hint}",
        solution=_solution(result),
        traps=(
            "accuracy-for-error",
            "conditional-for-joint",
            "complement-misread",
            *(copy_slips if has_copy else ("prior-left-out",)),
        ),
        ruled_out=() if has_copy else copy_slips,
    )


def _solution(result: Result) -> tuple[str, ...]:
    steps = [
        f"Row {name}: {one} for Y = 1, and {zero} for Y = 0, so f = {decision}. "
        f"It is wrong with probability P(x, Y = {1 - decision}) = {share:g}."
        for name, one, zero, _, decision, share, _ in prediction_table(result).rows
    ]
    return (*steps, f"The four shares add up to an error rate of {rate_text(result.true_error)}.")


def _posterior_steps(names: tuple[str, ...], powers: list[Powers], answer: float) -> list[str]:
    products = [f"For “{n}”: {product_text(p)}." for n, p in zip(names, powers, strict=True)]
    return [*products, f"The product for “{names[1]}” over the sum of the two is {show(answer)}."]


def _many_values_problem(rng: np.random.Generator) -> Problem | None:
    """Draw eight days, with two three-valued features."""
    values = [("sun", "cloud", "rain"), ("cold", "mild", "warm"), ("no", "yes")]
    labels = rng.permutation(np.arange(8) < rng.choice([2, 3, 5, 6]))
    cells = np.column_stack([rng.integers(3, size=(8, 2)), labels])
    data = dataset_of(cells, ("sky", "air", "walk"), values, "")
    sky, air = (each[rng.integers(3)] for each in values[:2])
    settings = {"data": data, "query": (sky, air)}
    result = Result(State().changed(settings))
    answer, sizes = result.query_probability or 0, np.bincount(labels).tolist()
    if not 0.1 < answer < 0.9:
        return None
    return Problem(
        settings,
        "query_probability",
        text="The sky is sun, cloud or rain, and the air is cold, mild or warm. Train Naive Bayes "
        "on these days, with Laplace smoothing α = 1 for the features and none for the prior. "
        f"Find P(walk = yes | sky = {sky}, air = {air}), to three decimals.",
        given=Table("Training set", ("sky", "air", "walk"), [*map(data.cells, range(8))]),
        hint="In each class, count the days with this sky, and those with this air. Smoothing "
        "pretends that each class has seen every value once more.",
        solution=(
            f"The priors are {sizes[0]}/8 for “no” and {sizes[1]}/8 for “yes”. With three values, "
            f"a count c gives (c + 1)/{sizes[0] + 3} in “no” and (c + 1)/{sizes[1] + 3} in “yes”.",
            *_posterior_steps(values[2], [query_powers(result, y) for y in (0, 1)], answer),
        ),
        traps=("smoothing-left-out", "total-not-smoothed", "prior-left-out", "prior-smoothed"),
    )


def _spam_problem(rng: np.random.Generator, event_model: str) -> Problem | None:
    """Draw five short emails over four words, and a message in which one word is repeated."""
    words, labels = ("cash", "free", "lunch", "today"), ["ham", "ham", "spam", "spam"]
    labels = sorted([*labels, labels[rng.integers(4)]])
    chances = {"spam": (0.35, 0.35, 0.1, 0.2), "ham": (0.1, 0.2, 0.35, 0.35)}
    texts = [" ".join(rng.choice(words, rng.integers(2, 5), p=chances[y])) for y in labels]
    repeated, single = rng.choice(words, 2, replace=False)
    settings = {
        "typed_emails": "; ".join(f"{y}: {text}" for y, text in zip(labels, texts, strict=True)),
        "message": f"{repeated} {single} {repeated}",
        "event_model": event_model,
    }
    result = Result(State().changed(settings))
    answer, is_bernoulli = result.message_probability or 0, result.is_bernoulli()
    if result.emails().words != words or not 0.1 < answer < 0.9:
        return None
    estimates, counted = result.word_estimates, "emails" if is_bernoulli else "tokens"
    counts = [
        f"In {name} the four words' counts are {show(estimates.counts[:, y])}, out of "
        f"{estimates.totals[0, y]} {counted}. Add 1 to each count, and {estimates.choices[0]} to "
        "the total."
        for y, name in enumerate(result.emails().classes)
    ]
    powers = [message_powers(result, y) for y in (0, 1)]
    return Problem(
        settings,
        "message_probability",
        text=f"The dictionary is {', '.join(words)}. Train Naive Bayes on these emails with the "
        f"{'Bernoulli' if is_bernoulli else 'multinomial'} event model, with Laplace smoothing "
        f"α = 1 for the words and none for the prior. Find P(spam | “{settings['message']}”), to "
        "three decimals.",
        given=Table("Training set", ("Class", "Email"), list(zip(labels, texts, strict=True))),
        hint="Each word of the dictionary is a feature with two values, whether or not it is in "
        "the message."
        if is_bernoulli
        else "Put each class's tokens in one bag. The message is three draws from that bag.",
        solution=(*counts, *_posterior_steps(result.emails().classes, powers, answer)),
        traps=(
            ("absent-words-ignored", "other-event-model", "prior-left-out")
            if is_bernoulli
            else ("repeats-ignored", "two-values-assumed", "alpha-added-once", "prior-left-out")
        ),
    )


PROBLEMS = (
    ProblemKind("error-rate", "Error rate", partial(_error_rate_problem, has_copy=False)),
    ProblemKind("copied-feature", "Error with a copy", partial(_error_rate_problem, has_copy=True)),
    ProblemKind("many-values", "Posterior with smoothing", _many_values_problem),
    ProblemKind(
        "multinomial", "Spam, multinomial model", partial(_spam_problem, event_model="multinomial")
    ),
    ProblemKind(
        "bernoulli", "Spam, Bernoulli model", partial(_spam_problem, event_model="bernoulli")
    ),
)
