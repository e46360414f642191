"""States to try on any topic, made from its declarations."""

import contextlib
from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import flatten, frozen
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Integer, ListOf, Ranged, Switch
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind

AWKWARD_POINTS = {
    "empty": Dataset.of([], []),
    "single": Dataset.of([(1, 1)], [1]),
    "origin": Dataset.of([(0, 0), (1, 0)], [1, -1]),
    "one class": Dataset.of([(0, 1), (1, 0), (2, 1)], [1, 1, 1]),
    "duplicates": Dataset.of([(1, 1)] * 4, [1, -1, 1, -1]),
    "collinear": Dataset.of([(i, i) for i in range(6)], [1, 1, -1, 1, -1, -1]),
    "far out": Dataset.of([(1, 99999), (2, 99999)], [1, -1]),
    "tiny": Dataset.of(
        1e-9 * np.array([(1, 2), (2, 1), (3, 5), (5, 3), (4, 0), (0, 3)]), [1, -1] * 3
    ),
    "huge": Dataset.of(
        1e11 * np.array([(1, 2), (2, 1), (3, 5), (5, 3), (4, 0), (0, 3)]), [1, -1] * 3
    ),
}


def wide_points(kind, n, d, k=2, seed=0):
    """Seeded data of the sort that `kind` holds, with d features and up to k classes."""
    rng, k = np.random.default_rng(seed), min(k, kind.needs.max_classes)
    labels = np.arange(n) % k
    X = frozen((rng.normal(size=(n, d)) + rng.normal(size=(k, d))[labels]).round(3))
    data = Dataset.of(X)
    if kind.mode == "values":
        return replace(data, target=frozen(labels))
    if kind.mode == "plain":
        return data
    return replace(data, target=frozen(labels, int), classes=tuple("abcdefghijklmnopqrst"[:k]))


def states_with_any_features(start, name, kind):
    for n, d, k in ((12, 1, 2), (40, 5, 3), (6, 30, 2), (60, 2, 20)):
        points = wide_points(kind, n, d, k)
        for title, data in (("", points), (", held out", points.held_out(0.25, 1))):
            with contextlib.suppress(InputError):
                yield f"{n} × {d}, {k} classes{title}", start.changed({name: data}).on_data_loaded()


def extremes(kind):
    if isinstance(kind, Choice):
        return list(kind.options)
    if isinstance(kind, Switch):
        return [True, False]
    if isinstance(kind, Ranged):
        return sorted({kind.low, kind.high, *(kind.slider or ())})
    return []


def awkward_states(topic):
    """As (name, state): the ends of each range, every option, and degenerate point sets."""
    starts = [topic.start(example.name) for example in topic.examples]
    for name, setting in topic.state.declared().items():
        start = next((state for state in starts if setting.when(state)), starts[0])
        for value in extremes(setting.kind):
            with contextlib.suppress(InputError):
                yield f"{name}={value}", start.changed({name: value})
        if isinstance(setting.kind, DatasetKind):
            if setting.kind.any_features:
                yield from states_with_any_features(start, name, setting.kind)
            choices = [
                (n, o)
                for n, s in topic.state.declared().items()
                if isinstance(s.kind, Choice)
                for o in s.kind.options
            ]
            for index, (title, points) in enumerate(AWKWARD_POINTS.items()):
                if setting.kind.mode == "values":
                    points = Dataset.of_values(*points.X.T)
                for other in [{}, *({n: o} for n, o in choices[index % 2 :: 2])]:
                    with contextlib.suppress(InputError):
                        yield f"{title} {other}", start.changed({name: points, **other})


def random_value(kind, current, rng):
    if isinstance(kind, Ranged) and kind.slider:
        low, high = kind.slider
        value = (
            np.exp(rng.uniform(np.log(low), np.log(high))) if kind.log else rng.uniform(low, high)
        )
        return round(value) if isinstance(kind, Integer) else float(f"{value:.3g}")
    if isinstance(kind, DatasetKind) and current:
        index = rng.integers(len(current))
        is_number = [not words for words in current.categories] or True
        place = current.X[index] + rng.normal(0, 0.3, max(2, current.d))[: current.d] * is_number
        return current.moved(index, [*place, *([current.y[index]] if current.has_response else [])])
    if isinstance(kind, Choice | Switch):
        return extremes(kind)[rng.integers(len(extremes(kind)))]
    return current


def random_states(topic, seed, count):
    """A walk from the first example, one setting at a time."""
    rng, state = np.random.default_rng(seed), topic.start()
    declared = list(topic.state.declared().items())
    for _ in range(count):
        name, setting = declared[rng.integers(len(declared))]
        with contextlib.suppress(InputError):
            state = state.changed({name: random_value(setting.kind, getattr(state, name), rng)})
        yield state


def another_value(state, name, examples, rng):
    """`state` with one field changed: at random, or else to what another example has."""
    kind, current = state.declared()[name].kind, getattr(state, name)
    candidates = [random_value(kind, current, rng) for _ in range(6)]
    candidates += [getattr(example, name) for example in examples]
    if isinstance(kind, Ranged):
        candidates += [current + 1, current - 1, current / 2]
    if isinstance(kind, ListOf):
        candidates += [[value + 1 for value in flatten(current)]]
    for value in candidates:
        with contextlib.suppress(InputError):
            if getattr(changed := state.changed({name: value}), name) != current:
                return changed
    return None
