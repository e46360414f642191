"""The course view: how soon a key is typeset, and how soon an answer is judged."""

import time
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from benchmarks.drags import Row
from mlchalk.engine.course import attempts, questions
from mlchalk.engine.course.questions import Part
from mlchalk.engine.grading.symbols import Formula
from mlchalk.gui.panels.course.editors import TextEditor
from scripts.driver import LEFT, PLAIN, Driver, wait_until

_TARGETS_MS = {
    "Key press to typeset preview": 33,
    "Key press to a note on an unfinished formula": 33,
    "Check to verdict: right": 100,
    "Check to verdict: a known slip": 100,
    "Check to verdict: wrong, and no slip fits": 100,
}
_PREVIEW, _UNFINISHED, _RIGHT, _SLIP, _UNKNOWN = _TARGETS_MS


def _milliseconds(
    driver: Driver, act: Callable[[], object], is_done: Callable[[], object]
) -> float:
    """From the input until its outcome has been painted."""
    began = time.perf_counter()
    act()
    wait_until(is_done)
    QApplication.processEvents()
    took = 1000 * (time.perf_counter() - began)
    driver.wait_until_idle()
    return took


def _answers(part: Part) -> Iterator[tuple[str, str]]:
    """The measure that each answer counts towards, and its text."""
    right = attempts.right_answer(part)
    if isinstance(part.answer, Formula):
        yield _UNKNOWN, f"1.37 ({right})"
        for slip in part.answer.slips:
            yield _SLIP, right.replace(slip.old, slip.new)
    yield _RIGHT, right


def _time_part(driver: Driver, part: Part) -> Iterator[tuple[str, float]]:
    """Type the right answer key by key, and then check wrong answers and the right one."""
    driver.window.open_question(part.name)
    driver.wait_until_idle()
    panel = driver.window.course.panel
    assert panel is not None and isinstance(panel.editor, TextEditor)
    editor = panel.editor
    if not editor.isVisible():
        driver.press("open-anyway")
    for key in attempts.right_answer(part):
        press = partial(QTest.keyClicks, editor.field, key)
        took = _milliseconds(driver, press, lambda: not panel.busy)
        yield _PREVIEW if editor.preview.isVisible() else _UNFINISHED, took
    check = driver.find(QPushButton, "course-check")
    click = partial(QTest.mouseClick, check, LEFT, PLAIN, QPoint(8, 8))
    for measure, text in _answers(part):
        editor.field.setPlainText(text)
        driver.wait_until_idle()
        yield measure, _milliseconds(driver, click, lambda: not driver.page.tasks.running)
        assert panel.verdict.message.startswith("Correct") == (measure == _RIGHT), text


def run(args: Namespace) -> Iterator[Row]:
    yield "Measure", "Count", "Median, ms", "95%, ms", "Worst, ms", "Worst on", "Target, ms"
    driver = Driver.open("logistic", home=args.folder)
    times: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for _, part in questions.every_part():
        if part.form in ("formula", "big-O", "range"):
            for measure, took in _time_part(driver, part):
                times[measure].append((took, part.name))
    driver.window.close()
    for measure, target in _TARGETS_MS.items():
        median, high = np.percentile([took for took, _ in times[measure]], [50, 95])
        yield measure, len(times[measure]), median, high, *max(times[measure]), target
