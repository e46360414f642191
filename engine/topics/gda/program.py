"""The stages of a student's program for GDA."""

from functools import cached_property
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.runs import pictures
from mlchalk.engine.runs.findings import Finding, Picture
from mlchalk.engine.runs.on_classes import OnClasses
from mlchalk.engine.runs.on_examples import DATA_ROLES, PREDICTIONS
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import MAX_NUMBERS
from mlchalk.engine.runs.values import Outcome, combined, unless_caused

from .result import Result

PRIOR = Role("prior", "the prior φ", "phi|prior1?|p1")
MEANS = (
    Role("mean0", "the mean μ₀", "(mu|mean)(0|neg(ative)?)", "mean1"),
    Role("mean1", "the mean μ₁", "(mu|mean)(1|pos(itive)?)", "mean0"),
)
COVARIANCES = (
    Role("covariance0", "the covariance Σ₀", "(sigma|cov(ariance)?)(0|neg(ative)?)", "covariance1"),
    Role("covariance1", "the covariance Σ₁", "(sigma|cov(ariance)?)(1|pos(itive)?)", "covariance0"),
)
# With more than two classes, each of these has an entry for every class.
ALL_PRIORS = Role("priors", "the priors", "(class)?(log)?(phis?|priors?|pis?)")
ALL_MEANS = Role("means", "the means", "(class)?(mus?|means?)")
ALL_COVARIANCES = Role("covariances", "the covariances", "(class)?(sigmas?|cov(ariance)?s?)")
SHARED = Role("covariance", "the shared Σ", "sigma|cov(ariance)?")


def _is_symmetric(values: Array) -> bool:
    return values.shape == values.T.shape and bool(np.allclose(values, values.T, rtol=1e-3))


