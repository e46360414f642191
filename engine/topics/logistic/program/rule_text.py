"""Saying in words how the rule that a program ran differs from the right one."""

from collections.abc import Iterator
from typing import Any

from mlchalk.engine.core.numerals import show
from mlchalk.engine.runs.rules import Rule, is_near
from mlchalk.engine.topics.logistic.causes import BY_NAME

from .steps import BIAS_GRADIENT, GRADIENT, Steps

_ADVICE = {
    "‖w‖": BY_NAME["norm-for-weights"].advice,
    "w/‖w‖": BY_NAME["penalty-not-squared"].advice,
    "sign(w)": "sign(w) is the gradient of Σ|wⱼ|. The penalty here is λ‖w‖².",
    "(the step before)": "Each step carries on the one before it: something is never reset to 0.",
    "(the earlier gradients)": BY_NAME["gradient-never-reset"].advice,
    "Σ(σ(wᵀx) − y)x": "Your score leaves out b.",
    "Σ(p with the new b − y)x": "You update b first, and use it for w. Use the old b for both.",
    "Σ(p with the new w − y)": BY_NAME["bias-after-weights"].advice,
    "Σ(1 − p − y)x": "Your sigmoid is σ(−z). Look at the sign inside exp.",
    "Σ(score − y)x": "The score never goes through the sigmoid.",
    "Σ([p > ½] − y)x": "You round p to a label before the gradient. Use p itself.",
    "Σ(p − y)p(1 − p)x": "The factor p(1 − p) belongs to the squared error's gradient.",
    "Σ(first p − y)x": "p is computed once, before the loop. Compute it again in each update.",
    "(p − y)x of the last example": "The last example is not treated as the others are.",
    "(p − y)x of the first example": "The first example is not treated as the others are.",
    "b": BY_NAME["bias-penalised"].advice,
}


def right_rules(steps: Steps) -> tuple[Rule, Rule]:
    decay = {"w": -2 * steps.eta * steps.lam} if steps.lam else {}
    return {GRADIENT: -steps.eta} | decay, {BIAS_GRADIENT: -steps.eta}


def other_settings(of_w: Rule, of_b: Rule | None) -> dict[str, Any]:
    """The η and λ at which these would be the right rules, if they are round numbers."""
    eta = -of_w.get(GRADIENT, 0)
    has_same_eta = of_b is None or (
        of_b.keys() == {BIAS_GRADIENT} and is_near(-of_b[BIAS_GRADIENT], eta)
    )
    if eta <= 0 or of_w.keys() - {GRADIENT, "w"} or not has_same_eta:
        return {}
    found = {"eta": eta, "lam": 0.0 - of_w.get("w", 0) / (2 * eta)}
    rounded = {name: float(f"{value:.2g}") for name, value in found.items()}
    is_round = all(is_near(found[name], value) and value >= 0 for name, value in rounded.items())
    return rounded if is_round else {}


def remarks(steps: Steps, of_w: Rule | None, of_b: Rule | None) -> Iterator[str]:
    """What each unexpected term or coefficient suggests. A rule that is right is given as None."""
    if of_w is not None:
        yield from _on_step_size(steps, of_w.get(GRADIENT), "w")
        yield from _on_penalty(steps, of_w)
        if not of_w:
            yield "w never changes."
    if of_b is not None:
        if not of_b:
            yield BY_NAME["bias-never-updated"].advice
        elif not is_near(of_b.get(BIAS_GRADIENT, 0), (of_w or {}).get(GRADIENT, 0)):
            yield from _on_step_size(steps, of_b.get(BIAS_GRADIENT), "b")
    yield from (_ADVICE[term] for term in {**(of_w or {}), **(of_b or {})} if term in _ADVICE)


def _on_step_size(steps: Steps, coefficient: float | None, symbol: str) -> Iterator[str]:
    if coefficient is None or is_near(factor := -coefficient / steps.eta, 1):
        return
    n, width = steps.data.X.shape
    known = {
        1 / n: BY_NAME["mean-gradient"].advice,
        1 / width: BY_NAME["gradient-over-width"].advice,
        1 / (width - 1): "You divided the gradient by the number of features. It is a plain sum.",
        -1.0: f"{symbol} moves up the gradient, and not down it.",
    }
    usual = f"The step of {symbol} uses η = {show(-coefficient)}, and η is {show(steps.eta)} here."
    yield next((advice for f, advice in known.items() if is_near(factor, f)), usual)


def _on_penalty(steps: Steps, of_w: Rule) -> Iterator[str]:
    decay, step = -of_w.get("w", 0), -of_w.get(GRADIENT, -steps.eta)
    if any(is_near(decay, 2 * steps.lam * eta) for eta in (steps.eta, step)):
        return
    if not decay:
        if not of_w.keys() & {"‖w‖", "w/‖w‖", "sign(w)", "(the step before)"}:
            yield "There is no penalty term 2λw."
        return
    n, wanted = steps.data.X.shape[0], 2 * steps.lam * steps.eta
    known = {
        wanted / 2: BY_NAME["half-penalty"].advice,
        -wanted: BY_NAME["penalty-sign"].advice,
        2 * steps.lam: BY_NAME["penalty-without-step"].advice,
        wanted * n: "The penalty is added once for each example. Add it once, after the sum.",
    }
    usual = (
        f"The penalty acts as if λ = {show(decay / (2 * step))}, and λ is {show(steps.lam)} here."
    )
    yield next((advice for value, advice in known.items() if is_near(decay, value)), usual)
