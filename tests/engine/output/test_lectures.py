"""The ready lectures: their words can be handed out, and are true of their scenes."""

import re

import numpy as np
import pytest

from mlchalk.engine import topics
from mlchalk.engine.output import lectures, math_text
from mlchalk.engine.output.session import Session


def words(scene):
    lines = (line.text for line in scene.lines)
    return [scene.title, scene.question, scene.answer, *scene.captions, *lines]


@pytest.fixture(scope="module")
def ready():
    return {name: lectures.build(name, Session("gda")).scenes for name in lectures.TITLES}


@pytest.fixture
def saying(ready):
    """The result of each side of the one scene whose words hold this phrase."""

    def results(phrase):
        scenes = (scene for lecture in ready.values() for scene in lecture)
        (scene,) = (scene for scene in scenes if phrase in " ".join(words(scene)))
        found = [topics.load(each.topic).result(each.state) for each in scene.snapshots]
        return found if scene.beside else found[0]

    return results


@pytest.mark.parametrize("name", lectures.TITLES)
def test_every_formula_is_read_and_prompts_stay_in_the_notes(ready, name):
    assert len(ready[name]) >= 12
    for scene in ready[name]:
        assert scene.notes and (scene.snapshot is None or (scene.question and scene.answer))
        for text in (*words(scene), scene.notes):
            prose = [piece for kind, piece in math_text.for_typst(text) if kind == "text"]
            assert not re.search(r"[$\\]", "".join(prose)), text
        assert not re.search(r"(?i)\b(drag|press|click|tick|slider)", " ".join(words(scene)))


def test_the_homeworks_claims_on_the_svm_and_naive_bayes(saying):
    five = saying("Points 1, 3 and 4. Point 5 happens to lie on a margin")
    assert list(np.flatnonzero(five.alpha > 1e-9) + 1) == [1, 3, 4] and five.state.C == 10
    assert five.decision_scores(five.state.points)[4] == pytest.approx(-1)
    assert saying("only the three support vectors").free_count == 3
    assert saying("$+1$, as its score is above 0").probe_label == 1
    assert [side.state.sigma for side in saying(r"$\sigma = 0.8$ $\sigma = 0.2$")] == [0.8, 0.2]
    table = saying("is 0.8 in class 1, and 0.3 in class 0")
    assert list(table.predictions) == [0, 1, 1, 1]
    assert [*map(float, table.state.given_one + table.state.given_zero)] == [0.8, 0.5, 0.3, 0.1]
    assert float(saying("0.235 is the least possible").error_rate) == 0.235
    copied = saying("rises from 0.235 to 0.3")
    assert list(copied.predictions) == [0, 1, 0, 1] and float(copied.error_rate) == 0.3
    assert float(saying("stays at 0.235").logistic_error_rate) == 0.235


def test_the_homeworks_claims_on_emails(saying):
    steps = saying("The large steps overshoot at first")
    small, *_, large = steps.runs_by_eta
    assert (small.eta, large.eta, steps.state.lam) == (0.001, 0.5, 0)
    assert large.objective[1] > large.objective[0] and large.objective[-1] < small.objective[-1]
    decay = saying(r"At $\lambda = 0.2$")
    assert decay.state.lam == 0.2 and all(np.diff(decay.norm_by_lam) < 0)
    losses = saying("it falls steeply, and then rises slowly").test_cross_entropy_by_lam
    assert losses[0] > 1.5 * min(losses) and min(losses) < losses[-1] < 1.1 * min(losses)


def test_the_midterms_claims(saying):
    narrow, wide = saying("degree 9 is fitted to 11 points")
    assert (narrow.state.degree, len(narrow.state.points)) == (9, 11)
    assert (narrow.state.tau2, wide.state.tau2) == (1, 1e6)
    assert list(saying("Points 1 and 2, which score exactly 1").support) == [0, 1]
    coins = saying("69 of them")
    assert (coins.state.coins, coins.state.start, coins.state.horizon) == (1000, 100, 600)
    assert (float(coins.state.phi), float(coins.state.gamma), coins.coins_leaving) == (0.5, 0.1, 69)
    assert saying("3.5% at toss 100").fixed_probability == pytest.approx(0.035, abs=5e-4)
    assert saying("7.8% over all").exact_probability == pytest.approx(0.078, abs=5e-4)
    runs = saying("fewer, as many and more").by_map.values()
    assert [len(run.steps) for run in runs] == [2, 1, 2, 3]
    soft, hard = saying("$C = 0.2$ $C = 10$")
    assert (soft.state.C, hard.state.C) == (0.2, 10) and soft.margin > 3 * hard.margin
    parity = saying("parity of 4 of the 8 features")
    assert len(parity.single_information) == 8 and len(parity.backward_choice) == 4


def test_the_claims_on_networks(saying):
    disc = saying("four hidden units learn")
    assert disc.state.hidden == (4,) and disc.training_errors == 0
    example = saying(r"only 0.23, so its cross-entropy $\ell$ is 1.45")
    assert example.example_loss == pytest.approx(1.45, abs=5e-3)
    gradient = saying(r"$-1.205 \times 2 = -2.41$").example_gradient
    entries = np.concatenate([np.ravel(layer) for layer in gradient])
    assert np.abs(entries).argmax() == 2 and entries[2] == pytest.approx(-2.41, abs=5e-3)
    whole, batched = saying("12 updates in each pass")
    assert (whole.rows_used, whole.state.epochs, batched.state.batch) == (120, 100, 10)
    assert batched.loss < whole.loss / 10
    small, large = saying("One layer of 3 units")
    assert small.training_errors > 30 and large.training_errors == 0
    overfitted = saying("105 weights and biases, and only 48")
    assert (overfitted.parameter_count, overfitted.rows_used) == (105, 48)
    plain, penalised = saying(r"$\lambda = 0.004$")
    assert penalised.loss > plain.loss and penalised.test_loss < plain.test_loss
    first, *_, last = map(np.linalg.norm, saying("by hundreds of times").gradient)
    assert 200 < last / first < 2000
    dead = saying(r"ReLUs, and $\eta = 2$")
    assert dead.state.eta == 2 and dead.dead_units
    assert saying("16 hidden activations").state.sizes == (64, 16, 10)


def inertia_with(state, k, seed):
    return topics.load("k-means").result(state.changed({"k": k, "seed": seed})).inertia


def test_the_claims_on_clustering(saying):
    assert saying("Yes, after four moves").moves == 4
    assert [round(side.inertia) for side in saying("$J = 72$ against 25")] == [72, 25]
    elbow = saying("The elbow here is at $k = 5$")
    least = [min(inertia_with(elbow.state, k, seed) for seed in range(8)) for k in (4, 5, 6)]
    assert least[0] - least[1] > 10 * (least[1] - least[2])
    stripes = saying("cutting across the stripes gives a lower $J$")
    halves = np.split(stripes.state.points.X, 2)
    assert halves[0][:, 1].mean() - halves[1][:, 1].mean() > 1
    assert stripes.inertia < sum(len(half) * half.var(axis=0).sum() for half in halves)
    assert [side.state.sigma for side in saying(r"$\sigma = 0.7$ $\sigma = 0.1$")] == [0.7, 0.1]
