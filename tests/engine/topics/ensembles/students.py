"""AdaBoost and the out-of-bag error as a student writes them. Each bug has the name of its slip."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from mlchalk.engine.data.generators import moons

POINTS = moons(70, 0.35, 4)


def adaboost(*bugs, rounds=6):
    X, y = POINTS.X[::-1], POINTS.y[::-1]
    columns = X.T[:1] if "first-feature-only" in bugs else X.T
    stumps = [
        s * np.where(x > t, 1, -1) for x in columns for t in np.unique(x)[:-1] for s in (1, -1)
    ]
    log = np.log2 if "log-base-two" in bugs else np.log10 if "log-base-ten" in bugs else np.log
    w, weights, errs, alphas, F = np.ones(len(y)) / len(y), [], [], [], 0
    for _ in range(rounds):
        weights.append(w)
        h = min(
            stumps[:: -1 if "last-of-a-tie" in bugs else 1], key=lambda h: round(w @ (h != y), 12)
        )
        if "gini-stumps" in bugs:
            h = DecisionTreeClassifier(max_depth=1).fit(X, y, w).predict(X)
        err = w[h != y].sum()
        alpha = 0.5 * log((1 - err) / (err + 1e-10))
        if "half-left-out" in bugs or "other-convention" in bugs:
            alpha *= 2
        if "alpha-is-accuracy" in bugs:
            alpha = 1 - err
        if "only-mistakes-reweighed" in bugs or "other-convention" in bugs:
            w = w * np.exp(alpha * (h != y))
        elif "weights-added" in bugs:
            w = w + 0.01 * (h != y)
        else:
            w = w * np.exp((alpha if "update-sign-flipped" in bugs else -alpha) * y * h)
        if "weights-not-normalised" not in bugs:
            w = w / w.sum()
        errs.append(err)
        alphas.append(alpha)
        F = F + h * (1 if "equal-votes" in bugs else alpha)
    y_pred = np.where(F > 0, 1, -1)
    return {
        "X": X,
        "y": y,
        "errs": errs,
        "alphas": alphas,
        "weights": [*weights, w],
        "y_pred": y_pred,
    }


def out_of_bag_error(predictions, bags, y, bug=""):
    is_out = np.array([~np.isin(np.arange(len(y)), bag) for bag in bags])
    if bug == "mean-over-trees":
        return np.mean(
            [np.mean(p[out] != y[out]) for p, out in zip(predictions, is_out, strict=True)]
        )
    is_out |= bug == "every-tree-votes"
    voters = ((predictions[is_out[:, i], i], y[i]) for i in range(len(y)))
    wrong = [np.bincount(votes).argmax() != label for votes, label in voters if len(votes)]
    error = sum(wrong) / (len(y) if bug == "divided-by-all-examples" else len(wrong))
    return 1 - error if bug == "accuracy-for-error" else error
