"""The list of topics. Each is a package here, imported only when it is wanted."""

from importlib import import_module
from importlib.resources import files
from typing import Any, NamedTuple

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.topic import Topic


class Entry(NamedTuple):
    title: str
    group: str
    keywords: str  # other words that a search finds it by
    short: str = ""  # for the list of tabs, where the title is too long


CATALOGUE = {
    "logistic": Entry(
        "Logistic regression",
        "Classifiers",
        "spam emails gradient descent cross-entropy regularisation sigmoid",
    ),
    "svm": Entry(
        "Kernel SVM",
        "Classifiers",
        "support vector machine dual soft margin slack SMO Lagrangian KKT",
    ),
    "naive-bayes": Entry(
        "Naive Bayes", "Classifiers", "conditional independence posterior Laplace smoothing"
    ),
    "hinge": Entry("Hinge loss", "Margins", "margin mistakes surrogate 0-1 loss"),
    "kernels": Entry(
        "Kernel lab", "Margins", "Gram matrix Mercer positive semidefinite closure rules"
    ),
    "one-class": Entry(
        "One-class SVM", "Margins", "anomaly novelty coordinate ascent support vector machine"
    ),
    "perceptron": Entry("Perceptron", "Margins", "online mistake bound margin"),
    "glm": Entry(
        "Generalised linear models",
        "Models",
        "generalized exponential family Poisson log-partition Hessian",
        "GLMs",
    ),
    "bayesian-regression": Entry("Bayesian regression", "Models", "MAP prior posterior ridge"),
    "local-regression": Entry(
        "Local regression", "Models", "locally weighted bandwidth non-parametric"
    ),
    "gda": Entry(
        "Gaussian discriminant analysis", "Models", "LDA QDA generative covariance", "GDA"
    ),
    "newton": Entry("Newton's method", "Models", "Hessian optimisation optimization quadratic"),
    "uniform-convergence": Entry(
        "Uniform convergence", "Theory", "Hoeffding union bound sample complexity"
    ),
    "vc-dimension": Entry("VC dimension", "Theory", "shattering hypothesis class"),
    "feature-selection": Entry(
        "Feature selection", "Theory", "mutual information filter wrapper forward backward search"
    ),
}


def module_name(name: str) -> str:
    return name.replace("-", "_")


def load(name: str) -> Topic[Any, Any]:
    if name.lower() not in CATALOGUE:
        raise InputError(f"No topic is called {quoted(name)}: try {', '.join(CATALOGUE)}.")
    topic: Topic[Any, Any] = import_module(f".{module_name(name.lower())}", __name__).TOPIC
    return topic


def search(text: str) -> list[str]:
    """The names of the topics that match every word of `text`, with matches in the title first."""
    words = text.casefold().split()

    def matches(*texts: str) -> bool:
        return all(word in " ".join(texts).casefold() for word in words)

    found = [name for name, entry in CATALOGUE.items() if matches(name, *entry)]
    return sorted(found, key=lambda name: not matches(name, CATALOGUE[name].title))


def algorithm_source(name: str) -> str:
    """The text of a topic's `algorithm.py`, which the window shows."""
    return files(f"{__name__}.{module_name(name)}").joinpath("algorithm.py").read_text("utf-8")
