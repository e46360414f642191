"""The stages of a student's EM for a Gaussian mixture.

A run holds the last responsibilities and the last parameters. One of them was computed from the
other, so either the E step or the M step can be judged exactly. The other step holds only as nearly
as EM has converged, and a small bug looks just the same. It is right only at an exact fixed point,
or if the run followed this tab's own, or if it also holds the parameters of one iteration earlier.
"""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.runs import pictures
from mlchalk.engine.runs.find_features import FEATURES
from mlchalk.engine.runs.findings import Finding, Picture, absent, right
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.rounded_by_hand import as_rounded
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.values import difference, judge_values, unless_caused
from mlchalk.engine.topics.mixtures.fast import Mixture

from .consistency import Consistency
from .recognition import HEIGHT, MEANS, MIXING, SPREADS, WEIGHTS

# Gaps that stopping early often leaves: the first always, the second if the likelihood has stopped.
_CONVERGED, _NEARLY_CONVERGED = 2e-3, 0.03
_TO_SETTLE = (
    "To show which, also save the parameters from before the last iteration, as pi_old, mu_old and "
    "Sigma_old. Or run EM until nothing moves, or from this tab's start."
)
_ONLY_NEAR = Finding(
    "unsure",
    "They nearly follow from your other arrays. Stopping EM early leaves such a gap, and so does a "
    f"small bug. {_TO_SETTLE}",
)


