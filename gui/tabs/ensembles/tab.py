"""Ensembles: the vote, beside the latest single trees and the errors so far."""

import math

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.trees.rectangles import Rectangles
from mlchalk.engine.topics.ensembles.ensemble import Ensemble, finite_says
from mlchalk.engine.topics.ensembles.narration import percent
from mlchalk.engine.topics.ensembles.result import Result
from mlchalk.engine.topics.ensembles.state import State, is_boosted
from mlchalk.gui.plots.canvas import dot_size
from mlchalk.gui.plots.regions import Outlines, StretchedCanvas, Vote
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.plots.stacks import StackCounts
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row

from .gallery import COLUMNS, ROWS, Gallery, Member
from .progress import ErrorsPlot, RoundsPlot

_SIZES = 3, 34  # the least and the most pixels across a weighted marker


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self.canvas = canvas = self.add_canvas(
            "plane", "The vote", probe="probe", make=StretchedCanvas
        )
        self.vote = Vote(canvas)
        self.stump = Outlines(canvas, "stump", role="model", width=2, dash="dash")
        self.missed = Dots(canvas, "it misses", role="bad", hollow=True, width=1.3)
        self.stacks = StackCounts(canvas, given=True)
        self.gallery = self.add("trees", Gallery(self.stepped.emit))
        self.errors = self.add("errors", ErrorsPlot(self.stepped.emit))
        self.rounds = self.add("rounds", RoundsPlot(self.stepped.emit))
        self.plots_while_concealed = ("plane",)
        right = column((self.gallery, 1), (self.errors, 1), (self.rounds, 1), gap=0)
        return row((canvas, 1), (right, 1))

    def show_state(self, state: State) -> None:
        shows_rounds = is_boosted(state) and state.show == "rounds"
        self.errors.setVisible(not shows_rounds)
        self.rounds.setVisible(shows_rounds)
        self.gallery.set_title("Single stumps" if is_boosted(state) else "Single trees")
        self.stacks.set_plane(state.plane)

    def reveal(self, revealed: bool) -> None:
        """The points show even while answers are concealed, and their weights are an answer."""
        if not revealed:
            self._size_points(None)
            self.canvas.mark_wrong(None)

    def draw(self, result: Result, focus: Focus) -> None:
        (ensemble, count), state = result.so_far(focus.step), result.state
        last, k, boosted = result.timeline.last, state.points.k, is_boosted(state)
        if self.rounds.isVisibleTo(self):
            self.rounds.draw(ensemble.history, count, last, k)
        else:
            self.errors.draw(ensemble.history, count, last, k, is_boosted=boosted)
        self._size_points(ensemble.weights(count) if boosted else None)
        note = f"of {counted(count, 'stump' if boosted else 'tree')}"
        self.canvas.set_note(f"{note}; area shows weight" if boosted else note)
        members = []
        if count:
            leaves = result.slices.up_to(ensemble, count)
            self.vote.set(leaves, finite_says(ensemble.history.say[:count]), k)
            self.canvas.mark_wrong(ensemble.voted(count)[: result.rows_used] != result.features.y)
            numbers = range(1, count + 1)[-COLUMNS * ROWS :]
            members = [_member(ensemble, leaves, number, boosted) for number in numbers]
        else:
            self.vote.hide()
        self.gallery.draw(members, state.plane.places(state.points), result.features.y)
        self.gallery.set_note(_gallery_note(state) if count else "none yet")
        if boosted and count and (count < last or state.show == "rounds"):
            self._draw_stump(result, ensemble, members[-1])
        else:
            self.stump.hide()
            self.missed.hide()

    def _draw_stump(self, result: Result, ensemble: Ensemble, member: Member) -> None:
        """Draw the latest stump's cut, and ring the examples that it gets wrong."""
        scored, index = ensemble.locate(member.number)
        is_wrong = scored.predictions[index, : result.rows_used] != result.features.y
        self.stump.set(member.leaves.edges[:-1])
        xy = result.state.plane.places(result.state.points)
        self.missed.at(xy[is_wrong], _sizes(ensemble.weights(member.number))[is_wrong] * 1.2 + 6)

    def _size_points(self, weights: Array | None) -> None:
        points = self.canvas.points
        sizes = _sizes(weights) if weights is not None and len(weights) == len(points) else None
        for index, dots in self.canvas.dots.items():
            is_member = points.target == index
            dots.at(self.canvas.xy[is_member], None if sizes is None else sizes[is_member])


def _sizes(weights: Array) -> Array:
    """Marker sizes (n,) in pixels, whose areas follow the weights."""
    usual = dot_size(len(weights)) + (4 if len(weights) <= 30 else 0)
    return np.asarray((usual * np.sqrt(len(weights) * weights)).clip(*_SIZES))


def _member(ensemble: Ensemble, leaves: Rectangles, number: int, is_boosted: bool) -> Member:
    history = ensemble.history
    if is_boosted:
        caption = f"{number}: α = {show(history.say[number - 1], 3)}"
    elif math.isnan(error := history.alone[number - 1]):
        caption = f"tree {number}"
    else:
        caption = f"tree {number}: {percent(error)}"
    own = leaves.taken(leaves.tree == number - 1)
    return Member(number, caption, own, ensemble.weights(number) > 0)


def _gallery_note(state: State) -> str:
    if is_boosted(state):
        return "with their votes"
    return "with their test errors" if state.points.test else "with their out-of-bag errors"
