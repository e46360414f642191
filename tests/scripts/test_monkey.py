import pytest

from scripts.monkey import Monkey


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use_leaves_a_true_picture_and_can_all_be_undone(open_tab, tmp_path, seed):
    monkey = Monkey(open_tab("logistic"), seed, tmp_path)
    for _ in range(4):
        monkey.round(100)
    assert len(monkey.driver.window.workspace.pages) > 3
