import pytest

from mlchalk.engine.data.dataset import Dataset


def test_the_probe_shows_its_responsibilities(open_tab):
    tab = open_tab("mixtures")
    tab.drag("plane", tab.state.probe, (-1, -1.4))
    assert tab.state.probe == pytest.approx((-1, -1.4), abs=0.03)
    assert tab.view.plots["plane"].note.count("= 1.00") == 1


def test_e_and_m_are_separate_steps(open_tab):
    tab = open_tab("mixtures")
    tab.press("first")
    for words in ("E step 1", "M step 1", "E step 2"):
        tab.press("next")
        assert tab.sentence.startswith(words)
    tab.click("climb", (4, tab.result.run.log_likelihoods[4]))
    assert tab.sentence.startswith("M step 4")


def test_dragging_a_start_away_avoids_the_collapse(open_tab):
    tab = open_tab("mixtures", "collapse")
    assert "onto one point" in tab.sentence and tab.view.collapsed.visible
    tab.type("iterations", "12")
    tab.drag("plane", tab.state.start[2], (-1.5, -1))
    assert not tab.result.collapsed and not tab.view.collapsed.visible


def test_the_blends_vanish_as_sigma_shrinks(open_tab):
    tab = open_tab("mixtures", "k-means")

    def blended():
        return sum((layer.data[3] > 0).sum() for layer in tab.view.blended._layers)

    assert blended() > 40
    tab.slide("sigma", 0.7, 0)
    assert blended() == 0


def test_no_density_is_drawn_when_every_component_on_a_line_has_collapsed(open_tab):
    tab = open_tab("mixtures")
    tab.page.plot_area.adopt(Dataset.of([[0], [1]] * 6))
    tab.page.plot_area.edit({"k": 2, "start": [[1], [0]], "iterations": 31})
    tab.wait_until_idle()
    assert len(tab.result.run.collapsed) == 2
    assert tab.view.collapsed.visible and not tab.view.density.visible
