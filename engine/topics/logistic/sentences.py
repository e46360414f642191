"""What the picture shows now, in one sentence."""

import numpy as np

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.topic import Focus

from . import number_narration
from .result import Result
from .state import COURSE_ETAS, COURSE_LAMS, has_numbers

MAX_LENGTH = 205  # characters, which fill two lines


def sentence(result: Result, focus: Focus) -> str:
    view, step = result.state.picture, result.step_at(focus.step)
    if view == "penalty":
        return number_narration.penalty(result)
    if view == "words":
        return _words(result)
    if result.overflow_step and step >= result.overflow_step:
        return _divergence(result, step)
    if has_numbers(result.state) and view != "update":
        return _on_numbers(result, step)
    say = {
        "shrinkage": _shrinkage,
        "test-loss": _test_loss,
        "update": _update,
        "inspector": _inspector,
    }
    return say.get(view, _curves)(result, step)


def _on_numbers(result: Result, step: int) -> str:
    """Describe the descent, any other curves, and then the optimum if there is room."""
    if _is_diverging(result, step):
        return _divergence(result, step)
    others = _other_curves(result, step) if step else ""
    descent = f"{number_narration.descent(result, step)} {others}".strip()
    longer = f"{descent} {number_narration.optimum(result)}"
    return descent if others and len(longer) > MAX_LENGTH else longer


def _is_diverging(result: Result, step: int) -> bool:
    state, loss = result.state, result.run.objective
    return len(result.run.rises(step)) > 0 and state.eta * state.lam > 1 and loss[step] > loss[0]


def _curves(result: Result, step: int) -> str:
    """Describe this run, and then the other curves if there is room."""
    this_run = _training(result, step)
    longer = f"{this_run} {_other_curves(result, step)}".strip()
    return longer if step and len(longer) <= MAX_LENGTH else this_run


def _other_curves(result: Result, step: int) -> str:
    state = result.state
    if state.test_curve and (test := result.test_curve) is not None:
        best = result.best_step(step)
        since = "" if best is None else f", up from {show(test[best])} at step {best:,}"
        return f"The test loss is {show(test[step])}{since}."
    if not (state.picture == "five-steps" if has_numbers(state) else state.course_curves):
        return ""
    losses = np.array([run.objective[step] for run in result.runs_by_eta])
    if not np.isfinite(losses).any():
        return "All five of the course's step sizes overflow."
    lowest = show(COURSE_ETAS[np.nanargmin(losses)])
    unsettled = [run.eta for run in result.runs_by_eta if run.is_unsettled(step)]
    also = f", and {show(unsettled[0])} has not settled" if unsettled else ""
    return f"Of the five, η = {lowest} has the least loss{also}."


def _training(result: Result, step: int) -> str:
    state, loss = result.state, result.run.objective
    eta, rises = f"η = {show(state.eta)}", result.run.rises(step)
    if step == 0:
        return (
            "At the start w = 0 and b = 0.1, so every email is given P(spam) = 0.525, and the "
            f"training loss is {show(loss[0])}."
        )
    if _is_diverging(result, step):
        return _divergence(result, step)
    now = f"{show(loss[step])} at step {step:,}"
    if not len(rises):
        bound = show(result.safe_eta, 2)
        why = (
            f"as is guaranteed for any η below 2/L = {bound}"
            if state.eta < result.safe_eta
            else f"though only η below 2/L = {bound} guarantees that"
        )
        return f"With {eta} the loss never rises, {why}: it goes from {show(loss[0])} to {now}."
    first = rises[0]
    jump = (
        f"{eta} overshoots at step {first:,}: the loss "
        f"{'jumps' if loss[first] > 1.2 * loss[first - 1] else 'rises'} "
        f"from {show(loss[first - 1])} to {show(loss[first])}."
    )
    if len(rises) == 1:
        return jump if first == step else f"{jump} Then it falls at every step, to {now}."
    again = f"It goes up {len(rises):,} times in all, last at step {rises[-1]:,}"
    if result.run.is_unsettled(step):
        return f"{jump} {again}, so it has not settled: {now}. Try a smaller η."
    return f"{jump} {again}, and then falls to {now}."


