"""A judged run as text, as JSON values, and as HTML for a notebook."""

import json
from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import show
from mlchalk.engine.runs.findings import MARKS, Curve, Finding, Picture, RunReport

_COLOURS = {"right": "#1a7f50", "wrong": "#c62828", "suspect": "#a86a00", "unsure": "#a86a00"}
_GREY, _YOURS = "#7a8494", "#c2187b"


def details(finding: Finding) -> Iterator[str]:
    """The lines of a finding: the first difference, the rules side by side, and the cause."""
    yield finding.text
    for theirs, wanted in finding.rules:
        yield f"You ran:  {theirs}"
        yield f"Right:    {wanted}"
    if finding.cause:
        yield finding.cause


def other_settings(report: RunReport) -> str:
    """The settings that the run seems to have been made with, as they are typed after --set."""
    return ", ".join(f"{name}={json.dumps(value)}" for name, value in report.settings.items())


def _closing(report: RunReport) -> list[str]:
    taken = [
        f"{array} for {label}{f' ({how})' if how else ''}"
        for _, label, array, how in report.taken
        if array
    ]
    settings = other_settings(report)
    lines = [f"If you meant to run with {settings}, check at those settings."] if settings else []
    return [*lines, f"Took {'; '.join(taken)}."]


def as_text(report: RunReport) -> str:
    lines = [report.headline]
    for _, title, finding in report.stages:
        first, *rest = details(finding)
        lines += [f"{MARKS[finding.status]} {title}: {first}", *(f"    {line}" for line in rest)]
    return "\n".join([*lines, *_closing(report)])


def as_values(report: RunReport) -> dict[str, Any]:
    stages = [
        {"name": name, "status": finding.status, "message": "\n".join(details(finding))}
        for name, _, finding in report.stages
    ]
    return {
        "verdict": report.verdict,
        "wrong_stages": report.wrong_stages,
        "stages": stages,
        "taken": {each.role: each.array for each in report.taken},
        "message": as_text(report),
    }


def as_html(report: RunReport) -> str:
    rows = []
    for _, title, finding in report.stages:
        colour = _COLOURS.get(finding.status, _GREY)
        heading = f'<b style="color:{colour}">{MARKS[finding.status]}&nbsp;{escape(title)}</b>'
        body = "<br>".join(map(escape, details(finding)))
        cell = '<td style="text-align:left;vertical-align:top">'
        rows.append(f"<tr>{cell}{heading}</td>{cell}{body}</td></tr>")
    closing = "".join(f"<p>{escape(line)}</p>" for line in _closing(report))
    drawing = _svg(report.picture) if report.picture else ""
    table = f"<table>{''.join(rows)}</table>"
    return as_plain_html(f"<p><b>{escape(report.headline)}</b></p>{table}{drawing}{closing}")


def as_plain_html(html: str) -> str:
    """Stop Jupyter from reading the dollar signs in a user's words as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _svg(picture: Picture) -> str:
    """A small plot with its two axes labelled at their ends."""
    left, top, width, height = 70, 40, 400, 220
    dots = picture.points.xy[:2000] if picture.points else np.empty((0, 2))

    def scaled(curve: Curve) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.column_stack([curve[0], np.log10(curve[1]) if picture.is_log else curve[1]])

    right, yours = scaled(picture.right), scaled(picture.yours)
    shown = np.vstack([right, yours, dots])
    shown = shown[(np.abs(shown) < 1e100).all(axis=1)]
    if not len(shown):
        return ""
    low, high = shown.min(axis=0), shown.max(axis=0)

    def placed(points: np.ndarray) -> np.ndarray:
        shares = (points - low) / np.where(high > low, high - low, 1)
        return np.asarray([left, top + height] + shares.clip(-1, 2) * [width, -height])

    def path(points: np.ndarray, style: str) -> str:
        is_drawn = np.isfinite(points).all(axis=1)
        moves = np.where(np.append(False, is_drawn[:-1]), "L", "M")[: len(points)][is_drawn]
        steps = (
            f"{m}{x:.1f},{y:.1f}" for m, (x, y) in zip(moves, placed(points[is_drawn]), strict=True)
        )
        return f'<path d="{"".join(steps)}" fill="none" {style}/>'

    def text(x: float, y: float, words: str, anchor: str = "middle", more: str = "") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {more}>{escape(words)}</text>'

    bottom, ends = (
        top + height,
        10 ** np.array([low[1], high[1]]) if picture.is_log else (low[1], high[1]),
    )
    classes = (
        picture.points.y > 0 if picture.points and picture.points.classes else np.ones(len(dots))
    )
    y_label = picture.y_label + (" (log scale)" if picture.is_log else "")
    parts = [
        f'<path d="M{left},{top}V{bottom}h{width}" fill="none" stroke="{_GREY}"/>',
        *(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.5" fill="{"#2f6fd0" if c else "#e08a00"}"/>'
            for (x, y), c in zip(placed(dots), classes, strict=False)
        ),
        path(right, f'stroke="{_COLOURS["right"]}" stroke-width="4" opacity="0.55"'),
        path(yours, f'stroke="{_YOURS}" stroke-width="2" stroke-dasharray="6 4"'),
        text(left, 14, picture.title, "start", 'font-weight="bold"'),
        text(left, 32, "— right", "start", f'fill="{_COLOURS["right"]}"'),
        text(left + 60, 32, "- - yours", "start", f'fill="{_YOURS}"'),
        text(left, bottom + 14, show(low[0], 3)),
        text(left + width, bottom + 14, show(high[0], 3)),
        text(left + width / 2, bottom + 28, picture.x_label),
        text(left - 5, bottom, show(ends[0], 3), "end"),
        text(left - 5, top + 8, show(ends[1], 3), "end"),
        text(-top - height / 2, 16, y_label, more='transform="rotate(-90)"'),
    ]
    size = f'width="{left + width + 30}" height="{bottom + 36}"'
    style = 'font-family="sans-serif" font-size="12" fill="currentColor"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>{"".join(parts)}</svg>'
