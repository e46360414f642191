"""The stages of a student's program that evaluates a classifier from its scores."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Topic
from mlchalk.engine.runs.findings import Finding, Picture, RunReport, absent, right
from mlchalk.engine.runs.on_examples import DATA_ROLES, OnExamples
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import Outcome, combined, unless_caused

from .result import Counts, Result
from .state import State

CONFUSION = Role("confusion", "the confusion matrix", "c|cm|conf(usion)?(mat(rix)?)?")
CELLS = {
    "TP": Role("tp", "TP", "n?tp|truepos(itives?)?"),
    "FP": Role("fp", "FP", "n?fp|falsepos(itives?)?"),
    "FN": Role("fn", "FN", "n?fn|falseneg(atives?)?"),
    "TN": Role("tn", "TN", "n?tn|trueneg(atives?)?"),
}
RATES = {
    "accuracy": Role("accuracy", "the accuracy", "acc(uracy)?"),
    "precision": Role("precision", "the precision", "prec(ision)?|ppv"),
    "recall": Role("recall", "the recall", "rec(all)?|sens(itivity)?"),
    "specificity": Role("specificity", "the specificity", "spec(ificity)?"),
    "f1": Role("f1", "F₁", "f1(score)?|fscore|fmeasure"),
}
FPR = Role("fpr", "the ROC curve's x", "(roc)?(fprs?|falsepositiverates?)(list|values)?|rocx")
TPR = Role("tpr", "the ROC curve's y", "(roc)?(tprs?|truepositiverates?)(list|values)?|rocy")
AUC = Role("auc", "the AUC", "(roc)?(auc|area)(roc|score)?|auroc")
AP = Role("average_precision", "the average precision", "ap|(avg|average|mean)prec(ision)?(score)?")
_ONCE = {"negative_copies": 1, "positive_copies": 1}


class Stages(OnExamples[Result]):
    """The features are the scores. A single number is recognised only by a usual name."""

    roles = (*DATA_ROLES, CONFUSION, *CELLS.values(), *RATES.values(), FPR, TPR, AUC, AP)
    variables = ("scores", "y", "confusion", "precision", "recall", "fpr", "tpr", "auc")
    not_data = (*(role.usual_names for role in roles[2:]), "thr(esh(old)?)?s?|precisions|recalls")
    _curve: tuple[Array, Array] | None = None  # their ROC curve, from left to right
    _unusable = ""  # a stage whose values cannot be carried on

    @classmethod
    def judge(
        cls,
        topic: Topic[Any, Result],
        state: Settings,
        arrays: Sequence[Stored],
        chosen: Mapping[str, str],
    ) -> RunReport:
        """The data lists each example once, so a program may be right to count it only once."""
        assert isinstance(state, State)
        report = super().judge(topic, state, arrays, chosen)
        if not state.copying or report.verdict == "correct":
            return report
        plain = super().judge(topic, state.changed(_ONCE), arrays, chosen)
        if _faults(plain) >= _faults(report):
            return report
        text = f"This is right if each example counts once, as the data lists it. {state.copying}"
        stages = (
            once._replace(finding=Finding("unsure", text, settings=_ONCE))
            if once.finding.status == "right" != copied.finding.status
            else once
            for once, copied in zip(plain.stages, report.stages, strict=True)
        )
        return replace(plain, stages=tuple(stages))

    @property
    def _has_counts(self) -> bool:
        return any(self.run.taken_for(role) for role in (CONFUSION, *CELLS.values()))

    @stage("Scores")
    def features(self) -> Finding | None:
        return self.judge_features() if self.examples else None

    def _named(self, role: Role, dimensions: int) -> list[Stored]:
        arrays = (each for each in self.run.candidates(role) if len(each.shape) == dimensions)
        whole = [each for each in arrays if "[" not in each.name or role.name in self.run.chosen]
        return [each for each in whole if self.run.is_named(role, each)]

    def _judge_number(
        self, role: Role, compute: Callable[[Result], Any], **also_right: float
    ) -> Outcome:
        """Judge one number, which may be a percentage if it is a share."""
        named, wanted = self._named(role, 0), compute(self.theirs())
        if not named or wanted is None:
            return Outcome(absent(role.label), np.array(wanted or 0), False)
        others = {
            f"It is {show(value, 5)}, {how.replace('_', ' ')}.": value
            for how, value in also_right.items()
        }
        if role not in CELLS.values():
            others[f"It is {show(100 * wanted, 5)}%."] = 100 * wanted
        return self.judge_part(role, compute, among=named, also_right=others)

    @stage("Confusion matrix")
    def confusion(self) -> Finding:
        wanted = self.theirs().counts
        cells = {
            name: self._judge_number(role, lambda r, name=name: getattr(r.counts, name))  # type: ignore[misc]
            for name, role in CELLS.items()
        }
        found = cells | {"The matrix": self._judge_matrix(wanted)}
        values = [each.values for each in cells.values()]
        if found["The matrix"].finding.status == "wrong" and not any(
            c.is_theirs for c in cells.values()
        ):
            self._unusable = "the confusion matrix"
        if all(each >= 0 and each == np.round(each) for each in values) and any(values):
            self.own["counts"] = Counts(*map(int, values))
        else:
            self._unusable = "the confusion matrix"
        return self._unless_at_another_threshold(
            combined(found, "confusion matrix"),
            {name: each.values for name, each in cells.items() if each.is_theirs},
        )

    def _unless_at_another_threshold(self, found: Finding, values: dict[str, Array]) -> Finding:
        """A loop over thresholds leaves its last numbers behind, which is no fault.

        values: the student's, by the name that `Counts` has for each.
        """
        if found.status != "wrong" or not values or self.advice("strict-threshold") in found.cause:
            return found
        sweep = self.theirs().sweep
        for step, threshold in enumerate(sweep.thresholds):
            counts = sweep.counts(step)
            if all(abs((getattr(counts, n) or 0) - v) < 1e-6 for n, v in values.items()):
                self._unusable = "the threshold"
                text = f"{found.text} They would be right at the threshold {show(threshold)}."
                return Finding("unsure", text, settings={"threshold": float(threshold)})
        return found

    def _judge_matrix(self, wanted: Counts) -> Outcome:
        """Books lay the matrix out in four ways, and each is right."""
        named = [each for each in self._named(CONFUSION, 2) if each.shape == (2, 2)]
        if not named:
            return Outcome(absent("confusion matrix"), wanted.matrix, False)
        layouts = {"It is right, with the positive class first.": wanted.matrix[::-1, ::-1]}
        return self.judge_part(
            CONFUSION, lambda r: r.counts.matrix, among=named, also_right=layouts
        )

    @stage("Precision and recall")
    def rates(self) -> Finding:
        found = {}
        for name, role in RATES.items():
            outcome = self._judge_number(role, lambda r, name=name: getattr(r, name))  # type: ignore[misc]
            if outcome.finding.status == "wrong" and not outcome.finding.cause:
                outcome = self._with_slip_in_formula(outcome, name)
            found[role.label.removeprefix("the ").capitalize()] = outcome
        earlier = found["Precision"], found["Recall"]
        if any(each.finding.status == "wrong" for each in earlier):
            P, R = (each.values for each in earlier)
            if np.isclose(found["F₁"].values, 2 * P * R / (P + R)):
                del found["F₁"]
        finding = combined(found, "precision, recall or accuracy")
        if not self._has_counts and all(each.is_theirs for each in earlier):
            values = {"precision": earlier[0].values, "recall": earlier[1].values}
            finding = self._unless_at_another_threshold(finding, values)
        return unless_caused(finding, self._unusable)

    def _with_slip_in_formula(self, outcome: Outcome, name: str) -> Outcome:
        """Their own counts stand in for ours, so a slip in counting is tried on those instead."""
        TP, FP, FN, TN = self.theirs().counts
        variants = {"errors-swapped": Counts(TP, FN, FP, TN), "other-class": Counts(TN, FN, FP, TP)}
        for slip, counts in variants.items():
            if np.isclose(outcome.values, getattr(counts, name, None) or np.nan):
                return outcome._replace(
                    finding=Finding("wrong", outcome.finding.text, self.advice(slip))
                )
        return outcome

    @stage("Points of the ROC curve")
    def curve(self) -> Finding:
        pairs = [
            (x, y) for x in self._named(FPR, 1) for y in self._named(TPR, 1) if x.shape == y.shape
        ]
        if not pairs:
            return absent("ROC curve")
        across, up = pairs[0]
        self.run.take(FPR, across)
        self.run.take(TPR, up)
        order = np.lexsort((up.values, across.values))
        x, y = self._curve = across.values[order], up.values[order]
        room = 1e-9 + 2 * float(max(across.error(1.0), up.error(1.0)))
        sweep = self.theirs().sweep
        is_on = _are_vertices(x, y, sweep.fpr, sweep.tpr, room)
        if not is_on.all():
            i = int(is_on.argmin())
            text = f"No threshold gives your point {show((x[i], y[i]))}."
            if self.matrix and self.matrix.stored.relative_error > 1e-12:
                is_in_ties = _are_within_ties(x, y, sweep.fpr, sweep.tpr, room).all()
                if is_in_ties:
                    return Finding(
                        "unsure", f"{text} Rounding the saved scores may have tied them."
                    )
            return Finding("wrong", text, self._cause_of_curve(x, y, room))
        if abs(np.trapezoid(y, x) - self.theirs().auc) > 4 * room:
            TP, FP, FN, TN = self.theirs().counts
            at_threshold = np.array([[0, FP / max(1, FP + TN), 1], [0, TP / max(1, TP + FN), 1]])
            if len(x) == 3 and np.allclose([x, y], at_threshold, 0, room):
                text = "Your curve has one corner, which is that of the tab's threshold."
                return Finding("wrong", text, self.advice("auc-of-predictions"))
            return Finding(
                "unsure",
                f"Your {counted(len(x), 'point')} lie on the curve, but miss some of its corners "
                "or ends. For the exact curve, start above every score and then use each score "
                "as a threshold.",
            )
        return right(f"All {len(x):,} points lie on the curve, and none of its area is lost.")

    def _cause_of_curve(self, x: Array, y: Array, room: float) -> str:
        sweep = self.theirs().sweep
        fpr, tpr, n = sweep.fpr, sweep.tpr, sweep.TP[-1] + sweep.FP[-1]
        variants = {
            "The two axes are swapped, or else the two classes are.": (tpr, fpr),
            "You predicted positive below the threshold, and not above it.": (1 - fpr, 1 - tpr),
            "Your x is the specificity. The false positive rate is 1 minus that.": (1 - fpr, tpr),
            "You divided by the number of examples. Each rate divides by the size of its class.": (
                sweep.FP / n,
                sweep.TP / n,
            ),
        }
        for cause, (across, up) in variants.items():
            if _are_vertices(x, y, across, up, room).all():
                return cause
        if _are_within_ties(x, y, fpr, tpr, room).all():
            return "You passed equal scores one at a time. They cross the threshold together."
        return ""

    @stage("Area under the curve")
    def auc(self) -> Finding:
        own = {}
        if self._curve:
            own["the_area_under_your_own_curve"] = float(np.trapezoid(*self._curve[::-1]))
        return self._judge_number(AUC, lambda result: result.auc, **own).finding

    @stage("Average precision")
    def average_precision(self) -> Finding:
        return self._judge_number(AP, lambda result: result.average_precision).finding

    def picture(self) -> Picture | None:
        if self._curve is None:
            return None
        ours = self.ours.sweep.fpr, self.ours.sweep.tpr
        return Picture(
            "The ROC curve", "false positive rate", "true positive rate", ours, self._curve
        )


def _faults(report: RunReport) -> int:
    """A count of the stages that are not right, in which one with no known cause counts twice."""
    findings = (each.finding for each in report.stages)
    return sum(1 if f.cause else 2 for f in findings if f.status not in ("right", "absent"))


def _are_vertices(x: Array, y: Array, across: Array, up: Array, room: float) -> Array:
    """Whether each point x, y (m,) is within `room` of one of the points across, up (n,)."""
    from scipy.spatial import cKDTree

    points = np.nan_to_num(np.column_stack([x, y]), nan=-1).clip(-1, 2)
    return np.asarray(cKDTree(np.column_stack([across, up])).query(points, p=np.inf)[0] <= room)


def _are_within_ties(x: Array, y: Array, fpr: Array, tpr: Array, room: float) -> Array:
    """Whether each point (m,) is in the box that some step of the curve is the diagonal of."""
    end = np.searchsorted(fpr + tpr, x + y - 2 * room).clip(1, len(fpr) - 1)
    is_after = (x >= fpr[end - 1] - room) & (y >= tpr[end - 1] - room)
    return np.asarray(is_after & (x <= fpr[end] + room) & (y <= tpr[end] + room))
