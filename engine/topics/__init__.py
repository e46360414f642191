"""The list of topics. Each is a package here, imported only when it is wanted."""

from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple

from mlchalk.engine.core.errors import InputError, quoted

if TYPE_CHECKING:  # listing the topics needs neither
    from mlchalk.engine.core.topic import Topic
    from mlchalk.engine.runs.program import Program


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
    "neighbours": Entry(
        "Nearest neighbours",
        "Classifiers",
        "k-NN kNN neighbors distance feature scaling leave-one-out curse of dimensionality",
    ),
    "hinge": Entry("Hinge loss", "Margins", "margin mistakes surrogate 0-1 loss"),
    "kernels": Entry(
        "Kernel lab", "Margins", "Gram matrix Mercer positive semidefinite closure rules"
    ),
    "one-class": Entry(
        "One-class SVM", "Margins", "anomaly novelty coordinate ascent support vector machine"
    ),
    "perceptron": Entry("Perceptron", "Margins", "online mistake bound margin"),
    "linear-regression": Entry(
        "Linear regression",
        "Models",
        "least squares normal equations stochastic gradient descent SGD ridge lasso sparsity",
    ),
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
    "neural-network": Entry(
        "Neural network",
        "Networks and trees",
        "backpropagation multilayer perceptron MLP deep learning softmax ReLU hidden layer",
    ),
    "trees": Entry(
        "Decision trees",
        "Networks and trees",
        "entropy information gain Gini impurity ID3 CART depth pruning",
    ),
    "ensembles": Entry(
        "Ensembles",
        "Networks and trees",
        "bagging bootstrap random forest out-of-bag boosting AdaBoost stumps",
    ),
    "bias-variance": Entry(
        "Bias and variance",
        "Evaluation",
        "overfitting underfitting cross-validation k-fold learning curves double descent bootstrap",
    ),
    "evaluation": Entry(
        "Evaluating a classifier",
        "Evaluation",
        "evaluation ROC precision recall threshold confusion matrix AUC F1 imbalance costs",
        "ROC and precision",
    ),
    "k-means": Entry(
        "k-means",
        "Unsupervised",
        "kmeans clustering Lloyd centroid inertia distortion elbow Voronoi image compression",
    ),
    "mixtures": Entry(
        "Gaussian mixtures",
        "Unsupervised",
        "GMM EM expectation maximisation maximization responsibilities latent ELBO Jensen "
        "clustering",
    ),
    "pca": Entry(
        "Principal component analysis",
        "Unsupervised",
        "eigenvector eigenvalue covariance dimensionality reduction scree SVD projection",
        "PCA",
    ),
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


def load(name: str) -> "Topic[Any, Any]":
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


def has_program(name: str) -> bool:
    """Whether courses set this topic as a program, so that a run of one can be checked."""
    return find_spec(f"{__name__}.{module_name(name)}.program") is not None


def load_program(name: str) -> "type[Program[Any]]":
    """The stages of a topic's program, which its module `program` declares as `Stages`."""
    if not has_program(name):
        others = ", ".join(filter(has_program, CATALOGUE))
        raise InputError(f"{name} is not set as a program. A run can be checked for {others}.")
    stages: type[Program[Any]] = import_module(f".{module_name(name)}.program", __name__).Stages
    return stages


def algorithm_source(name: str) -> str:
    """The text of a topic's `algorithm.py`, which the window shows."""
    return files(f"{__name__}.{module_name(name)}").joinpath("algorithm.py").read_text("utf-8")
