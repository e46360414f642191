"""The settings of k-means."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.kinds import Choice
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.picture import Picture, PictureKind
from mlchalk.engine.numerics.clustering import StartSettings

VIEWS = {"sizes": "Cluster sizes", "restarts": "Restarts", "elbow": "The elbow"}


def showing(view: str) -> Callable[["State"], bool]:
    """The condition that this one of `VIEWS` is drawn."""
    return lambda state: state.show == view


@dataclass(frozen=True)
class State(StartSettings):
    picture: Picture | None = setting(
        None,
        PictureKind(),
        "Picture",
        "A picture whose pixels are clustered by colour, in place of the points",
        place="view",
        when=lambda state: state.picture is not None,
    )
    show: str = setting("sizes", Choice(VIEWS), "Show", "What the lower plot shows")

    def weighted_points(self) -> tuple[Array, Array]:
        return self.picture.palette[:2] if self.picture else super().weighted_points()

    def on_data_loaded(self) -> Self:
        return replace(super().on_data_loaded(), show="sizes")
