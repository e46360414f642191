"""Labelled messages as bags of words: one row of counts a message, the training ones first."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise, repeat
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import ChoiceError, InputError, quoted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.splits import held_out_rows

MAX_MESSAGES = 60_000
MAX_WORDS = 100_000
_CHUNK_LENGTH = 200_000  # characters whose tokens are held in memory at a time
Tokeniser = Callable[[str], list[str]]
Sparse = Any  # a scipy.sparse.csr_array


def tokens(text: str) -> list[str]:
    """The pieces between whitespace and the three delimiters `.,?`, as written."""
    return text.replace(".", " ").replace(",", " ").replace("?", " ").split()


def lower_tokens(text: str) -> list[str]:
    return tokens(text.lower())


class Counts(NamedTuple):
    """A matrix of word counts without its zeros, row after row."""

    lengths: Array  # how many different words each message has
    columns: Array  # which they are, rising within a message
    values: Array  # how often each occurs


def count_words(texts: Sequence[str], words: Sequence[str], split: Tokeniser = tokens) -> Counts:
    """Each text's bag of words. A token that is not one of `words` is ignored."""
    index, width = {word: j for j, word in enumerate(words)}, max(len(words), 1)
    chunks = []
    ends = np.cumsum([len(text) + 1 for text in texts]) // _CHUNK_LENGTH
    starts = [0, *(np.flatnonzero(np.diff(ends)) + 1).tolist(), len(texts)]
    for start, end in pairwise(starts):
        checkpoint(start / max(len(texts), 1))
        pieces = [split(text) for text in texts[start:end]]
        j = np.fromiter(map(index.get, chain.from_iterable(pieces), repeat(-1)), np.int64)
        i = np.repeat(np.arange(len(pieces)), list(map(len, pieces)))
        cells, values = np.unique((i * width + j)[j >= 0], return_counts=True)
        lengths = np.bincount(cells // width, minlength=len(pieces))
        chunks.append([frozen(each, np.int32) for each in (lengths, cells % width, values)])
    return Counts(*map(np.concatenate, zip(*chunks, strict=True)))


class Message(NamedTuple):
    text: str
    is_spam: bool
    is_test: bool = False
    name: str = ""  # of its file or its row


@dataclass(frozen=True, eq=False)
class Corpus:
    """Two corpora are equal if they give the same numbers, whether or not they have their texts.

    One that was withheld from a saved file, and is not on this computer, has no messages at all.
    It is equal to the corpus that it stands for.
    """

    classes: ClassVar[tuple[str, ...]] = ("ham", "spam")

    name: str
    words: tuple[str, ...]
    counts: Counts
    is_spam: Array
    train_count: int
    fingerprint: str  # of the texts, labels, split and dictionary
    lowered: bool = False  # tokens are lower-cased before they are looked up
    notes: tuple[str, ...] = ()  # whatever was built, or passed over, on the way in
    columns: Columns = field(default_factory=Columns)  # as chosen from a table
    seed: int | None = None  # of a synthetic corpus
    messages: tuple[Message, ...] = field(default=(), repr=False)  # saved only if synthetic
    derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)  # a cache

    @classmethod
    def of(
        cls, name: str, messages: Iterable[Message], words: Sequence[str], *, lowered: bool = False
    ) -> Self:
        ordered = tuple(sorted(messages, key=lambda message: message.is_test))
        training = [message.is_spam for message in ordered if not message.is_test]
        require_both_classes(name, training)
        digest = hashlib.sha256(" ".join(words).encode(errors="replace"))
        for text, is_spam, is_test, _ in ordered:
            digest.update(f"\0{is_spam:d}{is_test:d}{len(text)}:{text}".encode(errors="replace"))
        counts = count_words([m.text for m in ordered], words, lower_tokens if lowered else tokens)
        labels = frozen([message.is_spam for message in ordered], bool)
        return cls(
            name,
            tuple(words),
            counts,
            labels,
            len(training),
            digest.hexdigest(),
            lowered,
            messages=ordered,
        )

    @classmethod
    def missing(cls, name: str, fingerprint: str, columns: Columns) -> Self:
        """A stand-in for a corpus of which only the fingerprint is known."""
        nothing = frozen([], np.int32)
        counts, is_spam = Counts(nothing, nothing, nothing), frozen([], bool)
        return cls(name, (), counts, is_spam, 0, fingerprint, columns=columns)

    def withheld(self) -> Self:
        return self.missing(self.name, self.fingerprint, self.columns)

    @property
    def is_missing(self) -> bool:
        return not len(self)

    @property
    def is_private(self) -> bool:
        """Every corpus is private but a synthetic one."""
        return self.seed is None

    def require_present(self) -> None:
        if self.is_missing:
            raise ChoiceError(
                f"This work uses the corpus {quoted(self.name)}, which is not in the file or on "
                "this computer. Locate it",
                "--data",
            )

    def __len__(self) -> int:
        return len(self.is_spam)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Corpus) or self.fingerprint != other.fingerprint:
            return False
        if self is other or self.is_missing or other.is_missing:
            return True
        return self._summary == other._summary and all(
            map(np.array_equal, self._arrays, other._arrays)
        )

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    @property
    def _summary(self) -> tuple[object, ...]:
        return self.train_count, self.lowered, self.words

    @property
    def _arrays(self) -> tuple[Array, ...]:
        return self.is_spam, *self.counts

    @property
    def has_texts(self) -> bool:
        return bool(self.messages)

    @property
    def test_count(self) -> int:
        return len(self) - self.train_count

    @property
    def target(self) -> Array:
        """Each message's index (n,) in `classes`."""
        return self.is_spam.astype(int)

    @property
    def tokeniser(self) -> Tokeniser:
        return lower_tokens if self.lowered else tokens

    @cached_property
    def starts(self) -> Array:
        return np.concatenate([[0], np.cumsum(self.counts.lengths)]).astype(np.int32)

    def bag(self, index: int) -> tuple[Array, Array]:
        """Which words a message holds, and how often."""
        within = slice(*self.starts[index : index + 2])
        return self.counts.columns[within], self.counts.values[within]

    def matrix(self) -> Sparse:
        """One row a message, and one column a word."""
        from scipy.sparse import csr_array

        self.require_present()
        _, columns, values = self.counts
        return csr_array((values.astype(float), columns, self.starts), (len(self), len(self.words)))

    def texts(self) -> list[str]:
        if not self.has_texts:
            raise InputError("it needs the messages' texts, and only their word counts are here.")
        return [message.text for message in self.messages]

    @cached_property
    def lengths(self) -> Array:
        """The number of tokens in each message, whether or not they are in the dictionary."""
        return np.array([len(tokens(text)) for text in self.texts()])

    def recounted(self, split: Tokeniser) -> "Corpus":
        """The same messages and dictionary, under another rule for tokens."""
        if split not in self.derived:
            counts = count_words(self.texts(), self.words, split)
            self.derived[split] = replace(self, counts=counts)
        made: Corpus = self.derived[split]
        return made

    def resplit(self, training: Array, test: Array) -> Self:
        """The messages at these indices, to train and to test on. The dictionary stays as it is."""
        require_both_classes(self.name, self.is_spam[training].tolist())
        rows = np.concatenate([training, test]).astype(int)
        lengths = self.counts.lengths[rows]
        shifts = self.starts[rows] - (np.cumsum(lengths) - lengths)
        entries = np.repeat(shifts, lengths) + np.arange(lengths.sum())
        split = f"{self.fingerprint}:{len(training)}:".encode() + rows.tobytes()
        messages = [self.messages[row] for row in rows.tolist()] if self.has_texts else []
        return replace(
            self,
            counts=Counts(lengths, self.counts.columns[entries], self.counts.values[entries]),
            is_spam=frozen(self.is_spam[rows], bool),
            train_count=len(training),
            fingerprint=hashlib.sha256(split).hexdigest(),
            messages=tuple(m._replace(is_test=i >= len(training)) for i, m in enumerate(messages)),
        )

    def held_out(self, share: float, seed: int) -> "Corpus":
        """With this share of all the messages to test on, and the rest to train on."""
        last: tuple[object, Corpus] | None = self.derived.get("held out")
        if last is None or last[0] != (share, seed):
            rows = held_out_rows(self, share, seed)
            made = self.resplit(np.delete(np.arange(len(self)), rows), rows)
            last = self.derived["held out"] = (share, seed), made
        return last[1]


def require_both_classes(name: str, training: Sequence[bool]) -> None:
    if not training:
        raise InputError(f"{name} is empty: it has no messages to train on.")
    if len(set(training)) < 2:
        missing = "ham" if training[0] else "spam"
        raise InputError(f"A class is missing: {name} has no {missing} to train on. Add some.")


def require_few_enough(name: str, count: int) -> None:
    if count > MAX_MESSAGES:
        raise InputError(f"{name} has {count:,} messages: the limit is {MAX_MESSAGES:,}.")
