"""A table's slips are screened by its first entry, which must save runs and change no verdict."""

import numpy as np
import pytest

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.grading import checking
from mlchalk.engine.topics.logistic import TOPIC
from mlchalk.engine.topics.logistic.descent import Descent

STATE = TOPIC.start("numbers").changed({"iterations": 6, "eta": 0.01, "lam": 0.2})
SLIPS = {slip.name: slip for slip in TOPIC.slips}


def table(output, names, digits):
    values = getattr(slipped([SLIPS[name] for name in names], STATE, TOPIC.result), output)
    return " ".join(f"{value:.{digits}g}" for value in values)


@pytest.mark.parametrize("output", ["norm_by_eta", "norm_by_lam"])
@pytest.mark.parametrize("digits", [2, 3, 6])
@pytest.mark.parametrize(
    "names",
    [
        ["weights-not-reset"],
        ["half-penalty", "one-step-short"],
        ["mean-gradient", "bias-in-norm", "one-step-extra"],
    ],
)
def test_screening_changes_no_diagnosis(monkeypatch, output, digits, names):
    typed = table(output, names, digits)
    screened = checking.check(TOPIC, STATE, output, typed)
    monkeypatch.setattr(checking._Checker, "search", checking._Checker.search_in_full)
    assert checking.check(TOPIC, STATE, output, typed) == screened
    if digits == 6 and len(names) < 3:
        assert screened.causes == sorted(names)


def test_a_table_that_no_slip_begins_like_is_made_in_full_only_once(monkeypatch):
    sizes, descend = [], Descent.descend

    def counted(self, settings, **options):
        sizes.append(len(settings))
        return descend(self, settings, **options)

    monkeypatch.setattr(Descent, "descend", counted)
    found = checking.check(TOPIC, STATE, "norm_by_eta", "3.1117 9.2218 31.335 64.441 300.55")
    assert found.verdict == "unexplained"
    assert len(sizes) > 100 and np.count_nonzero(np.array(sizes) > 1) == 1
