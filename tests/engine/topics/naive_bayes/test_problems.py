import re
from itertools import product

import numpy as np
import pytest
from pytest import approx
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, MultinomialNB

from mlchalk.engine.topics.naive_bayes import TOPIC
from tests.problem_pages import Page

pytestmark = pytest.mark.parametrize("seed", range(2))


@pytest.mark.parametrize("kind", ["error-rate", "copied-feature"])
def test_the_error_rate(kind, seed):
    page = Page("naive-bayes", kind, seed)
    prior, p = page.read("$P(Y = 1) = …$"), np.array([1 - page.column(2), page.column(1)])
    copies = [int(page.read("copy of $X_…$")) - 1] if "copy" in page.text else []
    said, error = [], 0
    for x in product((0, 1), repeat=2):
        factors = np.where(x, p, 1 - p)
        joint = factors.prod(axis=1) * (1 - prior, prior)
        said.append(np.argmax(joint * factors[:, copies].prod(axis=1)))
        error += joint[1 - said[-1]]
    assert list(page.right[0]) == said and float(page.right[1]) == approx(error)


def test_many_values(seed):
    page = Page("naive-bayes", "many-values", seed)
    codes = {"sun": 0, "cloud": 1, "rain": 2, "cold": 0, "mild": 1, "warm": 2, "no": 0, "yes": 1}
    table = np.array([[codes[cell] for cell in row] for row in page.problem.given.rows])
    x = [codes[word] for word in re.search(r"P\(yes \| (\w+), (\w+)", page.text).groups()]
    model = CategoricalNB(min_categories=3).fit(table[:, :2], table[:, 2])
    logs = [model.feature_log_prob_[j][y, x[j]] for y in (0, 1) for j in (0, 1)]
    assert page.right == [approx(list(np.exp(logs))), approx(model.predict_proba([x])[0, 1])]


@pytest.mark.parametrize(
    ("kind", "classifier"), [("multinomial", MultinomialNB), ("bernoulli", BernoulliNB)]
)
def test_spam(kind, classifier, seed):
    page = Page("naive-bayes", kind, seed)
    words = re.search(r"dictionary is (.*?)\.", page.text)[1].split(", ")
    labels, emails = zip(*page.problem.given.rows, strict=True)
    message = re.search("“(.*)”", page.text)[1]
    *X, x = ([text.count(word) for word in words] for text in (*emails, message))
    model = classifier().fit(X, labels)
    assert page.right[0] == approx(np.exp(model.feature_log_prob_).ravel())
    assert page.right[1] == approx(model.predict_proba([x])[0, 1])


def test_the_boundary_is_that_of_the_table_and_of_the_tab(seed):
    page = Page("naive-bayes", "boundary", seed)
    prior, x = page.read(r"{spam}) = …$"), np.array([2, 3])
    odds = prior / (1 - prior) * np.prod((page.column(2) / page.column(1)) ** x)
    settings = {**page.problem.settings, "message": "free free lunch lunch lunch"}
    assert page.right[0] @ (*x, 1) == approx(np.log(odds)) and page.is_line(1, page.right[0])
    assert TOPIC.result(TOPIC.state().changed(settings)).message_log_odds == approx(np.log(odds))


def test_double_counting(seed):
    page = Page("naive-bayes", "double-counting", seed)
    prior, times = page.read("$P(Y = 1) = …$"), page.read("It has … inputs")
    for v, found in page.formulas():
        odds = prior / (1 - prior) * (v["p"] / v["q"]) ** np.array([times, 1])
        assert found == approx(list(odds / (1 + odds)))
