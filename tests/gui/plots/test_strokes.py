import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen

from mlchalk.gui.plots.strokes import strokes

AREA = QRectF(0, 0, 200, 200)


def ink(draw, dashes=()):
    image = QImage(200, 200, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.black)
    pen = QPen(Qt.GlobalColor.white, 2, c=Qt.PenCapStyle.FlatCap)
    if dashes:
        pen.setDashPattern([length / 2 for length in dashes])
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        draw(painter)
    return (np.frombuffer(image.constBits(), np.uint32) & 255) / 255


@pytest.mark.parametrize("dashes", [(), (8, 5), (10, 4, 2, 4)])
@pytest.mark.parametrize("seed", range(3))
def test_strokes_look_like_the_path_that_qt_draws(qapp, dashes, seed):
    rng, x = np.random.default_rng(seed), np.linspace(5, 195, 25 if dashes else 200)
    waves = [np.column_stack([x, y + 20 * np.sin(x / rng.uniform(15, 40))]) for y in (50, 140)]
    path = QPainterPath()
    for wave in waves:
        path.addPolygon([QPointF(*corner) for corner in wave])
    ends = strokes(np.vstack([waves[0], (np.nan, np.nan), waves[1]]), dashes, 0.7, AREA)
    theirs = ink(lambda painter: painter.drawPath(path), dashes)
    ours = ink(lambda painter: painter.drawLines([QPointF(*end) for end in ends]))
    assert np.abs(ours - theirs).sum() < 0.1 * theirs.sum()


def test_a_dashed_line_is_cut_up_only_where_it_can_be_seen():
    ends = strokes(np.array([(-1e6, 50.0), (1e6, 50.0)]), (8, 5), 0, AREA)
    assert len(ends) < 50 and ends[:, 0].min() < 0 and ends[:, 0].max() > 200
    assert np.diff(ends[:-2, 0])[::2] == pytest.approx(8)


@pytest.mark.parametrize("line", [[], [(1, 1)], [(1, 1), (1, 1)], [(np.nan, 1)] * 70])
def test_a_line_with_no_length_has_no_strokes(line):
    assert not len(strokes(np.reshape(line, (-1, 2)).astype(float), (8, 5), 1, AREA))
