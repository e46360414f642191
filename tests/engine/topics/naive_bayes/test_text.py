"""Naive Bayes on a corpus."""

import math

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from mlchalk.engine import solve
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.corpus.bag_of_words import Corpus, Message
from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.private_store import PrivateStore
from mlchalk.engine.output.session import Session, Snapshot
from mlchalk.engine.topics.naive_bayes import TOPIC, algorithm

REFERENCES = {"multinomial": MultinomialNB, "bernoulli": BernoulliNB}


@pytest.mark.parametrize("event_model", REFERENCES)
@pytest.mark.parametrize(("alpha", "hold_out"), [(1, 0), (0.05, 0.3)])
def test_each_event_model_matches_scikit_learn(event_model, alpha, hold_out):
    settings = {"event_model": event_model, "smoothing": alpha, "hold_out": hold_out, "email": 900}
    result = solve("naive-bayes", "emails", **settings)
    emails = result.state.split_corpus
    X, y, n = emails.matrix().toarray(), emails.target, emails.train_count
    reference = REFERENCES[event_model](alpha=alpha).fit(X[:n], y[:n])
    assert result.test_errors == (reference.predict(X[n:]) != y[n:]).sum()
    assert result.corpus_log_q == pytest.approx(reference.predict_joint_log_proba(X))
    priors = np.bincount(y[:n]) / n
    plain = getattr(algorithm, event_model)(priors, result.word_probabilities, X)
    assert result.corpus_log_q == pytest.approx(plain)
    assert result.message_probability == pytest.approx(softmax(plain[899])[1])
    terms = result.message_terms
    total = terms.prior + terms.values.sum() + (terms.absent or 0)
    assert total == pytest.approx(result.message_log_odds)
    ratios = dict(zip(emails.words, np.diff(reference.feature_log_prob_, axis=0)[0], strict=True))
    best = sorted(ratios.values(), reverse=True)[:5]
    assert [ratios[word] for word in result.telling_words] == pytest.approx(best)


@pytest.mark.parametrize(
    ("event_model", "message", "log_odds"),
    [
        ("multinomial", "both both other", 2 * math.log(2 / 3 / (1 / 2)) + math.log(2)),
        ("multinomial", "cash both", math.inf),
        ("multinomial", "cash lunch", None),
        ("bernoulli", "both", math.inf),  # every ham has “lunch”
        ("bernoulli", "cash", None),  # every email has “both”
    ],
)
def test_without_smoothing_a_zero_overrules_the_rest(event_model, message, log_odds):
    typed = "spam: cash both; spam: both; ham: lunch both"
    settings = {"typed_emails": typed, "message": message, "event_model": event_model}
    result = solve("naive-bayes", smoothing=0, **settings)
    assert result.message_log_odds == (log_odds and pytest.approx(log_odds))
    assert result.training_errors == 0
    assert ("no posterior" in TOPIC.sentence(result, Focus())) == (log_odds is None)


def test_a_tie_is_ham():
    result = solve("naive-bayes", typed_emails="spam: a b c; ham: c a b")
    assert result.predict_messages().tolist() == [0, 0]


def test_an_opened_corpus_stays_out_of_a_saved_file(tmp_path):
    messages = [Message("zanzibar quokka", i % 2 == 0) for i in range(8)]
    corpus = Corpus.of("mail", messages, ["quokka", "zanzibar"])
    state = TOPIC.with_data(TOPIC.start("weather"), corpus).changed({"email": 2, "hold_out": 0.5})
    assert state.data is None
    saved = chalk_file.dumps(Session(TOPIC.name, {TOPIC.name: Snapshot(TOPIC.name, state)}))
    assert b"quokka" not in saved
    reopened = chalk_file.loads(saved, PrivateStore(tmp_path)).tabs[TOPIC.name].state
    assert reopened == state and reopened.corpus.is_missing
    with pytest.raises(InputError, match="Locate"):
        TOPIC.result(reopened).compute_fast()
