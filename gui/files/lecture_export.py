"""A lecture's scenes as PDF slides, or as one web page."""

import io
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QBuffer, QEventLoop
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.output import handout
from mlchalk.engine.output.reveals import reveals
from mlchalk.engine.output.session import Scene
from mlchalk.engine.output.slide_text import spoken
from mlchalk.engine.output.writing import write_file
from mlchalk.gui.panels.lecture.slide import Slide, export_slide
from mlchalk.gui.session.tasks import Task, progress

from .figures import Size, pdf_writer, pillow_image

KINDS = {".pdf": "PDF slides", ".html": "Web page"}
MAX_FRAMES = 48
_SLIDE, _ONE_PLOT, _SEVERAL_PLOTS = (1280, 720), (620, 520), (860, 520)
_TEXT_RATIO, _STILL_RATIO = 3, 2  # image pixels for each of the slide's


def export_lecture(scenes: Sequence[Scene], path: Path, size: Size | None = None) -> Task[None]:
    if not scenes:
        raise InputError("There are no scenes to export: capture one, or open a lecture.")
    if path.suffix.lower() not in KINDS:
        raise InputError(f"Cannot export scenes to {quoted(path.name)}: end it in .pdf or .html.")
    if path.suffix.lower() == ".pdf":
        data = yield from _slides(scenes, size or _SLIDE, path.stem)
    else:
        drawn = []
        for index, scene in enumerate(scenes):
            drawn.append((yield from _pictures(scene, index, index / len(scenes))))
        data = yield lambda: handout.page(path.stem, scenes, drawn).encode()
    yield partial(write_file, path, data)


def _pause(fraction: float) -> None:
    checkpoint(fraction)
    time.sleep(0.002)


def _completed(slide: Slide, index: int, fraction: float) -> Task[None]:
    """Wait for the slide, while the window stays alive. A scene with no result stops the export."""
    yield progress(fraction)
    while slide.busy:
        yield partial(_pause, fraction)
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    slide.wait()
    for area in (area for area in slide.areas if area.solver.problem):
        raise InputError(f"Scene {index + 1} cannot be drawn. {area.solver.problem}")


def _slides(scenes: Sequence[Scene], size: Size, title: str) -> Task[bytes]:
    """A page for each reveal, on which the plots are drawn as vectors."""
    out = QBuffer()
    out.open(QBuffer.OpenModeFlag.WriteOnly)
    writer, is_first = pdf_writer(out, size), True
    writer.setTitle(title)
    with export_slide(size, _TEXT_RATIO) as slide, QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for index, scene in enumerate(scenes):
            slide.show_scene(scene, place=f"{index + 1} / {len(scenes)}")
            for reveal in reveals(scene):
                slide.show_reveal(reveal)
                yield from _completed(slide, index, index / len(scenes))
                if not is_first:
                    writer.newPage()
                slide.paint(painter)
                is_first = False
    return bytes(out.data().data())


def _pictures(scene: Scene, index: int, fraction: float) -> Task[handout.Drawn]:
    """A scene's plots alone, in a shape that suits a narrow page."""
    if scene.snapshot is None:
        return handout.Drawn()
    bare = replace(scene, title="", question="", answer="", lines=(), sentence=False)
    has_plots, is_single = scene.plots != (), len(scene.plots or "all") == 1 and not scene.beside
    with export_slide(_ONE_PLOT if is_single else _SEVERAL_PLOTS, _STILL_RATIO) as slide:
        slide.show_scene(bare)
        first, *_, last = [*reveals(bare), reveals(bare)[-1]]
        yield from _completed(slide, index, fraction)
        concealed = slide.image(_STILL_RATIO) if has_plots and not first.result else None
        slide.show_reveal(first._replace(result=True))
        yield from _completed(slide, index, fraction)
        steps, frames = slide.steps if has_plots else range(0), []
        for place in (
            np.unique(np.linspace(0, len(steps) - 1, MAX_FRAMES).round()) if steps[1:] else ()
        ):
            slide.go_to_step(steps[int(place)])
            yield from _completed(slide, index, fraction)
            frames.append(slide.image())
        slide.show_reveal(last)
        yield from _completed(slide, index, fraction)
        area, still = slide.areas[0], slide.image(_STILL_RATIO) if has_plots else None
        plots = (plot for each in slide.areas for plot in each.view.shown_plots().values())
        sentences = [each.topic.sentence(each.result, each.focus) for each in slide.areas]
        if scene.beside:
            sentences = [
                f"{side}: {text}" for side, text in zip(("Left", "Right"), sentences, strict=True)
            ]
        drawn = handout.Drawn(
            description=" ".join([spoken(scene.title), *(plot.description() for plot in plots)]),
            sentence=" ".join(sentences) if scene.sentence else "",
            values=area.topic.working(area.result, area.focus),
        )
        timeline = area.result.timeline
    seconds = len(steps) / timeline.steps_per_second if timeline else 0
    files = yield lambda: [
        _webp([concealed] if concealed else []),
        _webp([still] if still else []),
        _webp(frames, seconds),
    ]
    return drawn._replace(concealed=files[0], still=files[1], moving=files[2])


def _webp(images: list[QImage], seconds: float = 0) -> bytes:
    """A picture, or an animation of this length that rests on its last frame and then repeats."""
    if not images:
        return b""
    out, (first, *others) = io.BytesIO(), map(pillow_image, images)
    each = round(np.clip(1000 * seconds / len(images), 40, 1500))
    moving: dict[str, Any] = {"append_images": others, "duration": [each] * len(others) + [2000]}
    first.save(
        out, "WEBP", quality=85, method=2, save_all=bool(others), **(moving if others else {})
    )
    return out.getvalue()
