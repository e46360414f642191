"""The settings of principal component analysis."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import PAIR, Choice, Integer, Switch
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import MAX_FEATURES, MAX_POINTS, DatasetKind
from mlchalk.engine.data.generators import CLOUDS
from mlchalk.engine.data.settings import DataSettings

VIEWS = {
    "turn": "A direction turned by hand",
    "cloud": "The cloud and its plane",
    "rebuild": "One row, rebuilt",
    "preparation": "Centring and scaling",
}
_MIN_IMAGE_WIDTH = 6


def showing(*views: str) -> Callable[["State"], bool]:
    """The condition that one of these `VIEWS` is drawn."""
    return lambda state: state.show in views


@dataclass(frozen=True)
class State(DataSettings):
    points: Dataset = setting(
        Dataset.of([]),
        DatasetKind("plain", shapes=CLOUDS, any_features=True),
        "Points",
        "The examples, which have no labels",
        place="view",
    )
    show: str = setting("turn", Choice(VIEWS), "Show", "What the pictures show")
    direction: Pair = setting(
        (1.0, 0.0),
        PAIR,
        "Your direction",
        "A direction in the two features that are shown. Only its angle matters.",
        when=showing("turn"),
    )
    show_best: bool = setting(
        False,
        Switch(),
        "Reveal the best direction",
        "Try by hand first, then see the first eigenvector",
        when=showing("turn"),
    )
    components: int = setting(
        1,
        Integer(1, MAX_FEATURES),
        "Components k",
        "How many directions are kept. You can also drag the marker on the scree plot.",
        when=showing("cloud", "rebuild", "preparation"),
    )
    row: int = setting(
        1, Integer(1, MAX_POINTS), "Row", "The example to rebuild", when=showing("rebuild")
    )
    centred: bool = setting(
        True,
        Switch(),
        "Subtract the mean",
        "When this is off, the directions pass through the origin and not through the mean",
        place="more",
    )
    image_width: int = setting(
        0,
        Integer(0, MAX_FEATURES),
        "Image width",
        "If each row is an image, its width in pixels. With 0, a row is drawn as a curve.",
        place="more",
        when=showing("rebuild"),
    )
    by_columns: bool = setting(
        False,
        Switch(),
        "Pixels are listed by columns",
        "Switch this on for images from MATLAB, which lists each column from top to bottom",
        place="more",
        when=lambda state: state.show == "rebuild" and state.image_width > 0,
    )

    def validated(self, changed: frozenset[str]) -> Self:
        state = super().validated(changed)
        n, d = len(state.points), state.points.d
        has_features = f"the data has {counted(d, 'feature')}"
        if not math.hypot(*state.direction) > 1e-100:
            raise InputError("Your direction (direction) is zero, so it has no angle.")
        if state.components > d and "components" in changed:
            raise InputError(f"{state.components:,} components are too many: {has_features}.")
        if state.row > max(n, 1) and "row" in changed:
            raise InputError(f"There is no row {state.row:,}: the data has {counted(n, 'row')}.")
        if state.image_width and d % state.image_width:
            if "image_width" in changed:
                raise InputError(f"No image is {state.image_width:,} pixels wide: {has_features}.")
            state = replace(state, image_width=0)
        return replace(state, components=min(state.components, d), row=min(state.row, max(n, 1)))

    def on_data_loaded(self) -> Self:
        state, d = super().on_data_loaded(), self.points.d
        side = math.isqrt(d)
        is_square = side**2 == d and side >= _MIN_IMAGE_WIDTH
        width = state.image_width or (side if is_square else 0)
        if state.show == "preparation" or (state.show == "turn" and d <= 2):
            return replace(state, image_width=width)
        show = "rebuild" if width else "cloud" if d > 2 else "turn"
        components = max(state.components, 2) if d > 2 else 1
        return replace(state, image_width=width, show=show, components=components)
