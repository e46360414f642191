"""The symbols of the further questions on Gaussian discriminant analysis."""

import numpy as np

from mlchalk.engine.course.notation import Drawn, plain
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.grading.symbols import Draw, Symbols


def _two_classes(draw: Draw) -> Drawn:
    mu0, mu1, root = draw.real(draw.d), draw.real(draw.d), draw.real(draw.d, draw.d)
    Sigma, phi = root @ root.T + np.eye(draw.d), 1 / (2 + draw.positive()[()])
    values = {"mu0": mu0, "mu1": mu1, "S": Sigma, "phi": phi}
    return Instance(values), {"μ₀": plain(mu0), "μ₁": plain(mu1), "S": Sigma, "φ": phi}


NOTATIONS = {
    "two-classes": Symbols(
        {
            "mu_0, mu_1": "the two means, as columns",
            "S": "the shared covariance matrix",
            "phi": "the prior φ of class 1",
        },
        _two_classes,
    )
}
