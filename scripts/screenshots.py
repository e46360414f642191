"""Make the pictures in docs/images from the real app: python -m scripts.screenshots."""

import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from mlchalk.engine import topics
from mlchalk.engine.topics.logistic import algorithm
from mlchalk.gui.files.export_tasks import gif, gif_frame
from scripts.driver import Driver, imagine_screen
from scripts.environment import ROOT

IMAGES = ROOT / "docs" / "images"
_SMOOTH = Qt.TransformationMode.SmoothTransformation


def _save(image: QImage, name: str) -> None:
    image.save(str(IMAGES / f"{name}.png"))


def _every_tab(driver: Driver) -> None:
    sheet = QImage(5 * 400, 5 * 362, QImage.Format.Format_RGB32)
    sheet.fill(Qt.GlobalColor.white)
    with QPainter(sheet) as painter:
        for index, name in enumerate(topics.CATALOGUE):
            page = driver.window.workspace.open_tab(name)
            driver.wait_until_idle()
            picture = page.plot_area.parentWidget()
            assert picture is not None
            row, column = divmod(index, 5)
            painter.drawImage(
                400 * column, 362 * row, picture.grab().toImage().scaledToWidth(392, _SMOOTH)
            )
    _save(sheet, "tabs")


def _animation(driver: Driver) -> None:
    plot_area, frames = driver.window.workspace.open_tab("svm").plot_area, []
    for step in np.linspace(0, 100, 21).astype(int).tolist():
        plot_area.go_to_step(step)
        driver.wait_until_idle()
        frames.append(gif_frame(driver.window.grab().toImage()))
    # With one palette, each frame stores only what has changed.
    frames = [frame.convert("RGB").quantize(palette=frames[-1], dither=0) for frame in frames]
    (IMAGES / "lift.gif").write_bytes(gif([frames[0]] * 8 + frames, 90))


def _course(driver: Driver) -> None:
    driver.window.open_question("homework-3.4a-w")
    driver.wait_until_idle()
    driver.answer("course-answer", "w - eta (X^T (sigma(X w + b) - y) + lambda w)")
    driver.wait_until_idle()
    _save(driver.window.grab().toImage(), "course")


def _run(driver: Driver) -> None:
    """Check a program that never counts the first word, and adds its penalty."""
    driver.window.close_course()
    page = driver.window.workspace.open_tab("logistic")
    driver.type("lam", "0.5")
    X, y = driver.result.train.X.toarray()[:, :-1], driver.result.train.y
    X[:, 0] = 0
    ws, bs = [np.zeros(X.shape[1])], [0.1]
    for _ in range(50):
        of_w, of_b = algorithm.gradient(X, y, ws[-1], bs[-1], -0.5)
        ws.append(ws[-1] - 0.01 * of_w)
        bs.append(bs[-1] - 0.01 * of_b)
    loss = [algorithm.loss(X, y, w, b, 0.5) for w, b in zip(ws, bs, strict=True)]
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder) / "run.npz", X=X, y=y, ws=ws, bs=bs, loss=loss)
        page.open_run([path])
        driver.wait_until_idle()
        _save(driver.window.grab().toImage(), "run")
        driver.press("close-run")


def _lecture(driver: Driver) -> None:
    driver.command("dark")
    driver.press("paper-midterm")
    driver.press("lecture")
    driver.command("present")
    scenes = driver.window.workspace.scenes
    driver.window.presenter.go_to(
        [scene.snapshot and scene.snapshot.topic for scene in scenes].index("uniform-convergence")
    )
    driver.command("forward")
    _save(driver.window.grab().toImage(), "presenting")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        imagine_screen((1280, 720), Path(home))
        driver = Driver.open("logistic", home=Path(home))
        for shoot in (_every_tab, _animation, _course, _run, _lecture):
            shoot(driver)
        driver.window.close()


if __name__ == "__main__":
    main()
