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
    W = eigvecs[::-1][:, :2] if bug == "sorted rows" else W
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
        "recon_error": ((X - X_hat) ** 2).sum() / (1 if bug == "summed" else len(X)),
    }


def judged(run):
    return check_run(TOPIC, STATE, run)


def test_right_programs_are_right():
    report = judged(program())
    assert [each.finding.status for each in report.stages] == ["right"] * 8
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
        ("summed", "error", "their mean"),
        ("sorted rows", "directions", "Sort its columns"),
        ("no mean", "rebuilt", "Add the mean back"),
    ],
)
def test_one_bug_gives_one_finding(bug, stage, words):
    report = judged(program(bug))
    assert (report.wrong_stages, report.verdict) == ([stage], "explained")
    assert words in next(each for each in report.stages if each.name == stage).finding.cause


def test_rounded_results_are_right():
    run = {
        name: values if name == "X" else np.round(values, 3) for name, values in program().items()
    }
    assert judged(run).verdict == "correct"


def test_a_mean_of_nearly_0_is_right():
    state = TOPIC.start("round")
    run = {"X": state.points.X, "mu": state.points.X.mean(axis=0) + 1e-16}
    assert check_run(TOPIC, state, run).verdict == "correct"


def test_a_mean_of_zeros_is_blamed_once():
    X = STATE.points.X
    W = np.linalg.eigh(X.T @ X)[1][:, 1:]
    run = {"X": X, "mu": np.zeros(3), "C": X.T @ X / len(X), "W": W, "Z": X @ W}
    report = judged(run | {"X_hat": X @ W @ W.T})
    assert (report.wrong_stages, report.verdict) == (["mean"], "explained")


def test_features_alone_settle_nothing():
    assert judged({"X": STATE.points.X}).verdict == "undecided"


def test_the_picture_shows_a_wrong_first_direction():
    def cosine(picture):
        ours, theirs = (np.diff(line)[:, 0] for line in (picture.right, picture.yours))
        return abs(ours @ theirs) / np.linalg.norm(ours) / np.linalg.norm(theirs)

    assert cosine(judged(program()).picture) == pytest.approx(1)
    assert cosine(judged(program("smallest")).picture) < 0.9


def test_the_mean_of_each_example_is_blamed_once():
    X = STATE.points.X
    offsets = X - (mu := X.mean(axis=1, keepdims=True))
    W = np.linalg.eigh(C := offsets.T @ offsets / len(X))[1][:, 1:]
    assert judged({"X": X, "mu": mu, "C": C, "W": W, "Z": offsets @ W}).wrong_stages == ["mean"]


def test_unnamed_eigenvalues_of_the_gram_matrix_are_no_fault():
    X = STATE.points.X - STATE.points.X.mean(axis=0)
    assert judged({"X": X, "e": np.linalg.eigvalsh(X @ X.T)[-3:]}).verdict == "correct"


def test_a_correlation_matrix_and_a_row_left_in_a_notebook_are_passed_over():
    run = program()
    strays = {"corr": np.corrcoef(run["X"].T), "row": 1.1 * run["mu"]}
    assert judged({"X": run["X"], "W": run["W"]} | strays).verdict == "correct"
