"""Cases for a program's run: arrays of any name and shape, judged by every topic's stages."""

import random
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import Array
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.output import run_report
from mlchalk.engine.runs.files import read_run
from scripts import samples

from .mutation import as_file, mutated

_CHANGES: list[Callable[[Any], Any]] = [
    np.transpose,
    np.ravel,
    np.negative,
    np.zeros_like,
    np.ones_like,
    np.round,
    np.flip,
    np.float32,
    lambda a: a * 1e300,
    lambda a: a + 1,
    lambda a: a > 0,
    lambda a: a * 1j,
    lambda a: a[None],
    lambda a: np.stack([a, a / 2, a]),
    lambda a: np.atleast_1d(a)[:0],
    lambda a: np.atleast_1d(a)[:1],
    lambda a: np.atleast_1d(a)[1:],
    lambda a: np.atleast_1d(a)[..., :1],
    lambda a: np.where(a == a.max(initial=0), np.nan, a),
    lambda a: np.where(a == a.max(initial=0), np.inf, a),
]
_MAX_NUMBERS = 20_000  # in one array, so that a case is quick


@cache
def _good_run(topic_name: str, example: str) -> tuple[Any, dict[str, Array]]:
    state = topics.load(topic_name).start(example)
    arrays = samples.run_arrays(topic_name, state)
    return state, {name: each for name, each in arrays.items() if each.size <= _MAX_NUMBERS}


def run(rng: random.Random) -> None:
    topic = topics.load(rng.choice(list(filter(topics.has_program, topics.CATALOGUE))))
    state, good = _good_run(topic.name, rng.choice(topic.examples).name)
    program = topics.load_program(topic.name)
    arrays = {name: each for name, each in good.items() if rng.random() < 0.8}
    for _ in range(rng.randint(1, 4) if good else 0):
        name = rng.choice(list(good))
        with np.errstate(all="ignore"):
            changed = rng.choice(_CHANGES)(good[name]) if rng.random() < 0.7 else good[name]
        arrays[rng.choice([name, rng.choice(program.variables)])] = changed
    chosen = {}
    if arrays and rng.random() < 0.3:
        chosen[rng.choice(program.roles).name] = rng.choice(list(arrays))
    report = check_run(topic, state, arrays, chosen)
    run_report.as_values(report), run_report.as_html(report)


def run_as_text(rng: random.Random) -> None:
    text = rng.choice(
        ["w,b\n0.25,1e-3\n-1.5,nan\n", ",0,1\n0,True,2.50\n1,False,inf\n", "1 2\n3 4"]
    )
    with as_file("w.csv", mutated(rng, text).encode()) as path:
        read_run([path])
