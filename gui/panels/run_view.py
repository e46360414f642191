"""A judged run, in place of the tab's picture: each stage's finding, and their curve over ours."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QWidget

from mlchalk.engine.runs.findings import MARKS, Finding, RunReport
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.comparison import ComparisonPlot
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import column, label, restyle_children, widget_of

ROLES = {"correct": "good", "undecided": "gold"}  # the colour of a verdict; the others are "bad"
_COLOURS = {"right": "good", "wrong": "bad", "suspect": "gold", "unsure": "gold", "absent": "muted"}
_MIN_PLOT_HEIGHT = 230


class RunView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._report: RunReport | None = None
        self.stages = label(wrap=True)
        self.stages.setObjectName("run-stages")
        self.stages.setTextFormat(Qt.TextFormat.RichText)
        self.stages.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.plot = ComparisonPlot()
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.stages.setAlignment(Qt.AlignmentFlag.AlignTop)
        inside = widget_of(column(self.stages, (self.plot, 1), gap=8), "middle")
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setWidget(inside)
        self.setLayout(column(scroll))

    def show_report(self, report: RunReport, style: Style) -> None:
        self._report, picture = report, report.picture
        restyle_children(self, style)
        self.restyle(style)
        self.plot.setVisible(picture is not None)
        if picture:
            is_count = picture.points is None
            axes = Axis(picture.x_label, whole=is_count), Axis(picture.y_label, log=picture.is_log)
            self.plot.show_curves(
                picture.title, *axes, picture.right, picture.yours, picture.points
            )

    def restyle(self, style: Style) -> None:
        self.plot.setMinimumHeight(style.px(_MIN_PLOT_HEIGHT))
        if self._report:
            rows = (_row(title, finding, style) for _, title, finding in self._report.stages)
            self.stages.setText(f'<table cellpadding="{style.px(3)}">{"".join(rows)}</table>')


def _row(title: str, finding: Finding, style: Style) -> str:
    def coloured(text: str, role: str) -> str:
        return f'<span style="color:{style.palette[role]}">{escape(text)}</span>'

    role = _COLOURS[finding.status]
    lines = [coloured(finding.text, "muted" if role in ("good", "muted") else "ink")]
    for theirs, wanted in finding.rules:
        pairs = (("You ran", theirs, "probe"), ("Right", wanted, "good"))
        cells = (
            f"<tr><td>{who}:&nbsp;</td><td>{coloured(rule, r)}</td></tr>" for who, rule, r in pairs
        )
        lines.append(f"<table>{''.join(cells)}</table>")
    if finding.cause:
        lines.append(f"<b>{escape(finding.cause)}</b>")
    body = "".join(f"<div>{line}</div>" for line in lines)
    mark, name = (
        f"<td><b>{coloured(text, role)}</b></td>" for text in (MARKS[finding.status], title)
    )
    return f"<tr>{mark}{name}<td>{body}</td></tr>"
