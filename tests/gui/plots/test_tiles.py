import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.tiles import Tile, Tiles
from mlchalk.gui.theme.style import Style


@pytest.mark.parametrize("dark", [False, True])
def test_tiles_have_the_same_colours_on_screen_as_in_an_export(qtbot, dark):
    plot = Plot("Tiles", axes=False)
    qtbot.addWidget(plot)
    plot.restyle(Style(dark=dark))
    fills = [0, 0.2, 0.6, 1]
    Tiles(plot, opacity=0.8).set([Tile(x, 0, (), fill) for x, fill in enumerate(fills)])
    plot.fit([-1, 5], [-1, 1])
    plot.resize(400, 200)
    plot.show()

    def colours(is_exporting):
        plot.is_exporting = is_exporting
        image = QImage(plot.size(), QImage.Format.Format_RGB32)
        image.fill(plot.theme.colour("paper"))
        with QPainter(image) as painter:
            plot.scene().render(painter)
        places = plot.pixels(np.arange(5), 0.4)
        return np.array([image.pixelColor(int(x), int(y)).getRgb() for x, y in places])

    on_screen = colours(False)
    assert len(np.unique(on_screen, axis=0)) == 5  # with the bare paper
    assert np.abs(on_screen - colours(True)).max() <= 2
