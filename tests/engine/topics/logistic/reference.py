"""The homework as a student's plain program, which shares no maths with the topic."""

import re

import numpy as np
from scipy.special import expit

from mlchalk.engine.topics.logistic.state import State

EMAILS = State().corpus


def counted(split):
    index = {word: j for j, word in enumerate(EMAILS.words)}
    X = np.zeros((len(EMAILS), len(index)))
    for i, message in enumerate(EMAILS.messages):
        for token in split(message.text):
            if token in index:
                X[i, index[token]] += 1
    return X


ALL = counted(lambda text: re.split(r"[\s.,?]+", text))
N = EMAILS.train_count
X, Y, X_TEST, Y_TEST = ALL[:N], 1.0 * EMAILS.is_spam[:N], ALL[N:], 1.0 * EMAILS.is_spam[N:]


def loss(X, y, w, b):
    p = expit(X @ w + b)
    return -(y @ np.log(np.maximum(p, 1e-16)) + (1 - y) @ np.log(np.maximum(1 - p, 1e-16)))


def student(eta, lam, steps=50, slips=()):
    """The homework as a student writes it, with each slip as the line that makes it."""
    data = X
    if "word-tokens" in slips:
        data = counted(lambda text: re.findall("[a-z0-9]+", text.lower()))[:N]
    data = 1.0 * (data > 0) if "presence-features" in slips else data
    texts = [message.text for message in EMAILS.messages[:N]]
    if "counts-over-total" in slips:
        data = data / np.maximum(data.sum(axis=1, keepdims=True), 1)
    if "counts-over-length" in slips:
        data = data / [[len(re.findall(r"[^\s.,?]+", text))] for text in texts]
    y = 1 - Y if "ham-positive" in slips else Y
    if "folder-entries-as-emails" in slips:
        data, y = np.vstack([0 * data[:4], data]), np.append([1, 1, 0, 0], y)
    w, b = np.zeros(X.shape[1]), 0 if "bias-starts-at-zero" in slips else 0.1
    b = 0.01 if "bias-starts-at-hundredth" in slips else b
    n = N if "mean-gradient" in slips else len(w) + 1 if "gradient-over-width" in slips else 1
    decay = lam * (1 if "half-penalty" in slips else 2)
    decay *= 1 if "penalty-without-step" in slips else eta
    decay *= -1 if "penalty-sign" in slips else 1
    curve, errors = [loss(data, y, w, b)], 0
    for _ in range(steps - ("one-step-short" in slips) + ("one-step-extra" in slips)):
        errors = expit(data @ w + b) - y + errors * ("gradient-never-reset" in slips)
        penalised = np.linalg.norm(w) if "norm-for-weights" in slips else w
        if "penalty-not-squared" in slips:
            penalised = w / (2 * np.linalg.norm(w) or 1)
        w = w - eta * data.T @ errors / n - decay * penalised
        errors = expit(data @ w + b) - y if "bias-after-weights" in slips else errors
        if "bias-never-updated" not in slips:
            b = b - eta * errors.sum() / n - decay * b * ("bias-penalised" in slips)
        curve.append(loss(data, y, w, b) + lam * w @ w)
    return w, b, curve
