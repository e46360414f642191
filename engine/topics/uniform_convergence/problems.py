"""Practice problems on Hoeffding's inequality and the union bound."""

import math

import numpy as np

from mlchalk.engine.core.latex import tex
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.problems import (
    Expression,
    Figure,
    Marks,
    Mistake,
    Numbers,
    Part,
    Picked,
    Problem,
    ProblemKind,
    Shape,
)
from mlchalk.engine.core.tables import Table

_COIN = (
    r"A coin shows heads with probability $\phi$, and $\hat{\phi}_n$ is the share of heads in its "
    "first $n$ tosses."
)
_HOEFFDING = (
    r"By Hoeffding's inequality, $P(\hat{\phi}_n - \phi > \gamma) \le e^{-2 \gamma^2 n}$, and the "
    r"same bound holds for $P(\phi - \hat{\phi}_n > \gamma)$."
)
_CLASS = (
    "Each of {} hypotheses is scored on the same $n$ independent examples. By Hoeffding's "
    r"inequality, one hypothesis's training error is more than $\gamma$ above its true error with "
    r"probability at most $e^{{-2 \gamma^2 n}}$. The same bound holds for more than $\gamma$ below."
)
_BOTH_SIDES = "The estimate can be too high or too low."
_ONE_SIDED = f"You bounded one side only. {_BOTH_SIDES} That gives a factor 2."
_ONE_HYPOTHESIS = "That covers one hypothesis. The union bound adds up the bounds for them all."
_ON_ALL_N = ("union-left-out", "sum-starts-late")
_IN_EXPONENT = ("exponent-without-2", "gamma-not-squared")


def _is_clear(size: float) -> bool:
    """Whether a sample size is so far from a whole number that rounding on the way is harmless."""
    return 0.15 < size % 1 < 0.85


def _sample_size(rng: np.random.Generator) -> Problem | None:
    gamma = int(rng.integers(8, 51)) / 200
    delta = float(rng.choice([0.001, 0.002, 0.005, 0.01, 0.02, 0.025, 0.04, 0.05, 0.1, 0.15, 0.2]))
    rate = 2 * gamma**2
    series = 1 / -math.expm1(-rate)
    one, every = math.log(2 / delta) / rate, math.log(2 * series / delta) / rate
    if not (_is_clear(one) and _is_clear(every)):
        return None
    fixed = Part(
        "What is the least whole $n$ for which the bound guarantees this, at that one $n$?",
        Numbers("fixed_tosses_needed", None, ("one-sided", *_IN_EXPONENT, "rounded-down")),
        (_BOTH_SIDES, rf"Solve $2 e^{{-2 \gamma^2 n}} \le {delta}$ for $n$."),
        (
            rf"$2 e^{{-2 \gamma^2 n}} \le {delta}$ when "
            rf"$n \ge \ln(2 / {delta}) / {tex(rate, 6)} = {one:.2f}$.",
            f"Rounding up, $n = {math.ceil(one)}$.",
        ),
    )
    uniform = Part(
        r"Now it must hold at every $n \ge N$ at once. What is the least whole $N$ that the union "
        "bound allows?",
        Numbers("tosses_needed", None, ("one-sided", "union-left-out", *_IN_EXPONENT)),
        (
            "Add up the bounds for all those sample sizes. What kind of series is that?",
            r"With $r = e^{-2 \gamma^2}$, the sum is $2 r^N / (1 - r)$.",
        ),
        (
            rf"With $r = e^{{-2 \gamma^2}}$, the bounds add up to $2 r^N / (1 - r)$, and "
            f"$1 / (1 - r) = {tex(series, 6)}$.",
            rf"That is at most {delta} when $N \ge \ln(2 \times {tex(series, 6)} / {delta}) / "
            f"{tex(rate, 6)} = {every:.2f}$.",
            f"Rounding up, $N = {math.ceil(every)}$.",
        ),
        marks=2,
    )
    horizon = 100 * math.ceil(0.08 / gamma**2)  # one that followed N would hint at it
    return Problem(
        {"gamma": gamma, "delta": delta, "horizon": horizon, "show": "fixed"},
        rf"{_COIN} {_HOEFFDING} We want $|\hat{{\phi}}_n - \phi| \le \gamma = {gamma}$, with "
        f"probability at least {show(1 - delta)}. Keep six digits in your working.",
        (fixed, uniform),
    )


def _finite_class(rng: np.random.Generator) -> Problem | None:
    gamma, n = int(rng.integers(5, 16)) / 100, 10 * int(rng.integers(8, 90))
    k, bound = int(rng.integers(5, 31)), 2 * math.exp(-2 * gamma**2 * n)
    if bound < 0.01 or k * bound > 0.9:
        return None
    one = Part(
        "Bound the probability that the two errors of one given hypothesis differ by more "
        r"than $\gamma$.",
        Numbers("fixed_bound", 4, ("one-sided", "exponent-without-2")),
        (_BOTH_SIDES, "Add the bounds for the two sides."),
        (rf"$2 e^{{-2 \gamma^2 n}} = 2 e^{{-{tex(2 * gamma**2 * n, 6)}}} = {bound:.4f}$.",),
    )
    independent = Mistake(
        "taken-as-independent",
        "You treated the hypotheses as independent. They share the examples, so add the bounds.",
        1 - (1 - bound) ** k,
    )
    every = Part(
        "Use the union bound on the probability that this happens to at least one hypothesis.",
        Numbers(
            lambda result: k * result.fixed_bound,
            3,
            ("one-sided",),
            (independent,),
            lambda p: k * p,
        ),
        (
            "The events need not be independent. How large can their union be?",
            "The probability of a union is at most the sum of the probabilities.",
        ),
        (rf"Add the {k} bounds: ${k} \times {tex(bound)} = {k * bound:.3f}$.",),
    )
    return Problem(
        {"gamma": gamma, "start": n, "show": "fixed"},
        rf"{_CLASS.format(k)} Take $n = {n}$ and $\gamma = {gamma}$.",
        (one, every),
        ruled_out=_ON_ALL_N,
    )


