"""The settings, which put Naive Bayes in one of three forms.

binary: the homework's table. Loading two-valued data, or changing its smoothing, writes the
    estimates into the table, where they can be edited.
categorical: any other data, or a table in `probabilities`.
text: a corpus, or typed emails.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Exact, Integer, ListOf, Switch, Text
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.corpus.bag_of_words import MAX_MESSAGES, Corpus
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.data.corpus.typed import typed_corpus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.settings import SplitSettings

from .inputs.binary_rows import estimate_table
from .inputs.data_kind import CategoriesKind, require_every_class
from .inputs.distribution import MAX_COPIES, MAX_FEATURES, Distribution
from .inputs.probabilities import PROBABILITY, Probabilities, ProbabilitiesKind
from .inputs.query import QueryKind, query_codes

COPIES = Integer(0, MAX_COPIES, slider=(0, MAX_COPIES))
MAX_MESSAGE_LENGTH = 100_000
_VIEWS = {
    "both": "Predictions and evidence",
    "predictions": "More predictions",
    "plots": "Evidence and weights",
}
_EVENT_MODELS = {"multinomial": "Multinomial: counts", "bernoulli": "Bernoulli: present or not"}
_COLUMN = ListOf(PROBABILITY, 1, MAX_FEATURES)
_BINARY_TABLE = ("prior", "given_one", "given_zero", "copies")
_NO_ROWS = Dataset.of([], [])


class Outline(NamedTuple):
    """The names in a many-valued table."""

    classes: tuple[str, ...]
    names: tuple[str, ...]
    values: tuple[tuple[str, ...], ...]


def is_binary(state: "State") -> bool:
    return state.form == "binary"


def is_categorical(state: "State") -> bool:
    return state.form == "categorical"


def is_text(state: "State") -> bool:
    return state.form == "text"


@dataclass(frozen=True)
class State(SplitSettings):
    DATA = "data"
    NOT_FITTED = ("show", "complement", "query", "email", "message")

    prior: Fraction = setting(
        Fraction(1, 2),
        PROBABILITY,
        "P(Y = 1)",
        "The prior probability of class 1",
        place="view",
        when=is_binary,
    )
    given_one: tuple[Fraction, ...] = setting(
        (Fraction(4, 5), Fraction(1, 2)),
        _COLUMN,
        "P(Xᵢ = 1 | Y = 1)",
        "The probability that each feature is 1 in class 1",
        place="view",
        when=is_binary,
    )
    given_zero: tuple[Fraction, ...] = setting(
        (Fraction(3, 10), Fraction(1, 10)),
        _COLUMN,
        "P(Xᵢ = 1 | Y = 0)",
        "The probability that each feature is 1 in class 0",
        place="view",
        when=is_binary,
    )
    copies: tuple[int, ...] = setting(
        (0, 0),
        ListOf(COPIES, 1, MAX_FEATURES),
        "Extra copies",
        "How many exact copies of each feature the classifiers also see",
        place="view",
        when=is_binary,
    )
    copied: int = setting(
        2,
        Integer(1, MAX_FEATURES),
        "Feature plotted",
        "The feature whose copies the error is plotted against, numbered from 1",
        place="view",
        when=is_binary,
    )
    data: Dataset | None = setting(
        None,
        CategoriesKind(),
        "Data",
        "The rows from which the table is estimated",
        place="view",
        when=lambda state: is_binary(state) or state.data is not None,
    )
    corpus: Corpus | None = setting(
        None,
        CorpusKind(),
        "Emails",
        "The labelled messages, their split and their dictionary",
        place="view",
        when=lambda state: state.corpus is not None and not state.typed_emails.strip(),
    )
    probabilities: Probabilities | None = setting(
        None,
        ProbabilitiesKind(),
        "Table",
        "A typed table with any number of values and classes, in place of the two-valued one",
        place="view",
        when=lambda state: state.probabilities is not None,
    )
    query: tuple[str, ...] = setting(
        (),
        QueryKind(),
        "Example x",
        "The values of the example that is worked through. With none, it is the first",
        place="view",
        when=is_categorical,
    )
    event_model: str = setting(
        "multinomial",
        Choice(_EVENT_MODELS),
        "Event model",
        "Whether a message is a sequence of tokens, or a yes or no for each word of the dictionary",
        when=is_text,
    )
    email: int = setting(
        0,
        Integer(0, MAX_MESSAGES),
        "Email",
        "The number of the email to work through, training ones first; 0 is the typed message",
        place="view",
        when=is_text,
    )
    message: str = setting(
        "free offer for the project team. click now, and get a free review of your report before "
        "the meeting.",
        Text(MAX_MESSAGE_LENGTH),
        "Message",
        "A message of your own to work through",
        place="view",
        when=lambda state: is_text(state) and not state.email,
    )
    show: str = setting(
        "both", Choice(_VIEWS), "Show", "Which tables and plots are shown", when=is_binary
    )
    smoothing: Fraction = setting(
        Fraction(1),
        Exact(0, 10**6, slider=(0, 10)),
        "Smoothing α",
        "Laplace smoothing: added to the count of each value of each feature, in each class",
        when=lambda state: state.data is not None or is_text(state),
    )
    complement: bool = setting(
        False,
        Switch(),
        "Type class 0 as P(Xᵢ = 0 | Y = 0)",
        "Show and type the complement of P(Xᵢ = 1 | Y = 0), as the homework gives it",
        when=is_binary,
    )
    typed_emails: str = setting(
        "",
        Text(2000, lambda text: text.strip() and typed_corpus(text)),
        "Typed emails",
        "A tiny training set to use instead, such as “spam: free offer; ham: lunch today”",
        place="more",
        when=is_text,
    )

    @property
    def form(self) -> Literal["binary", "categorical", "text"]:
        if self.corpus_in_use is not None:
            return "text"
        if (data := self.data) is None:
            return "binary" if self.probabilities is None else "categorical"
        is_small = data.k == 2 and data.d <= MAX_FEATURES
        return "binary" if is_small and {*map(len, data.categories)} == {2} else "categorical"

    @property
    def table(self) -> Distribution:
        return Distribution(self.prior, self.given_one, self.given_zero)

    @property
    def outline(self) -> Outline:
        if self.probabilities is None:
            return Outline(
                self.dataset.classes, self.dataset.feature_names, self.dataset.categories
            )
        names, values, _ = zip(*self.probabilities.features, strict=True)
        return Outline(self.probabilities.classes, names, values)

    @property
    def query_codes(self) -> list[int]:
        """The index of each of the query's values, or −1 where it is unknown."""
        _, names, values = self.outline
        if self.query:
            return query_codes(self.query, names, values)
        return [*map(int, np.fmax(self.data.X[0], -1))] if self.data else [0] * len(names)

    @property
    def dataset(self) -> Dataset:
        return _NO_ROWS if self.data is None else self.data

    @property
    def corpus_in_use(self) -> Corpus | None:
        """Typed emails stand in for the opened ones without replacing them."""
        return typed_corpus(self.typed_emails) if self.typed_emails.strip() else self.corpus

    def with_corpus(self, corpus: Corpus) -> Self:
        return replace(super().with_corpus(corpus), typed_emails="")

    def with_dataset(self, data: Dataset) -> Self:
        if self.data is None:
            raise InputError("A typed table has no examples to hold out: open some data first.")
        require_every_class(data)
        return replace(self, data=data)._estimated()

    def _estimated(self) -> Self:
        if self.data is None or not is_binary(self):
            return self
        prior, given_one, given_zero = estimate_table(self.data, self.smoothing)
        return replace(self, prior=prior, given_one=given_one, given_zero=given_zero)

    def validated(self, changed: frozenset[str]) -> Self:
        state = self._with_one_source(changed)
        if changed & {"data", "smoothing"}:
            typed = {name: getattr(self, name) for name in changed.intersection(_BINARY_TABLE)}
            state = replace(state._estimated(), **typed)
        state = super(State, state).validated(changed)
        if is_binary(state):
            has_rows = state.data is not None or "folds" in changed
            state = replace(state, query=(), email=0, folds=state.folds if has_rows else 1)
            return state._with_copies_fitted(changed)
        state = state._without_binary_table(changed)
        return (
            state._with_email_fitted(changed)
            if is_text(state)
            else state._with_query_fitted(changed)
        )

    def _with_one_source(self, changed: frozenset[str]) -> Self:
        """Whichever of the emails, the data and the many-valued table is given ends the others."""
        cleared: dict[str, Any] = {}
        if changed & {"corpus", "typed_emails"} and is_text(self):
            cleared = {"data": None, "probabilities": None}
        elif "data" in changed and self.data is not None:
            cleared = {"corpus": None, "typed_emails": "", "probabilities": None}
        elif "probabilities" in changed and self.probabilities is not None:
            cleared = {"corpus": None, "typed_emails": "", "data": None, "folds": 1}
        return replace(self, **cleared)

    def _without_binary_table(self, changed: frozenset[str]) -> Self:
        usual = {name: getattr(State, name) for name in (*_BINARY_TABLE, "copied")}
        for name in sorted(changed.intersection(_BINARY_TABLE)):
            value = getattr(self, name)
            if any(value) if name == "copies" else value != usual[name]:
                raise InputError(
                    f"{name} belongs to a table of two classes and up to {MAX_FEATURES} two-valued "
                    "features, and this is not one."
                )
        return replace(self, **usual)

    def _with_email_fitted(self, changed: frozenset[str]) -> Self:
        corpus, email = self.corpus_in_use, self.email
        assert corpus is not None
        is_past_the_end = email > len(corpus) and not corpus.is_missing
        if is_past_the_end and "email" in changed:
            raise InputError(f"Email (email): give a number from 0 to {len(corpus):,}.")
        if is_past_the_end or ("message" in changed and "email" not in changed):
            email = 0
        return replace(self, email=email, query=())

    def _with_query_fitted(self, changed: frozenset[str]) -> Self:
        try:
            if self.query and changed & {"query", "data", "probabilities"}:
                query_codes(self.query, *self.outline[1:])
        except InputError as error:
            if "query" in changed:
                raise InputError(f"Example x (query): {error}") from error
            return replace(self, query=())
        return self

    def _with_copies_fitted(self, changed: frozenset[str]) -> Self:
        features = len(self.given_one)
        self._require_length("given_zero", len(self.given_zero))
        if self.data:
            self._require_length("the data", self.data.d)
        if "copies" in changed:
            self._require_length("copies", len(self.copies))
        if "copied" in changed and self.copied > features:
            raise InputError(
                f"There is no feature {self.copied}: give copied from 1 to {features}."
            )
        copies = (self.copies + (0,) * features)[:features]
        return replace(self, copies=copies, copied=min(self.copied, features))

    def _require_length(self, name: str, length: int) -> None:
        if length != len(self.given_one):
            raise InputError(
                f"The lengths differ: given_one has {counted(len(self.given_one), 'feature')} and "
                f"{name} has {length}. Give each list one entry for every feature."
            )

    def caveat(self) -> str:
        if self.corpus_in_use is None or self.corpus_in_use.seed is None:
            return ""
        return "This was checked on synthetic emails. If you used your course's, open them first."

    def on_data_loaded(self) -> Self:
        state = replace(self, copies=(0,) * len(self.copies), copied=1, complement=False)
        state = replace(state, probabilities=None, typed_emails="", query=(), email=0)
        return super(State, state.validated(frozenset())).on_data_loaded()
