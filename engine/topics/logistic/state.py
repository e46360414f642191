"""The settings: the emails or the points, the gradient descent, and which picture to show."""

from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Integer, ListOf, Number, Switch, Text
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.corpus.bag_of_words import Corpus
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.data.corpus.synthetic import BUILT_IN_SEED, synthetic
from mlchalk.engine.data.corpus.typed import typed_corpus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import MAX_FEATURES, DatasetKind
from mlchalk.engine.data.settings import POINT, ValidationSettings

from .polynomial import feature_count

COURSE_ETAS = (0.001, 0.01, 0.05, 0.1, 0.5)
COURSE_LAMS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)
MAX_PINS = 4
MAX_MESSAGE_LENGTH = 100_000
VIEWS = {
    "training": "Training, step by step",
    "step-sizes": "The five step sizes",
    "shrinkage": "‖w‖ against λ",
    "test-loss": "Test loss against λ",
    "update": "One update",
    "words": "The commonest words",
    "inspector": "Email inspector",
}
NUMBER_VIEWS = {
    "surface": "The loss surface",
    "five-steps": "Five step sizes",
    "weights": "The weights",
    "penalty": "The optimum against λ",
    "update": "One update",
}
_NO_POINTS = Dataset.of([], [])


def has_numbers(state: "State") -> bool:
    return state.points is not None


def has_emails(state: "State") -> bool:
    return state.points is None


def has_curves(state: "State") -> bool:
    return state.picture in ("training", "step-sizes", "surface", "five-steps", "weights")


def shows_etas(state: "State") -> bool:
    if state.picture == "training":
        return state.course_curves
    return state.picture in ("step-sizes", "five-steps")


def shows_surface(state: "State") -> bool:
    return state.picture == "surface"


def shows_lams(state: "State") -> bool:
    return state.picture in ("shrinkage", "test-loss")


def is_inspecting(state: "State") -> bool:
    return state.picture == "inspector"


