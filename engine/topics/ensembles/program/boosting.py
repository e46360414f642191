"""The stages of AdaBoost.

Each round feeds the next, so one bug changes every later number. Known slips are therefore tried on
the whole run first. Failing that, each round is judged from the student's own round before.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.runs.findings import Finding, Status, absent, right
from mlchalk.engine.runs.on_trees import OnTrees
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.topics.ensembles import algorithm
from mlchalk.engine.topics.ensembles.ensemble import finite_says, winners
from mlchalk.engine.topics.ensembles.result import Result
from mlchalk.engine.topics.ensembles.state import MAX_ROUNDS, is_boosted
from mlchalk.engine.topics.ensembles.stumps import StumpSearch

ERRORS = Role(
    "errors", "the weighted errors ε", "eps(ilon)?(s|list|history)?|(weighted|stump)?err(or)?s"
)
ALPHAS = Role("alphas", "the votes α", "alpha(s|list|history)?|says")
WEIGHTS = Role(
    "weights", "the examples' weights", "(sample|example)?(weights?|[wd]s?)(list|history)?"
)
ROLES = (ERRORS, ALPHAS, WEIGHTS)
_STAGE_OF = {
    "gini-stumps": ERRORS,
    **dict.fromkeys(("other-convention", "half-left-out", "log-base-two", "log-base-ten"), ALPHAS),
    **dict.fromkeys(
        ("only-mistakes-reweighed", "update-sign-flipped", "weights-not-normalised"), WEIGHTS
    ),
}
LAST_STUMP = "You used only the last stump. Add up α h(x) over all the rounds."
_SAVE_MORE = "Save ε, α and the weights of every round, to find the stage."


class Stages(OnTrees[Result]):
    _is_faulty = False  # whether a stage has been blamed, with no known slip

    @cached_property
    def arrays(self) -> dict[Role, Stored]:
        """The arrays that the run has. Their length sets the number of rounds."""
        n = len(self.state.points)

        def is_by_round(shape: tuple[int, ...]) -> bool:
            return (
                shape[0] <= MAX_ROUNDS if len(shape) == 1 else not shape and self.state.rounds == 1
            )

        found = {role: self.named(role, is_by_round) for role in (ERRORS, ALPHAS)}
        if lengths := [each.values.size for each in found.values() if each]:
            self.state = replace(self.state, rounds=min(lengths))
        rounds = (self.state.rounds, self.state.rounds + 1)
        shapes = [shape for t in rounds for shape in ((t, n), (n, t))]
        found[WEIGHTS] = self.named(WEIGHTS, lambda shape: shape in shapes) or self.named(
            WEIGHTS, lambda shape: shape == (n,)
        )
        return {role: stored for role, stored in found.items() if stored}

    def _values(self, role: Role) -> Array:
        values = np.atleast_1d(self.arrays[role].values)
        if role is not WEIGHTS:
            return values[: self.state.rounds]
        return values if values.shape[-1] == len(self.state.points) else values.T

    def _agrees(self, role: Role, values: Array, wanted: Array) -> Array:
        """Whether each entry, or each row of weights, is as wanted."""
        share = (
            1e-6
            + 1000 * self.run.epsilon
            + 20 * max(each.relative_error for each in self.arrays.values())
        )
        size = np.abs(wanted) if role is WEIGHTS else np.maximum(np.abs(wanted), 1)
        is_near = np.abs(values - wanted) <= share * size + 2 * self.arrays[role].error(values)
        is_near |= np.isinf(wanted) & (values > 5)  # a program keeps ε away from 0
        return np.asarray(is_near.all(axis=-1) if role is WEIGHTS else is_near)

    @cached_property
    def _history(self) -> Array | None:
        """Their weights (rounds, n) from the start on, if every round's were kept."""
        if WEIGHTS not in self.arrays or (D := self._values(WEIGHTS)).ndim == 1:
            return None
        return D if not np.ptp(D[0]) else np.vstack([np.full(D.shape[1], 1 / D.shape[1]), D])

    def _matches(self, role: Role, result: Result) -> bool:
        (ensemble, count), values = result.finished(), self._values(role)
        if role is not WEIGHTS:
            wanted = (ensemble.history.epsilon if role is ERRORS else ensemble.history.say)[:count]
            return count == len(values) and bool(self._agrees(role, values, wanted).all())
        if self._history is None:
            options = [ensemble.weights(t) for t in (count, max(0, count - 1))]
            if (
                ERRORS in self.arrays
            ):  # a program may divide ε by their sum, and leave them as they are
                options += [D * values.sum() for D in options if np.isclose(D.sum(), 1)]
            if self.matrix is None:  # so their rows may be in any order
                return any(self._agrees(role, np.sort(values), np.sort(D)) for D in options)
            return any(self._agrees(role, values, D) for D in options)
        if len(self._history) > count + 1:
            return False
        pair = self._history, np.array([ensemble.weights(t) for t in range(len(self._history))])
        return bool(self._agrees(role, *(pair if self.matrix else np.sort(pair))).all())

    @cached_property
    def is_reproduced(self) -> bool:
        """Whether up to two slips, which are then in `made`, give every array of the run."""
        known = [slip for slip in self.topic.slips if slip.name in _STAGE_OF]
        pairs = [
            (a, b) for a, b in combinations(known, 2) if _STAGE_OF[a.name] != _STAGE_OF[b.name]
        ]
        roles = list(self.arrays)
        for slips in [(), *zip(known, strict=True), *pairs]:
            try:
                result = self.theirs(*slips)
                if all(self._matches(role, result) for role in roles):
                    self.made = slips
                    return True
            except InputError:
                continue
        return False

    def _from_slips(self, role: Role) -> Finding | None:
        """The finding if the whole run is accounted for, or if it lacks this role's array."""
        is_reproduced = self.is_reproduced
        if blamed := [slip for slip in self.made if _STAGE_OF[slip.name] == role]:
            return Finding("wrong", "One change here reproduces your numbers.", blamed[0].advice)
        if role not in self.arrays:
            return absent(role.label.removeprefix("the "))
        if not is_reproduced:
            return None
        rounds = counted(self.state.rounds, "round")
        return right(
            f"They {'follow from your other stages' if self.made else 'match'}, over {rounds}."
        )

    def _by_round(self, role: Role, wanted: Array, source: str) -> Finding:
        """Judge ε or α against what follows from the student's own `source`."""
        values = self._values(role)[: len(wanted)]
        is_near = self._agrees(role, values, wanted[: len(values)])
        if is_near.all():
            return right(f"Each follows from your {source}.")
        t, self._is_faulty = int(is_near.argmin()), True
        return Finding(
            "wrong",
            f"In round {t + 1:,} you have {show(values[t], 6)}, and your {source} give "
            f"{show(wanted[t], 6)}.",
        )

    def _against_ours(self, role: Role) -> Finding:
        """Judge an array whose own inputs were not saved."""
        if self._matches(role, self.theirs()):
            return right("They match.")
        ensemble, count = self.theirs().finished()
        text, t = "Your last weights differ from ours.", count
        if role is not WEIGHTS:
            values = self._values(role)[:count]
            wanted = (ensemble.history.epsilon if role is ERRORS else ensemble.history.say)[:count]
            if (is_near := self._agrees(role, values, wanted)).all():
                return right(f"They match over {counted(count, 'round')}, after which ours stops.")
            t = int(is_near.argmin())
            text = f"Round {t + 1:,} has {show(values[t], 6)}, and ours has {show(wanted[t], 6)}."
        if self._has_tie(t):
            return Finding(
                "unsure", f"{text} An earlier round has two equally good stumps. {_SAVE_MORE}"
            )
        if self._is_faulty:
            return Finding("unsure", f"{text} That may follow from the fault in another stage.")
        self._is_faulty = True
        return Finding("wrong" if role is ERRORS and not t else "suspect", f"{text} {_SAVE_MORE}")

    def _has_tie(self, rounds: int) -> bool:
        scored = self.theirs().finished()[0].scored
        ties = [each.batch.trees.is_tied[: each.batch.trees.count] for each in scored]
        return bool(ties) and bool(np.concatenate(ties)[:rounds].any())

    @stage("Stumps")
    def stumps(self) -> Finding | None:
        if not is_boosted(self.state):
            return None
        if found := self._from_slips(ERRORS):
            return found
        history = self._history
        if (
            history is None
            or self.matrix is None
            or not (np.isfinite(history) & (history >= 0)).all()
        ):
            return self._against_ours(ERRORS)
        search = StumpSearch(self.theirs().features)
        least = np.array([D @ stump.is_wrong for D in history if (stump := search.best(D))])
        sums, values = history.sum(axis=1)[: len(least)], self._values(ERRORS)[: len(least)]
        is_divided = self._agrees(ERRORS, values, (least / sums)[: len(values)]).all()
        return self._by_round(ERRORS, least / sums if is_divided else least, "weights")

    @stage("Votes α")
    def alphas(self) -> Finding | None:
        if not is_boosted(self.state):
            return None
        if found := self._from_slips(ALPHAS):
            return found
        if ERRORS not in self.arrays:
            return self._against_ours(ALPHAS)

        def from_errors(result: Result) -> Array:
            """Many programs add a little to ε, which shows where ε is small."""
            errors, k = self._values(ERRORS), self.state.points.k
            low, high = [[result.alpha(e + guard, k) for e in errors] for guard in (1e-7, 0)]
            return np.asarray(self._values(ALPHAS).clip(low, high))

        found = self._by_round(ALPHAS, from_errors(self.theirs()), "errors ε")
        if found.status == "right":
            return found
        fitting = self._fitting(from_errors, ALPHAS, self._values(ALPHAS))
        # Two slips double α. The other convention then leaves half the weight on the mistakes.
        if len(fitting) > 1 and self._history is not None and len(self._history) > 1:
            is_even = np.isclose(self._history[1] @ _is_raised(*self._history[:2]), 0.5)
            fitting = fitting[:1] if is_even else fitting[1:]
        if len(fitting) == 1:
            self.made += tuple(fitting)
        return replace(found, cause=" Or: ".join(slip.advice for slip in fitting))

    def _fitting(self, compute: Callable[[Result], Array], role: Role, values: Array) -> list[Slip]:
        """The slips of this role's stage under which `compute` gives these values."""
        slipped = self.under_slips(compute)
        return [
            slip
            for slip in self.topic.slips
            if _STAGE_OF.get(slip.name) == role
            and slip.advice in slipped
            and self._agrees(role, values, slipped[slip.advice]).all()
        ]

    @stage("Weights")
    def weights(self) -> Finding | None:
        if not is_boosted(self.state):
            return None
        if found := self._from_slips(WEIGHTS):
            return found
        if (history := self._history) is None or ALPHAS not in self.arrays:
            return self._against_ours(WEIGHTS)
        count = min(len(history) - 1, self.state.rounds)
        before, after, alphas = (
            history[:count],
            history[1 : count + 1],
            self._values(ALPHAS)[:count],
        )
        is_raised = _is_raised(before, after)

        def from_before(result: Result) -> Array:
            return np.reshape(
                list(map(result.reweigh, before, is_raised, abs(alphas))), after.shape
            )

        wanted = from_before(self.theirs())
        if not (is_near := self._agrees(WEIGHTS, after, wanted)).all():
            t, self._is_faulty = int(is_near.argmin()), True
            i = int(np.nan_to_num(np.abs(after[t] - wanted[t])).argmax())
            text = (
                f"After round {t + 1:,} your point {i + 1:,} weighs {show(after[t, i], 6)}. Your α "
                f"and your weights before give {show(wanted[t, i], 6)}."
            )
            fitting = self._fitting(from_before, WEIGHTS, after)
            return Finding("wrong", text, fitting[0].advice if fitting else "")
        if ERRORS in self.arrays:
            errors, raised = self._values(ERRORS)[:count], (before * is_raised).sum(axis=1)
            if not (is_near := self._agrees(ERRORS, errors, raised) | (alphas <= 0)).all():
                t = int(is_near.argmin())
                text = (
                    f"In round {t + 1:,} the points that gain weight had {show(raised[t], 6)} of "
                    f"it, and your ε is {show(errors[t], 6)}."
                )
                is_flipped = self._agrees(ERRORS, errors, 1 - raised).all()
                cause = self.advice("update-sign-flipped") if is_flipped else ""
                status: Status = "wrong" if cause else "unsure" if self._is_faulty else "suspect"
                self._is_faulty = True
                return Finding(status, text, cause)
        return right("Each round's follow from your α and your weights before.")

    def _own_predictions(self) -> Array | None:
        """What their stumps predict (rounds, n), if their weights show each one's mistakes."""
        history, features, rounds = self._history, self.theirs().features, self.state.rounds
        if history is None or self._is_faulty or self.is_reproduced or features.k > 2:
            return None
        is_wrong = list(_is_raised(history[:-1], history[1:]))[:rounds]
        if len(is_wrong) < rounds and (last := StumpSearch(features).best(history[-1])):
            is_wrong += [] if last.is_tied else [last.is_wrong]
        is_known = len(is_wrong) == rounds and ALPHAS in self.arrays
        return np.array(is_wrong) ^ features.y if is_known else None

    def judge_weighted_vote(self, stored: Stored) -> Finding:
        (ensemble, count), k = self.theirs().finished(), self.state.points.k
        if not count:
            return Finding("unsure", "No stump beats chance here, so there is no vote to compare.")
        if (predictions := self._own_predictions()) is not None:
            says, is_known, is_sure = self._values(ALPHAS), True, True
        else:
            predictions, says = ensemble.predictions(count), ensemble.history.say[:count]
            is_known = self.is_reproduced
            is_sure = not self._has_tie(count) or (is_known and self._history is not None)
        votes = algorithm.votes(predictions, finite_says(says)[:, None], k)
        if not stored.is_whole and np.allclose(stored.values, votes[1] - votes[0], 1e-4, 1e-4):
            return right("They match, as scores.")
        second, first = np.sort(votes, axis=0)[-2:]
        causes = {
            "You gave every stump one vote. Weight each by its α.": winners(
                algorithm.votes(predictions, np.ones((1, 1)), k)
            ),
            LAST_STUMP: predictions[-1],
        }
        is_settled = (first - second > 1e-6) & is_sure
        found = self.judge_classes(stored, winners(votes), is_settled, causes.copy)
        if found.status != "wrong" or found.cause:
            return found
        if self.matrix is None or not is_known:
            return Finding("unsure", f"{found.text} Your stumps, or your rows' order, may differ.")
        return found if self.arrays else Finding("suspect", f"{found.text} {_SAVE_MORE}")


def _is_raised(before: Array, after: Array) -> Array:
    """Which weights (..., n) an update multiplied by the larger of its two factors."""
    factors = after / before
    ends = (extreme.reduce(factors, axis=-1, keepdims=True) for extreme in (np.fmin, np.fmax))
    return np.asarray(factors > np.sqrt(math.prod(ends)))
