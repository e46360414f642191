"""The fit of a GLM against scikit-learn, or statsmodels where scikit-learn has no such model."""

import warnings
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from benchmarks.drags import Row
from benchmarks.fits import SIZES, contest, features
from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.glm import TOPIC
from mlchalk.engine.topics.glm.families import FAMILIES
from scripts.driver import Driver


def _response(family: str, X: Array, rng: np.random.Generator) -> Array:
    score = X @ rng.normal(size=X.shape[1])
    eta = 0.7 * score / score.std() + (-4 if family == "exponential" else 0.5)
    draws: dict[str, Callable[[Array], Any]] = {
        "gaussian": rng.normal,
        "bernoulli": partial(rng.binomial, 1),
        "poisson": rng.poisson,
        "exponential": rng.exponential,
    }
    return frozen(draws[family](FAMILIES[family].mean(eta)))


def _baseline(family: str, X: Array, y: Array, **options: Any) -> Array:
    """θ as a library finds it, with no penalty."""
    from sklearn import linear_model

    if family == "exponential":  # scikit-learn's gamma model has only the log link
        import statsmodels.api as sm

        with warnings.catch_warnings(action="ignore"):  # that this link has a restricted domain
            model = sm.GLM(y, sm.add_constant(X), family=sm.families.Gamma())
            flat = np.append(1 / y.mean(), np.zeros(X.shape[1]))
            return np.asarray(-model.fit(flat, maxiter=8).params)
    if family == "gaussian":
        fit = linear_model.LinearRegression().fit(X, y)
    elif family == "bernoulli":
        fit = linear_model.LogisticRegression(C=np.inf, max_iter=5000, **options).fit(X, y)
    else:
        fit = linear_model.PoissonRegressor(alpha=0, max_iter=5000, **options).fit(X, y)
    return np.append(fit.intercept_, fit.coef_)


def _ours(state: Any) -> Any:
    return TOPIC.result(state).theta


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    rng = np.random.default_rng(args.seed)
    for n, d in SIZES:
        X = features(n, d, rng)
        for family in FAMILIES:
            y = _response(family, X, rng)
            state = TOPIC.start().changed({"points": replace(Dataset.of(X), target=y)})
            yield from contest(
                f"GLM, {family}, {n:,} × {d:,}",
                partial(_ours, state.changed({"family": family})),
                partial(_baseline, family, X, y),
                repeats=1 if d > 100 else 5,
                has_tolerance=family in ("bernoulli", "poisson"),
            )