def _divergence(result: Result, step: int) -> str:
    state, overflow = result.state, result.overflow_step
    end = (
        f"the loss overflows at step {overflow:,}"
        if overflow and overflow <= step
        else f"the loss is {show(result.run.objective[step], 3)} at step {step:,}"
    )
    if state.eta * state.lam <= 1:
        return f"The features are so large that at η = {show(state.eta)} {end}. Try Standardise."
    return (
        f"The run diverges, first rising at step {show(result.overshoot_step)}. With ηλ = "
        f"{show(state.eta * state.lam)} above 1, the penalty multiplies w by 1 − 2ηλ = "
        f"{show(1 - 2 * state.eta * state.lam)} at every step, and {end}. Lower η or λ."
    )


def _shrinkage(result: Result, step: int) -> str:
    state = result.state
    unpenalised, penalised = (np.sqrt(result.runs_by_lam[k].norm2[step]) for k in (0, -1))
    ending = show(penalised) if np.isfinite(penalised) else "too large to compute"
    return (
        f"After {counted(step, 'update')} at η = {show(state.eta)}, ‖w‖ is {show(unpenalised)} "
        f"with no penalty and {ending} with λ = 0.5. At λ = {show(state.lam)}, the penalty "
        f"multiplies w by 1 − 2ηλ = {show(1 - 2 * state.eta * state.lam, 5)} in each update."
    )


def _test_loss(result: Result, step: int) -> str:
    losses = result.test_cross_entropy_by_lam
    if losses is None:
        return "These emails have no test set, so there is no test loss to draw."
    best = int(np.nanargmin(losses))
    here = f"At λ = {show(result.state.lam)} it is {show(result.test_cross_entropy)}."
    lowest = f"With η = {show(result.state.eta)} the test cross-entropy is lowest"
    if best == 0:
        return f"{lowest} with no penalty: {show(losses[0])}. {here}"
    return (
        f"{lowest} at λ = {show(COURSE_LAMS[best])} of the six: {show(losses[best])}, against "
        f"{show(losses[0])} with no penalty. {here}"
    )


def _update(result: Result, step: int) -> str:
    update = result.worked_update(step)
    if update is None:
        return "With no updates there is no step to work out. Ask for at least one."
    j, loss = update.largest_changes(1)[0], result.run.objective
    return (
        f"Update {update.t + 1:,} moves “{result.short_name(j)}” most: its gradient is "
        f"{show(update.gradient[j] + update.penalty[j])}, so its weight goes from "
        f"{show(update.before[j])} to {show(update.after[j])}. The loss goes from "
        f"{show(loss[update.t])} to {show(loss[update.t + 1])}."
    )


def _words(result: Result) -> str:
    top = zip(result.commonest, result.top_words or (), strict=False)
    listed = ", ".join(f"“{result.short_name(j)}” ({count:,})" for j, (_, count) in top)
    return (
        f"The commonest dictionary words in the {result.emails().train_count:,} training emails "
        f"are {listed}. Every occurrence counts, not just one for each email."
    )


def _inspector(result: Result, step: int) -> str:
    state, scored = result.state, result.scored(step)
    is_called_spam = scored.score > 0
    verdict = "spam" if is_called_spam else "ham"
    if state.email:
        is_right = is_called_spam == state.emails.is_spam[state.email - 1]
        verdict += ", rightly" if is_right else ", wrongly"
    outcome = f"P(spam) = {show(scored.probability)}, and it is called {verdict}."
    if not scored.words:
        return f"No token is in the dictionary, so the score is b = {show(scored.bias)}. {outcome}"
    return (
        f"The words add {show(scored.shares.sum())} to b = {show(scored.bias)}, so {outcome} "
        f"The word with the largest share is “{result.short_name(scored.columns[0])}”, which adds "
        f"{show(scored.shares[0], 3)}."
    )
