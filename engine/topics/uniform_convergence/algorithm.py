"""How many tosses keep a coin's running mean within γ of its bias φ from then on?

Aₙ is the event |φ̂ₙ − φ| > γ, where φ̂ₙ is the share of heads at sample size n.
We want an N with P(Aₙ for some n ≥ N) ≤ δ. Write r = e^(−2γ²).
The bounds work entry by entry, so γ, n or s may be an array of any shape.
"""

import numpy as np

Numbers = float | np.ndarray


def hoeffding(gamma: Numbers, n: Numbers) -> np.ndarray:
    """Return Hoeffding's bound for one fixed sample size: P(Aₙ) ≤ 2rⁿ."""
    return np.asarray(2 * np.exp(-2 * gamma**2 * n))


def union_bound(gamma: Numbers, s: Numbers) -> np.ndarray:
    """Return the sum of 2rⁿ over every n ≥ s, which is 2rˢ / (1 − r)."""
    one_minus_r = -np.expm1(-2 * gamma**2)  # keeps its digits when γ is tiny
    return np.asarray(hoeffding(gamma, s) / one_minus_r)


def fixed_sample_size(gamma: Numbers, delta: float) -> np.ndarray:
    """Return the n at which Hoeffding's bound equals δ, before rounding up."""
    return np.asarray(np.log(2 / delta) / (2 * gamma**2))


def union_sample_size(gamma: Numbers, delta: float) -> np.ndarray:
    """Return the N at which the union bound equals δ, before rounding up."""
    one_minus_r = -np.expm1(-2 * gamma**2)
    return np.asarray(np.log(2 / (delta * one_minus_r)) / (2 * gamma**2))


def big_o_form(gamma: Numbers, delta: float) -> np.ndarray:
    """Return (1/γ²) log(1/(δγ)), which shows how that N grows."""
    return np.asarray(np.log(1 / (delta * gamma)) / gamma**2)


def exact_probability(phi: float, gamma: float, s: int, horizon: int) -> float:
    """Return P(Aₙ for some n from s to the horizon), by dynamic programming.

    q (n + 1,) is the probability of staying in the band, given k heads in n tosses.
    """
    q = np.ones(horizon + 1)
    for n in range(horizon, 0, -1):
        if n >= s:
            q[np.abs(np.arange(n + 1) / n - phi) > gamma] = 0
        q = (1 - phi) * q[:-1] + phi * q[1:]
    return float(1 - q[0])
