import pytest

from scripts.monkey.rounds import PURSUITS, Monkey


@pytest.mark.parametrize("pursuit", PURSUITS)
def test_random_use_leaves_a_true_picture_and_can_all_be_undone(open_tab, tmp_path, pursuit):
    monkey = Monkey(open_tab("svm"), 1, tmp_path)
    monkey.round(60, pursuit)
    assert len(monkey.hand.reached) > 5
