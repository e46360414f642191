import numpy as np
import pytest

from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.topics.pca import TOPIC

STATE = TOPIC.start("cloud")


def program(bug=""):
    X = STATE.points.X[::-1]
    mu = X.mean(axis=0)
    Xc = X if bug == "not centred" else X - mu
    cov = Xc.T @ Xc / (len(X) - (bug == "unbiased"))
    eigvals, eigvecs = np.linalg.eigh(cov)
    W = eigvecs[:, :2] if bug == "smallest" else -eigvecs[:, ::-1][:, :2]
    W = eigvecs[::-1][:2].T if bug == "rows" else W
    Z = (X if bug == "raw scores" else X - mu) @ W
    X_hat = Z @ W.T + (0 if bug == "no mean" else mu)
    return {
        "X": X,
        "mu": mu,
        "cov": cov,
        "eigvals": eigvals,
        "eigvecs": eigvecs,
        "W": W,
        "Z": Z,
        "X_hat": X_hat,
    }


def judged(run):
    return check_run(TOPIC, STATE, run)


def test_right_programs_are_right():
    report = judged(program())
    assert [each.finding.status for each in report.stages] == ["right"] * 7
    X = STATE.points.X - STATE.points.X.mean(axis=0)
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    report = judged({"X": X, "U": U, "s": s, "Vt": Vt, "Z": X @ Vt[:2].T})
    assert report.verdict == "correct"
    assert {each.array for each in report.taken} == {"X", "s", "Vt", "Z", None}


@pytest.mark.parametrize(
    ("bug", "stage", "words"),
    [
        ("not centred", "covariance", "subtract the mean"),
        ("unbiased", "covariance", "n − 1"),
        ("smallest", "directions", "smallest"),
        ("rows", "directions", "rows of the matrix"),
        ("raw scores", "scores", "subtract the mean"),
        ("no mean", "rebuilt", "Add the mean back"),
    ],
)
def test_one_bug_gives_one_finding(bug, stage, words):
    report = judged(program(bug))
    assert (report.wrong_stages, report.verdict) == ([stage], "explained")
    assert words in next(each for each in report.stages if each.name == stage).finding.cause
