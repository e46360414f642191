"""The monkey's folder, and its answers to the file dialogs."""

import random
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from PySide6.QtWidgets import QFileDialog, QWidget

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.output.worksheets.variants import Worksheet
from mlchalk.gui.app.window import Window
from mlchalk.gui.files import file_dialogs
from scripts import samples
from scripts.download.samples import workbook


def _tables(seed: int) -> dict[str, str]:
    """Small whole numbers, a response, three classes in six features, and categories."""
    rng = np.random.default_rng(seed)
    columns: dict[str, Any] = {
        "counts.csv": rng.integers(0, [9, 2, 2], (12, 3)),
        "counts-test.csv": rng.integers(0, [9, 2, 2], (8, 3)),
        "response.csv": rng.normal(size=(40, 3)).cumsum(axis=1).round(2),
        "wide.csv": np.column_stack([rng.normal(size=(60, 6)).round(2), np.arange(60) % 3]),
        "words.csv": rng.choice(["sun", "rain", "fog"], (20, 3)),
        "labels.csv": np.arange(12)[:, None] % 2,
    }
    return {
        name: "\n".join(",".join(map(str, row)) for row in ("abcdefg"[: len(rows[0])], *rows))
        for name, rows in columns.items()
    }


class Files:
    def __init__(self, window: Window, rng: random.Random, folder: Path) -> None:
        self._window, self._rng, self._folder = window, rng, folder
        tables = _tables(rng.randrange(2**32))
        self.texts = [*tables.values(), *samples.TABLES, samples.MESSAGES]
        self._tables = [self._write(name, text.encode()) for name, text in tables.items()]
        others = [
            *((".txt", text.encode()) for text in samples.TABLES),
            *((".arff", text.encode()) for text in samples.ARFF),
            *samples.array_files(),
            *samples.pictures()[::4],
            (".xlsx", workbook(enumerate(samples.CELLS, 2))),
            (".csv.gz", samples.PACKERS["gz"](tables["wide.csv"].encode())),
            (".tsv", samples.MESSAGES.encode()),
            (".zip", samples.zipped_corpus()),
        ]
        self._others = [self._write(f"{i}{end}", data) for i, (end, data) in enumerate(others)]
        for index, name in enumerate(["spam", "ham"] * 4):
            self._write(f"mail/{name}/{index}.txt", f"win lunch {name}".encode())

    def _write(self, name: str, data: bytes) -> Path:
        path = self._folder / "inputs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def data(self) -> Path:
        return self._rng.choice(self._tables * 3 + self._others)

    def run(self) -> Path:
        """Save a program's arrays for the open tab, one of which may be wrong."""
        page, arrays = self._window.page, {}
        with suppress(InputError):
            arrays = samples.run_arrays(page.topic.name, page.store.state)
        if arrays and self._rng.random() < 0.5:
            arrays[self._rng.choice(list(arrays))] *= 2
        saved: dict[str, Any] = arrays
        return self._write("run.npz", samples.written(lambda out: np.savez(out, **saved)))

    def _class_answers(self) -> Path:
        """Answers to the worksheet that was made last."""
        made = re.search(r"seed (\d+); .*? of (.*)", self._window.preferences.get("worksheets"))
        with suppress(InputError):
            if made:
                own = self._window.workspace.questions
                text = samples.class_answers(Worksheet(made[2].split(", "), int(made[1]), own))
                return self._write("answers.csv", text.encode())
        return self.data()

    def _existing(self, parent: QWidget, title: str, kinds: str) -> Path | None:
        if "answers" in title:
            return self._class_answers()
        documents = sorted(self._folder.glob("*.chalk")) if "chalk" in kinds else []
        return self._rng.choice([*documents * 5, *(self.data() for _ in range(9)), None])

    def _new(self, parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
        path = self._folder / (Path(name).stem + self._rng.choice(list(kinds)))
        return path if self._rng.random() < 0.95 else None

    @contextmanager
    def answering_dialogs(self) -> Iterator[None]:
        with (
            mock.patch.multiple(
                file_dialogs,
                existing_file=self._existing,
                existing_folder=lambda *_: self._folder / "inputs" / "mail",
                new_file=self._new,
            ),
            mock.patch.object(QFileDialog, "getOpenFileNames", lambda *_: ([str(self.run())], "")),
        ):
            yield
