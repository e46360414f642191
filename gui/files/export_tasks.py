"""Everything that can be taken away from a tab, for the window and the command line alike."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtGui import QImage

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import Results
from mlchalk.engine.core.tables import Table
from mlchalk.engine.output import chalk_file, reports
from mlchalk.engine.output.private_store import app_folder
from mlchalk.engine.output.python_script import python_script
from mlchalk.engine.output.session import Session, Snapshot
from mlchalk.engine.output.table_formats import WRITERS, table_file
from mlchalk.engine.output.typeset import typeset_pdf
from mlchalk.engine.output.writing import write_file
from mlchalk.gui.session.tasks import Task, progress
from mlchalk.gui.theme.style import LIGHT
from mlchalk.gui.widgets.banner import Banner

from .archive import Archive
from .figures import Size, figure_of, pillow_image, png

SIZES: dict[str, Size] = {
    ".png": (1600, 1000),
    ".svg": (800, 500),
    ".pdf": (800, 500),
    ".gif": (960, 600),
}
SUFFIXES = (*SIZES, *WRITERS, ".py", ".chalk")
MAX_FRAMES = 150
_MAX_GIF_PIXELS = 1920 * 1200


@dataclass(frozen=True)
class Request:
    session: Session
    path: Path
    plot: str | None = None  # None for all the plots or, in a PDF, the report
    table: str | None = None
    size: Size | None = None
    corpus: str | None = None  # where the corpus is, for a script to load
    include_corpus: bool = False  # in a .chalk file
    concealed: bool = False
    is_picture: bool = False  # a PDF of all the plots, and not the report

    @property
    def snapshot(self) -> Snapshot:
        return self.session.tabs[self.session.current]


def parse_size(text: str) -> Size:
    match = re.fullmatch(r"\s*(\d{1,5})\s*[x×X*, ]\s*(\d{1,5})\s*", text, re.ASCII)
    width, height = map(int, match.groups()) if match else (0, 0)
    if not 100 <= min(width, height) <= max(width, height) <= min(8000, 4 * min(width, height)):
        raise InputError(
            f"{quoted(text)} is not a size. Give one like 1600x1000: each side from 100 to 8000, "
            "and at most four times the other."
        )
    return width, height


def solved(snapshot: Snapshot) -> Results[Any]:
    result: Results[Any] = topics.load(snapshot.topic).result(snapshot.state).compute_all()
    result.compute_step(reports.focus_of(snapshot, result).step)
    return result


def export(request: Request) -> Task[None]:
    suffix, snapshot = request.path.suffix.lower(), request.snapshot
    if suffix not in SUFFIXES:
        raise InputError(
            f"Cannot export to {quoted(request.path.name)}: end it in {', '.join(SUFFIXES)}."
        )
    size = request.size or SIZES.get(suffix, (0, 0))
    if suffix == ".chalk":
        data = yield partial(
            chalk_file.dumps, request.session, include_corpus=request.include_corpus
        )
    elif suffix == ".py":
        data = yield lambda: python_script(snapshot, request.corpus).encode()
    elif suffix in WRITERS:
        data = yield lambda: table_file(_find_table(snapshot, request.table), suffix)
    elif suffix == ".gif":
        data = yield from _animation(request, size)
    elif suffix == ".pdf" and request.plot is None and not request.is_picture:
        data = yield from _report(snapshot)
    elif suffix == ".png":
        data = yield partial(png, (yield from picture(request, size)))
    else:
        with figure_of(
            snapshot, (yield partial(solved, snapshot)), concealed=request.concealed
        ) as figure:
            figure.frame(request.plot, size)
            data = figure.file(suffix, size)
    yield partial(Archive(app_folder()).keep_file, request.path)
    yield partial(write_file, request.path, data)


def picture(request: Request, size: Size) -> Task[QImage]:
    result = yield partial(solved, request.snapshot)
    with figure_of(request.snapshot, result, concealed=request.concealed) as figure:
        figure.frame(request.plot, size)
        yield progress(0.5)
        return figure.image(size)


def _find_table(snapshot: Snapshot, wanted: str | None) -> Table:
    topic, name = topics.load(snapshot.topic), (wanted or "1").casefold()
    if name == "data" and (data := topic.data_in_use(snapshot.state)):
        return data[1].table(getattr(snapshot.state, data[0]))
    result = solved(snapshot)
    tables = topic.all_tables(result, reports.focus_of(snapshot, result))
    for number, table in enumerate(tables, 1):
        if name in (str(number), table.title.casefold()):
            return table
    titles = [f"{number} ({table.title})" for number, table in enumerate(tables, 1)]
    titles += ["data"] * bool(topic.data)
    raise InputError(f"No table is called {quoted(wanted)}: try {', '.join(titles)}.")


def _animation(request: Request, size: Size) -> Task[bytes]:
    if size[0] * size[1] > _MAX_GIF_PIXELS:
        raise InputError("An animation can be up to 1920x1200.")
    result = yield partial(solved, request.snapshot)
    if result.timeline is None or request.concealed:
        raise InputError("There is nothing to play here: choose an example that has a player.")
    last = result.timeline.last
    frames: list[Any] = []
    steps = np.unique(np.linspace(0, last, MAX_FRAMES).round().astype(int)).tolist()
    with figure_of(request.snapshot, result) as figure:
        figure.caption = Banner("caption", 15, 46)
        figure.frame(request.plot, size)
        figure.view.set_steady(True)
        # A rehearsal grows the axes to hold every step, so that they stand still on film.
        for step in steps[:: max(1, len(steps) // 10)]:
            figure.go_to(step)
            figure.image((100, 100))
            yield progress(0)
        for step in steps:
            figure.go_to(step)
            frames.append((yield partial(gif_frame, figure.image(size), len(frames) / len(steps))))
    milliseconds = round(
        np.clip(1000 * last / result.timeline.steps_per_second / len(steps), 40, 1500)
    )
    data: bytes = yield partial(gif, frames, milliseconds)
    return data


def gif_frame(image: QImage, fraction: float = 0) -> Any:
    from PIL import Image

    checkpoint(fraction)
    return pillow_image(image).quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)


def gif(frames: Sequence[Any], milliseconds: int) -> bytes:
    out, durations = io.BytesIO(), [milliseconds] * (len(frames) - 1) + [1500]
    frames[0].save(out, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return out.getvalue()


def _report(snapshot: Snapshot) -> Task[bytes]:
    snapshots, results = reports.report_snapshots(snapshot), []
    figures: list[list[bytes]] = []
    for each in snapshots:
        results.append((yield partial(solved, each)))
        figures.append([])
        with figure_of(each, results[-1]) as figure:
            for name in figure.names:
                if figure.view.plots[name].repeats_table:
                    continue
                yield progress(len(figures) / (len(snapshots) + 1))
                figure.frame(name, (440, 360), area=440 * 360)
                figures[-1].append(figure.file(".pdf", (440, 360)))
    data: bytes = yield lambda: typeset_pdf(
        "report", reports.report(snapshots, results, figures) | {"palette": LIGHT}
    )
    return data
