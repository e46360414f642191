"""The list of topics. Each is a package here, imported only when it is wanted."""

from importlib import import_module
from typing import Any, NamedTuple

from ..errors import InputError, quoted
from ..topic import Topic


class Entry(NamedTuple):
    title: str
    group: str
    short: str = ""  # for the list of tabs, where the title is too long


CONTENTS = {
    "logistic": Entry("Logistic regression", "Classifiers"),
    "svm": Entry("Kernel SVM", "Classifiers"),
    "naive-bayes": Entry("Naive Bayes", "Classifiers"),
    "hinge": Entry("Hinge loss", "Margins"),
    "kernels": Entry("Kernel lab", "Margins"),
    "one-class": Entry("One-class SVM", "Margins"),
    "perceptron": Entry("Perceptron", "Margins"),
    "glm": Entry("Generalised linear models", "Models", "GLMs"),
    "bayesian-regression": Entry("Bayesian regression", "Models"),
    "local-regression": Entry("Local regression", "Models"),
    "gda": Entry("Gaussian discriminant analysis", "Models", "GDA"),
    "newton": Entry("Newton's method", "Models"),
    "uniform-convergence": Entry("Uniform convergence", "Theory"),
    "vc-dimension": Entry("VC dimension", "Theory"),
    "feature-selection": Entry("Feature selection", "Theory"),
}


def module_name(name: str) -> str:
    return name.replace("-", "_")


def load(name: str) -> Topic[Any, Any]:
    if name.lower() not in CONTENTS:
        raise InputError(f"No topic is called {quoted(name)}: try {', '.join(CONTENTS)}.")
    topic: Topic[Any, Any] = import_module(f".{module_name(name.lower())}", __name__).TOPIC
    return topic
