"""The stages of a student's program for a network. The gradient is judged layer by layer.

A saved array may come from another batch or another moment than the saved weights. So a
difference is a fault only if a known cause gives it, or if other arrays rule those out.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Topic
from mlchalk.engine.runs import pictures
from mlchalk.engine.runs.findings import Finding, Picture, absent, right
from mlchalk.engine.runs.on_examples import DATA_ROLES, OnExamples
from mlchalk.engine.runs.program import Stage, stage
from mlchalk.engine.runs.rules import is_near
from mlchalk.engine.runs.run import Role, Run
from mlchalk.engine.runs.values import judge_values, unless_caused

from .inputs import input_values
from .recognition import Evidence, Reading, Search
from .result import Result
from .saved_layers import GRADIENTS, WEIGHTS, Saved, multiple, readings
from .state import ACTIVATION
from .weights import Layers, shapes

OUTPUT = Role(
    "output",
    "the output probabilities",
    r"p|(y|train)?(hat|pred|probs?|proba|probabilities|out(put)?s?)|al|aout|softmax",
)
LOSS = Role("loss", "the loss", r"(train(ing)?)?(loss|cost)(es|s|hist(ory)?)?|j")
_OTHER_MOMENT = (
    "It may come from one batch, or from other weights. Compute it once on all the examples, "
    "with the weights that you save."
)


def _roles(depth: int) -> tuple[Role, ...]:
    layers = (*WEIGHTS[:depth], *GRADIENTS[:depth])
    return (*DATA_ROLES, OUTPUT, LOSS, *(role for each in layers for role in each[:2]))


class Stages(OnExamples[Result]):
    roles = _roles(len(WEIGHTS))
    variables = ("X", "y", "W1", "b1", "W2", "b2", "p", "loss", "dW1", "db1", "dW2", "db2")
    tip = "Set the tab's hidden layers and activation to your program's."

    def __init__(self, topic: Topic[Any, Result], state: Settings, run: Run) -> None:
        super().__init__(topic, state, run)
        self.shapes = shapes(self.state.sizes)
        run.roles = [r for r in self.roles if r in _roles(len(self.shapes)) or r.name in run.chosen]
        # What was wrong in the later layers, which the earlier ones inherit.
        self._slips: tuple[Slip, ...] = ()
        self._factor, self._unexplained = 1.0, ""
        self._gradients: dict[int, Saved] = {}

    @classmethod
    def stages(cls) -> dict[str, Stage]:
        """The gradient has a stage for each layer, from the last to the first."""
        declared = super().stages()
        update = declared.pop("update")
        for n in range(len(WEIGHTS), 0, -1):
            judge = partial(cls.judge_gradient, layer=n - 1)
            declared[f"gradient-{n}"] = Stage(f"Gradient of layer {n}", judge)
        return declared | {"update": update}

    @cached_property
    def search(self) -> Search:
        return Search(self.run, self.state, self.data_error)

    @cached_property
    def found(self) -> tuple[Reading, Evidence] | None:
        found = self.search.best() if self.examples else None
        if found:
            reading = found[0]
            self.state = replace(self.state, activation=reading.activation)
            for saved, roles in zip(reading.saved, WEIGHTS, strict=False):
                saved.take(self.run, roles, reading.layout)
        return found

    def _wanted_shapes(self) -> str:
        sizes = ", ".join(f"{rows}×{columns - 1}" for rows, columns in self.shapes)
        return f"The tab's network has weight matrices of {sizes}. {self.tip}"

    def needs(self) -> str:
        return f"It needs the features, the labels and the weights. {self._wanted_shapes()}"

    @stage("Forward pass")
    def forward(self) -> Finding:
        if found := self._judge_softmax_axis():
            self._unexplained = "the forward pass"
            return found
        if self.found is None:
            if self.matrix is None:
                return absent("weights")
            text = f"No weights in the run could be recognised. {self._wanted_shapes()}"
            return Finding("unsure", text)
        reading, evidence = self.found
        found = self._judge_output(reading, evidence)
        if reading.activation != (ours := self.ours.state.activation):
            return Finding(
                "wrong",
                f"The tab's activation is {ACTIVATION.text(ours)}, and your numbers do not fit it.",
                f"Your hidden units use {ACTIVATION.text(reading.activation)}.",
                settings={"activation": reading.activation},
            )
        if reading.layout.bias == "none" and any(evidence) and self._has_biases(reading):
            text = "Your numbers are those of the network without its biases."
            return Finding("wrong", text, self.advice("bias-left-out"))
        return found

    def _judge_softmax_axis(self) -> Finding | None:
        """Probabilities that add up over the examples are wrong, whatever the weights are."""
        n, k = len(self.state.points), self.state.points.k
        for stored in self.run.candidates(OUTPUT) if n > k else ():
            if stored.shape in ((n, k), (k, n)) and self.run.is_named(OUTPUT, stored):
                P = stored.values if stored.shape == (n, k) else stored.values.T
                if np.allclose(P.sum(axis=0), 1, 1e-4):
                    self.run.take(OUTPUT, stored)
                    text = "Each class's probabilities sum to 1 over the examples."
                    return Finding("wrong", text, "Take the softmax over each example's classes.")
        return None

    def _has_biases(self, reading: Reading) -> bool:
        layout = reading.layout._replace(bias="apart")
        return any(
            saved.has_own_bias and saved.matrix.name in reading.names and saved.values[:, 0].any()
            for roles, shape in zip(WEIGHTS, self.shapes, strict=False)
            for saved in readings(self.run, roles, shape, layout)
        )

    def _judge_output(self, reading: Reading, evidence: Evidence) -> Finding:
        among = [each for each in self.run.candidates(OUTPUT) if not each.is_whole]
        found = absent("output probabilities")
        for weights in reading.moments[::-1] if among else ():
            Z, A = self.theirs().forward(weights, self.search.X)
            others = {"They match, as the last layer's z.": Z[-1]}
            share = self.search.share(reading)
            outcome = judge_values(
                self.run, OUTPUT, A[-1], share=share, also_right=others, among=among
            )
            if (found := outcome.finding).status == "right":
                return found
        if found.status == "absent":
            return found
        taken = self.run.taken_for(OUTPUT)
        if not (taken and self.run.is_named(OUTPUT, taken)):
            self.run.release(OUTPUT)
            return absent("output probabilities")
        # Beside the right probabilities, these may be for other examples.
        if evidence.activations and not self.search.is_saved(A[-1], share):
            self._unexplained = "the forward pass"
            return found
        return Finding("unsure", f"{found.text} {_OTHER_MOMENT}")

    @stage("Loss")
    def loss(self) -> Finding:
        named = [
            each
            for each in self.run.candidates(LOSS)
            if len(each.shape) < 2 and self.run.is_named(LOSS, each)
        ]
        if self.found is None or not named:
            return absent("loss that can be judged")
        reading, stored = self.found[0], min(named, key=lambda each: each.values.size)
        self.run.take(LOSS, stored)
        value, share = float(stored.values.flat[-1]), max(1e-5, self.search.share(reading))
        for cause, loss in self._losses(reading):
            if abs(value - loss) <= share * abs(loss) + stored.error(value):
                if not cause:
                    return right(f"It is {show(loss, 5)}.")
                break
        else:
            cause = ""
        wanted = self.theirs().loss_at(reading.weights, self.search.X, self.search.Y)
        text = f"You have {show(value, 6)}, and it should be {show(wanted, 6)}."
        return (
            Finding("wrong", text, cause) if cause else Finding("unsure", f"{text} {_OTHER_MOMENT}")
        )

    def _losses(self, reading: Reading) -> Iterator[tuple[str, float]]:
        """The right values of the loss, with no cause, and then wrong ones with theirs."""
        result, X, Y = self.theirs(), self.search.X, self.search.Y
        losses = [result.loss_at(weights, X, Y) for weights in reading.moments]
        for weights, loss in zip(reading.moments, losses, strict=True):
            yield from (("", loss), ("", loss + result.penalty_at(weights)))
        for weights, loss in zip(reading.moments, losses, strict=True):
            yield self.advice("summed-loss"), loss * len(X)
            yield self.advice("log-base-2"), loss / math.log(2)
            yield self.advice("log-base-10"), loss / math.log(10)
            yield "You left out the minus sign.", -loss
            yield "You also divided by the number of classes.", loss / self.state.points.k
            p = result.forward(weights, X)[1][-1]
            if Y.shape[1] == 1:
                yield "You left out the term (1 − y) log(1 − p).", float(-(Y * np.log(p)).mean())
            squares = float(((p - Y) ** 2).mean())
            for squared_error in np.outer((1, Y.shape[1]), (squares, squares / 2)).ravel():
                yield "That is a squared error. The loss here is the cross-entropy.", squared_error

    def _gradient_under(self, weights: Layers, layer: int, *slips: Slip) -> Array:
        result = self.theirs(*self._slips, *slips)
        return self._factor * result.gradient_at(weights, self.search.X, self.search.Y)[layer]

    def judge_gradient(self, layer: int) -> Finding | None:
        if layer >= len(self.shapes):
            return None
        if self.found is None:
            return absent("gradient that can be judged")
        reading, evidence = self.found
        used = {name for saved in self._gradients.values() for name in saved.names}
        options = [s for s in self.search.gradient_options(reading, layer) if not s.names & used]
        wanted = self._gradient_under(reading.weights, layer)
        found, saved = self._compare(reading, layer, options, wanted)
        if saved is None:
            return absent(f"gradient for layer {layer + 1}")
        self._gradients[layer] = saved
        saved.take(self.run, GRADIENTS[layer], reading.layout)
        if found.status != "wrong" or found.cause:
            return found
        if not saved.is_named:
            names = " and ".join(each.name for each in saved.arrays)
            return Finding("unsure", f"If this gradient is in {names}: {found.text}")
        if not evidence.gradients:
            return Finding("unsure", f"{found.text} {_OTHER_MOMENT}")
        earlier, self._unexplained = self._unexplained, f"the gradient of layer {layer + 1}"
        return unless_caused(found, earlier)

    def _compare(
        self, reading: Reading, layer: int, options: list[Saved], wanted: Array
    ) -> tuple[Finding, Saved | None]:
        """The finding on the best of `options`. A cause is kept for the earlier layers."""
        share = self.search.share(reading)

        def compared(saved: Saved) -> slice:
            has_bias = saved.bias or reading.layout.bias in ("first", "last")
            return slice(0 if has_bias else 1, None)

        def room(saved: Saved, G: Array) -> float:
            return float(share * max(np.abs(G).max(), 0.1) + 2 * saved.matrix.error(G).max())

        def matching(G: Array) -> Iterator[Saved]:
            return (s for s in options if np.abs(s.values - G)[:, compared(s)].max() <= room(s, G))

        def text(saved: Saved) -> str:
            return _difference(saved.values, wanted, compared(saved))

        for saved in matching(wanted):
            if wanted.any() and room(saved, wanted) > 0.02 * np.abs(wanted).max():
                return Finding("unsure", "It is too small to judge with the digits saved."), saved
            entries = "weight's entry" if compared(saved).start else "entry"
            is_inherited = self._slips or self._factor != 1
            given = ", given the fault in a later layer" if is_inherited else ""
            return right(f"Every {entries} matches{given}."), saved
        for slip in (each for each in self.topic.slips if each not in self._slips):
            for saved in matching(self._gradient_under(reading.weights, layer, slip)):
                self._slips += (slip,)
                return Finding("wrong", text(saved), slip.advice), saved
        for saved in options:
            part = np.s_[:, compared(saved)]
            factor = multiple(saved.values[part], wanted[part], 100 * share)
            if factor and abs(factor - 1) > 0.05 and wanted[part].size > 2:
                self._factor *= factor
                cause = f"Every entry is {show(factor)} times what it should be."
                return Finding("wrong", text(saved), cause), saved
        if not options:
            return absent("gradient"), None
        saved = min(options, key=lambda s: np.abs(s.values - wanted).sum())
        cause = ""
        if saved.is_named and np.abs(saved.values - wanted)[:, 1:].max() <= room(saved, wanted):
            cause = "Only the biases' entries are wrong. Each is the mean of its unit's δ."
        return Finding("wrong", text(saved), cause), saved

    @stage("Update")
    def update(self) -> Finding:
        eta = self.found and (self.found[0].eta or self._rate_to_later_weights(self.found[0]))
        if not eta:
            return absent("update that can be judged")
        rule = f"W ← W {'−' if eta > 0 else '+'} {show(abs(eta))}·gradient"
        if eta < 0:
            cause = "You added the gradient, which goes uphill."
            is_downhill = any(slip.name == "delta-reversed" for slip in self._slips)
            text = f"You ran {rule}."
            return (
                right(text, "That suits your sign.")
                if is_downhill
                else Finding("wrong", text, cause)
            )
        is_summed = any(slip.name == "summed-loss" for slip in self._slips)
        steps = (eta, eta * len(self.search.X)) if is_summed else (eta,)
        if any(is_near(step, rate) for step in steps for rate in self.search.rates):
            return right(f"It is {rule}.")
        text = f"You ran {rule}, and the tab has η = {show(self.state.eta)}."
        return Finding("wrong", text, "Your step size is different.", settings={"eta": eta})

    def _rate_to_later_weights(self, reading: Reading) -> float | None:
        """The η with which every layer's saved gradient leads to other saved weights."""
        if len(self._gradients) < len(self.shapes):
            return None
        rates = []
        for layer, W in enumerate(reading.weights):
            G, share = self._gradients[layer].values, 1000 * self.search.share(reading)
            later = readings(self.run, WEIGHTS[layer], self.shapes[layer], reading.layout)
            rates.append(next(filter(None, (multiple(W - s.values, G, share) for s in later)), 0))
        return rates[0] if all(rate and is_near(rate, rates[0]) for rate in rates) else None

    def picture(self) -> Picture | None:
        """Their network's boundary, over that of the tab's own training."""
        state = self.ours.state
        if self.found is None or (state.points.d, state.points.k) != (2, 2):
            return None
        if self.ours.plan.updates > 50_000 or self.ours.trained is None:
            return None

        def scores(result: Result, weights: Layers, X: Array) -> Array:
            return result.forward(weights, input_values(state.input_names, X))[0][-1][:, 0]

        ours = partial(scores, self.ours, self.ours.trained.weights)
        theirs = partial(scores, self.theirs(), self.found[0].moments[-1])
        return pictures.boundaries(state.points, ours, theirs)


def _difference(values: Array, wanted: Array, columns: slice) -> str:
    """The entry of a layer's gradient that is furthest out."""
    gaps = np.zeros_like(wanted)
    gaps[:, columns] = np.abs(values - wanted)[:, columns]
    unit, column = np.unravel_index(gaps.argmax(), gaps.shape)
    which = f"weight on input {column}" if column else "bias"
    return (
        f"For unit {unit + 1}'s {which} you have {show(values[unit, column], 6)}, and it should "
        f"be {show(wanted[unit, column], 6)}."
    )
