import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.topics.mixtures import TOPIC

STATE = TOPIC.start("steps")


def program(bug="", iterations=60, shift=0.0):
    X, mus = STATE.points.X[::-1], np.array(STATE.start)[::-1] + shift
    phi, sigmas, lls = np.ones(3) / 3, [np.eye(2)] * 3, []
    for _ in range(iterations):
        w = np.array([multivariate_normal(m, s).pdf(X) for m, s in zip(mus, sigmas, strict=True)]).T
        w = w if bug == "no shares" else w * phi
        lls.append(np.log(w.sum(axis=1)).sum() / (len(X) if bug == "mean" else 1))
        w = w / (w.sum(axis=0) if bug == "wrong axis" else w.sum(axis=1, keepdims=True))
        N = w.sum(axis=0)
        phi, mus = N / N.sum(), w.T @ X / N[:, None]
        divisor = N - 1 if bug == "unbiased" else N * (1.2 if bug == "shrunk" else 1)
        sigmas = [(w[:, j] * (X - mus[j]).T) @ (X - mus[j]) / divisor[j] for j in range(3)]
    return {"X": X, "w": w, "phi": phi, "mus": mus, "sigmas": sigmas, "lls": lls}


def judged(run):
    return check_run(TOPIC, STATE, run)


def test_a_right_program_is_right_if_it_converged_or_followed_the_tab():
    assert judged(program(shift=0.3)).verdict == "correct"
    assert judged(program(iterations=4)).verdict == "correct"
    assert judged(program(iterations=4, shift=0.3)).verdict == "undecided"


def test_scikit_learn_is_right():
    X = STATE.points.X
    model = GaussianMixture(3, random_state=0, tol=1e-8).fit(X)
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
