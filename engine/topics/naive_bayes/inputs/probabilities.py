"""A typed table of exact probabilities, and edits to it that keep every distribution whole.

In JSON it is {"priors": {class: P(class)}, "features": {feature: {value: [P(value | class)]}}}.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count
from typing import Any, NamedTuple, Self

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.kinds import Exact, Kind, ListOf, Text
from mlchalk.engine.core.numerals import counted, exact, lowered
from mlchalk.engine.data.dataset_kind import MAX_CLASSES
from mlchalk.engine.data.table.cells import category
from mlchalk.engine.data.table.columns import MAX_VALUES

from .distribution import Distribution

MAX_TYPED_FEATURES = 100
PROBABILITY = Exact(0, 1, slider=(0, 1))
UNKNOWN = "?"  # in place of a value
Shares = tuple[Fraction, ...]  # they add up to 1
_NAME = Text(10_000)


class Feature(NamedTuple):
    name: str
    values: tuple[str, ...]
    given: tuple[Shares, ...]  # given[y][v] = P(value v | class y)


@dataclass(frozen=True)
class Probabilities:
    classes: tuple[str, ...]
    priors: Shares
    features: tuple[Feature, ...]

    @classmethod
    def of_binary(cls, table: Distribution) -> Self:
        pairs = enumerate(zip(table.given_zero, table.given_one, strict=True), 1)
        features = (
            Feature(f"X{lowered(j)}", ("0", "1"), ((1 - q, q), (1 - p, p))) for j, (q, p) in pairs
        )
        return cls(("0", "1"), (1 - table.prior, table.prior), tuple(features))

    def _with_feature(self, j: int, **changes: Any) -> Self:
        return replace(self, features=_with(self.features, j, self.features[j]._replace(**changes)))

    def with_prior(self, y: int, p: Fraction) -> Self:
        return replace(self, priors=_with_share(self.priors, y, p))

    def with_probability(self, j: int, v: int, y: int, p: Fraction) -> Self:
        given = self.features[j].given
        return self._with_feature(j, given=_with(given, y, _with_share(given[y], v, p)))

    def with_class_name(self, y: int, name: str) -> Self:
        return replace(self, classes=_with(self.classes, y, name))

    def with_feature_name(self, j: int, name: str) -> Self:
        return self._with_feature(j, name=name)

    def with_value_name(self, j: int, v: int, name: str) -> Self:
        return self._with_feature(j, values=_with(self.features[j].values, v, name))

    def with_new_class(self) -> Self:
        features = (f._replace(given=(*f.given, _even(len(f.values)))) for f in self.features)
        classes = (*self.classes, _unused(self.classes, map(str, count(len(self.classes)))))
        return type(self)(classes, _with_new_share(self.priors), tuple(features))

    def with_new_feature(self) -> Self:
        numbered = (f"X{lowered(j)}" for j in count(len(self.features) + 1))
        name = _unused([each.name for each in self.features], numbered)
        new = Feature(name, ("0", "1"), (_even(2),) * len(self.classes))
        return replace(self, features=(*self.features, new))

    def with_new_value(self, j: int) -> Self:
        _, values, given = self.features[j]
        values = (*values, _unused(values, map(str, count(len(values)))))
        return self._with_feature(j, values=values, given=tuple(map(_with_new_share, given)))

    def without_class(self, y: int) -> Self:
        features = (each._replace(given=_without(each.given, y)) for each in self.features)
        return type(self)(_without(self.classes, y), _without_share(self.priors, y), (*features,))

    def without_value(self, j: int, v: int) -> Self:
        """A feature that would be left with one value goes altogether."""
        _, values, given = self.features[j]
        if len(values) <= 2:
            return replace(self, features=_without(self.features, j))
        given = tuple(_without_share(shares, v) for shares in given)
        return self._with_feature(j, values=_without(values, v), given=given)


def _with(entries: tuple[Any, ...], index: int, value: object) -> tuple[Any, ...]:
    return (*entries[:index], value, *entries[index + 1 :])


def _without(entries: tuple[Any, ...], index: int) -> tuple[Any, ...]:
    return entries[:index] + entries[index + 1 :]


def _unused(taken: Sequence[str], names: Iterable[str]) -> str:
    return next(name for name in names if name not in taken)


def _even(size: int) -> Shares:
    return (Fraction(1, size),) * size


def _with_share(shares: Shares, index: int, p: Fraction) -> Shares:
    """The last of the others make up the difference, so a column can be typed from the top."""
    made = list(_with(shares, index, p))
    for other in reversed(_without(tuple(range(len(shares))), index)):
        made[other] = max(Fraction(0), made[other] + 1 - sum(made))
    return tuple(made)


def _with_new_share(shares: Shares) -> Shares:
    """The new outcome takes half of the last one's probability."""
    return (*shares[:-1], shares[-1] / 2, shares[-1] / 2)


