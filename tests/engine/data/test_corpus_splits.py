"""The shared hold-out and cross-validation, on a corpus."""

from dataclasses import dataclass

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import MultinomialNB

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.corpus.bag_of_words import Corpus
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.data.corpus.synthetic import BUILT_IN_SEED, synthetic
from mlchalk.engine.data.corpus.typed import typed_corpus
from mlchalk.engine.data.settings import SplitSettings
from mlchalk.engine.data.splits import fold_numbers
from mlchalk.engine.numerics.validation import Classifier

EMAILS = synthetic(BUILT_IN_SEED)


@dataclass(frozen=True)
class State(SplitSettings):
    corpus: Corpus = setting(EMAILS, CorpusKind(), "Emails", "The labelled messages")

    @property
    def corpus_in_use(self):
        return self.corpus


class Result(Classifier[State]):
    def predict_messages(self):
        corpus = self.state.split_corpus
        X, n = corpus.matrix(), corpus.train_count
        return MultinomialNB().fit(X[:n], corpus.target[:n]).predict(X)


def test_a_hold_out_is_drawn_from_all_the_messages_and_leaves_the_setting_alone():
    state = State().changed({"hold_out": 0.25, "split_seed": 3})
    split = state.split_corpus
    assert state.corpus is EMAILS and split != EMAILS
    assert (split.train_count, split.test_count) == (705, 235)
    assert split.is_spam[705:].mean() == pytest.approx(EMAILS.is_spam.mean(), abs=0.005)
    assert sorted(split.texts()) == sorted(EMAILS.texts())
    recounted = Corpus.of("", split.messages, split.words)
    assert (recounted.matrix() != split.matrix()).nnz == 0
    assert recounted.is_spam.tolist() == split.is_spam.tolist()
    assert Result(state).test_confusion.sum() == 235
    assert state.on_data_loaded().split_corpus is EMAILS


def test_cross_validation_uses_only_the_training_messages():
    training = EMAILS.resplit(np.arange(EMAILS.train_count), np.arange(0))
    folds = PredefinedSplit(fold_numbers(training, 4, 0))
    expected = cross_val_predict(MultinomialNB(), training.matrix(), training.target, cv=folds)
    result = Result(State().changed({"folds": 4})).compute_all()
    assert result.cv_errors == (expected != training.target).sum()
    assert "Test confusion matrix" in [table.title for table in result.common_tables()]


def test_a_split_that_loses_a_class_says_so():
    state = State(corpus=typed_corpus("spam: a; ham: b; ham: c; ham: d"))
    assert "no spam" in Result(state.changed({"folds": 2})).compute_all().error_summary()
    with pytest.raises(InputError, match="cannot make 9 folds"):
        Result(state.changed({"folds": 9})).compute_all()
