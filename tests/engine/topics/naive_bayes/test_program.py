"""Students' programs for spam and for many-valued data, with a switch for each bug."""

import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, MultinomialNB

from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.output.run_report import as_text
from mlchalk.engine.topics.naive_bayes import TOPIC
from mlchalk.engine.topics.naive_bayes.inputs.reading import dataset_of

EMAILS = TOPIC.start("emails").corpus.resplit(np.arange(150), np.arange(150, 350))
COUNTS, LABELS = EMAILS.matrix().toarray(), EMAILS.target
RNG = np.random.default_rng(0)
CLASSES = RNG.choice(3, 90, p=(0.6, 0.25, 0.15))
CELLS = np.column_stack([(RNG.integers(3, size=90) + CLASSES * (V - 2)) % V for V in (2, 3, 4)])
VALUES = [tuple("abcd"[:V]) for V in (2, 3, 4, 3)]
ROWS = dataset_of(np.column_stack([CELLS, CLASSES]), "uvwy", VALUES, "")


def judged(variables, **settings):
    return check_run(TOPIC, TOPIC.state().changed(settings), variables)


def statuses(report):
    return {each.finding.status for each in report.stages}


def spam_filter(bug=None, words=slice(None)):
    counts = np.sign(COUNTS[:, words]) if bug == "features" else COUNTS[:, words]
    train_matrix, train_labels, test_matrix = counts[:150], LABELS[:150], counts[150:]
    V = 1 if bug == "probabilities" else counts.shape[1]
    phi_y = 0.5 if bug == "prior" else train_labels.mean()
    ham, spam = (train_matrix[train_labels == c].sum(axis=0) for c in (0, 1))
    phi_k_y0, phi_k_y1 = (ham + 1) / (ham.sum() + V), (spam + 1) / (spam.sum() + V)
    log_odds = test_matrix @ np.log(phi_k_y1 / phi_k_y0) + np.log(phi_y / (1 - phi_y))
    if bug == "predictions":  # the products underflow
        log_odds = np.float32(np.prod(phi_k_y1**test_matrix, 1)) - np.float32(
            np.prod(phi_k_y0**test_matrix, 1)
        )
    predictions = (log_odds > 0).astype(int)
    accuracy = np.mean(predictions == LABELS[150:]) * (0.9 if bug == "error_rate" else 1)
    del counts, log_odds, words
    return locals()


@pytest.mark.parametrize(
    "bug", [None, "features", "prior", "probabilities", "predictions", "error_rate"]
)
def test_a_spam_filters_bug_is_found_in_its_own_stage(bug):
    report = judged(spam_filter(bug), corpus=EMAILS)
    assert report.wrong_stages == ([bug] if bug else []), as_text(report)
    assert bug or statuses(report) == {"right"}, as_text(report)
    assert ("add V·α" in as_text(report)) == (bug == "probabilities")


def test_a_dictionary_of_ones_own_is_no_bug_and_hides_none():
    common = np.flatnonzero((COUNTS[:150] > 0).sum(axis=0) >= 3)
    assert judged(spam_filter(None, common), corpus=EMAILS).wrong_stages == []
    report = judged(spam_filter("probabilities", common), corpus=EMAILS)
    assert report.wrong_stages == ["probabilities"], as_text(report)


@pytest.mark.parametrize(
    ("model", "name", "X"),
    [
        (MultinomialNB, "multinomial", COUNTS),
        (BernoulliNB, "bernoulli", COUNTS),
        (BernoulliNB, "bernoulli", np.sign(COUNTS)),
        (BernoulliNB, "multinomial", COUNTS),
    ],
)
def test_scikit_learn_on_text_is_right_under_its_own_event_model(model, name, X):
    fit = model().fit(X[:150], LABELS[:150])
    run = {"X": X[:150], "y": LABELS[:150], "log_prior": fit.class_log_prior_}
    run |= {"log_probs": fit.feature_log_prob_, "y_pred": fit.predict(X[150:])}
    run["test_error"] = 1 - fit.score(X[150:], LABELS[150:])
    report = judged(run, corpus=EMAILS, event_model=name)
    if model.__name__.lower().startswith(name):
        assert statuses(report) == {"right"}, as_text(report)
    else:
        assert report.wrong_stages == ["probabilities"] and "other event model" in as_text(report)


def table_classifier(bug=None, X=CELLS):
    y = CLASSES + 1
    priors = (np.bincount(CLASSES) + (bug == "prior")) / (90 + 3 * (bug == "prior"))
    probs, scores = {}, np.tile(np.log(priors) * (bug != "predictions"), (90, 1))
    for j, column in enumerate(X.T):
        values, codes = np.unique(column, return_inverse=True)
        counts = np.array([[sum((column == v) & (y == c)) for v in values] for c in (1, 2, 3)])
        V = 2 if bug == "probabilities" else len(values)
        probs[j] = (counts + 1) / (counts.sum(axis=1, keepdims=True) + V)
        scores += np.log(probs[j].T[codes])
    pred = scores.argmax(axis=1) + 1
    error = np.mean((pred == y) if bug == "error_rate" else (pred != y))
    return {"X": X, "y": y, "priors": priors, "probs": probs, "pred": pred, "error": error}


@pytest.mark.parametrize("X", [CELLS, 7 - CELLS], ids=["our codes", "other codes"])
@pytest.mark.parametrize("bug", [None, "prior", "probabilities", "predictions", "error_rate"])
def test_a_table_classifiers_bug_is_found_in_its_own_stage(bug, X):
    report = judged(table_classifier(bug, X), data=ROWS)
    assert report.wrong_stages == ([bug] if bug else []), as_text(report)
    assert bug or statuses(report) == {"right"}, as_text(report)


def test_scikit_learn_on_categories_is_right_with_a_test_set():
    data = ROWS.held_out(0.3, 0)
    fit = CategoricalNB().fit(data.X, data.target)
    run = {"X": data.X, "y": data.target, "logs": fit.feature_log_prob_}
    run |= {"prior": fit.class_log_prior_, "proba": fit.predict_proba(data.test.X)}
    run["acc"] = fit.score(data.test.X, data.test.target)
    assert statuses(report := judged(run, data=data)) == {"right"}, as_text(report)


def test_features_that_cannot_be_compared_are_not_blamed():
    run = table_classifier(X=7 - CELLS)
    run |= {name: run[name][::-1] for name in ("X", "y", "pred")}
    assert judged(run, data=ROWS).verdict == "undecided"


def test_a_typed_tables_predictions_are_judged():
    state = TOPIC.start("three-classes")
    right = TOPIC.result(state).predictions
    assert check_run(TOPIC, state, {"pred": right, "error": 0.264}).verdict == "correct"
    assert check_run(TOPIC, state, {"pred": right[::-1]}).wrong_stages == ["predictions"]
