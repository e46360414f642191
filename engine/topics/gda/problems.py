"""Practice problems."""

from functools import partial

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.exercises import other_slips
from mlchalk.engine.core.latex import tex
from mlchalk.engine.core.problems import (
    Boundary,
    Expression,
    Figure,
    Marks,
    Mistake,
    Numbers,
    Part,
    Problem,
    ProblemKind,
    Shape,
)
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.problem_points import bisector, slanted_normal

from . import algorithm
from .result import Result
from .slips import SLIPS
from .state import State

_NAMED = {slip.name: slip for slip in SLIPS}
_FIT = "Fit Gaussian discriminant analysis (GDA) to these points by maximum likelihood"
_BAYES = (
    "Weigh how well each class explains $x$ against how common that class is.",
    "Multiply each prior by its Gaussian density at $x$, and divide by the sum of the products.",
)


def _posteriors(priors: Array, means: Array, variances: Array, x: Array) -> Array:
    """The posteriors (k,) at x (d,), for means (k, d) and diagonal covariances (k, d) or (d,)."""
    log_densities = -((x - means) ** 2 / variances + np.log(variances)).sum(axis=1) / 2
    return algorithm.posteriors(np.log(priors) + log_densities)


def _cross(mean: Array, arms: Array) -> Array:
    """Four points (4, 2) about `mean`, whose covariance is half of armsᵀ·arms."""
    return np.asarray(mean + np.vstack([arms, -arms]))


def _posterior(rng: np.random.Generator, *, shared: bool) -> Problem | None:
    """Each class is a cross about its mean, so its covariance is diagonal."""
    (*centres, x), arms = rng.integers(-2, 3, (3, 2)), rng.integers(1, 4, (2, 2))
    means, priors = np.array(centres), np.array([4, 5]) / 9
    groups = [_cross(mean, np.diag(arm)) for mean, arm in zip(means, arms, strict=True)]
    groups[1] = np.vstack([groups[1], means[1]])
    squares = 2 * arms**2
    variances = squares.sum(axis=0) / 9 if shared else squares / [[4], [5]]
    answer = _posteriors(priors, means, variances, x)[1]
    if not (0.1 < answer < 0.9 and (x != means).any(axis=1).all() and np.ptp(means, axis=0).all()):
        return None
    points = Dataset.of(np.vstack(groups), [-1] * 4 + [1] * 5)
    settings = {"points": points, "shared_covariance": shared, "probe": x}
    result = Result(State().changed(settings))
    own = "unweighted-pooling" if shared else "determinant-left-out"
    spread = Part(
        r"Give the two diagonal entries of $\Sigma$."
        if shared
        else r"Give the two diagonal entries of $\Sigma_-$, and then those of $\Sigma_+$.",
        Numbers(
            lambda result: np.diagonal(
                result.Sigmas[0] if shared else result.Sigmas, 0, -2, -1
            ).ravel(),
            traps=("unbiased-covariance", own) if shared else ("unbiased-covariance",),
        ),
        (
            "Measure each point from the mean of its own class.",
            "For each feature, average the squared deviations over "
            + ("all nine points." if shared else "the points of one class."),
        ),
        (
            rf"The means are $\mu_- = {tex(means[0])}$ and $\mu_+ = {tex(means[1])}$.",
            f"The squared deviations sum to ${tex(squares[0])}$ in class $-1$, and to "
            f"${tex(squares[1])}$ in class $+1$.",
            ("Their total over 9 is" if shared else "Dividing by 4 and by 5 gives")
            + f" ${tex(variances.ravel())}$.",
        ),
        marks=2,
    )
    low, high = result.log_joints(x)
    chance = Part(
        rf"Find $P(y = +1 \mid x)$ at $x = {tex(x)}$.",
        Numbers(
            "probe_probability",
            traps=("unbiased-covariance", "prior-left-out", "other-class", own),
            follows=lambda own: _posteriors(priors, means, own.reshape(-1, 2), x)[1],
        ),
        _BAYES,
        (
            r"The priors are $\frac{4}{9}$ for $-1$ and $\frac{5}{9}$ for $+1$.",
            rf"$\ln p(x \mid y) + \ln p(y)$ is ${tex(low)}$ for $-1$ and ${tex(high)}$ for $+1$.",
            f"The log-odds is ${tex(high - low)}$, so the posterior is "
            f"$1 / (1 + e^{{{tex(low - high)}}}) = {tex(answer)}$.",
        ),
        marks=2,
    )
    model = (
        r"one covariance matrix $\Sigma$ for both classes. Here it is diagonal"
        if shared
        else r"a covariance matrix $\Sigma_-$ for class $-1$, and $\Sigma_+$ for class $+1$. Here "
        "both are diagonal"
    )
    rows = [
        (f"${y:+}$", ", ".join(f"${tex(point)}$" for point in X))
        for y, X in zip((-1, 1), groups, strict=True)
    ]
    return Problem(
        settings,
        f"{_FIT}, with {model}. The priors are fitted too.",
        (spread, chance),
        Table("Training set", ("Class $y$", "Points"), rows),
        ruled_out=("determinant-left-out" if shared else "unweighted-pooling",),
    )


