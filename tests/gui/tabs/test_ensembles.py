import numpy as np
import pytest

from mlchalk.engine.data.generators import moons
from mlchalk.engine.topics.ensembles.ensemble import winners


@pytest.mark.parametrize("example", ["bagging", "out-of-bag", "forest", "bound"])
def test_the_shading_is_the_vote(open_tab, example):
    tab = open_tab("ensembles", example)
    canvas, image = tab.view.canvas, tab.view.vote.item.image
    down, across = np.random.default_rng(0).integers(image.shape, size=(300, 2)).T
    pixels = np.column_stack([canvas.area.left() + across, canvas.area.top() + down]) + 0.5
    X = tab.state.plane.lift([canvas.position(pixel) for pixel in pixels])
    wanted, shades = winners(tab.result.votes(*tab.result.finished(), X)), image[down, across]
    assert (shades // 12 == wanted)[shades < 255].all() and (shades < 255).mean() > 0.9


def test_a_stumps_mistakes_grow_and_are_concealed(open_tab):
    tab = open_tab("ensembles", "adaboost")
    tab.press("first")
    tab.press("next")
    assert "ε = 0.2 and α = 0.693" in tab.sentence
    sizes = np.sort(np.concatenate([dots.data[2] for dots in tab.view.canvas.dots.values()]))
    assert sizes / sizes[0] == pytest.approx([1] * 8 + [2] * 2)
    assert len(tab.view.missed.data[0]) == 2
    tab.page.plot_area.conceal(True)
    assert all(dots.data[2] is None for dots in tab.view.canvas.dots.values())


def test_a_picture_or_the_line_goes_to_its_round(open_tab):
    tab = open_tab("ensembles")
    tab.click("trees", (0.5, 0.8))
    assert "the vote of 25 trees" in tab.sentence
    tab.drag("errors", (25, 10), (4, 10))
    assert "the vote of 4 trees" in tab.sentence


def test_a_large_forest_is_drawn_as_it_grows(open_tab):
    tab, notes = open_tab("ensembles"), []
    tab.page.plot_area.drawn.connect(lambda: notes.append(tab.view.canvas.note))
    tab.page.plot_area.edit({"points": moons(2000, 0.3, 1), "rounds": 60})
    tab.wait_until_idle()
    counts = [int(note.split()[1]) for note in notes]
    assert min(counts) < 10 and counts[-1] == 60 and tab.result.oob_error > 0
