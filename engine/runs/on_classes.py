"""What programs for generative classifiers share: priors, and a score for each of k classes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show

from .examples import Examples
from .find_features import FEATURES
from .findings import Finding, absent, right
from .on_examples import PREDICTIONS, OnExamples
from .program import R
from .rows import UNPAIRED, Sparse, sparse
from .run import Role
from .stored import Stored

_NAMED = PREDICTIONS._replace(
    usual_names=r"(y|train|test|class)*(log)?(pred(ict(ion|ed))?s?|hat|scores?|proba?s?|"
    r"post(erior)?s?|odds|output)(y|train|test|labels?|class(es)?)*"
)
_CLEAR = 0.05  # with a smaller lead in log-probability, rounding may decide the class


class Rows(NamedTuple):
    """Examples that predictions may have been made for."""

    X: Sparse
    name: str
    is_ordered: bool  # whether they are known to be in the student's order


class OnClasses(OnExamples[R]):
    @cached_property
    def examples(self) -> Examples | None:
        if not self.dataset:
            return None
        test = Examples.of(self.dataset.test).X if self.dataset.test else None
        return replace(Examples.of(self.dataset), held_out=test)

    @property
    def classes(self) -> tuple[str, ...]:
        assert self.examples is not None
        return tuple(self.examples.classes)

    @cached_property
    def class_order(self) -> Array:
        """Our index (k,) of each of their classes, as their arrays list them."""
        return self.label_order

    @property
    def label_order(self) -> Array:
        """Our index (k,) of each of their classes, as their labels number them."""
        k, found = len(self.classes), self.found_labels
        if found is None or k == 2:
            return np.arange(k)
        order = found.y[np.unique(found.stored.values, return_index=True)[1]].astype(int)
        return order if len(order) == k else np.arange(k)

    def offer_stacks(self, shape: tuple[int, ...]) -> None:
        """Offer arrays such as mu0, mu1 and mu2, or a dictionary's, as one with a row for each."""
        groups, squeezed = defaultdict[str, list[Stored]](list), tuple(n for n in shape if n > 1)
        for stored in self.run.arrays:
            if stored.shape == squeezed and stored.is_dense:
                groups[re.sub(r"\..*|_?\d+$", "", stored.name)].append(stored)
        for stem, members in groups.items():
            if len(members) == len(self.classes):
                members.sort(key=lambda each: int(re.sub(r"\D", "", each.name)[-9:] or 0))
                values = np.stack([each.values for each in members])
                self.run.offer(replace(members[0], name=f"{stem}[…]", values=values))

    def judge_priors(self, role: Role, priors: Callable[[R], Any]) -> tuple[Finding, Array]:
        """Judge a vector of priors, or of their logarithms. Return those to go on with too."""
        order, wanted = self.class_order, np.array(priors(self.theirs()), dtype=float)
        self.offer_stacks(())
        vectors = self.run.vectors(role, len(order))
        named = [each for each in vectors if self.run.is_named(role, each)]
        is_log = bool(named) and all((each.values < 0).all() for each in named)
        form: Callable[[Array], Array] = np.log if is_log else np.asarray
        others = {"Their logarithms match.": np.log(wanted[order])}
        if not self.found_labels and named:  # then nothing says how the classes are numbered
            ranks = named[0].values.argsort().argsort()
            others["They match, in another order of the classes."] = form(np.sort(wanted)[ranks])
        found = self.judge_part(
            role,
            lambda result: form(np.array(priors(result), dtype=float)[order]),
            also_right=others,
            is_plausible=lambda p: np.isclose(p.sum(), 1) or np.isclose(np.exp(p).sum(), 1),
        )
        theirs = (np.exp(found.values) if is_log else found.values)[np.argsort(order)]
        is_usable = found.finding.status == "wrong" and ((theirs > 0) & (theirs < 1)).all()
        return found.finding, theirs if is_usable else wanted

    @cached_property
    def scored_rows(self) -> list[Rows]:
        """Their training set, their test set if it was saved, and our test set in their columns."""
        assert self.examples is not None
        made, test = [Rows(self.X, "training", self.matrix is not None)], self.examples.held_out
        for stored in self.run.candidates(FEATURES._replace(name="test features"), sparse=True):
            if "test" in stored.name.lower() and "[" not in stored.name and len(stored.shape) == 2:
                fitting = [
                    X for X in (stored.values, stored.values.T) if X.shape[1] == self.X.shape[1]
                ]
                made += [Rows(sparse(X), "test", True) for X in fitting[:1]]
        if test is not None and len(made) == 1 and UNPAIRED not in self.rows.columns:
            made.append(Rows(test[:, self.rows.columns], "test", False))
        return made

    def judge_class_scores(self, scores: Callable[[R, Sparse], Array | None]) -> Finding:
        """Judge predicted classes, posteriors or scores, for the training set or the test set.

        scores: gives log p(x, y) (m, k) for features (m, d), up to a constant in each row.
        """
        wanted = [scores(self.theirs(), rows.X) for rows in self.scored_rows]
        found: list[tuple[Finding, Stored]] = []
        for stored in self.run.candidates(PREDICTIONS):
            is_named = self.run.is_named(_NAMED, stored)
            is_part = "[" in stored.name and PREDICTIONS.name not in self.run.chosen
            if is_part or (not is_named and stored.is_whole):  # it may be a copy of the labels
                continue
            verdicts = [
                self._judge_rows(stored, rows, ell, scores, is_named=is_named)
                for rows, ell in zip(self.scored_rows, wanted, strict=True)
                if ell is not None and self._may_be_for(stored, rows)
            ]
            if kindest := min(filter(None, verdicts), key=_severity, default=None):
                found.append((kindest, stored))
        if not found:
            return absent("predictions that can be judged")
        finding, stored = max(found, key=lambda pair: _severity(pair[0]))
        self.run.take(PREDICTIONS, stored)
        is_beside_right = any(each.status == "right" for each, _ in found)
        if finding.status == "wrong" and is_beside_right and not stored.is_whole:
            return Finding("unsure", f"If {stored.name} holds predictions too: {finding.text}")
        return finding

    def _may_be_for(self, stored: Stored, rows: Rows) -> bool:
        m, k, name = rows.X.shape[0], len(self.classes), stored.name.lower()
        is_for_other = {"training": "test", "test": "train"}[rows.name] in name
        return stored.shape in ((m,), (m, k), (k, m)) and not is_for_other

    def _readings(self, stored: Stored, m: int) -> Iterator[Array]:
        """Each way to read an array as posteriors (m, k), with the classes in our order."""
        values, k = stored.values, len(self.classes)
        if values.ndim == 1 and stored.is_whole:
            codings = [np.arange(k), np.arange(k) + 1, *([np.array([-1, 1])] if k == 2 else [])]
            if self.found_labels:
                codings.insert(0, np.unique(self.found_labels.stored.values))
            for codes in codings:
                if len(codes) == k and np.isin(values, codes).all():
                    for order in (self.label_order, self.class_order):
                        yield np.eye(k)[order[codes.searchsorted(values)]]
        elif values.ndim == 1 and k == 2:
            if ((values >= 0) & (values <= 1)).all():
                yield np.column_stack([1 - values, values])
            yield softmax(np.column_stack([np.zeros(m), values.clip(-1e300, 1e300)]), axis=1)
        elif values.ndim == 2:
            table = (values if values.shape == (m, k) else values.T)[
                :, np.argsort(self.class_order)
            ]
            if (table >= 0).all():
                yield table / table.sum(axis=1, keepdims=True)
            yield softmax(table, axis=1)

    def _judge_rows(
        self,
        stored: Stored,
        rows: Rows,
        ell: Array,
        scores: Callable[[R, Sparse], Array | None],
        *,
        is_named: bool,
    ) -> Finding | None:
        readings, m = list(self._readings(stored, len(ell))), len(ell)
        are_classes = stored.is_whole and len(stored.shape) == 1
        room = max(1e-4, 300 * max(self.data_error, self._rounding), 2 * stored.unit)

        def differing(theirs: Array, ell: Array, clear: float = _CLEAR) -> Array:
            if are_classes:
                return np.asarray(ell.max(axis=1) - ell[theirs == 1] > clear)
            p = softmax(ell, axis=1)
            return np.asarray(
                (np.abs(theirs - p) > room).any(axis=1)
                | (np.isnan(theirs) > np.isnan(p)).any(axis=1)
            )

        theirs = min(readings, key=lambda each: differing(each, ell).sum(), default=None)
        if theirs is not None and not differing(theirs, ell).any():
            return right(f"All {m:,} {rows.name} predictions match.")
        if theirs is None or not is_named:
            return None
        is_wrong = differing(theirs, ell)
        i = int(is_wrong.argmax())
        y = int(ell[i].argmax())
        text = f"{is_wrong.sum():,} of the {m:,} {rows.name} predictions differ. In row {i + 1:,} "
        if are_classes:
            predicted = self.classes[theirs[i].argmax()]
            text += f"you predict {predicted}, and it should be {self.classes[y]}."
        else:
            yours, wanted = show(theirs[i, y], 6), show(softmax(ell[i])[y], 6)
            text += f"you give {self.classes[y]} the posterior {yours}, and it should be {wanted}."
        for advice, other in self.under_slips(lambda result: scores(result, rows.X)).items():
            if any(not differing(each, other, 1e-9).any() for each in readings):
                return Finding("wrong", text, advice)
        if rows.is_ordered and (self.found_labels or len(self.classes) == 2):
            return Finding("wrong", text)
        advice = f"Your rows or classes may be in another order, so save the {rows.name} features"
        return Finding("unsure", f"{text} {advice} and the training labels too.")


def _severity(finding: Finding) -> int:
    return {"right": 0, "wrong": 2 if finding.cause else 3}.get(finding.status, 1)