def _three_classes(rng: np.random.Generator) -> Problem | None:
    """Three classes on a line. Each is in pairs about its mean."""
    means, arms = np.sort(rng.choice(8, 3, replace=False)), rng.permutation([1, 2, 3])
    sizes, x = rng.permutation([2, 2, 4]), rng.integers(1, 7, 1)

    def posteriors(variances: Array) -> Array:
        return _posteriors(sizes / 8, means[:, None], variances[:, None], x)

    if posteriors(arms**2).min() < 0.05 or x in means:
        return None
    groups = [
        mu + arm * np.resize([-1, 1], m) for mu, arm, m in zip(means, arms, sizes, strict=True)
    ]
    X, y = frozen(np.concatenate(groups)[:, None]), frozen(np.repeat(range(3), sizes), int)
    settings = {"points": Dataset(X, y, ("x",), classes=("A", "B", "C")), "probe": x}
    joints = np.exp(Result(State().changed(settings)).log_joints(x))
    roots = Mistake("deviation-for-variance", "Those are the standard deviations.", 1.0 * arms)
    spread = Part(
        "Give the variances of A, B and C, in that order.",
        Numbers(lambda result: np.ravel(result.Sigmas), 2, ("unbiased-covariance",), (roots,)),
        (
            "Measure each value from the mean of its own class.",
            "Divide the sum of a class's squared deviations by its number of values.",
        ),
        (f"The means are ${tex(means)}$, and the mean squared deviations are ${tex(arms**2)}$.",),
    )
    chances = Part(
        f"Give the posterior probabilities of A, B and C at $x = {x[0]}$, in that order.",
        Numbers(
            "probe_posteriors",
            traps=("unbiased-covariance", "prior-left-out", "determinant-left-out"),
            follows=posteriors,
        ),
        _BAYES,
        (
            f"The priors are ${tex(sizes / 8)}$. Times the densities, they give ${tex(joints)}$.",
            f"Dividing by their sum gives ${tex(posteriors(arms**2))}$.",
        ),
        marks=2,
    )
    rows = [
        (name, ", ".join(f"${v}$" for v in sorted(g)))
        for name, g in zip("ABC", groups, strict=True)
    ]
    return Problem(
        settings,
        f"{_FIT}. There is one feature $x$, and each class has its own prior, mean and variance.",
        (spread, chances),
        Table("Training set", ("Class", "Values of $x$"), rows),
        ruled_out=("unweighted-pooling", "other-class"),
    )


def _linear_boundary(rng: np.random.Generator) -> Problem | None:
    """Two means, and a shared covariance of whole numbers, with the determinant 4."""
    arm, means = slanted_normal(rng), rng.integers(-3, 4, (2, 2))
    arms = np.array([arm, arm + 2 * rng.integers(-1, 2, 2)])
    Sigma, gap, middle = arms.T @ arms // 2, means[1] - means[0], means.mean(axis=0)
    (a, c), (_, d) = Sigma.tolist()
    if not (c and a * d - c**2 == 4 and gap.all() and gap @ gap >= 5):
        return None
    w = np.linalg.solve(Sigma, gap)
    b = -w @ middle
    if not w.round(9).all() or np.abs(w).max() > 6:
        return None
    ignored = "You left Σ out. That is right only when Σ is a multiple of the identity."
    weights = Part(
        r"The log-odds $\ln (P(y = +1 \mid x) / P(y = -1 \mid x))$ is $w^T x + b$. Give $w_1$, "
        "$w_2$ and $b$, in that order.",
        Numbers(
            lambda result: np.append(result.conic.b, result.conic.c),
            mistakes=tuple(
                Mistake(name, advice, np.append(v, -v @ middle))
                for name, advice, v in (
                    ("covariance-ignored", ignored, gap),
                    ("not-inverted", "You multiplied by Σ. The density has Σ⁻¹.", Sigma @ gap),
                    ("classes-swapped", _NAMED["other-class"].advice, -w),
                )
            ),
        ),
        (
            "Subtract one log-density from the other. Which terms cancel?",
            r"$w = \Sigma^{-1} (\mu_+ - \mu_-)$, and the log-odds is 0 halfway between the means.",
        ),
        (
            rf"$\Sigma^{{-1}} = {tex([[d, -c], [-c, a]])} / 4$, so "
            rf"$w = \Sigma^{{-1}} (\mu_+ - \mu_-) = {tex(w)}$.",
            f"The log-odds is 0 at the midpoint ${tex(middle)}$, so $b = {tex(b)}$.",
        ),
        marks=2,
    )
    line = Part(
        "Where is the boundary, on which the two classes are equally probable?",
        Boundary(
            (w[0], w[1], b),
            mistakes=(Mistake("covariance-ignored", ignored, bisector(*means)),),
            follows=tuple,
        ),
        (
            "Which place between the means suits both classes equally?",
            "The line goes through the midpoint of the means, at right angles to $w$.",
        ),
        (
            f"It is $w^T x + b = 0$, through ${tex(middle)}$ and "
            f"${tex(middle + np.array([w[1], -w[0]]) / np.abs(w).max())}$.",
        ),
    )
    points = Dataset.of(np.vstack([_cross(mean, arms) for mean in means]), [-1] * 4 + [1] * 4)
    marks = Marks("mean of y = −1", means[0], 0), Marks("mean of y = +1", means[1], 1)
    return Problem(
        {"points": points, "shared_covariance": True},
        r"In Gaussian discriminant analysis, the classes $y = -1$ and $y = +1$ have equal priors, "
        rf"and the means $\mu_- = {tex(means[0])}$ and $\mu_+ = {tex(means[1])}$. Both have the "
        rf"covariance matrix $\Sigma = {tex(Sigma)}$.",
        (weights, line),
        figure=Figure("x₁", "x₂", (-5, 5), (-5, 5), marks),
        ruled_out=other_slips(SLIPS),
    )


