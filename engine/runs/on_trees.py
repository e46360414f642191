"""What programs for trees and ensembles share: slips carried forward, and predicted classes."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Slip

from .findings import Finding, right
from .on_examples import PREDICTIONS, OnExamples
from .program import R
from .run import Role
from .stored import Stored


class OnTrees(OnExamples[R]):
    made: tuple[Slip, ...] = ()  # the slips that earlier stages have been blamed for

    def theirs(self, *slips: Slip) -> R:
        """A slip that is already known is taken as made, so that it is blamed only once."""
        return super().theirs(*dict.fromkeys((*self.made, *slips)))

    def named(self, role: Role, fits: Callable[[tuple[int, ...]], bool]) -> Stored | None:
        """Take the first whole array that has a usual name for the role, and a shape that fits."""
        for stored in self.run.candidates(role):
            is_whole = "[" not in stored.name or role.name in self.run.chosen
            if is_whole and self.run.is_named(role, stored) and fits(stored.shape):
                self.run.take(role, stored)
                return stored
        return None

    def unless_for_test(self, stored: Stored, found: Finding) -> Finding:
        """The finding on training predictions, with no blame if they may be for the test set."""
        data = self.state.points
        is_clear = "train" in stored.name.lower() or PREDICTIONS.name in self.run.chosen
        if found.status != "wrong" or found.cause or is_clear or len(data) != len(data.test or ()):
            return found
        return Finding("unsure", f"If {stored.name} is for the training set: {found.text}")

    def as_classes(self, values: Array, like: Array | None = None) -> Array | None:
        """The class indices that these values stand for, or None if they are not classes.

        They are coded as the run's labels are, or else from 0, from 1 or as ±1. Where more than one
        coding fits, the one that agrees best with `like` is taken.
        """
        k = self.state.points.k
        codings = [np.arange(k), np.arange(k) + 1, *([np.array([-1, 1])] if k == 2 else [])]
        if self.found_labels:
            first_of_each = np.unique(self.found_labels.y, return_index=True)[1]
            own = self.found_labels.stored.values[first_of_each]
            codings = [own] if len(own) == k and np.isin(values, own).all() else codings
        read = [
            (values[..., None] == c).argmax(axis=-1) for c in codings if np.isin(values, c).all()
        ]
        return max(read, key=lambda each: (each == like).sum(), default=None)

    def judge_classes(
        self,
        stored: Stored,
        wanted: Array,
        is_settled: Array,
        causes: Callable[[], Mapping[str, Any]] = dict,
    ) -> Finding:
        """Compare predicted classes (m,). One that is not settled depends on how a tie is decided.

        causes: gives the classes that each known slip would predict, by its advice.
        """
        classes, names = self.as_classes(stored.values, wanted), self.state.points.classes
        if classes is None:
            return Finding("unsure", f"{stored.name} does not hold classes, so it was not judged.")
        differs = classes != wanted
        if not differs.any():
            return right(f"All {len(wanted):,} match.")
        if not (differs & is_settled).any():
            text = f"{differs.sum():,} of the {len(wanted):,} differ from ours, each after a tie."
            return Finding("unsure", f"{text} Another rule for ties can do that, and so can a bug.")
        i = int((differs & is_settled).argmax())
        text = (
            f"{differs.sum():,} of the {len(wanted):,} differ. You give your point {i + 1:,} the "
            f"class {names[classes[i]]}, and it should get {names[wanted[i]]}."
        )
        found = (advice for advice, other in causes().items() if np.array_equal(other, classes))
        return Finding("wrong", text, next(found, ""))
