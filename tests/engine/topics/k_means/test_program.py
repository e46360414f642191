import numpy as np
import pytest
from sklearn.cluster import KMeans

from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.topics.k_means import TOPIC

STATE = TOPIC.start("steps")


def program(bug="", seed=0, history=False, rounds=100):
    rng = np.random.default_rng(seed)
    X = rng.permutation(STATE.points.X)
    centroids = X[rng.choice(len(X), 3, replace=False)]
    path = [centroids.copy()]
    for _ in range(rounds):
        gaps = X[:, None] - centroids
        distances = (abs(gaps) if bug == "manhattan" else gaps**2).sum(axis=2)
        idx = (gaps[..., 0] ** 2 if bug == "one feature" else distances).argmin(axis=1)
        middle = np.median if bug == "median" else np.mean
        centroids = np.array([middle(X[idx == j], axis=0) for j in range(3)])
        path.append(centroids.copy())
        if (path[-1] == path[-2]).all():
            break
    cost = ((X - centroids[idx]) ** 2).sum() / (len(X) if bug == "mean" else 1)
    run = {"X": X, "centroids": centroids, "idx": idx + 1, "cost": cost, "distances": distances}
    return run | {"history": path} if history else run


def judged(run, state=STATE):
    return check_run(TOPIC, state, run)


@pytest.mark.parametrize("seed", range(6))
def test_a_right_program_is_right_from_any_start(seed):
    run = program(seed=seed, history=seed % 2)
    assert judged(run).verdict == "correct"
    assert judged({"X": run["X"].T, "thing": run["centroids"].T}).verdict == "correct"
    assert judged({"X": run["X"], "labels": run["idx"]}).verdict == "correct"


def test_scikit_learn_is_right_and_known_classes_are_not_taken_for_its_clusters():
    X = STATE.points.X
    model = KMeans(3, n_init=1, random_state=0, tol=0).fit(X)
    run = {"X": X, "centers": model.cluster_centers_, "inertia": model.inertia_}
    assert judged(run | {"labels": model.labels_}).verdict == "correct"
    assert judged(run | {"labels": np.arange(len(X)) % 3}).verdict == "undecided"


@pytest.mark.parametrize(
    ("bug", "history", "stage", "words"),
    [
        ("manhattan", True, "steps", "absolute"),
        ("median", True, "steps", "median"),
        ("median", False, "centres", "median"),
        ("mean", False, "inertia", "mean of the squared"),
        ("one feature", True, "steps", ""),
    ],
)
def test_one_bug_gives_one_finding(bug, history, stage, words):
    report = judged(program(bug, history=history))
    assert report.wrong_stages == [stage]
    assert words in next(each for each in report.stages if each.name == stage).finding.cause


def test_stopping_early_is_told_from_a_wrong_step_only_with_the_steps():
    assert judged(program(seed=1, rounds=1, history=True)).wrong_stages == ["centres"]
    report = judged(program(seed=1, rounds=1))
    assert (report.verdict, report.wrong_stages) == ("unexplained", [])


def test_a_picture_may_be_scaled_from_0_to_1():
    state = TOPIC.start("picture")
    centres = TOPIC.result(state).centres
    for run in ({"mu": centres}, {"mu": centres / 255}):
        assert judged(run, state).verdict == "correct"
    assert judged({"mu": centres + 20}, state).verdict == "unexplained"


def test_a_saved_start_shows_that_right_steps_stopped_early():
    run = program(seed=1, rounds=1, history=True)
    run["initial"] = run.pop("history")[0]
    report = judged(run)
    assert (report.wrong_stages, report.verdict) == (["centres"], "explained")


def test_what_a_notebook_leaves_behind_is_no_fault():
    run = program()
    cost = run.pop("cost")
    assert judged(run | {"j": 2}).verdict == "correct"
    assert judged(run | {"wcss": [9 * cost, 3 * cost, cost, cost / 2]}).verdict == "correct"
    rounded = {"centroids": run["centroids"].round(2), "cost": cost.round(1)}
    assert judged(run | rounded).verdict == "correct"


def test_a_list_of_losses_is_judged_by_its_last():
    run = program()
    del run["cost"]
    unsquared = np.sqrt(run["distances"].min(axis=1)).sum()
    assert judged(run | {"losses": [500, unsquared]}).wrong_stages == ["inertia"]


def test_features_alone_settle_nothing():
    assert judged({"X": STATE.points.X, "thing": np.ones((3, 2))}).verdict == "undecided"


def test_the_picture_parts_where_a_centre_is_not_a_mean():
    def gap(picture):
        return np.nanmax(np.abs(np.subtract(picture.right, picture.yours)))

    assert gap(judged(program()).picture) < 1e-9
    assert gap(judged(program("median")).picture) > 0.01


@pytest.mark.parametrize(("bug", "stages"), [("", []), ("median", ["centres"])])
def test_centres_may_be_in_a_dictionary(bug, stages):
    run = program(bug)
    report = judged({"X": run["X"], "centroids": dict(enumerate(run["centroids"]))})
    assert (report.wrong_stages, report.verdict) == (stages, "explained" if bug else "correct")
