"""The stages of a student's program for GDA."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.runs import pictures
from mlchalk.engine.runs.findings import Finding, Picture
from mlchalk.engine.runs.on_examples import DATA_ROLES, PREDICTIONS, OnExamples
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.run import Role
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
SHARED = Role("covariance", "the shared Σ", "sigma|cov(ariance)?")


def _is_symmetric(values: Array) -> bool:
    return bool(np.allclose(values, values.T, rtol=1e-3))


class Stages(OnExamples[Result]):
    roles = (*DATA_ROLES, PRIOR, *MEANS, *COVARIANCES, SHARED, PREDICTIONS)
    variables = ("X", "y", "phi", "mu0", "mu1", "Sigma")
    _unusable = ""  # a stage whose values are not finite, so that nothing follows from them

    @stage("Prior")
    def prior(self) -> Finding:
        other = {"It is the prior of the negative class, which is 1 − φ.": self.theirs().priors[0]}
        named = any(self.run.is_named(PRIOR, each) for each in self.run.candidates(PRIOR))
        found = self.judge_part(PRIOR, lambda result: result.phi, also_right={} if named else other)
        if 0 < found.values < 1:
            self.own["priors"] = np.array([1 - found.values, found.values])
        return found.finding

    @stage("Means")
    def means(self) -> Finding:
        found = self._judge_each_class(MEANS, "means")
        if any(each.finding.status == "wrong" and not each.is_theirs for each in found):
            self._unusable = "the means"
        return combined(dict(zip(("μ₀", "μ₁"), found, strict=True)), "means")

    @stage("Covariances")
    def covariances(self) -> Finding:
        return unless_caused(self._judge_covariances(), self._unusable)

    def _judge_covariances(self) -> Finding:
        if not self.state.shared_covariance:
            found = self._judge_each_class(COVARIANCES, "Sigmas", is_plausible=_is_symmetric)
            is_right = any(each.finding.status == "right" for each in found)
            pooled = None if is_right else self._judge_shared()
            return pooled or combined(dict(zip(("Σ₀", "Σ₁"), found, strict=True)), "covariances")
        shared = self.judge_part(SHARED, lambda r: r.Sigmas[0], is_plausible=_is_symmetric)
        self.own["Sigmas"] = [shared.values] * 2
        return shared.finding

    def _judge_shared(self) -> Finding | None:
        """The tab gives each class its own Σ, and the program may have one for both."""
        result = self.theirs()
        pooled = result.pool(map(result.class_covariance, (0, 1)))
        for stored in self.run.arrays:
            if stored.shape == pooled.shape and np.allclose(
                stored.values, pooled, 1e-3, 2 * stored.unit
            ):
                for role in COVARIANCES:
                    self.run.release(role)
                self.run.take(SHARED, stored)
                self.own["Sigmas"] = [stored.values] * 2
                text = "You have one Σ for both classes, and this tab has one for each."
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
        found = self.judge_predictions(lambda r: None if r.singular else r.log_odds(X))
        return unless_caused(found, self._unusable)

    def picture(self) -> Picture | None:
        theirs = self.theirs()
        if self.ours.conic is None or theirs.singular:
            return None
        return pictures.boundaries(self.ours.state.points, self.ours.log_odds, theirs.log_odds)