def _accuracy(rng: np.random.Generator) -> Problem:
    k = 5 * int(rng.integers(2, 400))
    symbols: dict[str, tuple[Shape, str]] = {
        "n": ("count", "the number of examples"),
        "delta": ("probability", "the probability of failure δ"),
    }
    mistakes = (
        Mistake("one-sided", _ONE_SIDED, f"sqrt(log({k} / delta) / (2 n))"),
        Mistake("one-hypothesis", _ONE_HYPOTHESIS, "sqrt(log(2 / delta) / (2 n))"),
        Mistake(
            "gamma-not-squared",
            "That is γ². Take its square root.",
            f"log({2 * k} / delta) / (2 n)",
        ),
        Mistake(
            "exponent-without-2",
            "You lost the 2 in the exponent −2γ²n.",
            f"sqrt(log({2 * k} / delta) / n)",
        ),
    )
    accuracy = Part(
        r"With probability at least $1 - \delta$, every hypothesis's two errors differ by at most "
        r"$\gamma$. Write the least $\gamma$ that the union bound allows, "
        r"in terms of $n$ and $\delta$.",
        Expression(f"sqrt(log({2 * k} / delta) / (2 n))", symbols, mistakes),
        (
            "Count the ways to fail: each hypothesis can be off in two directions.",
            rf"Solve ${2 * k} e^{{-2 \gamma^2 n}} = \delta$ for $\gamma$.",
        ),
        (
            rf"The probability that any fails is at most $2 \times {k} e^{{-2 \gamma^2 n}}$.",
            rf"That equals $\delta$ at $\gamma = \sqrt{{\frac{{\ln({2 * k} / \delta)}}{{2 n}}}}$.",
        ),
        marks=2,
    )
    return Problem({"show": "growth"}, _CLASS.format(k), (accuracy,))


def _checks(rng: np.random.Generator) -> Problem | None:
    """The checks lie above the band, below it, on its edge and inside it, at whole 20ths."""
    centre, width = int(rng.integers(7, 14)), int(rng.integers(2, 4))
    n = 20 * int(rng.integers(3, 6)) * 2 ** np.arange(4)
    offsets = rng.permutation(
        np.array([width + 1, -width - 1, width * rng.choice([-1, 1]), rng.integers(-1, 2)])
    )
    heads, phi, gamma = (centre + offsets) * n // 20, centre / 20, width / 20
    if (np.diff(heads) < 0).any() or (np.diff(heads) > np.diff(n)).any():
        return None
    numbers = np.arange(1, 5)
    failed, terms = tuple(numbers[abs(offsets) > width]), 2 * np.exp(-2 * gamma**2 * n)
    on_edge = "You counted a deviation of exactly γ. The event is |φ̂ − φ| > γ, strictly."
    mistakes = (
        Mistake("edge-counts-as-leaving", on_edge, tuple(numbers[abs(offsets) >= width])),
        Mistake(
            "one-sided",
            f"You looked at one side only. {_BOTH_SIDES}",
            tuple(numbers[offsets > width]),
        ),
    )
    pick = Part(
        "Which checks fail, in the run that is shown?",
        Picked(failed, mistakes),
        (
            "Draw the band of the shares that pass.",
            f"It runs from {show(phi - gamma)} to {show(phi + gamma)}, with both ends included.",
        ),
        (
            rf"The deviations $\hat{{\phi}}_n - \phi$ are ${tex(offsets / 20)}$, "
            f"so the checks {show(failed)} fail.",
        ),
    )
    bounds = ", ".join(f"2 e^{{{tex(power)}}}" for power in -2 * gamma**2 * n)
    bound = Part(
        "Use the union bound on the probability that a new run fails at least one of "
        "the four checks.",
        Numbers(
            lambda result: result.sides() * np.exp(-float(result.rate()) * n).sum(),
            4,
            ("one-sided", "exponent-without-2"),
        ),
        (
            "The run that is shown plays no part. Bound each check on its own first.",
            r"Add $2 e^{-2 \gamma^2 n}$ over the four values of $n$.",
        ),
        (
            rf"The four bounds $2 e^{{-2 \gamma^2 n}}$ are ${bounds}$, "
            f"and their sum is ${terms.sum():.4f}$.",
        ),
        marks=2,
    )
    marks = [Marks("checks", np.column_stack([n, heads / n]))]
    return Problem(
        {"phi": phi, "gamma": gamma, "start": int(n[0]), "horizon": int(n[-1])},
        rf"{_COIN} Here $\phi = {phi}$. The coin is checked at four values of $n$, and a check "
        rf"fails if $|\hat{{\phi}}_n - \phi| > \gamma = {gamma}$. {_HOEFFDING}",
        (pick, bound),
        Table.of_columns("One run", {"Check": numbers, "Tosses $n$": n, "Heads": heads}),
        Figure("tosses n", "share of heads", (0, int(n[-1]) + 100), (0, 1), marks, (), True, False),
        _ON_ALL_N,
    )


PROBLEMS = (
    ProblemKind("sample-size", "N by the union bound", _sample_size),
    ProblemKind("finite-class", "Bound a finite class", _finite_class),
    ProblemKind("accuracy", "A formula for the accuracy", _accuracy),
    ProblemKind("checks", "Pick the checks that fail", _checks),
)