class Stages(OnClasses[Result]):
    roles = (
        *DATA_ROLES,
        PRIOR,
        *MEANS,
        *COVARIANCES,
        SHARED,
        ALL_PRIORS,
        ALL_MEANS,
        ALL_COVARIANCES,
        PREDICTIONS,
    )
    variables = ("X", "y", "phi", "mu0", "mu1", "Sigma")
    _unusable = ""  # a stage whose values are not finite, so that nothing follows from them

    @property
    def _has_two_classes(self) -> bool:
        return bool(self.state.points.k == 2)

    @cached_property
    def class_order(self) -> Array:
        """The order of their means, if those are right in some order."""
        if self._has_two_classes:
            return self.label_order
        means = np.array(self.theirs().means)
        self.offer_stacks(means.shape[1:])
        room = 1e-2 * np.ptp(means, axis=0).max()
        for stored in self.run.candidates(ALL_MEANS):
            for rows in (stored.values, stored.values.T):
                if rows.shape == np.squeeze(means).shape:
                    gaps = np.abs(rows.reshape(means.shape)[:, None] - means).max(axis=2)
                    order = gaps.argmin(axis=1)
                    if len(set(order)) == len(means) and gaps.min(axis=1).max() <= room:
                        return np.asarray(order)
        return self.label_order

    def _judge_stacked(self, role: Role, part: str) -> Outcome:
        """Judge an array with an entry for each class, along its first axis or its last."""
        order, wanted = self.class_order, np.array(getattr(self.theirs(), part))
        last = np.moveaxis(wanted[order], 0, -1)
        is_last = wanted.ndim == 3 and any(
            each.shape == last.shape and _is_symmetric(each.values[..., 0])
            for each in self.run.candidates(role)
        )

        def compute(result: Result) -> Array:
            stack = np.array(getattr(result, part))[order]
            return np.moveaxis(stack, 0, -1) if is_last else stack

        found = self.judge_part(role, compute)
        values = np.moveaxis(found.values, -1, 0) if is_last else found.values
        self.own[part] = list(values[np.argsort(order)])
        return found

    @stage("Prior")
    def prior(self) -> Finding:
        if not self._has_two_classes:
            finding, self.own["priors"] = self.judge_priors(ALL_PRIORS, lambda r: r.priors)
            return finding
        other = {"It is the prior of the negative class, which is 1 − φ.": self.theirs().priors[0]}
        named = any(self.run.is_named(PRIOR, each) for each in self.run.candidates(PRIOR))
        found = self.judge_part(PRIOR, lambda result: result.phi, also_right={} if named else other)
        if 0 < found.values < 1:
            self.own["priors"] = np.array([1 - found.values, found.values])
        return found.finding

    @stage("Means")
    def means(self) -> Finding:
        if self._has_two_classes:
            found = self._judge_each_class(MEANS, "means")
        else:
            found = [self._judge_stacked(ALL_MEANS, "means")]
        if any(each.finding.status == "wrong" and not each.is_theirs for each in found):
            self._unusable = "the means"
        if len(found) == 1:
            return found[0].finding
        return combined(dict(zip(("μ₀", "μ₁"), found, strict=True)), "means")

    @stage("Covariances")
    def covariances(self) -> Finding:
        return unless_caused(self._judge_covariances(), self._unusable)

    def _judge_covariances(self) -> Finding:
        points = self.state.points
        if not self.state.shared_covariance and points.k * points.d**2 > MAX_NUMBERS:
            return Finding("absent", "So many covariances of this size do not fit in a run.")
        if not self.state.shared_covariance and not self._has_two_classes:
            self.offer_stacks((self.state.points.d,) * 2)
            finding = self._judge_stacked(ALL_COVARIANCES, "Sigmas").finding
            return (finding.status != "right" and self._judge_shared()) or finding
        if not self.state.shared_covariance:
            found = self._judge_each_class(COVARIANCES, "Sigmas", is_plausible=_is_symmetric)
            is_right = any(each.finding.status == "right" for each in found)
            pooled = None if is_right else self._judge_shared()
            return pooled or combined(dict(zip(("Σ₀", "Σ₁"), found, strict=True)), "covariances")
        shared = self.judge_part(SHARED, lambda r: r.Sigmas[0], is_plausible=_is_symmetric)
        self.own["Sigmas"] = [shared.values] * self.state.points.k
        return shared.finding

    def _judge_shared(self) -> Finding | None:
        """The tab gives each class its own Σ, and the program may have one for all."""
        result = self.theirs()
        pooled = result.pool(map(result.class_covariance, range(self.state.points.k)))
        for stored in self.run.arrays:
            if stored.shape == pooled.shape and np.allclose(
                stored.values, pooled, 1e-3, 2 * stored.unit
            ):
                for role in (*COVARIANCES, ALL_COVARIANCES):
                    self.run.release(role)
                self.run.take(SHARED, stored)
                self.own["Sigmas"] = [stored.values] * self.state.points.k
                text = "You have one Σ for all the classes, and this tab has one for each."
                return Finding(
                    "wrong", text, "You pooled them.", settings={"shared_covariance": True}
                )
        return None

    def _judge_each_class(
        self, roles: tuple[Role, Role], part: str, **options: Any
    ) -> list[Outcome]:
        """Judge first a class that is right, so that its array is not taken for the other."""

        def judge(y: int) -> Outcome:
            return self.judge_part(roles[y], lambda result: getattr(result, part)[y], **options)

        second = judge(1)
        if second.finding.status != "right":
            self.run.release(roles[1])
        first = judge(0)
        if first.finding.status == "unsure":
            self.run.release(roles[0])
            second = judge(1)
            first = judge(0)
        found = [first, second if second.finding.status == "right" else judge(1)]
        self.own[part] = [each.values for each in found]
        return found

    @stage("Predictions")
    def predictions(self) -> Finding:
        X = self.state.points.X
        if self._has_two_classes and self.state.points.test is None:
            found = self.judge_predictions(lambda r: None if r.singular else r.log_odds(X))
        else:
            found = self.judge_class_scores(
                lambda r, rows: None if r.singular else r.discriminants(rows.toarray())
            )
        return unless_caused(found, self._unusable)

    def picture(self) -> Picture | None:
        theirs = self.theirs()
        if self.ours.singular or theirs.singular or not self._has_two_classes:
            return None
        return pictures.boundaries(self.ours.state.points, self.ours.log_odds, theirs.log_odds)
