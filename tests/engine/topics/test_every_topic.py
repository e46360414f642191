"""One set of checks that every topic must pass. Select a topic with `-k`."""

import contextlib
import gc
import json
import re
import weakref
from functools import cache

import numpy as np
import pytest

from mlchalk.engine import topics
from mlchalk.engine.core import numerals
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.core.kinds import Choice, Ranged, Switch
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.grading import checking, practice
from mlchalk.engine.grading.slips import differ
from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.lesson_text import lesson_text
from mlchalk.engine.output.session import Session, Snapshot
from mlchalk.engine.output.table_formats import WRITERS, plain_json
from mlchalk.engine.output.typeset import lesson_inputs, typeset
from mlchalk.gui.theme.style import LIGHT
from tests.states import another_value, awkward_states, random_states

PAGE = {"width": 340, "size": 15, "palette": LIGHT}


@pytest.fixture(params=topics.CATALOGUE)
def topic(request):
    return topics.load(request.param)


def narrate(topic, result, typeset_already):
    """Everything that can be said of a result can be said, at both ends of its timeline.

    A lesson is not typeset again for values that differ only in the digits of their decimals.
    """
    for focus in {Focus.on(result), Focus.on(result, 0, 0), Focus.on(result, 1, 10**6)}:
        sentence = topic.sentence(result, focus)
        assert 20 < len(sentence) <= 260
        assert not re.search(r"\b(nan|None|undefined)\b", sentence)
        for table in topic.all_tables(result, focus):
            assert all(len(row) == len(table.header) for row in table.rows[:40])
            numerals.show(table.rows[:40])
        inputs = lesson_inputs(topic.name, topic.working(result, focus)) | PAGE
        if (form := re.sub(r"\d+\.\d+", "#", json.dumps(inputs))) not in typeset_already:
            typeset_already.add(form)
            assert len(lesson_text(inputs)) > 400


def test_examples_compute_and_explain_themselves(topic):
    assert len({example.name for example in topic.examples}) == len(topic.examples) >= 3
    forms = set()
    for example in topic.examples:
        assert len(example.title) <= 44
        assert len(example.point) <= 170
        result = topic.result(topic.start(example.name)).compute_fast()
        narrate(topic, result, forms)
        narrate(topic, result.compute_all(), forms)
        json.dumps(plain_json(result.values()), allow_nan=False)
    for table in topic.all_tables(result, Focus.on(result)):
        assert all(write(table) for write in WRITERS.values())


def test_the_algorithm_is_a_short_page_of_numpy(topic):
    source = topics.algorithm_source(topic.name)
    imported = set(re.findall(r"^\s*(?:from|import) (\w*)", source, re.MULTILINE))
    assert imported - {"collections", "typing", "itertools"} == {"numpy"}
    assert len(source.splitlines()) <= 80 and max(map(len, source.splitlines())) <= 88


@pytest.mark.sweep
def test_awkward_input_gives_a_result_or_a_message(topic):
    forms = set()
    for name, state in awkward_states(topic):
        print(name)
        try:
            result = topic.result(state).compute_fast()
        except InputError as error:
            assert len(str(error)) > 20
            continue
        narrate(topic, result, forms)


def assert_same_results(topic, reused, fresh):
    """In every output, and in every table, which holds what the plots draw."""

    def numbers(result):
        tables = topic.tables(result, Focus.on(result))
        return {name: getattr(result, name) for name in fresh.values()} | {
            table.title: table.rows[:20] for table in tables
        }

    found = numbers(reused)
    for name, value in numbers(fresh).items():
        for new, old in zip(flatten(value), flatten(found[name]), strict=True):
            close = pytest.approx(old, 1e-5, 1e-6, True) if isinstance(old, float) else old
            assert new == close, name


def test_reusing_parts_never_changes_the_answer(topic):
    earlier = None
    for state in random_states(topic, seed=1, count=12):
        try:
            fresh = topic.result(state).compute_fast()
        except InputError:
            continue
        earlier = topic.result(state, earlier).compute_fast()
        assert_same_results(topic, earlier, fresh)


