"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.errors import quoted
from mlchalk.engine.core.numerals import counted, lowered, plain, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus

from .result import Result

CONVENTIONS = (
    "EM starts from identity covariances and equal shares, unless you give others.",
    "An iteration is an E step, then an M step. It never stops early because it has converged.",
    "Nothing is added to a covariance. If one becomes singular, the run ends and says so.",
    "The log-likelihood is a sum over the examples, at the final parameters.",
    "The components are listed in the order of the start. Any other order is right too.",
    "With fixed covariances only the means are fitted, and the shares stay equal.",
    "A responsibility under 10⁻³⁰⁴ is taken as 0.",
)
_MAX_TYPESET_FEATURES, _MAX_TYPESET_COMPONENTS = 3, 5


def sentence(result: Result, focus: Focus) -> str:
    step, run = focus.step, result.run
    if step == result.timeline.last and run.collapsed:
        return _collapse(result)
    if step == result.timeline.last and run.starved:
        return (
            f"Component {run.starved[0] + 1} is so far from every point that all its "
            "responsibilities round to 0. It cannot be fitted, so EM ends after "
            f"{counted(step // 2, 'iteration')}. Move its start."
        )
    height = show(run.log_likelihoods[step // 2], 5)
    if not step:
        return f"At the start the log-likelihood is {height}. No responsibility is computed yet."
    if step % 2:
        return (
            f"E step {step // 2 + 1}: each point is shared among the components by its "
            f"responsibilities. The lower bound now touches the log-likelihood, {height}."
        )
    before, after = run.log_likelihoods[step // 2 - 1 : step // 2 + 1]
    start = f"M step {step // 2}: each component is fitted to its share of the points."
    if not has_risen(before, after):
        return f"{start} EM has converged, at a log-likelihood of {height}."
    return f"{start} The log-likelihood rises by {show(after - before, 3)}, to {height}."


def has_risen(before: float, after: float) -> bool:
    """Whether the log-likelihood has risen by more than its rounding error could."""
    return after - before > 1e-11 * max(1, abs(after))


def _collapse(result: Result) -> str:
    j, points, run = result.run.collapsed[0], result.state.points, result.run
    ending = "The likelihood has no upper limit there, so EM ends."
    constant = np.flatnonzero(np.ptp(result.XT, axis=1) == 0)
    if len(points) < result.state.k:
        cause = (
            f"With {counted(len(points), 'point')} for {result.state.k} components, it collapses."
        )
    elif len(constant) and len(constant) < points.d:
        cause = f"The feature {quoted(points.feature_names[constant[0]], 30)} is constant."
    elif (run.mixtures[-1].variances()[j] <= result.floors).all():
        cause = "It has collapsed onto one point."
    else:
        cause = "Its points do not vary in some direction."
    return (
        f"In iteration {result.iterations_done}, the covariance of component {j + 1} becomes "
        f"singular. {cause} {ending}"
    )


def at_probe(result: Result, step: int) -> tuple[Array, Array]:
    """The probe's log πⱼN(x) (k,) and responsibilities (k,), as the latest E step has them."""
    joint = result.probe_joint(result.moment(step).used)
    return joint[:, 0], result.e_step(joint)[0][:, 0]


def tables(result: Result, focus: Focus) -> list[Table]:
    moment, run, names = result.moment(focus.step), result.run, result.state.points.axes
    mixture, k = moment.mixture, len(moment.mixture.mixing)
    header = (
        "Component",
        "Share",
        *(f"{what} {name}" for what in ("Mean", "Variance") for name in names),
    )
    variances = mixture.variances()
    components = Rows(k, lambda j: [j + 1, mixture.mixing[j], *mixture.means[j], *variances[j]])
    climb = {
        "Iteration": range(len(run.log_likelihoods)),
        "Lower bound": [None, *run.bounds],
        "Log-likelihood": run.log_likelihoods,
    }
    made = [
        Table("Components", header, components),
        Table.of_columns("Iterations", climb, digits=8),
    ]
    if moment.R is not None:
        shares = {f"r{lowered(j)}": row for j, row in enumerate(moment.R, 1)}
        columns = {"Point": range(1, moment.R.shape[1] + 1), **shares}
        made.append(Table.of_columns("Responsibilities", columns, digits=4, linked=True))
    return made


def working(result: Result, focus: Focus) -> dict[str, Any]:
    step, state, run = focus.step, result.state, result.run
    moment, (joint, shares) = result.moment(step), at_probe(result, step)
    likeliest = np.sort(np.argsort(-shares, kind="stable")[:_MAX_TYPESET_COMPONENTS])
    j, mixture, iteration = int(shares.argmax()), moment.mixture, step // 2
    with np.errstate(over="ignore"):
        terms = np.exp(joint)
    values: dict[str, Any] = {
        "k": len(shares),
        "probe": state.probe if state.points.d <= _MAX_TYPESET_FEATURES else None,
        "shares": [
            (i + 1, moment.used.mixing[i], terms[i] / moment.used.mixing[i], shares[i])
            for i in likeliest
        ],
        "iteration": iteration,
        "fitted": None,
        "climb": None,
    }
    if moment.R is None or step % 2:
        return values
    values["fitted"] = {
        "j": j + 1,
        "N": moment.R[j].sum(),
        "share": mixture.mixing[j],
        "mean": None,
    }
    if values["probe"]:
        Sigma = mixture.covariance(j, tuple(range(state.points.d)))
        sizes = np.sqrt(np.outer(np.diag(Sigma), np.diag(Sigma)))
        values["fitted"] |= {"mean": mixture.means[j], "Sigma": zero_roundoff(Sigma, sizes)}
    if iteration <= len(run.bounds):
        before, after = run.log_likelihoods[iteration - 1 : iteration + 1]
        heights = before, run.bounds[iteration - 1], after
        values["climb"] = [plain(height, 7) for height in heights]
    return values
