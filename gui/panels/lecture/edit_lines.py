"""The editor's page for a scene's lines: the lecturer's own, and those taken from the Working."""

from dataclasses import replace
from html import escape

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTreeWidget, QTreeWidgetItem

from mlchalk.engine.output.session import Line, Scene, Snapshot
from mlchalk.engine.output.slide_text import lesson_lines, spoken, text_of_block
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.widgets.buttons import button, column, label, row, set_names, widget_of

from .edit_page import NAME, TICKED, EditPage, show_text, text_box
from .slide import Slide


class LinesPage(EditPage):
    def __init__(self) -> None:
        super().__init__()
        self._worker = Worker(self)
        self._lesson: dict[str, str] | None = None  # the text of each line, by its name
        self._listed: Snapshot | None = None  # whose lesson that is
        self.list = QListWidget()
        set_names(self.list, "scene-lines", "Lines", "An unticked line comes with the one before")
        self.list.setProperty("role", "entries")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._ticked)
        self.list.currentRowChanged.connect(self._show_line)
        self._text = text_box(
            "line-text", "Line", "Words, $maths$, or $$a formula by itself$$", self._typed
        )
        self.working = QTreeWidget()
        self.working.setHeaderHidden(True)
        set_names(self.working, "lesson-lines", "The Working", "Double-click a line to add it")
        self.working.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.working.itemActivated.connect(self._activated)
        add = button("add-block", "Add", "Add the chosen lines or sections", self._add_chosen)
        heading = row((label("From the Working, in the live numbers"), 1), add)
        self._from_working = widget_of(column(heading, self.working))
        self._line_tools = [
            button("line-up", "Up", "Move the line earlier", lambda: self._move_by(-1)),
            button("line-down", "Down", "Move the line later", lambda: self._move_by(1)),
            button("remove-line", "Remove", "Take the line out of the scene", self._remove),
        ]
        write = button("add-line", "Write a line", "Add a line of your own", self._write)
        self.fill(
            label("On the slide. A ticked line waits for its own press."),
            (self.list, 4),
            (self._text, 2),
            row(write, None, *self._line_tools),
            (self._from_working, 6),
        )

    @property
    def busy(self) -> bool:
        return bool(self._worker.running)

    def show_scene(self, scene: Scene) -> None:
        if scene.snapshot is not self._listed:
            self.shut()
        super().show_scene(scene)
        self._from_working.setVisible(scene.snapshot is not None)
        with QSignalBlocker(self.list):
            current = max(0, min(self.list.currentRow(), len(scene.lines) - 1))
            while self.list.count() > len(scene.lines):
                self.list.takeItem(0)
            self.list.addItems([""] * (len(scene.lines) - self.list.count()))
            for index, line in enumerate(scene.lines):
                self.list.item(index).setText(self._described(line))
                self.list.item(index).setCheckState(TICKED[line.waits])
            self.list.setCurrentRow(current)
        self._show_line()

    def _described(self, line: Line) -> str:
        if not line.block:
            return " ".join(spoken(line.text).split())
        if self._lesson is None:
            return line.block
        return text_of_block(line.block, self._lesson) or f"Not in the Working now: {line.block}"

    def _show_line(self) -> None:
        index, lines = self.list.currentRow(), self.scene.lines
        line = lines[index] if 0 <= index < len(lines) else None
        self._text.setVisible(bool(line and not line.block))
        show_text(self._text, line.text if line else "")
        for tool in self._line_tools:
            tool.setEnabled(line is not None)

    def show_slide(self, slide: Slide) -> None:
        if self._listed is self.scene.snapshot or not slide.areas:
            return
        self._listed, area = self.scene.snapshot, slide.areas[0]
        topic, result, focus = area.topic, area.result, area.focus
        self._worker.submit(
            lambda: lesson_lines(topic.name, topic.working(result, focus) if result else None),
            self._show_lesson,
            lambda why: QTreeWidgetItem(self.working, [why]),
        )

    def _show_lesson(self, lesson: dict[str, str]) -> None:
        self._lesson = lesson
        sections: dict[str, QTreeWidgetItem] = {}
        for name, text in lesson.items():
            section, _, block = name.partition("/")
            if section not in sections:
                sections[section] = QTreeWidgetItem(self.working, [text])
            kind = block.partition("-")[0].capitalize()
            item = QTreeWidgetItem(sections[section], [f"{kind}:  {text}"])
            item.setData(0, NAME, name)
            item.setToolTip(0, f"<p>{escape(text)}</p>")
        self.working.expandAll()
        self.show_scene(self.scene)

    def _store(self, lines: list[Line], current: int) -> None:
        self.edit(lines=tuple(lines))
        self.list.setCurrentRow(current)

    def _insert(self, new: list[Line]) -> None:
        lines, at = list(self.scene.lines), self.list.currentRow() + 1
        self._store([*lines[:at], *new, *lines[at:]], at + len(new) - 1)

    def _activated(self, item: QTreeWidgetItem) -> None:
        if not item.childCount():  # a double click on a section only folds it
            self._add_chosen()

    def _add_chosen(self) -> None:
        chosen = self.working.selectedItems()
        children = [item.child(i) for item in chosen for i in range(item.childCount())]
        names = {item.data(0, NAME) for item in (*chosen, *children) if item}
        self._insert([Line(block=name) for name in self._lesson or () if name in names])

    def _write(self) -> None:
        self._insert([Line()])
        self._text.setFocus()

    def _replace(self, index: int, line: Line) -> None:
        lines = list(self.scene.lines)
        lines[index] = line
        self._store(lines, index)

    def _typed(self, text: str) -> None:
        index = self.list.currentRow()
        self._replace(index, replace(self.scene.lines[index], text=text))

    def _ticked(self, item: QListWidgetItem) -> None:
        index, waits = self.list.row(item), item.checkState() == TICKED[True]
        self._replace(index, replace(self.scene.lines[index], waits=waits))

    def _move_by(self, by: int) -> None:
        lines, index = list(self.scene.lines), self.list.currentRow()
        if 0 <= index + by < len(lines):
            lines.insert(index + by, lines.pop(index))
            self._store(lines, index + by)

    def _remove(self) -> None:
        lines, index = list(self.scene.lines), self.list.currentRow()
        del lines[index]
        self._store(lines, min(index, len(lines) - 1))

    def shut(self) -> None:
        """Forget the lesson. It is listed again when a slide has been drawn."""
        self._worker.close()
        self._lesson = self._listed = None
        self.working.clear()
