"""The settings: the emails, the gradient descent, and which picture to show."""

from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Integer, ListOf, Number, Switch, Text
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.corpus.bag_of_words import Corpus
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.data.corpus.synthetic import BUILT_IN_SEED, synthetic
from mlchalk.engine.data.corpus.typed import typed_corpus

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


def has_curves(state: "State") -> bool:
    return state.show in ("training", "step-sizes")


def shows_etas(state: "State") -> bool:
    return state.show == "step-sizes" or (state.show == "training" and state.course_curves)


def shows_lams(state: "State") -> bool:
    return state.show in ("shrinkage", "test-loss")


def is_inspecting(state: "State") -> bool:
    return state.show == "inspector"


@dataclass(frozen=True)
class State(Settings):
    corpus: Corpus = setting(
        synthetic(BUILT_IN_SEED),
        CorpusKind(),
        "Emails",
        "The labelled messages, their split and their dictionary",
        place="view",
        when=lambda state: not state.typed_emails.strip(),
        keep=True,
    )
    show: str = setting("training", Choice(VIEWS), "Show", "Which picture to show")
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
    log_axis: bool = setting(
        True, Switch(), "Log axis", "Draw the loss on a log scale", place="view", when=has_curves
    )
    course_curves: bool = setting(
        True,
        Switch(),
        "Five step sizes",
        "Draw the course's five step sizes as well, at the same λ",
        place="view",
        when=has_curves,
    )
    test_curve: bool = setting(
        False,
        Switch(),
        "Test loss",
        "Draw this run's cross-entropy on the test emails, without the penalty",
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
    )

    @property
    def emails(self) -> Corpus:
        """The corpus in use. Typed emails stand in for the opened ones without replacing them."""
        return typed_corpus(self.typed_emails) if self.typed_emails.strip() else self.corpus

    def validated(self, changed: frozenset[str]) -> Self:
        if any(eta == 0 for eta, _ in self.pins):
            raise InputError("Pinned (η, λ) (pins): a step size η must be above 0.")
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
        if self.emails.seed is None:
            return ""
        return "This was checked on synthetic emails. If you used the course's, open them first."

    def on_data_loaded(self) -> Self:
        return replace(self, typed_emails="", email=0)

    def pins_with_this_run(self) -> tuple[Pair, ...]:
        """The pins with the current (η, λ) added. If there are too many, the oldest is dropped."""
        return tuple(dict.fromkeys([*self.pins, (self.eta, self.lam)]))[-MAX_PINS:]