class Stages(Consistency):
    roles = (FEATURES, WEIGHTS, MIXING, MEANS, SPREADS, HEIGHT)
    variables = ("X", "R", "pi", "mu", "Sigma")

    def _judge(self, role: Role) -> Finding:
        found = self._compare(role)
        if found.status != "right" and found is not _ONLY_NEAR:
            self.fault = self.fault or role.label
        return found

    def _compare(self, role: Role) -> Finding:
        check, gap, followed = self.checks[role], self.gaps[role], self.followed
        values, wanted = check.values, check.compute(self.theirs())
        text = difference(values.T, wanted.T) if role == WEIGHTS else difference(values, wanted)
        if followed and followed.role == role:
            return Finding("wrong", "One change here reproduces your numbers.", followed.advice)
        if gap <= self.precision:
            return right("They follow from your other arrays.")
        # Responsibilities from before the last M step are those that the means were fitted to.
        is_fitted = min(self.gaps.get(MEANS, 1), self.gaps.get(MIXING, 1)) <= self.precision
        if followed and (role != WEIGHTS or is_fitted):
            if followed.role:
                return right(f"They are right, given the fault in {followed.role.label}.")
            count = counted(followed.iteration, "iteration")
            return right(f"They are those of this tab's run, after {count}.")
        if self._is_from_earlier(role):
            return right("One right iteration from your earlier parameters gives them.")
        slips = {
            advice: check.gap(each) for advice, each in self.under_slips(check.compute).items()
        }
        nearest = min(slips, key=slips.__getitem__)
        if slips[nearest] <= max(self.precision, gap / 30):
            return Finding("wrong", text, nearest)
        if found := self._beyond_convergence(role, text):
            return found
        if gap <= _CONVERGED or (gap <= _NEARLY_CONVERGED and self.has_converged):
            return _ONLY_NEAR
        return Finding("unsure", f"{text} That is a fault, or EM has not converged. {_TO_SETTLE}")

    def _is_from_earlier(self, role: Role) -> bool:
        if self.earlier is None:
            return False
        R = self.e_step(self.theirs(), self.earlier)
        after = self.theirs().m_step(R, self.earlier)
        wanted = {WEIGHTS: R, MIXING: after.mixing, MEANS: after.means, SPREADS: after.spreads}
        return self.checks[role].gap(wanted[role]) <= self.precision

    def _beyond_convergence(self, role: Role, text: str) -> Finding | None:
        """The finding on a difference that stopping early cannot account for."""
        fitted = [gap for other, gap in self.gaps.items() if other not in (role, WEIGHTS)]
        if role != WEIGHTS:
            if fitted and self.gaps[role] > max(_CONVERGED, 100 * max(fitted)):
                return Finding("wrong", text, self._cause_in_m_step(role))
            return None
        # A right E step makes the bound touch the likelihood, and a right M step then raises it.
        before = self.height_before()
        if before is None or not fitted or max(fitted) > self.precision:
            return None
        if self.bound >= before - self.precision * len(self.X):
            return None
        reason = (
            f"Yours give the lower bound {show(self.bound, 6)}. After a right E step it is at "
            f"least your log-likelihood before, {show(before, 6)}."
        )
        return Finding("wrong", f"{text} {reason}")

    def _cause_in_m_step(self, role: Role) -> str:
        check = self.checks[role]
        wanted = check.compute(self.theirs())
        if role == MIXING and not np.ptp(check.values):
            return "Your shares stay equal. The M step sets each to Nⱼ/n."
        if role != SPREADS:
            return ""
        assert self.R is not None
        shares = self.R.mean(axis=1).reshape(np.shape(check.scale))
        if check.gap(wanted * shares) <= self.precision:
            return "You divided each weighted sum of squares by n. Divide by Nⱼ."
        added = (check.values - wanted).flat[0]
        identity = np.eye(self.X.shape[1]) if wanted.ndim == 3 else 1
        if added > 0 and check.gap(wanted + added * identity) <= self.precision:
            return f"You added {show(added)} to each variance. Here nothing is added."
        return ""

    @stage("Responsibilities")
    def responsibilities(self) -> Finding:
        self.state = replace(self.state, points=Dataset.of(self.X))
        self.join_numbered(self.state.k, WEIGHTS, MIXING, MEANS, SPREADS)
        if self.found_R is None:
            return absent("responsibilities, with the features that they belong to")
        if self.R is None:
            self.fault = WEIGHTS.label
            return _not_normalised(self.found_R[1].sum(axis=0))
        if WEIGHTS not in self.checks:
            return absent("whole mixture to judge them by")
        return self._judge(WEIGHTS)

    @stage("Mixing shares")
    def mixing(self) -> Finding | None:
        if self.state.covariance == "fixed":
            return None
        if self.found_mixing and not np.isclose(total := self.found_mixing[1].sum(), 1, 2e-2):
            is_counts = np.isclose(total, len(self.X))
            cause = "Divide each Nⱼ by n." if is_counts else ""
            found = Finding("wrong", f"They sum to {show(total)}, and not to 1.", cause)
            if self.R is None:
                return self.blame(found, MIXING.label)
            self.fault = self.fault or MIXING.label
            return found
        if MIXING not in self.checks:
            return absent("mixing shares that can be judged")
        found = self._judge(MIXING)
        if found.status == "right" and self.found_mixing:
            stored, shares = self.found_mixing
            if abs(shares.sum() - 1) > self.precision + self.k * as_rounded(stored).unit:
                text = f"They sum to {show(shares.sum(), 6)}. That is a fault, or else rounding."
                return Finding("unsure", f"{text} Save them with all their digits.")
        return found

    @stage("Means")
    def means(self) -> Finding:
        if self.found_means and self.k != self.state.k:
            text = f"You have {self.k} components, and this tab has {self.state.k}."
            return Finding("wrong", text, "Your k differs.", settings={"k": self.k})
        if MEANS in self.checks:
            return self._judge(MEANS)
        if self.fault or not (self.has_own_points or self.found_means):
            return absent("means that can be judged")
        if self.found_means is None:
            return Finding("unsure", "No means were recognised. Name them mu, or choose them.")
        advice = "Save the responsibilities, or the shares and covariances of a valid mixture, too."
        return Finding("unsure", f"Your means cannot be judged alone. {advice}")

    @stage("Covariances")
    def covariances(self) -> Finding | None:
        if self.state.covariance == "fixed":
            return None
        if self.found_spreads is None or MEANS not in self.checks:
            return absent("covariances that can be judged")
        if SPREADS not in self.checks:
            text = f"Yours are full matrices, and this tab's are {self.state.covariance}."
            return Finding("wrong", text, "Your model differs.", settings={"covariance": "full"})
        found = self._judge(SPREADS)
        if self.are_deviations:
            return replace(found, text=f"Yours are read as standard deviations. {found.text}")
        return found

    @stage("Log-likelihood")
    def log_likelihood(self) -> Finding:
        if self.mixture is None:
            return absent("whole mixture from which to judge a log-likelihood")
        before = {}
        if followed := self.followed:
            heights = followed.result.run.log_likelihoods
            before["It is the value before the last M step."] = heights[followed.iteration - 1]
        if self.earlier:
            result = self.theirs()
            height = result.total(result.log_joint(result.XT, self.earlier))
            before["It is that of your earlier parameters."] = height
        is_settled = max(self.gaps.values(), default=1) <= _CONVERGED
        wanted, is_stopped = self.height(self.theirs()), self.has_converged and not self.fault
        found, value, _ = judge_values(
            self.run,
            HEIGHT,
            wanted,
            lambda: self.under_slips(self.height),
            share=self.precision,
            also_right=before,
            among=self.numbers(HEIGHT),
        )
        if found.status == "right":
            return self._judge_climb() or found
        if found.status != "wrong" or (found.cause and not (followed and followed.role)):
            return found
        is_just_under = not followed and 0 <= wanted - value <= 2e-3 * len(self.X)
        if (is_settled or is_stopped or followed) and not is_just_under:
            return unless_caused(found, self.fault)
        text = f"{found.text} It may be from before the last M step. Save it after that step too."
        return self._judge_climb() or Finding("unsure", text)

    def _judge_climb(self) -> Finding | None:
        """The first fall in their list of log-likelihoods."""
        if self.fault or (record := self.record(HEIGHT)) is None:
            return None
        heights = record[1]
        falls = np.flatnonzero(np.diff(heights) < -1e-4 * np.abs(heights[1:]))
        if not len(falls) or not heights[falls[0]]:
            return None
        text = f"It falls after entry {falls[0] + 1:,}, and a right EM never lowers it."
        return Finding("suspect", text)

    def picture(self) -> Picture | None:
        if self.mixture is None or self.next_mixture is None or self.X.shape[1] < 2:
            return None
        features = tuple(pictures.drawn_features(self.X))

        def ellipses(mixture: Mixture) -> Array:
            covariances = np.array([mixture.covariance(j, features) for j in range(self.k)])
            return pictures.ellipses(self.X, mixture.means, 4 * covariances)

        title = "Your components at 2σ, and after one right iteration"
        return pictures.outlines(title, self.X, ellipses(self.next_mixture), ellipses(self.mixture))


def _not_normalised(totals: Array) -> Finding:
    i = int(np.nan_to_num(np.abs(totals - 1), nan=np.inf).argmax())
    cause = "Divide each point's terms by their sum over the components."
    if np.isnan(totals[i]):
        cause = "If every density rounds to 0, this is 0/0. Work with their logarithms."
    text = f"Those of point {i + 1:,} sum to {show(totals[i])}, and not to 1."
    return Finding("wrong", text, cause)
