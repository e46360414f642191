"""The editor's page for a scene's title, question, answer and notes, and what Next does."""

from PySide6.QtWidgets import QLineEdit

from mlchalk.engine.output.session import Scene
from mlchalk.gui.widgets.buttons import label, set_names

from .edit_page import EditPage, show_text, text_box, tick_box
from .slide import Slide


class WordsPage(EditPage):
    def __init__(self) -> None:
        super().__init__()
        self.title = QLineEdit()
        set_names(self.title, "scene-title", "Title", "The heading while presenting")
        self.title.textEdited.connect(lambda text: self.edit(title=text))
        self._question = text_box(
            "scene-question", "Question", "What to ask the class", lambda t: self.edit(question=t)
        )
        self._answer = text_box(
            "scene-answer", "Answer", "It appears last, at the foot", lambda t: self.edit(answer=t)
        )
        self._notes = text_box(
            "scene-notes", "Notes", "Only you see these", lambda t: self.edit(notes=t)
        )
        self._hold = tick_box(
            "hold-back",
            "Hold the result back until the next press",
            "The class predicts first",
            lambda held: self.edit(hold_back=held),
        )
        self._play = tick_box(
            "scene-play",
            "Play the animation before moving on",
            "It plays from the captured step, or from the start if that is the last",
            lambda plays: self.edit(play=plays),
        )
        self.fill(
            label("Title"),
            self.title,
            label("Question"),
            (self._question, 2),
            label("Answer"),
            (self._answer, 2),
            label("Notes"),
            (self._notes, 3),
            label(
                r"Put LaTeX between dollar signs: $w^\top x + b$. Type \$ for a dollar.",
                "muted",
                wrap=True,
            ),
            self._hold,
            self._play,
        )

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        show_text(self.title, scene.title)
        show_text(self._question, scene.question)
        show_text(self._answer, scene.answer)
        show_text(self._notes, scene.notes)
        self._hold.setChecked(scene.hold_back)
        self._hold.setEnabled(scene.snapshot is not None)
        self._play.setChecked(scene.play)

    def show_slide(self, slide: Slide) -> None:
        has_animation = any(area.result and area.result.timeline for area in slide.areas)
        self._play.setEnabled(has_animation or self.scene.play)
