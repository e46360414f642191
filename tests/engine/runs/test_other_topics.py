"""Programs for the other topics, written as a student would, rightly and with one bug."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB
from sklearn.svm import SVC

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import rings
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.output.run_report import as_html, as_text
from mlchalk.engine.topics.naive_bayes.inputs.reading import dataset_of

RNG = np.random.default_rng(5)
CLOUDS = Dataset.of(
    np.vstack([RNG.normal(0, 1, (25, 2)) @ [[1, 0.5], [0, 1]], RNG.normal(1.5, 0.8, (15, 2))]),
    np.repeat([-1, 1], [25, 15]),
)
LINE = RNG.uniform(-2, 2, 40)
COUNTS = Dataset.of_values(LINE, RNG.poisson(np.exp(0.5 + 0.7 * LINE)))
WAVE = Dataset.of_values(LINE, np.sin(2 * LINE) + RNG.normal(0, 0.2, 40))
CELLS = 1 * (RNG.random((60, 5)) < [0.2, 0.5, 0.7, 0.4, 0.35])
CELLS[:, 0] |= CELLS[:, -1] & CELLS[:, 1]
ROWS = dataset_of(CELLS, "abcdy", [("0", "1")] * 5, "")


def gda(bug):
    X, y = CLOUDS.X[::-1], 1 * (CLOUDS.y[::-1] > 0)
    X = X[:, ::-1].round(1) if bug == "features" else X
    phi = 0.5 if bug == "prior" else y.mean()
    mu0, mu1 = (X[y == k].sum(0) / (len(y) if bug == "means" else sum(y == k)) for k in (0, 1))
    centred = X - np.where(y[:, None], mu1, mu0)
    Sigma = centred.T @ centred / (len(y) - 2 * (bug == "covariances"))
    inverse = np.linalg.inv(Sigma)
    d0, d1 = (((X - mu) @ inverse * (X - mu)).sum(axis=1) for mu in (mu0, mu1))
    scores = (d0 - d1) / 2 + (0 if bug == "predictions" else np.log(phi / (1 - phi)))
    return locals()


def svm(bug):
    X, y = CLOUDS.X, CLOUDS.y
    K = np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / (2 if bug == "kernel" else 1) / 1.5**2)
    fit = SVC(C=5 if bug == "multipliers" else 2, kernel="precomputed").fit(K, y)
    alpha = np.bincount(fit.support_, np.abs(fit.dual_coef_[0]), len(y))
    b = fit.intercept_[0] * (-1 if bug == "bias" else 1)
    scores = K @ (alpha * y) + (0 if bug == "predictions" else b)
    return locals()


def perceptron(bug):
    X, y, w, ws = CLOUDS.X - 0.5 * (bug == "features"), CLOUDS.y, np.zeros(2), []
    for _ in range(3):
        for x, label in zip(X, y, strict=True):
            if label * (w @ x) <= 0:
                w = w + label * x * (0.1 if bug == "updates" else 1)
            ws.append(w)
    w = w / np.linalg.norm(w) if bug == "weights" else w
    return locals()


def glm(bug):
    X, y = np.column_stack([np.ones(40), COUNTS.x]), COUNTS.y
    theta, thetas, ll = np.array([0.4, 0.5]), [], []
    for _ in range(2 if bug == "fit" else 9):
        thetas.append(theta)
        mean = np.exp(X @ theta)
        ll.append((y @ X @ theta - mean.sum()) / (40 if bug == "log_likelihood" else 1))
        theta = theta + np.linalg.solve(X.T * mean @ X, X.T @ (y - mean)) * (
            -0.3 if bug == "update" else 1
        )
    return locals()


def local_regression(bug):
    x, y = WAVE.xy.T
    X, grid, predictions = np.column_stack([np.ones(40), x]), np.linspace(-2, 2, 25), []
    for q in grid:
        w = np.exp(-((x - q) ** 2) / ((1 if bug == "weights" else 2) * 0.4**2))
        used = w**2 if bug == "theta" else w
        theta = np.linalg.solve(X.T * used @ X, X.T * used @ y)
        predictions.append(theta[0] + (0 if bug == "predictions" else theta[1] * q))
    del used
    return locals()


def naive_bayes(bug):
    X, y = CELLS[:, :-1], CELLS[:, -1]
    prior = (y.sum() + 1) / 62 if bug == "prior" else y.mean()
    p0, p1 = ((X[y == k].sum(0) + 1) / (sum(y == k) + 2 - (bug == "probabilities")) for k in (0, 1))
    q0, q1 = (np.where(X, p, 1 - p).prod(axis=1) for p in (p0, p1))
    weight = 0.5 if bug == "predictions" else prior
    posterior = weight * q1 / (weight * q1 + (1 - weight) * q0)
    error = np.mean((posterior > 0.5) == y if bug == "error_rate" else (posterior > 0.5) != y)
    return locals()


PROGRAMS = {
    "gda": (gda, {"points": CLOUDS, "shared_covariance": True}),
    "svm": (svm, {"points": CLOUDS, "kernel": "gaussian", "sigma": 1.5, "C": 2}),
    "perceptron": (perceptron, {"points": CLOUDS, "kernel": "linear", "passes": 3}),
    "glm": (glm, {"points": COUNTS, "family": "poisson"}),
    "local-regression": (local_regression, {"points": WAVE, "tau": 0.4}),
    "naive-bayes": (naive_bayes, {"data": ROWS}),
}
BUGS = {
    "gda": "features prior means covariances predictions",
    "svm": "kernel multipliers bias predictions",
    "perceptron": "features updates weights",
    "glm": "update fit log_likelihood",
    "local-regression": "weights theta predictions",
    "naive-bayes": "prior probabilities predictions error_rate",
}


def judged(name, variables, **settings):
    topic = topics.load(name)
    return check_run(topic, topic.state().changed(PROGRAMS[name][1] | settings), variables)


def test_every_topic_with_a_program_is_tested():
    files = Path(__file__).parents[1].glob("topics/*/test_program.py")
    tested_apart = {file.parent.name.replace("_", "-") for file in files}
    assert set(filter(topics.has_program, topics.CATALOGUE)) == {*PROGRAMS, *tested_apart}
    with pytest.raises(InputError, match="hinge is not set as a program"):
        topics.load_program("hinge")


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_right_program_is_correct_and_drawn(name, dtype):
    variables = PROGRAMS[name][0](None)
    arrays = {k: v.astype(dtype) for k, v in variables.items() if isinstance(v, np.ndarray)}
    report = judged(name, variables | arrays)
    assert report.verdict == "correct", as_text(report)
    judged_stages = {each.name for each in report.stages if each.finding.status == "right"}
    assert judged_stages >= {"features", "labels", *BUGS[name].split()}, as_text(report)
    assert report.picture is not None
    assert "<svg" in as_html(report)


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_right_program_is_correct_whatever_its_names(name):
    values = PROGRAMS[name][0](None).values()
    report = judged(name, {f"v{i}": value for i, value in enumerate(values)})
    assert report.verdict == "correct", as_text(report)


@pytest.mark.parametrize(("name", "bug"), [(n, bug) for n in BUGS for bug in BUGS[n].split()])
def test_a_bug_is_found_in_its_own_stage_and_in_no_other(name, bug):
    report = judged(name, PROGRAMS[name][0](bug))
    assert report.wrong_stages == [bug], as_text(report)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"gamma": 1 / 1.5**2}, "Right as far as"),
        ({}, 'default, "scale"'),
        ({"gamma": 0.5 / 1.5**2}, "2σ²"),
    ],
)
def test_scikit_learns_attributes_are_understood(options, words):
    fit = SVC(C=2, **options).fit(CLOUDS.X, CLOUDS.y)
    attributes = {"dual_coef_": fit.dual_coef_, "support_": fit.support_, "b": fit.intercept_}
    report = judged("svm", {"X": CLOUDS.X, "y": CLOUDS.y, **attributes})
    assert words in as_text(report)
    assert report.wrong_stages == ([] if options.get("gamma") == 1 / 1.5**2 else ["multipliers"])


@pytest.mark.parametrize("kernel", ["linear", "quadratic"])
def test_w_is_judged_from_the_students_own_multipliers(kernel):
    points = rings(30, 0.4, 1)
    x1, x2 = points.X.T
    Phi = points.X if kernel == "linear" else np.column_stack([x2**2, x1**2, 2**0.5 * x1 * x2])
    fit = SVC(C=2, kernel="linear").fit(Phi, points.y)
    alpha = np.bincount(fit.support_, np.abs(fit.dual_coef_[0]), len(points))
    variables = {"X": points.X, "y": points.y, "alpha": alpha}
    for w, wrong in ((fit.coef_, []), (alpha @ Phi, ["weights"])):
        assert (
            judged("svm", variables | {"w": w}, points=points, kernel=kernel).wrong_stages == wrong
        )


def test_gda_with_a_covariance_for_each_class_takes_them_in_either_order():
    X, y = CLOUDS.X, CLOUDS.y
    for bias, wrong in ((True, []), (False, ["covariances"])):
        mus = [X[y == k].mean(axis=0) for k in (1, -1)]
        covs = [np.cov(X[y == k].T, bias=bias) for k in (1, -1)]
        report = judged("gda", {"X": X, "y": y, "mus": mus, "covs": covs}, shared_covariance=False)
        assert report.wrong_stages == wrong, as_text(report)
        assert ("np.cov" in as_text(report)) != bias


def test_scikit_learns_naive_bayes_is_correct():
    X, y = CELLS[:, :-1], CELLS[:, -1]
    fit = BernoulliNB().fit(X, y)
    variables = {"X": X, "y": y, "logs": fit.feature_log_prob_, "p": fit.predict_proba(X)[:, 1]}
    report = judged("naive-bayes", variables)
    assert [each.finding.status for each in report.stages].count("right") == 4, as_text(report)


def test_gradient_ascent_is_a_right_way_to_fit_a_glm():
    X, y, thetas = np.column_stack([COUNTS.x, np.ones(40)]), COUNTS.y, [np.zeros(2)]
    for _ in range(400):
        thetas.append(thetas[-1] + 0.004 * X.T @ (y - np.exp(X @ thetas[-1])))
    report = judged("glm", {"X": X, "y": y, "path": thetas})
    assert report.verdict == "correct"
    assert "θ ← θ + 0.004·∇ℓ" in as_text(report)


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("seed", range(15))
def test_a_damaged_run_gets_a_report_or_a_message(name, seed):
    rng, variables = np.random.default_rng(seed), {}
    for key, value in PROGRAMS[name][0](None).items():
        if isinstance(value, np.ndarray | list | float):
            array = np.array(value, dtype=float)
            bad = rng.choice([np.nan, np.inf, 0, -1, 1e300, 1e9])
            ways = [
                array,
                array,
                array.T,
                array[..., None][:-1] if array.ndim else array,
                0 * array,
            ]
            ways += [np.where(rng.random(array.shape) < 0.3, bad, array), np.full(array.shape, bad)]
            variables[key] = ways[rng.integers(len(ways))]
    try:
        report = judged(name, variables)
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert report.headline in as_html(report)


def statuses(report):
    return {each.name: each.finding.status for each in report.stages}


def only(variables, names):
    return {name: variables[name] for name in names.split()}


@pytest.mark.parametrize("name", ["gda", "svm"])
def test_right_scores_do_not_hide_other_wrong_predictions(name):
    run = PROGRAMS[name][0](None)
    assert judged(name, run | {"pred": np.sign(run["scores"])}).verdict == "correct"
    assert judged(name, run | {"pred": -np.sign(run["scores"])}).wrong_stages == ["predictions"]
    assert judged(name, run | {"log_odds": run["scores"] + 1}).verdict == "undecided"


def test_predictions_may_be_odds_or_the_classes_1_and_2():
    run = gda(None)
    for form in (np.exp(run["scores"]), 1 + (run["scores"] > 0)):
        assert statuses(judged("gda", run | {"scores": form}))["predictions"] == "right"


@pytest.mark.parametrize("array", ["scores", "alpha"])
def test_without_features_a_difference_may_be_the_order_of_the_points(array):
    values = svm(None)[array]
    assert judged("svm", {array: values}).verdict == "correct"
    assert judged("svm", {array: values[::-1]}).verdict == "undecided"


def test_a_wrong_row_of_stacked_means_is_found():
    run = gda(None)
    stacked = only(run, "X y") | {"mu": np.array([run["mu0"], run["mu1"] + 0.1])}
    assert judged("gda", stacked).wrong_stages == ["means"]


def test_values_that_are_not_finite_are_blamed_once():
    run = gda(None)
    run |= {name: run[name] * np.nan for name in ("mu0", "Sigma", "scores")}
    assert judged("gda", run).wrong_stages == ["means"]
    run = naive_bayes(None)
    run |= {"p0": run["p0"] * np.nan, "posterior": np.zeros(60), "error": run["y"].mean()}
    assert judged("naive-bayes", run).wrong_stages == ["probabilities"]
    run = perceptron(None)
    run["ws"][-1] = run["w"] = np.full(2, np.nan)
    assert judged("perceptron", run).wrong_stages == ["updates"]


def test_an_error_rate_may_be_a_percentage():
    run = naive_bayes(None)
    assert judged("naive-bayes", run | {"error": 100 * run["error"]}).verdict == "correct"


def test_an_svm_may_get_its_bias_from_alpha_and_keep_it_with_w():
    X, y = CLOUDS.X, CLOUDS.y
    fit = SVC(C=2, kernel="linear").fit(X, y)
    alpha = np.bincount(fit.support_, np.abs(fit.dual_coef_[0]), len(y))
    w, b = fit.coef_[0], fit.intercept_[0]
    for arrays, wrong in [
        ({"alpha": alpha, "w": alpha @ X, "b": b, "pred": fit.predict(X)}, ["weights"]),
        ({"theta": np.r_[b, w]}, []),
        ({"theta": np.r_[b, 3 * w]}, ["weights"]),
        ({"theta": np.r_[w, b + 1]}, ["bias"]),
    ]:
        assert judged("svm", {"X": X, "y": y} | arrays, kernel="linear").wrong_stages == wrong


def test_a_perceptron_that_starts_elsewhere_is_told_so_once():
    X, y, hist, counts = CLOUDS.X, CLOUDS.y, [np.array([5.0, -7.0])], np.zeros(40)
    for i in [*range(40)] * 3:
        if y[i] * (hist[-1] @ X[i]) <= 0:
            hist.append(hist[-1] + y[i] * X[i])
            counts[i] += 1
    report = judged("perceptron", locals())
    assert report.wrong_stages == ["updates"]
    assert "Start from w = 0." in as_text(report)


def test_right_iterates_do_not_hide_a_wrong_theta_or_likelihood():
    run = glm(None)
    assert judged("glm", run | {"theta": 2 * run["theta"]}).wrong_stages == ["fit"]
    assert judged("glm", run | {"loglik": 12.5}).verdict == "undecided"


def test_a_loss_may_be_a_mean_or_the_squared_error():
    run = glm(None)
    loss = {"loss": -run["ll"][-1] / 40}
    assert statuses(judged("glm", only(run, "X y theta") | loss))["log_likelihood"] == "right"
    X, y = run["X"], run["y"]
    theta = np.linalg.lstsq(X, y)[0]
    run = {"X": X, "y": y, "theta": theta, "loss": np.mean((y - X @ theta) ** 2)}
    assert statuses(judged("glm", run, family="gaussian"))["log_likelihood"] == "right"


def test_a_local_line_and_its_prediction_are_judged_at_one_query():
    run = only(local_regression(None), "x y w theta")
    value, slope = run["theta"] @ [1, 2], run["theta"][1]
    centred = run | {"theta": np.array([value, slope]), "pred": value}
    assert judged("local-regression", centred).verdict == "correct"
    assert judged("local-regression", run | {"pred": value + 1}).wrong_stages == ["predictions"]
    for alone in ({"theta": run["theta"]}, {"pred": value}):
        assert judged("local-regression", alone, probe=2).verdict == "correct"
        assert judged("local-regression", alone, probe=0).verdict == "undecided"


def test_x_is_not_taken_for_nearly_straight_predictions():
    x, y = WAVE.xy.T
    run = {"X": np.column_stack([np.ones(40), x]), "x": x, "y": y}
    assert judged("local-regression", run, tau=50).verdict == "correct"


def test_weights_of_another_form_are_blamed_once():
    x, y = WAVE.xy.T
    X, grid, predictions = np.column_stack([np.ones(40), x]), np.linspace(-2, 2, 25), []
    for q in grid:
        w = np.exp(-np.abs(x - q) / 0.32)
        predictions.append(np.linalg.solve(X.T * w @ X, X.T * w @ y) @ [1, q])
    report = judged("local-regression", locals())
    assert report.wrong_stages == ["weights"]
    assert "No query gives these weights" in as_text(report)


def test_a_glm_may_keep_its_start_or_its_intercept_apart():
    run = glm(None)
    assert judged("glm", run | {"theta": run["thetas"][0]}).verdict == "correct"
    b, w = run["theta"]
    assert statuses(judged("glm", only(run, "X y") | {"b": b, "w": w}))["fit"] == "right"
    assert judged("glm", only(run, "X y") | {"b": b, "w": 2 * w}).wrong_stages == ["fit"]


def test_a_row_beside_one_mean_does_not_hide_the_other_mean():
    run = gda(None)
    tables = {f"class{k}": np.array([run[f"mu{k}"], [0.7, 0.9]]) for k in (0, 1)}
    assert statuses(judged("gda", only(run, "X y") | tables))["means"] == "right"


@pytest.mark.parametrize("name", ["k-means", "mixtures", "pca"])
def test_a_run_is_refused_while_the_tab_has_no_points(name):
    topic = topics.load(name)
    points = topic.start().points
    with pytest.raises(InputError):
        check_run(topic, topic.start().changed({"points": points.taken(slice(0))}), {"X": points.X})


def test_multipliers_that_never_left_zero_are_not_put_down_to_another_cost():
    svm = topics.load("svm")
    state = svm.start("by-hand")
    run = {"X": state.points.X, "y": state.points.y, "alpha": np.zeros(len(state.points))}
    report = check_run(svm, state, run | {"w": np.ones(3), "b": 0.5}, {})
    assert report.wrong_stages[0] == "multipliers" and not report.settings
