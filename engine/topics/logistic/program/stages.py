"""The stages of a program for logistic regression: features, labels, start, update and loss."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from scipy.sparse import hstack, vstack

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.numerals import show
from mlchalk.engine.data.corpus.bag_of_words import Tokeniser, lower_tokens, tokens
from mlchalk.engine.runs.examples import Examples
from mlchalk.engine.runs.find_features import FEATURES
from mlchalk.engine.runs.findings import Finding, Picture, absent, right
from mlchalk.engine.runs.labels import LABELS
from mlchalk.engine.runs.on_examples import DATA_ROLES, OnExamples
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.rows import UNPAIRED, Sparse, sparse
from mlchalk.engine.topics.logistic import causes
from mlchalk.engine.topics.logistic.descent import Data
from mlchalk.engine.topics.logistic.result import Result

from .find_weights import BIAS, WEIGHTS, Finder, Weights
from .from_iterates import FromIterates, first_wrong, steps_of
from .from_last import FromLast
from .losses import LOSS, Losses, Recorded
from .training import Training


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
        """The student's data goes into `training`, since a corpus holds only whole counts."""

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
        training, ones = self._as_saved, self.matrix.ones if self.matrix else None
        return Finder(self.run, training.right_run, ones, partial(steps_of, training)).find()

    def _other_readings(self) -> Iterator[tuple[Training, dict[str, Finding]]]:
        """Other data that the program may have trained on, and what each would mean."""
        labels, ours = self.found_labels, self.examples
        if labels and self.matrix and not np.array_equal(labels.stored.values, labels.y):
            low, high = labels.stored.values.min(), labels.stored.values.max()
            text = f"Your labels are {show(low)} and {show(high)}, and p − y needs 0 and 1."
            found = Finding("wrong", text, "Use 0 for ham and 1 for spam.")
            yield self._training_on(self.X, labels.stored.values), {"labels": found}
        if labels and len(labels.disagreeing) and not self.run.is_named(LABELS, labels.stored):
            passed_over = absent("labels that it trained on, so ours are used")
            yield self._training_on(self.X, ours.y[self.rows.partners]), {"labels": passed_over}
        if self.matrix and ours.held_out is not None and self.rows.finding.status == "wrong":
            everything = replace(ours, X=vstack([ours.X, ours.held_out], format="csr"))
            rows = self.matrix.X.shape[0]
            if self.matrix.count_in(everything.X) == rows == everything.n:
                text = "They match. The test emails are there too, and were not trained on."
                both = {"features": right(text), "labels": right("The right ones give your w.")}
                yield self._training_on(ours.X, ours.y), both

    @cached_property
    def _reading(self) -> tuple[Training, dict[str, Finding]]:
        """The data as saved, unless the right rule gives their weights only from other data."""
        others = list(self._other_readings()) if self.weights else []
        if others and not self._gives_their_weights(self._as_saved):
            for training, findings in others:
                if self._gives_their_weights(training):
                    return training, findings
        return self._as_saved, {}

    def _gives_their_weights(self, training: Training) -> bool:
        assert self.weights is not None
        if len(self.weights.W) > 1:
            return first_wrong(FromIterates(training, self.weights, self._word).steps) is None
        w = self.weights.W[0]
        room = training.drift(())[:-1] + 2 * self.weights.stored.error(w)
        return bool((np.abs(training.right_run[-1, :-1] - w) <= room).all())

    @cached_property
    def descent(self) -> FromIterates | FromLast | None:
        if self.weights is None:
            return None
        kind = FromIterates if len(self.weights.W) > 1 else FromLast
        return kind(self._reading[0], self.weights, self._word)

    def _data_stage(self, name: str, as_saved: Finding, slips: dict[str, int]) -> Finding:
        """The weights can overrule what the saved array suggests, or stand in for a missing one."""
        if found := self._reading[1].get(name):
            if found.status == "absent":
                self.run.release(LABELS if name == "labels" else FEATURES)
            return found
        if as_saved.status == "absent" and isinstance(self.descent, FromLast):
            return self.descent.in_the_data(slips) or as_saved
        return as_saved

    @stage("Features")
    def features(self) -> Finding:
        return self._data_stage("features", self.judge_features(), causes.FEATURES)

    @stage("Labels")
    def labels(self) -> Finding:
        return self._data_stage("labels", self.judge_labels(), causes.LABELS)

    @stage("Start")
    def start(self) -> Finding:
        return self.descent.start() if self.descent else absent("weights")

    @stage("Update")
    def update(self) -> Finding:
        return self.descent.update() if self.descent else absent("weights")

    @cached_property
    def losses(self) -> Losses:
        """The losses at their iterates if those are known, and otherwise at the right ones."""
        training, descent = self._reading[0], self.descent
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
        is_sure = self._reading[0].is_known or found.cause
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
        return Picture("The last weights", "word, in order of its right weight", "weight", *curves)
