"""The grid of scores: a column for each feature, and a row for each step of each method."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from mlchalk.engine.topics.feature_selection.distribution import Distribution
from mlchalk.engine.topics.feature_selection.narration import bits, symbol
from mlchalk.engine.topics.feature_selection.result import Result
from mlchalk.engine.topics.feature_selection.state import State
from mlchalk.engine.topics.feature_selection.trials import METHODS
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.plots.layer_style import LayerStyle
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.text import LEFT, RIGHT, write
from mlchalk.gui.plots.tiles import Tile, Tiles

_MARGIN = 0.22  # of the width, for the rows' names
_GAP = 0.35  # of a row, above each method
_MIN_ROWS = 17  # the grid is laid out as if it had this many rows at least
_ACTIONS = ("add", "drop", "alone")
_HINTS = ("score if added", "score if dropped", "score alone")
Caption = tuple[float, float, float, str]  # left, right, y, text


class _Captions(Layer):
    """Draws lines of text, each between two x positions."""

    depth = 50
    default_style = LayerStyle(role="muted", size=12)

    def set(self, captions: list[Caption], *, right: bool = False, bold: bool = False) -> None:
        self.store(tuple(captions), right, bold)

    def paint(self, painter: QPainter, *data: Any) -> None:
        captions, right, bold = data
        font = self.plot.theme.font(self.style.size, bold=bold)
        painter.setPen(self.colour)
        places = np.reshape([caption[:3] for caption in captions], (-1, 3))
        ends = self.plot.pixels(places[:, :2], places[:, 2:]).tolist()
        for ((left, middle), (edge, _)), caption in zip(ends, captions, strict=True):
            box = QRectF(left, middle, edge - left, 0)
            write(painter, box, RIGHT if right else LEFT, caption[3], font)


def _score_texts(score: float) -> tuple[str, ...]:
    """Return ways to write a score, from the longest to the shortest."""
    if score in (0, 1):
        return (f"{score:.0f}",)
    if score < 0.001:
        decimal, power = f"{score:.4f}", f"{score:.0e}".replace("e-0", "e-")
        return (decimal, decimal[1:], power) if score >= 1e-4 else (power,)
    decimals = [f"{score:.{places}f}" for places in ((4, 3) if not 0.1 < score < 0.999 else (3, 2))]
    return decimals[0], *(text.removeprefix("0") for text in decimals)


def _feature_tile(truth: Distribution, feature: int) -> Tile:
    if feature in truth.copies:
        lead = symbol(truth.relevant[0])
        return Tile(feature, 0, (f"= {lead}", f"={lead}", "="), 0.3)
    return Tile(feature, 0, (symbol(feature),), feature in truth.relevant)


class ScoreGrid(Plot):
    def __init__(self, toggle: Callable[[str, int], object]) -> None:
        super().__init__(
            "Every candidate's mutual information, in bits", axes=False, zoomable=False
        )
        self.relevant = Tiles(self, given=True, role="positive", size=16)
        self.subset = Tiles(self, given=True, role="probe", size=16)
        self.scores = Tiles(self, "information", opacity=0.42)
        self.picks = Tiles(self, "picked", role="ink", hollow=True)
        self.ties = Tiles(self, "picked from a tie", role="gold", dash="dot", hollow=True)
        self.useful = Tiles(self, "useful", role="good")
        self.useless = Tiles(self, "useless", role="bad", opacity=0.25)
        self.row_names = _Captions(self, given=True)
        self.headings = _Captions(self, given=True, role="ink", size=13)
        self.verdicts = [_Captions(self, role=role, size=12.5) for role in ("bad", "good")]
        self.hints = _Captions(self, given=True)
        self._n, self._tops = 1, [0.0]
        self.toggles = DragHandles(
            self,
            pick=lambda i: toggle("subset" if i >= self._n else "relevant", i % self._n + 1),
            reach=24,
        )

    def _row_counts(self, state: State) -> tuple[int, int, int]:
        """Return how many rows of scores each method has."""
        return len(state.relevant), state.features - len(state.relevant), 1

    def show_state(self, state: State) -> None:
        """Lay out the rows, which are at heights 0, −1, −2 and so on."""
        n = self._n = state.features
        truth = state.distribution
        self.relevant.set([_feature_tile(truth, i) for i in range(n)])
        self.subset.set([Tile(i, -1, (symbol(i),), i + 1 in state.subset) for i in range(n)])
        self.toggles.set([(i, y) for y in (0, -1) for i in range(n)])
        left, y, self._tops = -0.5 - _MARGIN * n, -1.0, []
        names = [(0.0, "y depends on"), (-1.0, "your subset")]
        for action, count in zip(_ACTIONS, self._row_counts(state), strict=True):
            self._tops.append(y := y - 1 - _GAP)
            for step in range(1, count + 1):
                names.append((y - step, action if action == "alone" else f"{step}. {action} one"))
            names.append((y := y - count - 1, "holds"))
        self.row_names.set([(left, -0.5 - 0.015 * n, *name) for name in names], right=True)
        headings = zip(self._tops, METHODS, strict=True)
        middle = 0.13 * n - 0.5
        self.headings.set([(left, middle, *heading) for heading in headings], bold=True)
        hints = zip(self._tops, _HINTS, strict=True)
        self.hints.set([(middle, 0.38 * n - 0.5, *hint) for hint in hints])
        self.fit([left, n - 0.4], [min(y, -_MIN_ROWS) - 0.55, 0.55], padding=0)

    def show_runs(self, result: Result, step: int) -> None:
        # During a drag the result may trail the state, and the rows must be the result's.
        self.show_state(result.state)
        scores: list[Tile] = []
        picks: tuple[list[Tile], list[Tile]] = ([], [])
        max_score = result.label_entropy or 1
        for method, (run, top) in enumerate(zip(result.runs, self._tops, strict=True)):
            is_filter = _ACTIONS[method] == "alone"
            shown = result.scores[method][: min(step, 1) if is_filter else step]
            for line, values in enumerate(shown):
                scores += [
                    Tile(
                        i,
                        top - 1 - line,
                        _score_texts(score),
                        score and 0.2 + 0.8 * score / max_score,
                    )
                    for i, score in enumerate(values.tolist())
                    if not np.isnan(score)
                ]
            for line, move in enumerate(run.steps[:step]):
                picks[move.tied > 1].append(Tile(move.pick, top - 1 - (0 if is_filter else line)))
        self.scores.set(scores)
        self.picks.set(picks[0])
        self.ties.set(picks[1])
        self._show_holdings(result, step)

    def _show_holdings(self, result: Result, step: int) -> None:
        truth, n = result.distribution, result.state.features
        held: tuple[list[Tile], list[Tile]] = ([], [])
        verdicts: list[list[Caption]] = [[], []]
        methods = zip(result.runs, self._tops, self._row_counts(result.state), strict=True)
        for method, (run, top, count) in enumerate(methods):
            useful = truth.useful(run.held(step))
            for i in sorted(run.held(step)):
                held[i in useful].append(Tile(i, top - count - 1, (symbol(i),)))
            if step >= len(run.steps):
                won, information = result.succeeded[method], bits(result.choice_information[method])
                text = f"{'succeeds' if won else 'fails'}: its set truly has {information}"
                verdicts[won].append((0.38 * n - 0.5, n - 0.5, top, text))
        self.useless.set(held[0])
        self.useful.set(held[1])
        for layer, captions in zip(self.verdicts, verdicts, strict=True):
            layer.set(captions, right=True)