def test_no_part_goes_stale_when_any_one_field_changes(topic):
    rng, starts = np.random.default_rng(4), [topic.start(each.name) for each in topic.examples]
    earlier = {}
    for name, setting in topic.state.declared().items():
        start = next((state for state in starts if setting.when(state)), starts[0])
        state = another_value(start, name, starts, rng)
        if state is None:
            assert not isinstance(setting.kind, Ranged | Choice | Switch), name
            continue
        if start not in earlier:
            earlier[start] = topic.result(start).compute_fast()
        try:
            fresh = topic.result(state).compute_fast()
        except InputError:
            continue
        assert_same_results(topic, topic.result(state, earlier[start]).compute_fast(), fresh)


def test_earlier_results_are_let_go(topic):
    result, alive = None, weakref.WeakSet()
    for state in random_states(topic, seed=3, count=30):
        with contextlib.suppress(InputError):
            alive.add(result := topic.result(state, result).compute_fast())
    gc.collect()
    assert len(alive) <= 3


def test_saving_and_reopening_gives_the_same_state(topic):
    examples = [topic.start(example.name) for example in topic.examples]
    for state in [*examples, *random_states(topic, seed=2, count=12)]:
        session = Session(topic.name, {topic.name: Snapshot(topic.name, state)})
        assert chalk_file.loads(chalk_file.dumps(session)) == session


def test_defaults_are_valid_and_labelled(topic):
    state = topic.state()
    assert state.changed(state.dumped()) == state
    for setting in topic.state.declared().values():
        assert len(setting.help) > len(setting.label) > 0


def test_a_lesson_stands_without_numbers_and_conceals_them(topic):
    result = topic.result(topic.start()).compute_fast()
    values = topic.working(result, Focus.on(result))
    shown, concealed, unsolved = (
        lesson_inputs(topic.name, given, concealed=hide) | PAGE
        for given, hide in ((values, False), (values, True), (None, True))
    )
    assert lesson_text(concealed) == lesson_text(unsolved)
    assert len(lesson_text(concealed)) < len(lesson_text(shown))
    for inputs in (shown, lesson_inputs(topic.name, None) | PAGE):
        assert typeset("panel", inputs, "png").startswith(b"\x89PNG")


def typed(value, digits):
    return " ".join(
        f"{float(leaf):.{digits - 1}e}" if isinstance(leaf, float) else str(leaf)
        for leaf in flatten(value)
    )


def test_every_output_accepts_its_own_value(topic):
    state = topic.start()
    for name, value in topic.result(state).compute_fast().values().items():
        if value is not None and 0 < len(flatten(value)) < 300 and None not in flatten(value):
            assert checking.check(topic, state, name, typed(value, 9)).verdict == "correct", name


def test_predictions_have_examples_and_choices(topic):
    for prediction in topic.predictions:
        assert topic.example(prediction.example)
        assert min(len(prediction.options), len(prediction.reasons)) >= 2


def test_every_slip_changes_some_answer_and_is_traced(topic):
    asked = [
        (topic.start(example.name), name)
        for is_slow in (True, False)
        for example in reversed(topic.examples)
        for name, output in topic.result.outputs().items()
        if output.slow == is_slow
    ]
    drawn = [practice.draw(topic, s, kind=kind.name) for kind in topic.problems for s in range(5)]
    exposed = {wrong.name for each in drawn for blank in each.blanks for wrong in blank.wrong}
    asked += [
        (each.state, part.answer.quantity)
        for each in drawn
        for part in each.problem.parts
        if isinstance(getattr(part.answer, "quantity", None), str)
    ]
    if topic.name == "logistic":  # the built-in emails are all ASCII
        typed_emails = "spam: free café; ham: lunch free; spam: free offer"
        asked.insert(0, (topic.state().changed({"typed_emails": typed_emails}), "norm_w"))
    assert len(topic.slips) >= 3
    right_at = cache(topic.result)
    for slip in (slip for slip in topic.slips if slip.name not in exposed):
        for state, output in reversed(asked):
            try:
                with np.errstate(all="ignore"):
                    wrong = getattr(slipped((slip,), state), output)
            except InputError:
                continue
            if wrong is not None and differ(wrong, getattr(right_at(state), output), 1e-4):
                with contextlib.suppress(InputError):
                    found = checking.check(topic, state, output, typed(wrong, 8))
                    if (slip.name,) in found.candidates:
                        break
        else:
            pytest.fail(f"{slip.name} is traced on no example and in no problem")