def _log_odds(rng: np.random.Generator) -> Problem:
    means, sigmas = rng.choice(range(1, 8), 2, replace=False), rng.permutation(4)[:2] + 1
    (m0, m1), (s0, s1) = means.tolist(), sigmas.tolist()
    symbols: dict[str, tuple[Shape, str]] = {
        "x": ("number", "the feature"),
        "phi": ("probability", "the prior φ of the positive class"),
    }
    prior, widths = "log(phi / (1 - phi))", f"log({s0} / {s1})"
    squares = f"(x - {m0})^2 / {2 * s0**2} - (x - {m1})^2 / {2 * s1**2}"
    right = f"{prior} + {widths} + {squares}"
    no_root = "You used the ratio of the variances. A density has 1/σ in front, not 1/σ²."
    odds = Part(
        r"Write the log-odds $\ln (P(y = +1 \mid x) / P(y = -1 \mid x))$, in terms of $x$ and "
        r"$\varphi$.",
        Expression(
            right,
            symbols,
            (
                _NAMED["prior-left-out"].giving(f"{widths} + {squares}"),
                _NAMED["determinant-left-out"].giving(f"{prior} + {squares}"),
                _NAMED["other-class"].giving(f"-({right})"),
                Mistake("root-left-out", no_root, f"{prior} + 2 {widths} + {squares}"),
            ),
        ),
        (
            "Apply Bayes' rule to both classes. What cancels in the ratio, and what does not?",
            r"A Gaussian's log-density is $-\ln \sigma - (x - \mu)^2 / (2 \sigma^2)$, plus a "
            "constant.",
        ),
        (
            "It is the log of the priors' ratio, plus the difference of the two log-densities.",
            rf"That is $\ln \frac{{\varphi}}{{1 - \varphi}} + \ln \frac{{{s0}}}{{{s1}}} + "
            rf"\frac{{(x - {m0})^2}}{{{2 * s0**2}}} - \frac{{(x - {m1})^2}}{{{2 * s1**2}}}$.",
        ),
        marks=3,
    )
    X = (means[:, None] + np.outer(sigmas, (-1, 1))).reshape(4, 1)
    return Problem(
        {"points": Dataset.of(X, [-1, -1, 1, 1])},
        f"One feature $x$ is Gaussian in each class. For $y = -1$ it has mean {m0} and variance "
        f"{s0**2}, and for $y = +1$ it has mean {m1} and variance {s1**2}. The prior is "
        r"$P(y = +1) = \varphi$.",
        (odds,),
    )


PROBLEMS = (
    ProblemKind("one-covariance", "Posterior, one covariance", partial(_posterior, shared=True)),
    ProblemKind("two-covariances", "Posterior, two covariances", partial(_posterior, shared=False)),
    ProblemKind("three-classes", "Posteriors, three classes", _three_classes),
    ProblemKind("boundary", "The linear boundary", _linear_boundary),
    ProblemKind("log-odds", "Derive the log-odds", _log_odds),
)