@dataclass(frozen=True)
class State(ValidationSettings):
    NOT_FITTED = (
        *ValidationSettings.NOT_FITTED,
        *("plots", "log_axis", "course_curves", "test_curve", "pins"),
        *("email", "message", "quotes_corpus", "own_words"),
    )

    corpus: Corpus = setting(
        synthetic(BUILT_IN_SEED),
        CorpusKind(),
        "Emails",
        "The labelled messages, their split and their dictionary",
        place="view",
        when=lambda state: has_emails(state) and not state.typed_emails.strip(),
        keep=True,
    )
    points: Dataset | None = setting(
        None,
        DatasetKind("classes", any_features=True),
        "Points",
        "A table of numbers to train on, in place of the emails",
        place="view",
        when=has_numbers,
    )
    show: str = setting("training", Choice(VIEWS), "Show", "Which picture to show", when=has_emails)
    plots: str = setting(
        "surface", Choice(NUMBER_VIEWS), "Show", "What to show with the points", when=has_numbers
    )
    eta: float = setting(
        0.01,
        Number(0, 1e6, slider=(1e-4, 10), log=True, above=True),
        "Step size η",
        "Each update moves w and b by η times the gradient. Below the mark, the loss cannot rise",
    )
    lam: float = setting(
        0.0, Number(0, 1e6, slider=(0, 1)), "Penalty λ", "Regularisation: adds λ‖w‖² to the loss"
    )
    iterations: int = setting(
        50, Integer(0, 10_000, slider=(1, 100)), "Updates", "How many steps of descent to take"
    )
    degree: int = setting(
        1,
        Integer(1, 10, slider=(1, 8)),
        "Degree",
        "The features are all products of up to this many columns, such as x₁, x₂, x₁², x₁x₂, x₂²",
        when=has_numbers,
    )
    probe: tuple[float, ...] = setting(
        (0.0, 0.0), POINT, "Probe", "A point to classify", place="more", when=has_numbers
    )
    log_axis: bool = setting(
        True, Switch(), "Log axis", "Draw the loss on a log scale", place="view", when=has_curves
    )
    course_curves: bool = setting(
        True,
        Switch(),
        "Five step sizes",
        "Draw the course's five step sizes as well, at the same λ",
        place="view",
        when=lambda state: has_emails(state) and has_curves(state),
    )
    test_curve: bool = setting(
        False,
        Switch(),
        "Test loss",
        "Draw this run's cross-entropy on the test set, without the penalty",
        place="view",
        when=has_curves,
    )
    pins: tuple[Pair, ...] = setting(
        (),
        ListOf(ListOf(Number(0, 1e6), 2, 2), 0, MAX_PINS),
        "Pinned (η, λ)",
        "Runs that stay on the plot for comparison",
        place="view",
        when=lambda state: has_curves(state) and bool(state.pins),
    )
    email: int = setting(
        0,
        Integer(0, 10**6),
        "Email",
        "The number of the email to inspect, training ones first; 0 is the typed message",
        place="view",
        when=is_inspecting,
    )
    message: str = setting(
        "hello, please click here for your free prize. save money online with more free software "
        "at special prices. this offer will expire before the meeting.",
        Text(MAX_MESSAGE_LENGTH),
        "Message",
        "A message of your own to inspect",
        place="view",
        when=lambda state: is_inspecting(state) and not state.email,
    )
    quotes_corpus: bool = setting(
        False,
        Switch(),
        "Private message",
        "The message began as an opened email, so it stays out of saved files as the corpus does",
        place="view",
        when=lambda state: False,
    )
    own_words: str = setting(
        "",
        Text(2000),
        "Count over",
        "A small dictionary of your own, such as “free, offer, lunch”: the inspector also gives "
        "the message's bag of words over them, in this order. The model does not use it",
        place="more",
        when=is_inspecting,
    )
    typed_emails: str = setting(
        "",
        Text(2000, lambda text: text.strip() and typed_corpus(text)),
        "Typed emails",
        "A tiny training set to use instead, such as “spam: free offer; ham: lunch today”",
        place="more",
        when=has_emails,
    )

    @property
    def picture(self) -> str:
        """What is on show, for the sort of data that is in use."""
        return self.plots if has_numbers(self) else self.show

    @property
    def dataset(self) -> Dataset:
        return _NO_POINTS if self.points is None else self.points

    @property
    def source(self) -> Corpus:
        """The emails as given. Typed ones stand in for the opened ones without replacing them."""
        return typed_corpus(self.typed_emails) if self.typed_emails.strip() else self.corpus

    @property
    def corpus_in_use(self) -> Corpus | None:
        return None if has_numbers(self) else self.source

    @property
    def emails(self) -> Corpus:
        """The emails, after any hold-out."""
        split = self.split_corpus
        return self.source if split is None else split

    def with_corpus(self, corpus: Corpus) -> Self:
        return replace(super().with_corpus(corpus), typed_emails="")

    def validated(self, changed: frozenset[str]) -> Self:
        if any(eta == 0 for eta, _ in self.pins):
            raise InputError("Pinned (η, λ) (pins): a step size η must be above 0.")
        return super().validated(changed)._with_valid_email(changed)

    def _with_valid_email(self, changed: frozenset[str]) -> Self:
        count = self.email if self.emails.is_missing else len(self.emails)
        if self.email > count and "email" in changed:
            raise InputError(f"Email (email): give a number from 0 to {count:,}.")
        if "message" in changed and "email" not in changed:
            return replace(self, email=0, quotes_corpus=self._message_quotes_corpus())
        return replace(self, email=0) if self.email > count else self

    def _message_quotes_corpus(self) -> bool:
        """Editing an opened email makes it the message, which is private until it is cleared."""
        was_private = (
            self.emails.is_private and not self.typed_emails if self.email else self.quotes_corpus
        )
        return was_private and len(self.message.strip()) > 1

    def private_settings(self) -> tuple[str, ...]:
        return ("message",) if self.quotes_corpus else ()

    def caveat(self) -> str:
        if has_numbers(self) or self.emails.seed is None:
            return ""
        return "This was checked on synthetic emails. If you used the course's, open them first."

    def on_data_loaded(self) -> Self:
        """A degree that would make too many features of the new points goes back to 1."""
        fits = feature_count(self.dataset.d, self.degree) <= MAX_FEATURES
        state = replace(super().on_data_loaded(), typed_emails="", email=0)
        return state if fits else replace(state, degree=1)

    def pins_with_this_run(self) -> tuple[Pair, ...]:
        """The pins with the current (η, λ) added. If there are too many, the oldest is dropped."""
        return tuple(dict.fromkeys([*self.pins, (self.eta, self.lam)]))[-MAX_PINS:]
