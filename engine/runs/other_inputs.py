"""Whether a run's predictions may be for inputs other than its training set."""

import re

from .findings import Finding
from .run import Run

_OTHER_INPUTS = re.compile(r"grid|test|plot|new|val|^xs$|^xx$", re.IGNORECASE)


def unless_for_other_inputs(found: Finding, run: Run, n: int) -> Finding:
    """The finding, with no blame if it has no cause and the run has n other inputs too."""
    others = [each for each in run.arrays if n in each.shape and _OTHER_INPUTS.search(each.name)]
    if found.status != "wrong" or found.cause or not others:
        return found
    return Finding("unsure", f"{found.text} They may be for the inputs {others[0].name}.")
