"""The homework's whole program as a student writes it, with a switch for each bug."""

import re
from functools import cache

import numpy as np
from scipy.special import expit


@cache
def load(emails, bugs=frozenset()):
    """Read the training emails into X and y."""
    index = {word: j for j, word in enumerate(emails.words)}
    rows, labels, x = [], [], np.zeros(len(index))
    count = len(emails) if "trains on the test set" in bugs else emails.train_count
    for number, message in enumerate(emails.messages[:count]):
        text = message.text
        if "first half of each file" in bugs:
            text = text[: len(text) // 2]
        if "one file unread" in bugs and number == 17:
            text = ""
        if "last file skipped" in bugs and number == count - 1:
            continue
        if "vector never reset" not in bugs:
            x = np.zeros(len(index))
        for token in re.split(r"[\s,?]+" if "full stops kept" in bugs else r"[\s.,?]+", text):
            j = index.get(token)
            if j is None or ("word 0 dropped" in bugs and not j):
                continue
            if "index off by one" in bugs:
                j = (j + 1) % len(index)
            x[j] = 1 if "presence" in bugs else x[j] + 1
        rows.append(x / max(x.sum(), 1) if "divided by length" in bugs else x.copy())
        labels.append(float(message.is_spam))
    X, y = np.array(rows), np.array(labels)
    if "dots listed" in bugs:
        X, y = np.vstack([0 * X[:4], X]), np.append([0, 0, 1, 1], y)
    if "column deleted" in bugs:
        X = X[:, 1:]
    if "log counts" in bugs:
        X = np.log1p(X)
    if "standardised" in bugs:
        X = (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-12) / 10
    if "labels swapped" in bugs:
        y = 1 - y
    if "labels are signs" in bugs:
        y = 2 * y - 1
    if "labels shuffled alone" in bugs:
        y = np.random.default_rng(1).permutation(y)
    if "one label wrong" in bugs:
        y[40] = 1 - y[40]
    return X, y


def train(X, y, eta, lam, T, bugs=(), dtype=float):
    """Give every w, every b and every loss, from the start on."""
    X, y, eta, lam = X.astype(dtype), y.astype(dtype), dtype(eta), dtype(lam)
    n, d = X.shape
    w, b, g = np.zeros(d, dtype), dtype(0.1), np.zeros(d, dtype)
    b = dtype({"b from 0": 0, "b from 0.01": 0.01, "b from 1": 1}.get(next(iter(bugs), ""), b))
    if "random start" in bugs:
        w = np.random.default_rng(2).normal(0, 0.01, d).astype(dtype)
    if "start of 0.1s" in bugs:
        w += dtype(0.1)

    def loss():
        p = expit(X @ w + (0 if "loss without b" in bugs else b))
        log = np.log10 if "log10" in bugs else np.log
        spam, ham = y @ log(np.maximum(p, 1e-16)), (1 - y) @ log(np.maximum(1 - p, 1e-16))
        total = -spam if "ham's term lost" in bugs else -spam - ham
        total = total / n if "mean loss" in bugs else total
        if "loss of squares" in bugs:
            total = np.sum(np.abs(p - y) ** 1.5)
        return total + lam * (np.sqrt(w @ w) if "loss has the norm" in bugs else w @ w)

    ws, bs, losses = [w], [b], [loss()]
    for t in range(T + ("one extra" in bugs) - 2 * ("two short" in bugs)):
        z = X @ w + (0 if "score without b" in bugs else b)
        p = expit(-z if "sigmoid's sign" in bugs else z)
        p = np.clip(p, 0.01, 0.99) if "p clipped" in bugs else p
        p = 1.0 * (p > 0.5) if "p rounded" in bugs else p
        errors = (p - y) * p * (1 - p) if "squared error" in bugs else p - y
        if "last email skipped" in bugs:
            errors[-1] = 0
        g = X.T @ errors + (g if "gradient never reset" in bugs else 0)
        g = g / (n if "mean gradient" in bugs else d + 1 if "over d + 1" in bugs else 1)
        penalty = 2 * lam * w
        for name, wrong in {
            "half penalty": lam * w,
            "no penalty": 0 * w,
            "penalty's sign": -penalty,
            "triple penalty": 3 * lam * w,
            "L1 penalty": 2 * lam * np.sign(w),
            "norm for w": 2 * lam * np.sqrt(w @ w),
            "penalty outside the brackets": penalty / eta,
            "penalty for each email": n * penalty,
        }.items():
            penalty = wrong if name in bugs else penalty
        rate = eta / dtype(t + 1) if "decaying step" in bugs else eta
        rate = -rate if "ascent" in bugs else 3 * rate if "other eta" in bugs else rate
        new = w - rate * (g + penalty)
        if "a weight never updated" in bugs:
            new[X.sum(axis=0).argmax()] = 0
        if "stochastic" in bugs:
            new = w.copy()
            for x, label in zip(X, y, strict=True):
                new -= eta * (expit(x @ new + b) - label) * x
        if "b from the new w" in bugs:
            errors = expit(X @ new + b) - y
        step = errors.mean() if "mean for b" in bugs else errors.sum()
        step += 2 * lam * b if "b penalised" in bugs else 0
        w, b = new, b if "b never updated" in bugs else b - rate * step
        ws.append(w), bs.append(b), losses.append(loss())
    return np.array(ws), np.array(bs), np.array(losses)


def saved(X, y, ws, bs, losses, style):
    """The variables that a program in this style would leave behind."""
    order = np.random.default_rng(3).permutation(len(y))
    p = expit(X @ ws[-1] + bs[-1])
    strays = {"eta": 0.01, "i": 50, "p": p, "z": X @ ws[-1], "totals": X.sum(axis=0)}
    strays |= {"guess": 1.0 * (p > 0.5), "g": X.T @ (p - y), "steps": np.arange(len(ws))}
    if style == "every step":
        return {"X": X, "y": y, "ws": list(ws), "bs": list(bs), "losses": list(losses), **strays}
    if style == "odd names, shuffled, turned":
        data = np.column_stack([X, np.ones(len(y))])[order].T
        return {"q": data, "r": y[order], "s": np.column_stack([ws, bs]).T, "t": losses[1:]}
    if style == "after each update":
        return {"A": X, "c": y, "kept": ws[1:], "more": bs[1:], "J": losses[1:], "w": ws[-1]}
    if style == "no biases":
        return {"X": X[order], "y": y[order], "history": ws, "b": bs[-1], "loss": losses[:-1]}
    assert style == "last only"
    return {"A": X, "c": y[:, None], "v": ws[-1], "k": bs[-1], "J": losses[1:], **strays}


STYLES = ("every step", "odd names, shuffled, turned", "after each update", "no biases")
IN_THE_DATA = {
    "features": (
        "first half of each file",
        "one file unread",
        "last file skipped",
        "trains on the test set",
        "vector never reset",
        "full stops kept",
        "word 0 dropped",
        "index off by one",
        "presence",
        "divided by length",
        "dots listed",
        "column deleted",
        "log counts",
        "standardised",
    ),
    "labels": ("labels swapped", "labels are signs", "labels shuffled alone", "one label wrong"),
}
IN_THE_TRAINING = {
    "start": ("b from 0", "b from 0.01", "b from 1", "random start", "start of 0.1s"),
    "update": (
        "sigmoid's sign",
        "p clipped",
        "p rounded",
        "squared error",
        "last email skipped",
        "gradient never reset",
        "mean gradient",
        "over d + 1",
        "half penalty",
        "no penalty",
        "penalty's sign",
        "triple penalty",
        "L1 penalty",
        "norm for w",
        "penalty outside the brackets",
        "penalty for each email",
        "decaying step",
        "ascent",
        "other eta",
        "a weight never updated",
        "stochastic",
        "b from the new w",
        "mean for b",
        "b penalised",
        "b never updated",
        "score without b",
        "one extra",
        "two short",
    ),
    "loss": (
        "loss without b",
        "log10",
        "ham's term lost",
        "mean loss",
        "loss of squares",
        "loss has the norm",
    ),
}
STAGE_OF = {bug: stage for stage, bugs in (IN_THE_DATA | IN_THE_TRAINING).items() for bug in bugs}


def run_of(state, bugs=(), style="every step", dtype=float):
    X, y = load(state.emails, frozenset(bugs))
    with np.errstate(all="ignore"):
        trained = train(X, y, state.eta, state.lam, state.iterations, bugs, dtype)
        return saved(X.astype(dtype), y, *trained, style)
