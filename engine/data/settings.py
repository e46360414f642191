"""The settings that come with a dataset: how it is drawn, and how it is split for testing."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import SEED, Integer, ListOf, Number
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.settings import Settings, setting

from .corpus.bag_of_words import Corpus
from .dataset import Dataset
from .dataset_kind import MAX_FEATURES, MAX_POINTS
from .plane import Plane

POINT = ListOf(Number(), 1, MAX_FEATURES)  # the kind of a probe: one number for each feature


@dataclass(frozen=True)
class _WithDataset(Settings):
    DATA: ClassVar[str] = "points"  # the name of the setting that holds the dataset

    @property
    def dataset(self) -> Dataset:
        data: Dataset = getattr(self, self.DATA)
        return data

    def with_dataset(self, data: Dataset) -> Self:
        changes: dict[str, Any] = {self.DATA: data}
        return replace(self, **changes)


@dataclass(frozen=True)
class DataSettings(_WithDataset):
    """The base of a `State` whose data can have any number of features.

    If the state has a `probe`, it is kept as long as a row of the data, and the slice that is
    drawn passes through it.
    """

    shown: tuple[int, ...] = setting(
        (1, 2),
        ListOf(Integer(1, MAX_FEATURES), 1, 2),
        "Features shown",
        "The features on the picture's axes, numbered from 1. The model uses them all.",
        place="view",
        when=lambda state: state.dataset.d > state.dataset.axis_count,
    )

    @property
    def plane(self) -> Plane:
        """The plane that is drawn. Only the features that are off it depend on the probe."""
        data = self.dataset
        columns = tuple(number - 1 for number in self.shown[: data.axis_count])
        if data.d > len(columns) and (probe := getattr(self, "probe", None)):
            return Plane(data, columns, probe, "the probe")
        return Plane(data, columns, data.typical)

    def with_best_features(self) -> Self:
        return replace(self, shown=tuple(j + 1 for j in self.dataset.best_columns))

    def _with_typical_probe(self) -> Self:
        changes: dict[str, Any] = {"probe": self.dataset.typical}
        return replace(self, **changes) if "probe" in self.declared() else self

    def on_data_loaded(self) -> Self:
        return super().on_data_loaded().with_best_features()._with_typical_probe()

    def validated(self, changed: frozenset[str]) -> Self:
        state = super().validated(changed)
        data = state.dataset
        has_features = f"the data has {counted(data.d, 'feature')}"
        if len(probe := getattr(state, "probe", data.feature_names)) != data.d:
            if "probe" in changed:
                raise InputError(
                    f"The probe has {counted(len(probe), 'number')}, and {has_features}."
                )
            state = state._with_typical_probe()
        shown = state.shown[: data.axis_count]
        if len(set(shown)) == data.axis_count and max(shown) <= data.d:
            return state
        if "shown" in changed:
            wanted = "two different features" if data.axis_count == 2 else "one feature"
            raise InputError(f"Features shown (shown): give {wanted}, where {has_features}.")
        return state.with_best_features()


@dataclass(frozen=True)
class SplitSettings(_WithDataset):
    """The base of a `State` whose model is also scored on examples that it was not fitted to.

    Setting `hold_out` moves examples into the dataset's test part, so the dataset itself is always
    the training set. New data brings its own test part, or none. A corpus stays as it was opened,
    since saved files know it by its fingerprint, and `split_corpus` has the split.
    """

    # The settings that no fit reads, so that changing one does not restart cross-validation.
    NOT_FITTED: ClassVar[tuple[str, ...]] = ("probe", "show", "shown")

    hold_out: float = setting(
        0.0,
        Number(0, 0.9, slider=(0, 0.9)),
        "Share held out",
        "The share of the examples that are kept out of training, as a test set",
        place="view",
        when=lambda state: state.hold_out > 0,
    )
    folds: int = setting(
        1,
        Integer(1, MAX_POINTS, slider=(1, 20)),
        "Folds k",
        "The number of folds for cross-validation on the training set. 1 switches it off.",
        place="view",
        when=lambda state: state.folds > 1,
    )
    split_seed: int = setting(
        0,
        SEED,
        "Seed of the split",
        "The same seed holds out the same examples, and makes the same folds",
        place="view",
        when=lambda state: state.hold_out > 0 or state.folds > 1,
    )

    @property
    def corpus_in_use(self) -> Corpus | None:
        """A topic that takes a corpus overrides this. While it is not None, `dataset` is unused."""
        return None

    def with_corpus(self, corpus: Corpus) -> Self:
        """With this corpus in use, split just as it is."""
        changes: dict[str, Any] = {"corpus": corpus}
        return replace(self, hold_out=0.0, **changes)

    @property
    def split_corpus(self) -> Corpus | None:
        """The corpus to train and test on. Any hold-out takes the place of its own split."""
        corpus = self.corpus_in_use
        if corpus is None or corpus.is_missing or not self.hold_out:
            return corpus
        return corpus.held_out(self.hold_out, self.split_seed)

    @property
    def has_test_set(self) -> bool:
        corpus = self.corpus_in_use
        return (
            self.dataset.test is not None
            if corpus is None
            else bool(self.hold_out or corpus.test_count)
        )

    def on_data_loaded(self) -> Self:
        state = super().on_data_loaded()
        return state if state.corpus_in_use is None else replace(state, hold_out=0.0)

    def validated(self, changed: frozenset[str]) -> Self:
        state = super().validated(changed)
        if state.corpus_in_use is not None:
            return state
        data = state.dataset
        share, seed, _ = data.hold_out or (0.0, state.split_seed, ())
        wanted = (
            state.hold_out if "hold_out" in changed else share,
            state.split_seed if "split_seed" in changed else seed,
        )
        if wanted != (share, seed) and (share or wanted[0]):
            if data.test is not None and data.hold_out is None:
                raise InputError(
                    "The data has a test set of its own: remove it to hold out another."
                )
            state = state.with_dataset(data.held_out(*wanted))
        return replace(state, hold_out=wanted[0], split_seed=wanted[1])


@dataclass(frozen=True)
class ValidationSettings(SplitSettings, DataSettings):
    """The base of a `State` whose data is both drawn on a plane and split for testing."""
