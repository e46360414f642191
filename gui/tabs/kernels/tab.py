"""The kernel lab: a typed kernel over the plane, with its Gram matrix and its spectrum."""

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.formula.display import as_text
from mlchalk.engine.formula.spelling import FormulaError
from mlchalk.engine.topics.kernels.formulas import LIBRARY, read
from mlchalk.engine.topics.kernels.gram import MAX_ENTRY, Witness
from mlchalk.engine.topics.kernels.result import Result
from mlchalk.engine.topics.kernels.state import State
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.numbering import Numbering
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import (
    button,
    column,
    label,
    row,
    set_names,
    set_property,
    widget_of,
)
from mlchalk.gui.widgets.controls import FieldControl, combo_box

from .constructions import GaussianFactors, ThreePoints
from .plots import MAX_MARKED, FunctionLayers, MatrixPlot, SpectrumPlot

_VERDICTS = {
    "proved": ("✓ Proved valid", "good"),
    "refuted": ("✗ Refuted", "bad"),
    "no counterexample": ("No counterexample", "muted"),
    "not proved": ("Not proved", "muted"),
    "searching": ("Searching…", "muted"),
    "edited": ("Not checked yet", "muted"),
    "unreadable": ("Cannot be read", "bad"),
}


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        plane = self.plane = self.add_canvas("plane", "K(probe, ·) over the plane", probe="probe")
        self.field = FunctionLayers(plane, zero_line=True)
        self.partner = Handle(plane, "z", lambda to: self.edit(partner=to), role="ink", size=12)
        self.witness_dots = Dots(plane, "counterexample", role="bad", hollow=True, size=17, width=2)
        self.weights = Labels(plane, role="bad", size=13, hollow=True)
        self.numbers = Numbering(plane, given=True)
        self.matrix = self.add("gram", MatrixPlot("Gram matrix", self._pick_row))
        self.spectrum = self.add("spectrum", SpectrumPlot())
        self._found: Witness | None = None  # the search's counterexample
        self._verdicts: dict[str, str] = {}  # the formula that was last drawn, with its status
        self._examined = np.empty(0, dtype=int)
        picture = row((plane, 3), (column(self.matrix, self.spectrum), 2))
        self.stand_ins = label(role="muted", wrap=True)
        self.lab = widget_of(column(self._build_formula(), self.stand_ins, (picture, 1), gap=4))
        self.factors, self.three = GaussianFactors(self), ThreePoints(self)
        return column(self.lab, self.factors.widget, self.three.widget)

    def _build_formula(self) -> QLayout:
        form = self.add_form("formula")
        control = form.controls["formula"]
        assert isinstance(control, FieldControl)
        self.formula_field = control.field
        self.formula_field.editingFinished.connect(self._point_to_mistake)
        self.formula_field.textChanged.connect(self._show_verdict)
        self.library = combo_box()
        set_names(self.library, "library", "Pick a kernel", "Well-known formulas, valid and not")
        self.library.setPlaceholderText("Pick one…")
        for name, formula in LIBRARY.items():
            self.library.addItem(name, formula)
        self.library.activated.connect(lambda: self.edit(formula=self.library.currentData()))
        self.add_button = button(
            "add-found",
            "Add its points",
            "Add the search's counterexample to yours",
            self._add_found,
        )
        self.verdict = label()
        self.tools.append(self.library)
        return row((form, 7), (self.library, 2), self.verdict, self.add_button, gap=8)

    def _point_to_mistake(self) -> None:
        try:
            read(self.formula_field.text())
        except FormulaError as mistake:
            self.formula_field.setSelection(mistake.start, mistake.end - mistake.start)
        self._show_verdict()

    def _show_verdict(self) -> None:
        """Show a verdict only beside the formula that it is about."""
        other = "unreadable" if self.formula_field.property("invalid") else "edited"
        text, role = _VERDICTS[self._verdicts.get(self.formula_field.text(), other)]
        self.verdict.setText(text)
        set_property(self.verdict, "role", role)

    def _pick_row(self, index: int) -> None:
        self.selected.emit(int(self._examined[index]))

    def _add_found(self) -> None:
        if self._found:
            try:
                self.edit(points=self.state.points.added(self._found.points))
            except InputError as error:
                self.refused.emit(str(error))

    def show_state(self, state: State) -> None:
        self.lab.setVisible(state.has_formula)
        for name, picture in (("gaussian", self.factors), ("three", self.three)):
            picture.widget.setVisible(state.show == name)
            if state.show == name:
                picture.show_state(state)
        self.library.setCurrentIndex(self.library.findData(state.formula))
        name = state.symbol + lowered(state.order) if state.show == "taylor" else state.symbol
        tree = read(state.formula)
        width = f", σ = {show(state.sigma, 3)}" if "sigma" in tree.variables else ""
        self.plane.set_title(f"{name}(probe, ·) for {state.symbol} = {as_text(tree)}{width}")
        self.matrix.set_title(f"Gram matrix of {name}")
        self.spectrum.limit.update_style(f"of exp({state.symbol})")
        if state.show == "taylor":
            self.partner.set(state.partner)
        else:
            self.partner.hide()
        self.numbers.set(state.points.xy)

    def draw(self, result: Result, focus: Focus) -> None:
        if result.state.show == "gaussian":
            self.factors.draw(result)
        elif result.state.show == "three":
            self.three.draw(result)
        else:
            self._draw_plane(result)
            self._draw_gram(result, focus)
            note = f"The pictures and numbers use stand-ins: {result.stand_ins}."
            self.stand_ins.setText(note if result.stand_ins else "")
            self.plane.set_note(result.stand_ins or "")  # so that an exported picture says so too
            self._verdicts = {result.state.formula: result.status}
            self._show_verdict()

    def _draw_plane(self, result: Result) -> None:
        state, size = result.state, result.colour_scale
        key = state.formula, state.sigma, state.probe
        if state.show == "taylor":
            size = min(MAX_ENTRY, float(result.series(np.array(size))))
            self.field.set(lambda z: result.series(result.from_probe(z)), size, (key, state.order))
        else:
            self.field.set(result.from_probe, size, key)
        own = result.own_witness
        gaps = "; grey: no value" if own and own.fault == "undefined" else ""
        self.field.shading.update_style(f"{show(-size, 2)} to {show(size, 2)}{gaps}")
        witness = result.witness if state.show == "test" else None
        self._found = None if own else witness
        xy = witness.points if witness else np.empty((0, 2))
        self.witness_dots.at(xy)
        self.weights.set(xy[:, 0], xy[:, 1], _point_labels(witness) if witness else [], "left")
        self.plane.include([state.partner] if state.show == "taylor" else xy)

    def _draw_gram(self, result: Result, focus: Focus) -> None:
        gram, limit = result.shown_grams
        self._examined, own = result.examined, result.own_witness
        self.matrix.show_matrix(gram.K, gram.size)
        self.matrix.mark(
            own.rows if own and result.state.show == "test" else np.empty(0),
            None if result.is_sample else focus.selected,
            len(gram.K),
        )
        sample = f"{len(gram.K)} of {result.rows_used:,}" if result.is_sample else ""
        self.matrix.set_note(sample or f"colour ±{show(gram.size, 2)}")
        self.spectrum.show_spectrum(gram, limit, log=result.state.log_spectrum)
        if own and own.fault == "asymmetric":
            self.spectrum.set_note(f"of ({result.state.symbol} + {result.state.symbol}ᵀ)/2")
        elif sample or gram.spectrum is None:
            self.spectrum.set_note(sample and f"on {sample} points")
        else:
            self.spectrum.set_note(f"smallest {show(gram.spectrum[-1], 3)}")

    def reveal(self, revealed: bool) -> None:
        self.factors.reveal(revealed)
        self.verdict.setVisible(revealed)
        self.stand_ins.setVisible(revealed and bool(self.stand_ins.text()))
        self.add_button.setVisible(revealed and self._found is not None)


def _point_labels(witness: Witness) -> list[str]:
    if witness.fault != "negative":
        return ["a ", "b "] if witness.fault == "asymmetric" else ["", ""]
    return [f"v = {show(weight)} " if len(witness.v) <= MAX_MARKED else "" for weight in witness.v]
