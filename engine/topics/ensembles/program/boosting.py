"""The stages of AdaBoost.

Each round feeds the next, so one bug changes every later number. Known slips are therefore tried on
the whole run first. Failing that, each round is judged from the student's own round before.
"""

from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.runs.findings import Finding, Status, absent, right
from mlchalk.engine.runs.on_trees import OnTrees
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.topics.ensembles import algorithm
from mlchalk.engine.topics.ensembles.ensemble import winners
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
            options = (ensemble.weights(t) for t in (count, max(0, count - 1)))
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
        wanted = [algorithm.alpha(e, self.state.points.k) for e in self._values(ERRORS)]
        return self._by_round(ALPHAS, np.array(wanted), "errors ε")

    @stage("Weights")
    def weights(self) -> Finding | None:
        if not is_boosted(self.state):
            return None
        if found := self._from_slips(WEIGHTS):
            return found
        if (history := self._history) is None or ALPHAS not in self.arrays:
            return self._against_ours(WEIGHTS)
        for t, (D, new, alpha) in enumerate(
            zip(history, history[1:], self._values(ALPHAS), strict=False)
        ):
            factors = new / D
            is_raised = factors > np.sqrt(np.nanmin(factors) * np.nanmax(factors))
            # Doubling α and raising only the mistakes is the other convention.
            wanted = [algorithm.reweigh(D, is_raised, abs(alpha) / half) for half in (1, 2)]
            is_halved = np.allclose(new, wanted[1], 1e-4) and np.isclose(new @ is_raised, 0.5)
            if not (self._agrees(WEIGHTS, new, wanted[0]) or is_halved):
                i, self._is_faulty = int(np.nan_to_num(np.abs(new - wanted[0])).argmax()), True
                return Finding(
                    "wrong",
                    f"After round {t + 1:,} your point {i + 1:,} weighs {show(new[i], 6)}. Your α "
                    f"and your weights before give {show(wanted[0][i], 6)}.",
                )
            epsilon = self._values(ERRORS)[t : t + 1] if ERRORS in self.arrays else None
            raised = np.array([D @ is_raised])
            if (
                epsilon is not None
                and alpha > 0
                and not self._agrees(ERRORS, epsilon, raised).all()
            ):
                text = (
                    f"In round {t + 1:,} the points that gain weight had {show(raised[0], 6)} of "
                    f"it, and your ε is {show(epsilon[0], 6)}."
                )
                status: Status = "unsure" if self._is_faulty else "suspect"
                return Finding(status, text)
        return right("Each round's follow from your α and your weights before.")

    def judge_weighted_vote(self, stored: Stored) -> Finding:
        result, data = self.theirs(), self.state.points
        ensemble, count = result.finished()
        if not count:
            return Finding("unsure", "No stump beats chance here, so there is no vote to compare.")
        scores = result.decision_scores(data)
        if (
            not stored.is_whole
            and scores is not None
            and np.allclose(stored.values, scores, 1e-4, 1e-4)
        ):
            return right("They match, as scores.")
        votes = np.sort(result.votes(ensemble, count, result.features.X), axis=0)
        is_settled = (votes[-1] - votes[-2] > 1e-6) & (not self._has_tie(count))
        predictions = ensemble.predictions(count)
        causes = {
            "You gave every stump one vote. Weight each by its α.": winners(
                algorithm.votes(predictions, np.ones((count, 1)), data.k)
            ),
            "You used only the last stump. Add up α h(x) over all the rounds.": predictions[-1],
        }
        found = self.judge_classes(
            stored, ensemble.voted(count)[: len(data)], is_settled, causes.copy
        )
        if found.status != "wrong" or found.cause:
            return found
        if self.matrix is None or not self.is_reproduced:
            return Finding("unsure", f"{found.text} Your stumps, or your rows' order, may differ.")
        return found if self.arrays else Finding("suspect", f"{found.text} {_SAVE_MORE}")
