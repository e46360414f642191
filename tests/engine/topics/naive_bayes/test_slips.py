"""Each slip against a student's computation, written from the slip's advice alone."""

import itertools
import math

import numpy as np
import pytest

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.topics.naive_bayes import TOPIC
from mlchalk.engine.topics.naive_bayes.inputs.reading import dataset_of

PRIOR, GIVEN_ONE, GIVEN_ZERO = 0.4, (0.8, 0.5), (0.3, 0.1)
STATE = TOPIC.start().changed(
    {"prior": PRIOR, "given_one": GIVEN_ONE, "given_zero": GIVEN_ZERO, "copies": [0, 1]}
)


def student(slip=None):
    """The answers for two features and a third that copies the second."""
    zero = [1 - p for p in GIVEN_ZERO] if slip == "complement-misread" else GIVEN_ZERO
    given, prior = [(*zero, zero[1]), (*GIVEN_ONE, GIVEN_ONE[1])], (1 - PRIOR, PRIOR)

    def likelihood(x, y):
        return math.prod(p if value else 1 - p for value, p in zip(x, given[y], strict=False))

    def score(x, y):
        seen = x[:2] if slip == "copy-ignored" else x
        return likelihood(seen, y) * (1 if slip == "prior-left-out" else prior[y])

    rows = [(a, b, b) for a in (0, 1) for b in (0, 1)]
    is_copy_independent, error = slip == "model-distribution", 0
    for x in itertools.product((0, 1), repeat=3) if is_copy_independent else rows:
        f = int(score(x, 1) > score(x, 0))
        y = f if slip == "accuracy-for-error" else 1 - f
        weight = 1 if slip == "conditional-for-joint" else prior[y]
        error += weight * likelihood(x if is_copy_independent else x[:2], y)
    is_divided = slip != "posterior-not-normalised"
    posteriors = [score(x, 1) / (score(x, 0) + score(x, 1) if is_divided else 1) for x in rows]
    w_1, w_2 = (math.log(p / (1 - p) * (1 - q) / q) for p, q in zip(GIVEN_ONE, zero, strict=True))
    each = w_2 if slip == "weight-repeated" else w_2 / 2
    return {"error_rate": error, "posteriors": posteriors, "logistic_w": [w_1, each, each]}


SHOWN_BY = {
    "accuracy-for-error": "error_rate",
    "prior-left-out": "posteriors",
    "conditional-for-joint": "error_rate",
    "complement-misread": "posteriors",
    "copy-ignored": "posteriors",
    "model-distribution": "error_rate",
    "posterior-not-normalised": "posteriors",
    "weight-repeated": "logistic_w",
}
SLIPS = {slip.name: slip for slip in TOPIC.slips}
IN_ANY_ESTIMATE = ("smoothing-left-out", "total-not-smoothed", "alpha-added-once", "prior-smoothed")
IN_ANY_POSTERIOR = (*IN_ANY_ESTIMATE, "prior-left-out", "posterior-not-normalised")
ESTIMATING = [
    *((slip, "two values") for slip in IN_ANY_ESTIMATE),
    *itertools.product(IN_ANY_POSTERIOR, ("three values", "multinomial", "bernoulli")),
    *itertools.product(["two-values-assumed"], ("three values", "multinomial")),
    *itertools.product(["other-event-model"], ("multinomial", "bernoulli")),
    ("repeats-ignored", "multinomial"),
    ("absent-words-ignored", "bernoulli"),
]
DAYS = np.array([[0, 1, 1], [2, 0, 1], [1, 1, 1], [1, 2, 1], [0, 0, 1], [1, 1, 0], [0, 2, 0]])
EMAILS = [["a b b", "c d", "a c"], ["a a b", "b d d", "a", "c b"]]


def student_posterior(form, slip=None, alpha=0.5):
    """P(class 1) for x = (1, 1), or for the message “a b a”."""

    def estimate(count, total, V):
        if slip == "smoothing-left-out":
            return count / total
        added = {"total-not-smoothed": 0, "alpha-added-once": 1, "two-values-assumed": 2}
        return (count + alpha) / (total + added.get(slip, V) * alpha)

    def factors(y):
        if form.endswith("values"):
            V = 2 if form == "two values" else 3
            rows = DAYS[DAYS[:, 2] == y, :2] % V
            return [estimate((column == 1).sum(), len(rows), V) for column in rows.T]
        split = (lambda text: set(text.split())) if slip == "repeats-ignored" else str.split
        emails, message = [split(text) for text in EMAILS[y]], split("a b a")
        if (form == "multinomial") != (slip == "other-event-model"):
            tokens = [token for email in emails for token in email]
            return [estimate(tokens.count(word), len(tokens), 4) for word in message]
        p = {w: estimate(sum(w in email for email in emails), len(emails), 2) for w in "abcd"}
        words = "ab" if slip == "absent-words-ignored" else "abcd"
        return [p[word] if word in message else 1 - p[word] for word in words]

    sizes = (2, 5) if form.endswith("values") else (3, 4)
    extra = alpha if slip == "prior-smoothed" else 0
    priors = [0.5 if slip == "prior-left-out" else (m + extra) / (7 + 2 * extra) for m in sizes]
    q = [priors[y] * math.prod(factors(y)) for y in (0, 1)]
    return q[1] if slip == "posterior-not-normalised" else q[1] / sum(q)


@pytest.mark.parametrize(("slip", "form"), ESTIMATING)
def test_a_slip_in_estimating_does_what_its_advice_says(slip, form):
    if form.endswith("values"):
        values = ("0", "1") if form == "two values" else ("0", "1", "2")
        data = dataset_of(DAYS % len(values), "uvy", [values, values, ("0", "1")], "")
        settings = {"data": data, "query": "1,1"}
    else:
        typed = [
            f"{name}: {text}"
            for name, texts in zip(("ham", "spam"), EMAILS, strict=True)
            for text in texts
        ]
        settings = {"typed_emails": ";".join(typed), "message": "a b a", "event_model": form}
    state = TOPIC.state().changed({**settings, "smoothing": 0.5})
    right, wrong = (
        result.posteriors[3]
        if form == "two values"
        else result.query_probability or result.message_probability
        for result in (TOPIC.result(state), slipped((SLIPS[slip],), state))
    )
    assert right == pytest.approx(student_posterior(form))
    assert wrong == pytest.approx(student_posterior(form, slip))
    assert wrong != pytest.approx(right, rel=1e-3)


def test_every_slip_is_tested():
    assert {*SHOWN_BY, *(slip for slip, _ in ESTIMATING)} == {slip.name for slip in TOPIC.slips}


def test_a_student_who_makes_no_slip_is_right():
    for name, expected in student().items():
        assert getattr(TOPIC.result(STATE), name) == pytest.approx(expected)


@pytest.mark.parametrize("slip", [SLIPS[name] for name in SHOWN_BY], ids=list(SHOWN_BY))
def test_a_slip_does_what_its_advice_says(slip):
    wrong, shown_by = student(slip.name), SHOWN_BY[slip.name]
    for name, expected in wrong.items():
        assert getattr(slipped((slip,), STATE), name) == pytest.approx(expected), name
    assert wrong[shown_by] != pytest.approx(student()[shown_by])
