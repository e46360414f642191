"""The stages of a program for logistic regression: features, labels, start, update and loss."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import hstack, vstack

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.numerals import show
from mlchalk.engine.data.corpus.bag_of_words import Tokeniser, lower_tokens, tokens
from mlchalk.engine.runs.examples import Examples
from mlchalk.engine.runs.findings import Finding, Picture, absent, right
from mlchalk.engine.runs.labels import LABELS, Labels, judge_labels, possible_labels
from mlchalk.engine.runs.on_examples import DATA_ROLES, OnExamples
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.rows import UNPAIRED, Sparse, sparse
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.topics.logistic import causes
from mlchalk.engine.topics.logistic.descent import Data
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import has_numbers

from .find_weights import BIAS, WEIGHTS, Finder, Weights
from .from_iterates import FromIterates, steps_of
from .from_last import FromLast
from .losses import LOSS, Losses, Recorded
from .training import UNEXPLAINED, Training


def _first_line(text: str) -> list[str]:
    return tokens(text.partition("\n")[0])


def _after_first_line(text: str) -> list[str]:
    return tokens(text.partition("\n")[2])


def _last_line(text: str) -> list[str]:
    return tokens(text.rstrip("\n").rpartition("\n")[2])


_TOKENISERS: dict[Tokeniser, str] = {
    _first_line: "Only the first line of each file is counted. Read the whole file.",
    _after_first_line: "The first line of each file is left out.",
    _last_line: "Only the last line of each file is counted. Add up all its lines.",
    str.split: "You split at whitespace alone. Split at . , and ? as well.",
    lower_tokens: "You lower-cased the text. Tokens are matched as they are written.",
}


class Reading(NamedTuple):
    """Data that the program may have trained on, and what that would mean."""

    descent: FromIterates | FromLast
    findings: dict[str, Finding]  # by stage, in place of those from the arrays as saved
    labels: Stored | None


class Stages(OnExamples[Result]):
    roles = (*DATA_ROLES, WEIGHTS, BIAS, LOSS)
    variables = ("X", "y", "w", "b", "loss")
    tip = (
        "Keep a copy of w and b after every update, and save those as well. The check can then "
        "state the rule that your program really ran."
    )
    _recorded: Recorded | None = None

    @cached_property
    def examples(self) -> Examples:
        return self._points() if has_numbers(self.ours.state) else self._emails()

    def _points(self) -> Examples:
        """With a degree above 1, the features are the products that the model is trained on."""
        points, ours = self.ours.state.dataset, self.ours

        def variants() -> Iterator[tuple[str, Sparse]]:
            yield from Examples.of(points).variants() if ours.state.degree == 1 else ()
            for slip in map(causes.BY_NAME.__getitem__, causes.NUMBER_FEATURES):
                yield slip.advice, sparse(self.theirs(slip).dense_features[:, :-1])

        X = sparse(ours.dense_features[:, :-1])
        names = [ours.column_name(j) for j in range(X.shape[1])]
        held_out = sparse(ours.test.X[:, :-1]) if points.test else None
        return replace(
            Examples.of(points), X=X, columns=names, held_out=held_out, variants=variants
        )

    @property
    def _label_advice(self) -> str:
        return "Use 0 for {} and 1 for {}.".format(*self.examples.classes)

    def _emails(self) -> Examples:
        emails, counts = self.ours.emails(), self.ours.features()
        n = emails.train_count

        def name_of(row: int) -> str:
            name = emails.messages[row].name if emails.has_texts else ""
            return f"email {row + 1:,}" + (f" ({name})" if name else "")

        return Examples(
            counts[:n],
            self.ours.labels()[:n],
            ("ham", "spam"),
            emails.words,
            name_of,
            "email",
            "word",
            counts[n:] if emails.test_count else None,
            self._variants,
        )

    def _variants(self) -> Iterator[tuple[str, Sparse]]:
        emails, n = self.ours.emails(), self.examples.n
        for name in causes.FEATURES:
            try:
                slip = causes.BY_NAME[name]
                yield slip.advice, self.theirs(slip).features()[:n]
            except InputError:
                continue
        for split, advice in _TOKENISERS.items() if emails.has_texts else ():
            yield advice, emails.recounted(split).matrix()[:n]

    def adopt_data(self) -> None:
        """The student's data goes into `training`, since ours may be words or products."""

    def _word(self, column: int) -> str:
        ours = int(self.rows.columns[column])
        is_ours = ours != UNPAIRED
        return quoted(self.examples.columns[ours]) if is_ours else f"column {column + 1:,}"

    def _training_on(self, X: Sparse, y: Array) -> Training:
        missing = "" if self.has_own_data else "features" if self.matrix is None else "labels"
        what = (
            missing and f"The run has no {missing}, and the fault may be in those. Save them too."
        )
        data = Data(hstack([X, sparse(np.ones((len(y), 1)))], format="csr"), y)
        return Training(self.state, data, self.run, max(self.run.epsilon, self.data_error), what)

    @cached_property
    def _as_saved(self) -> Training:
        return self._training_on(self.X, self.y)

    @cached_property
    def weights(self) -> Weights | None:
        """They are recognised by their likeness to a right run, on each reading of the labels."""
        labels, others = self.found_labels, [each.values for each in self._constant_labels()]
        if labels and self.matrix and not np.array_equal(labels.stored.values, labels.y):
            others.append(labels.stored.values)
        if self.matrix and self._has_doubtful_labels:
            others += [each.y for each in possible_labels(self.run, self.examples, self.rows)[1:4]]
        ones, last = self.matrix.ones if self.matrix else None, None
        for training in (self._as_saved, *(self._training_on(self.X, y) for y in others)):
            found = Finder(self.run, training.right_run, ones, partial(steps_of, training)).find()
            if found and len(found.W) > 1:
                return found
            last = last or found
        if last:
            self.run.take(WEIGHTS, last.stored, last.how)
        return last

    def _constant_labels(self) -> list[Stored]:
        """Vectors of all 0 or all 1, which only the weights can show to be the labels."""
        vectors = [] if self.found_labels else self.run.vectors(LABELS, len(self.y))
        return [each for each in vectors if set(each.values) in ({0}, {1})][:2]

    def _descent_on(self, X: Sparse, y: Array) -> FromIterates | FromLast:
        assert self.weights is not None
        kind = FromIterates if len(self.weights.W) > 1 else FromLast
        return kind(self._training_on(X, y), self.weights, self._word)

    def _as_stored(self, labels: Labels) -> Iterator[Reading]:
        """Labels that are not 0 and 1 may have been put into p − y as they are."""
        values = labels.stored.values
        if self.matrix and not np.array_equal(values, labels.y):
            low, high = show(values.min()), show(values.max())
            text = f"Your labels are {low} and {high}, and p − y needs 0 and 1."
            found = Finding("wrong", text, self._label_advice)
            yield Reading(self._descent_on(self.X, values), {"labels": found}, labels.stored)

    def _other_labels(self, labels: Labels) -> Iterator[Reading]:
        """In place of labels that look wrong: the run's other vectors, and then our labels."""
        ours, rows = self.examples, self.rows
        for other in possible_labels(self.run, ours, rows)[:4] if self.matrix else ():
            if other.stored is not labels.stored:
                found = {"labels": judge_labels(other, ours, rows)}
                yield Reading(self._descent_on(self.X, other.y), found, other.stored)
                yield from self._as_stored(other)
        passed_over = {"labels": absent("labels that it trained on, so ours are used")}
        yield Reading(self._descent_on(self.X, ours.y[rows.partners]), passed_over, None)

    def _other_readings(self) -> Iterator[Reading]:
        labels, ours = self.found_labels, self.examples
        if labels:
            yield from self._as_stored(labels)
        if labels and self._has_doubtful_labels:
            yield from self._other_labels(labels)
        for stored in self._constant_labels():
            text = f"Every one of your labels is {show(stored.values[0])}."
            found = Finding("wrong", text, self._label_advice)
            yield Reading(self._descent_on(self.X, stored.values), {"labels": found}, stored)
        if self.matrix and ours.held_out is not None and self.rows.finding.status == "wrong":
            everything = replace(ours, X=vstack([ours.X, ours.held_out], format="csr"))
            rows = self.matrix.X.shape[0]
            if self.matrix.count_in(everything.X) == rows == everything.n:
                text = f"They match. The test {ours.noun}s are there too, and were not trained on."
                both = {"features": right(text), "labels": right("You trained on the right ones.")}
                yield Reading(self._descent_on(ours.X, ours.y), both, labels and labels.stored)

    @cached_property
    def _has_doubtful_labels(self) -> bool:
        """Whether the labels are wrong, unless another vector was mistaken for them."""
        if self.found_labels is None or LABELS.name in self.run.chosen:
            return False
        return judge_labels(self.found_labels, self.examples, self.rows).status == "wrong"

    def _may_be_predictions(self, labels: Labels, descent: FromIterates | FromLast) -> bool:
        """Whether a vector that looks like wrong labels may hold what the last w predicts."""
        assert self.weights is not None
        y, ours = labels.y, self.examples
        if y.sum() == (1 - ours.y).sum():  # the classes are swapped
            return False
        if y.min() == y.max():
            others = possible_labels(self.run, ours, self.rows)
            return any(judge_labels(each, ours, self.rows).status == "right" for each in others)
        if self.matrix is None:
            return not self.run.is_named(LABELS, labels.stored) or descent.complexity < UNEXPLAINED
        scores = self.X @ self.weights.W[-1]
        return bool(scores[y == 1].min() > scores[y == 0].max())

    @cached_property
    def _reading(self) -> Reading | None:
        """The data as saved, unless other data explain the weights more simply."""
        if self.weights is None:
            return None
        labels = self.found_labels
        best = Reading(self._descent_on(self.X, self.y), {}, labels and labels.stored)
        if labels and self._has_doubtful_labels:
            # Without features, `y` is ours, so right weights show that it trained on ours.
            has_right_weights = best.descent.complexity == 0
            if self.matrix is None and has_right_weights:
                return next(self._other_labels(labels))
            if not has_right_weights and self._may_be_predictions(labels, best.descent):
                readings = [*self._other_labels(labels), best]
                best = min(readings, key=lambda each: each.descent.complexity)
        for other in self._other_readings():
            if best.descent.complexity == 0:
                break
            if other.descent.complexity < best.descent.complexity:
                best = other
        return best

    @property
    def descent(self) -> FromIterates | FromLast | None:
        return self._reading.descent if self._reading else None

    @property
    def _training(self) -> Training:
        return self.descent.training if self.descent else self._as_saved

    def _data_stage(self, name: str, as_saved: Finding, slips: causes.Group) -> Finding:
        """The weights can overrule what the saved array suggests, or stand in for a missing one."""
        found = self._reading.findings.get(name, as_saved) if self._reading else as_saved
        if found.status == "absent" and isinstance(self.descent, FromLast):
            return self.descent.in_the_data(slips) or found
        return found

    @stage("Features")
    def features(self) -> Finding:
        return self._data_stage("features", self.judge_features(), self._as_saved.data_slips[0])

    @stage("Labels")
    def labels(self) -> Finding:
        if self._reading and "labels" in self._reading.findings:
            self.run.release(LABELS)
            if self._reading.labels:
                self.run.take(LABELS, self._reading.labels)
        return self._data_stage("labels", self.judge_labels(), self._as_saved.data_slips[1])

    @stage("Start")
    def start(self) -> Finding:
        return self.descent.start() if self.descent else absent("weights")

    @stage("Update")
    def update(self) -> Finding:
        return self.descent.update() if self.descent else absent("weights")

    @cached_property
    def losses(self) -> Losses:
        """The losses at their iterates if those are known, and otherwise at the right ones."""
        training, descent = self._training, self.descent
        is_same_width = self.X.shape[1] == self.examples.d
        test = self.ours.test if is_same_width and len(self.ours.test.y) else None
        if isinstance(descent, FromIterates):
            errors = descent.steps.errors
            known = np.s_[: len(errors) - int(errors[-1, -1] > 1)]  # the last b may be unknown
            return Losses(training, descent.thetas[known], errors[known], test)
        cause = descent.cause if descent else None
        if cause and descent:
            training = replace(training, data=training.result(cause.slips).train)
        thetas = cause.thetas if cause else training.right_run
        drift = training.drift(cause.slips if cause else ()) / 10
        return Losses(training, thetas, np.broadcast_to(drift, thetas.shape), test)

    @stage("Loss")
    def loss(self) -> Finding:
        judged = self.losses.judge()
        if judged is None:
            return absent("loss for each step")
        X, y = self.losses.training.data
        if judged[0].status != "right" and not np.isin(y, (0, 1)).all():
            # Labels that were wrong in the update may have been put right for the loss.
            mended = replace(self.losses.training, data=Data(X, 1.0 * (y > y.min())))
            again = replace(self.losses, training=mended).judge()
            judged = again if again and again[0].status == "right" else judged
        found, self._recorded = judged
        has_iterates = self.descent is not None and self.descent.thetas is not None
        self.run.take(LOSS, self._recorded.stored, self._recorded.when if has_iterates else "")
        if found.status == "right":
            return found
        if self.descent is None:
            text = found.text.replace("your own weights give", "the right run has")
            suspect = Finding("suspect", f"{text} Save w as well, to find out why.")
            return replace(found, text=text) if found.rules else suspect
        if not (has_iterates and self.descent.has_biases):
            return Finding("unsure", "It cannot be recomputed without w and b at each step.")
        is_sure = self._training.is_known or found.cause
        return found if is_sure else replace(found, status="suspect")

    def picture(self) -> Picture | None:
        ours = self.ours.objective
        has_iterates = self.descent is not None and self.descent.thetas is not None
        if self._recorded:
            steps, values = self._recorded.steps, self._recorded.values
            title, yours = (
                "The loss that you recorded",
                (np.arange(steps.start, steps.stop), values),
            )
        elif has_iterates:
            values = self.losses.objective
            title, yours = "The loss at your weights", (np.arange(len(values)), values)
        else:
            return self._picture_of_weights()
        is_log = bool((np.append(ours, values[np.isfinite(values)]) > 0).all())
        right_curve = np.arange(len(ours)), ours
        return Picture(title, "update", "training loss", right_curve, yours, is_log=is_log)

    def _picture_of_weights(self) -> Picture | None:
        if self.weights is None:
            return None
        wanted = self._as_saved.right_run[-1, :-1]
        order, ranks = np.argsort(wanted), np.arange(1, len(wanted) + 1)
        curves = (ranks, wanted[order]), (ranks, self.weights.W[-1, order])
        across = f"{self.examples.column_noun}, in order of its right weight"
        return Picture("The last weights", across, "weight", *curves)
