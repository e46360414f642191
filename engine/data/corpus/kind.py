"""The kind of a setting that holds a corpus. Its JSON form has counts, and no text or path.

`counts` is the base64 of the zlib of three runs of little-endian 32-bit integers: how many
different words each message has, then which they are, then how often each occurs. Only a synthetic
corpus has `texts`, packed likewise with a NUL between them, so that it outlives its generator.
"""

import base64
import re
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import frozen
from mlchalk.engine.core.data_kind import Columns, DataKind
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.kinds import SEED, Integer, ListOf, Text
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.tables import Row, Rows, Table

from .bag_of_words import MAX_MESSAGES, MAX_WORDS, Corpus, Counts, Message, require_both_classes
from .synthetic import synthetic

_MAX_ENTRIES = 64 * 2**20  # more than the largest corpus that can be opened has
_MAX_TEXT = 4 * 2**20  # bytes, of synthetic texts
_TEXT = Text(10_000)


class CorpusKind(DataKind[Corpus]):
    holds_messages = True

    def describe(self) -> str:
        return "messages opened from a file, or a whole number, which seeds synthetic ones"

    def text(self, value: Corpus) -> str:
        if value.is_missing:
            return f"{value.name}: not on this computer"
        sizes = (
            f"{value.name}: {value.train_count:,} to train on, {value.test_count:,} to test, "
            f"{counted(len(value.words), 'word')}"
        )
        return "; ".join([sizes, *value.notes])

    def load(self, path: Path, columns: Columns) -> Corpus:
        from .reader import read_corpus

        corpus = read_corpus(path, columns)
        self.dump(corpus)  # here, where there is time, so that saving finds it ready
        return corpus

    def relinked(self, value: Corpus, path: Path) -> Corpus:
        found = self.load(path, value.columns)
        if found != value:
            raise InputError(
                f"{found.name} does not hold the same messages as {value.name}, which this work "
                "was saved with. Choose another, or open it as new data."
            )
        return found

    def table(self, value: Corpus) -> Table:
        """Each message as its bag of words written out, which can be opened again as a table."""
        value.require_present()

        def row(i: int) -> Row:
            bag = " ".join(value.words[j] for j in np.repeat(*value.bag(i)))
            part = "train" if i < value.train_count else "test"
            return part, "spam" if value.is_spam[i] else "ham", bag

        return Table("Data", ("set", "label", "words"), Rows(len(value), row), given=True)

    def dump(self, value: Corpus) -> dict[str, Any]:
        if value.is_missing:
            return {
                "withheld": value.fingerprint,
                "name": value.name,
                "columns": value.columns.saved(),
            }
        if "saved" not in value.derived:
            value.derived["saved"] = {
                "name": value.name,
                "fingerprint": value.fingerprint,
                "seed": value.seed,
                "notes": list(value.notes),
                "columns": value.columns.saved(),
                "words": list(value.words),
                "lowered": value.lowered,
                "train_count": value.train_count,
                "labels": "".join(np.where(value.is_spam, "1", "0")),
                "counts": _packed(np.concatenate(value.counts, dtype="<i4").tobytes()),
            }
            if value.seed is not None and value.has_texts:
                texts = "\0".join(message.text for message in value.messages)
                value.derived["saved"]["texts"] = _packed(texts.encode())
        return dict(value.derived["saved"])

    def parse(self, raw: Any) -> Corpus:
        if isinstance(raw, Corpus):
            return raw
        if not isinstance(raw, dict):
            if not re.fullmatch(r"[0-9]{1,9}", str(raw)):
                raise self.refuse(raw)
            return synthetic(int(raw))
        try:
            if "withheld" in raw:
                return Corpus.missing(
                    _TEXT.parse(raw["name"]),
                    _fingerprint(raw["withheld"]),
                    _columns(raw["columns"]),
                )
            corpus = _from_json(raw)
            if "texts" in raw:
                corpus = _with_texts(corpus, raw["texts"])
        except KeyError as error:
            raise InputError(f"it is damaged: {quoted(error.args[0])} is missing.") from error
        except (ValueError, TypeError, zlib.error) as error:
            raise InputError(f"it is damaged: {str(error).rstrip('.')}.") from error
        corpus.derived["saved"] = raw
        return corpus


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise InputError(fault)


def _fingerprint(saved: str) -> str:
    _require(re.fullmatch("[0-9a-f]{64}", saved), "the fingerprint is not one")
    return saved


def _columns(columns: dict[str, Any]) -> Columns:
    label, positive = (
        None if columns[key] is None else _TEXT.parse(columns[key]) for key in ("label", "positive")
    )
    features, header = ListOf(_TEXT, 0, 1000).parse(columns["features"]), columns.get("header")
    return Columns(features, label, positive, header if isinstance(header, bool) else None)


def _from_json(saved: dict[str, Any]) -> Corpus:
    labels, words = saved["labels"], saved["words"]
    _require(re.fullmatch(f"[01]{{2,{MAX_MESSAGES}}}", labels), "the labels are not 0s and 1s")
    _require(isinstance(words, list) and 0 < len(words) <= MAX_WORDS, "there is no dictionary")
    is_word_list = " ".join(words).encode().decode().split() == words
    _require(is_word_list and len(set(words)) == len(words), "a word is blank or repeated")
    _require(isinstance(saved["lowered"], bool), "“lowered” is not true or false")
    is_spam = frozen([label == "1" for label in labels], bool)
    train_count = Integer(2, len(labels)).parse(saved["train_count"])
    require_both_classes("it", is_spam[:train_count].tolist())
    return Corpus(
        _TEXT.parse(saved["name"]),
        tuple(words),
        _unpacked(saved["counts"], len(labels), len(words)),
        is_spam,
        train_count,
        _fingerprint(saved["fingerprint"]),
        saved["lowered"],
        ListOf(_TEXT, 0, 100).parse(saved["notes"]),
        _columns(saved["columns"]),
        None if saved["seed"] is None else SEED.parse(saved["seed"]),
    )


def _with_texts(corpus: Corpus, packed: str) -> Corpus:
    data = zlib.decompressobj().decompress(base64.b64decode(packed, validate=True), _MAX_TEXT)
    texts, fault = data.decode().split("\0"), "the texts do not fit the word counts"
    _require(len(texts) == len(corpus), fault)
    messages = tuple(
        Message(text, bool(corpus.is_spam[i]), i >= corpus.train_count)
        for i, text in enumerate(texts)
    )
    _require(Corpus.of("it", messages, corpus.words, lowered=corpus.lowered) == corpus, fault)
    return replace(corpus, messages=messages)


def _packed(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


def _unpacked(packed: str, messages: int, words: int) -> Counts:
    fault, stream = "the word counts do not fit the messages", zlib.decompressobj()
    head = stream.decompress(base64.b64decode(packed, validate=True), 4 * messages)
    lengths = np.frombuffer(head, "<i4")
    entries = int(lengths.sum(dtype=np.int64))
    _require(len(lengths) == messages and lengths.min() >= 0 and entries <= _MAX_ENTRIES, fault)
    rest = np.frombuffer(stream.decompress(stream.unconsumed_tail, 8 * entries + 1), "<i4")
    _require(stream.eof and len(rest) == 2 * entries, fault)
    columns, values = rest[:entries], rest[entries:]
    _require(((columns >= 0) & (columns < words) & (values > 0)).all(), fault)
    cells = np.repeat(np.arange(messages) * words, lengths) + columns
    _require((np.diff(cells) > 0).all(), fault)
    return Counts(lengths, columns, values)