def _without_share(shares: Shares, index: int) -> Shares:
    return _without(_with_share(shares, index, Fraction(0)), index)


class ProbabilitiesKind(Kind[Probabilities]):
    def describe(self) -> str:
        return (
            'null, or a table such as {"priors": {"no": 0.4, "yes": 0.6}, "features": '
            '{"sky": {"sun": [0.2, 0.5], "cloud": [0.3, 0.4], "rain": [0.5, 0.1]}}}'
        )

    def text(self, value: Probabilities) -> str:
        return f"{counted(len(value.features), 'feature')} and {len(value.classes)} classes, typed"

    def dump(self, value: Probabilities) -> dict[str, Any]:
        features = {
            name: {v: [*map(exact, row)] for v, *row in zip(values, *given, strict=True)}
            for name, values, given in value.features
        }
        priors = dict(zip(value.classes, map(exact, value.priors), strict=True))
        return {"priors": priors, "features": features}

    def parse(self, raw: Any) -> Probabilities:
        table = raw if isinstance(raw, Probabilities) else self._from_json(raw)
        _require_names(table.classes, "classes", 2, MAX_CLASSES)
        _require_names([each.name for each in table.features], "features", 1, MAX_TYPED_FEATURES)
        _require_whole(table.priors, "The priors")
        for name, values, given in table.features:
            _require_names(values, f"values of {quoted(name)}", 1, MAX_VALUES)
            for shares, y in zip(given, table.classes, strict=True):
                _require_whole(shares, f"The probabilities of {quoted(name)} in class {quoted(y)}")
        return table

    def _from_json(self, raw: Any) -> Probabilities:
        def entries(found: object) -> dict[str, Any]:
            if not isinstance(found, dict) or not found:
                raise self.refuse(raw)
            return {_NAME.parse(name): value for name, value in found.items()}

        priors, features = entries(entries(raw).get("priors")), []
        row = ListOf(PROBABILITY, len(priors), len(priors))
        for name, values in entries(raw.get("features")).items():
            given = zip(*map(row.parse, entries(values).values()), strict=True)
            features.append(Feature(name, tuple(values), tuple(given)))
        return Probabilities(tuple(priors), row.parse([*priors.values()]), tuple(features))


def _require_names(names: Sequence[str], what: str, fewest: int, most: int) -> None:
    if not fewest <= len(names) <= most:
        raise InputError(f"A typed table has from {fewest} to {most} {what}, not {len(names):,}.")
    keys = set(map(category, names))
    if len(keys) < len(names) or keys & {"", UNKNOWN}:
        raise InputError(f"The {what} need different names, and none can be empty or “{UNKNOWN}”.")


def _require_whole(shares: Shares, what: str) -> None:
    for share in shares:
        PROBABILITY.parse(share)
    if sum(shares) != 1:
        raise InputError(f"{what} add up to {exact(sum(shares, Fraction(0)))}, and not to 1.")
