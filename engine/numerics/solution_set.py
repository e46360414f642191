"""Comparing a typed answer with the many solutions of a singular linear system."""

from decimal import Decimal
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.comparison import Typed, UpToShift


class AnySolution(UpToShift):
    """Like `UpToShift`, but a rounding of the reported solution is judged against that solution.

    Projecting it would move the rounding error of its large entries into its small ones.
    """

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        shifted, reported = super().nearest(result, right, typed), flatten(right)
        if shifted == reported or np.allclose(shifted, np.array(typed), rtol=1e-9, atol=1e-13):
            return shifted
        units = [10.0 ** int(Decimal(repr(entry)).as_tuple().exponent) for entry in typed]
        is_rounding = (np.abs(np.array(typed) - reported) <= units).all()
        return reported if is_rounding else shifted
