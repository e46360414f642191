import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from mlchalk.engine import InputError, solve, topics
from mlchalk.engine.core.progress import Monitor, checkpoint
from mlchalk.engine.data.splits import fold_numbers
from tests.states import wide_points

TOPIC = topics.load("gda")
POINTS = wide_points(TOPIC.data[1], 91, 4, 3)
STATE = TOPIC.with_data(TOPIC.start("line"), POINTS)


def test_a_hold_out_is_stratified_seeded_and_can_be_put_back():
    state = STATE.changed({"hold_out": 0.33})
    assert (len(state.points), np.bincount(state.points.test.target).tolist()) == (61, [10] * 3)
    assert state.changed({"split_seed": 1}).points != state.points
    assert state.changed({"hold_out": 0.6}).changed({"hold_out": 0.33}) == state
    assert state.changed({"hold_out": 0}) == STATE
    assert TOPIC.state().changed(state.dumped()) == state
    edited = state.changed({"points": state.points.without([0, 60])}).changed({"hold_out": 0})
    assert len(edited.points) == 89


def test_new_data_is_never_split_unasked_and_a_test_file_is_never_replaced():
    state = TOPIC.with_data(STATE.changed({"hold_out": 0.5}), POINTS)
    assert (state.hold_out, state.points) == (0, POINTS)
    with_file = STATE.changed(
        {"points": POINTS.training_on(range(60), POINTS.taken(range(60, 91)))}
    )
    with pytest.raises(InputError, match="test set of its own"):
        with_file.changed({"hold_out": 0.2})


def test_standardising_is_fitted_to_the_training_part_alone():
    points = STATE.changed({"points": POINTS.standardised(), "hold_out": 0.4}).points
    assert points.X.mean(axis=0) == pytest.approx(0) and points.test.scaling == points.scaling


def test_the_errors_are_scikit_learns():
    result = TOPIC.result(STATE.changed({"hold_out": 0.3, "folds": 7})).compute_all()
    data, model = result.state.points, LinearDiscriminantAnalysis(solver="lsqr")
    predicted = model.fit(data.X, data.target).predict(data.test.X)
    assert (result.test_confusion == confusion_matrix(data.test.target, predicted)).all()
    assert result.test_errors == (predicted != data.test.target).sum() > 0
    numbers = fold_numbers(data, 7, 0)
    assert np.ptp(np.bincount(numbers)) <= 1
    predicted = cross_val_predict(model, data.X, data.target, cv=PredefinedSplit(numbers))
    assert result.cv_errors == (predicted != data.target).sum() != result.training_errors


def test_a_fold_with_no_model_is_reported_and_too_many_folds_are_refused():
    result = solve("gda", points=POINTS.taken(range(15)), folds=5)
    assert result.cv_errors is None and "Without fold 1 there is no model" in result.error_summary()
    with pytest.raises(InputError, match="cannot make 92 folds"):
        solve("gda", points=POINTS, folds=92)


def test_a_cancelled_fold_stops_at_once_and_is_done_again_later():
    monitor, finished = Monitor(), []

    class Slow(TOPIC.result):
        def predict(self, data):
            checkpoint()
            finished.append(len(data))
            return super().predict(data)

    state = STATE.changed({"folds": 3})
    experiment = Slow(state).cross_validation
    monitor.cancelled = True
    with monitor.watching():
        experiment.advance()
    assert not finished and not experiment.done
    assert experiment.finish().total.errors == TOPIC.result(state).cv_errors


def test_a_hold_out_that_takes_every_row_is_named_as_the_cause():
    state = TOPIC.with_data(STATE, POINTS.taken(np.arange(4)))
    assert len(state.changed({"hold_out": 0.8}).points) == 1
    with pytest.raises(InputError, match="90% of 4 examples leaves none to train on"):
        state.changed({"hold_out": 0.9})
