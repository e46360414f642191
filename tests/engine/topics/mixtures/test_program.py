import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.topics.mixtures import TOPIC, algorithm

STATE = TOPIC.start("steps")


def program(bug="", iterations=60, shift=0.0, keeps=""):
    X, mus = STATE.points.X[::-1], np.array(STATE.start)[::-1] + shift
    phi, sigmas, lls = np.ones(3) / 3, [np.eye(2)] * 3, []
    history = []
    for _ in range(iterations):
        history.append((phi, mus, sigmas))
        w = np.array([multivariate_normal(m, s).pdf(X) for m, s in zip(mus, sigmas, strict=True)]).T
        w = w if bug == "no shares" else w * phi
        lls.append(np.log(w.sum(axis=1)).sum() / (len(X) if bug == "mean" else 1))
        w = w**1.01 if bug == "sharpened" else w
        w = w / (w.sum(axis=0) if bug == "wrong axis" else w.sum(axis=1, keepdims=True))
        N = w.sum(axis=0)
        phi, mus = N / N.sum(), w.T @ X / N[:, None]
        divisor = N - 1 if bug == "unbiased" else N * (1.2 if bug == "shrunk" else 1)
        sigmas = [(w[:, j] * (X - mus[j]).T) @ (X - mus[j]) / divisor[j] for j in range(3)]
    kept = {
        "": {},
        "old": dict(zip(("pi_old", "mu_old", "Sigma_old"), history[-1], strict=True)),
        "history": {"history": [*history, (phi, mus, sigmas)]},
    }
    return kept[keeps] | {"X": X, "w": w, "phi": phi, "mus": mus, "sigmas": sigmas, "lls": lls}


def judged(run):
    return check_run(TOPIC, STATE, run)


def test_a_right_program_is_right_if_it_converged_or_followed_the_tab():
    assert judged(program(shift=0.3)).verdict == "correct"
    assert judged(program(iterations=4)).verdict == "correct"
    assert judged(program(iterations=4, shift=0.3)).verdict == "undecided"


def test_scikit_learn_is_right_at_a_fixed_point():
    X = STATE.points.X
    model = GaussianMixture(3, random_state=0, tol=1e-12).fit(X)
    run = {"X": X, "weights": model.weights_, "means": model.means_, "covs": model.covariances_}
    assert (
        judged(run).verdict == judged(run | {"resp": model.predict_proba(X)}).verdict == "correct"
    )


@pytest.mark.parametrize(
    ("bug", "stage", "words"),
    [
        ("no shares", "responsibilities", "mixing share"),
        ("wrong axis", "responsibilities", "their sum"),
        ("unbiased", "covariances", "Nⱼ − 1"),
        ("shrunk", "covariances", ""),
        ("mean", "log_likelihood", "mean over"),
    ],
)
def test_one_bug_gives_one_finding(bug, stage, words):
    report = judged(program(bug, 2 if bug == "wrong axis" else 60))
    assert report.wrong_stages == [stage]
    assert words in next(each for each in report.stages if each.name == stage).finding.cause


def test_a_slip_is_found_before_convergence_from_the_start_of_the_tab():
    report = judged(program("no shares", 3))
    assert (report.wrong_stages, report.verdict) == (["responsibilities"], "explained")


def test_scikit_learn_is_undecided_at_its_own_tolerance():
    X = STATE.points.X
    model = GaussianMixture(3, random_state=0).fit(X)
    run = {"X": X, "weights": model.weights_, "means": model.means_, "covs": model.covariances_}
    report = judged(run | {"resp": model.predict_proba(X)})
    assert report.verdict == "undecided"
    assert any("mu_old" in each.finding.text for each in report.stages)


@pytest.mark.parametrize("keeps", ["old", "history"])
@pytest.mark.parametrize("iterations", [4, 15])
def test_the_parameters_before_the_last_iteration_settle_a_right_run(keeps, iterations):
    assert judged(program("", iterations, 0.3, keeps)).verdict == "correct"


@pytest.mark.parametrize("keeps", ["", "old", "history"])
def test_a_small_unknown_bug_is_never_right(keeps):
    run = program("sharpened", shift=0.3, keeps=keeps)
    del run["lls"]
    assert judged(run).verdict == "undecided"
    del run["w"]
    assert judged(run).verdict != "correct"


def test_shares_that_only_nearly_sum_to_one_are_not_right():
    run = program()
    assert judged(run | {"phi": 0.995 * run["phi"]}).verdict == "undecided"


def test_standard_deviations_and_numbered_arrays_are_read():
    state = TOPIC.start("line")
    result = TOPIC.result(state)
    run = {"x": state.points.X, "pi": result.mixing, "ll": result.log_likelihood}
    for j, (mean, variance) in enumerate(zip(result.means, result.covariances, strict=True), 1):
        run |= {f"mu{j}": mean, f"sigma{j}": np.sqrt(variance)}
    report = check_run(TOPIC, state, run)
    assert [each.finding.status for each in report.stages[2:]] == ["right"] * 4


def test_counts_for_shares_are_blamed_once():
    run = program(iterations=4)
    assert judged(run | {"phi": run["w"].sum(axis=0)}).wrong_stages == ["mixing"]


def test_a_bound_under_the_likelihood_before_shows_a_wrong_e_step():
    X, run = STATE.points.X[::-1], program(shift=0.3)
    w = run["w"] ** 3 / (run["w"] ** 3).sum(axis=1, keepdims=True)
    parameters = algorithm.m_step(X, w)
    lls = [run["lls"][-1] - 1, algorithm.log_likelihood(X, *parameters)]
    run = dict(zip(("pi", "mu", "Sigma"), parameters, strict=True)) | {"X": X, "w": w}
    assert judged(run).verdict == "undecided"
    assert judged(run | {"lls": lls}).wrong_stages == ["responsibilities"]


def test_the_picture_of_a_converged_run_has_one_set_of_ellipses():
    picture = judged(program(iterations=200)).picture
    assert np.allclose(picture.right, picture.yours, atol=0.01, equal_nan=True)


def test_a_run_without_its_means_settles_nothing():
    run = program("no shares")
    del run["mus"]
    assert judged(run).verdict == "undecided"
