"""Is a formula a kernel? Closure rules can prove it, and a Gram matrix can refute it.

Beside that test are three constructions: exp(K) as a limit of partial sums, the Gaussian kernel
as a product of three factors, and a kernel with given values at three points.
"""

import math

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Results, output, part
from mlchalk.engine.formula.tree import Node, evaluate

from . import taylor
from .algebra import is_defined_everywhere
from .gram import Gram, Witness
from .joining import Joining
from .language import read, with_sigma
from .proof import Step, prove
from .search import Found, search
from .state import State

# Eigenvalues cost m³. Past the first number, only the second number of points are examined.
MAX_IN_FULL, SAMPLE = 2000, 500


class Result(Results[State]):
    # The test.

    @part
    def kernel(self) -> Node:
        tree = read(self.state.formula)
        return with_sigma(tree, self.state.sigma) if "sigma" in tree.variables else tree

    def from_probe(self, z: Array) -> Array:
        """K(probe, z)"""
        values = evaluate(self.kernel, {"x": self.state.probe, "z": z})
        return np.broadcast_to(values, z.shape[:-1])

    @part
    def probe_size(self) -> float:
        """The largest |K(probe, ·)| at the probe and the points: a scale for colours."""
        sizes = np.abs(self.from_probe(np.vstack([self.state.probe, self.state.points.X])))
        return float(sizes.max(initial=0, where=sizes < 1e280)) or 1.0

    @part
    def proof(self) -> Step | None:
        return prove(self.kernel) if self.state.has_formula else None

    @part
    def is_total(self) -> bool:
        return is_defined_everywhere(self.kernel)

    @part
    def examined(self) -> Array:
        """The rows in the Gram matrix: all of them, or an evenly spaced sample of too many."""
        m = len(self.state.points)
        return np.arange(m) if m <= MAX_IN_FULL else np.linspace(0, m - 1, SAMPLE).astype(int)

    @property
    def is_sample(self) -> bool:
        return len(self.state.points) > MAX_IN_FULL

    @part
    def gram(self) -> Gram | None:
        if not self.state.has_formula:
            return None
        if not len(self.state.points):
            raise InputError("A Gram matrix needs points: click on the plane to add some.")
        return Gram.of(self.kernel, self.state.points.X[self.examined])

    @part
    def own_witness(self) -> Witness | None:
        """How the formula fails on the user's points."""
        if self.gram is None:
            return None
        return self.gram.undefined(self.kernel) or (
            None if self.proof else self.gram.counterexample()
        )

    @part
    def searching(self) -> Experiment[Found] | None:
        if self.proof or not self.state.has_formula:
            return None
        return Experiment("Searching for a counterexample", search(self.kernel, self.state.seed))

    @property
    def witness(self) -> Witness | None:
        """The user's own counterexample, or else any that the search has found so far."""
        found = self.searching and self.searching.so_far
        return self.own_witness or (found.witness if found else None)

    @property
    def standing(self) -> str:
        """The verdict, or "searching" while there is none yet."""
        if self.witness:
            return "refuted"
        if self.proof:
            return "proved"
        return "no counterexample" if self.searching and self.searching.done else "searching"

    @output("Verdict", slow=True)
    def verdict(self) -> str | None:
        if self.searching and not self.own_witness:
            self.searching.finish()
        return self.standing if self.state.has_formula else None

    @output("Counterexample: points", slow=True)
    def counterexample_points(self) -> Array | None:
        return self.witness.points if self.verdict == "refuted" and self.witness else None

    @output("Counterexample: v", slow=True)
    def counterexample_v(self) -> Array | None:
        witness = self.witness if self.verdict == "refuted" else None
        return witness.v if witness and witness.fault == "negative" else None

    def least(self, eigenvalues: Array) -> float:
        return float(eigenvalues.min())

    @output("Smallest eigenvalue")
    def smallest_eigenvalue(self) -> float | None:
        if self.gram is None or self.gram.eigenvalues is None:
            return None
        least = self.least(self.gram.eigenvalues)
        if not self.is_sample:
            return least
        # More points can only lower it, and a proof keeps it from going below zero.
        return 0.0 if self.proof and self.is_total and least <= self.gram.noise else None

    @output("Rounding in the eigenvalues")
    def rounding(self) -> float | None:
        return self.gram.noise if self.gram and self.smallest_eigenvalue is not None else None

    @output("Positive semidefinite on these points")
    def positive_semidefinite(self) -> bool | None:
        if self.gram is None:
            return None
        if self.own_witness:
            return False
        if self.proof and self.is_total:
            return True
        least = self.smallest_eigenvalue
        return None if least is None else bool(self.proof) or least >= -self.gram.noise

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    @output("Rows in the Gram matrix")
    def gram_rows(self) -> int | None:
        return len(self.gram.K) if self.gram else None

    @output("Not computed")
    def not_computed(self) -> str | None:
        if self.gram and not self.gram.is_computed:
            return "the eigenvalues, since some entries have no value or overflow"
        if self.gram and self.is_sample:
            return f"the whole Gram matrix, past {MAX_IN_FULL:,} points: {SAMPLE} were examined"
        return None

    # exp(K), term by term.

    def powers(self) -> range:
        return range(self.state.order + 1)

    def coefficient(self, j: int) -> float:
        return 1 / math.factorial(j)

    @part
    def coefficients(self) -> list[float]:
        powers = self.powers()
        return [self.coefficient(j) if j in powers else 0 for j in range(max(1, powers.stop))]

    def partial(self, K: Array) -> Array:
        """Kᵢ = Σⱼ Kʲ / j!"""
        return taylor.series(K, self.coefficients)

    @part
    def partial_gram(self) -> Gram | None:
        is_wanted = self.state.show == "taylor"
        return (
            taylor.partial_gram(self.gram, self.coefficients) if is_wanted and self.gram else None
        )

    @part
    def limit_gram(self) -> Gram | None:
        return taylor.limit_gram(self.gram) if self.state.show == "taylor" and self.gram else None

    @output("K(probe, z)")
    def pair_value(self) -> float | None:
        is_wanted = self.state.show == "taylor"
        return float(self.from_probe(np.array(self.state.partner))) if is_wanted else None

    @output("Partial sum Kᵢ(probe, z)")
    def partial_sum(self) -> float | None:
        return None if self.pair_value is None else float(self.partial(np.array(self.pair_value)))

    @output("Largest gap between Kᵢ and exp(K)")
    def series_gap(self) -> float | None:
        partial, limit = self.partial_gram, self.limit_gram
        if not (partial and limit and partial.is_computed and limit.is_computed):
            return None
        return float(np.abs(partial.K - limit.K).max())

    @output("Smallest eigenvalues of Kᵢ and exp(K)")
    def series_eigenvalues(self) -> list[float] | None:
        spectra = [gram.spectrum for gram in (self.partial_gram, self.limit_gram) if gram]
        least = [self.least(spectrum) for spectrum in spectra if spectrum is not None]
        return least if len(least) == 2 and not self.is_sample else None

    # The Gaussian kernel.

    def sigma2(self) -> float:
        return self.state.sigma**2

    def width2(self) -> float:
        """What the exponent is divided by."""
        return self.sigma2()

    def length2(self, u: Array) -> Array:
        return np.asarray(u[..., 0] ** 2 + u[..., 1] ** 2)

    def bump(self, u: Array) -> Array:
        """f(u) = exp(−‖u‖²/σ²), so that K(x, z) = f(x − z)."""
        return taylor.exponential(-self.length2(u) / self.width2())

    def cross_term(self, z: Array) -> Array:
        """2xᵀz/σ², with x at the probe."""
        return np.asarray(2 * z @ self.state.probe / self.width2())

    @output("Factors f(x), f(z), exp(2xᵀz/σ²)")
    def gaussian_factors(self) -> list[float] | None:
        if self.state.show != "gaussian":
            return None
        x, z = np.array([self.state.probe, self.state.partner])
        return [
            float(f) for f in (self.bump(x), self.bump(z), taylor.exponential(self.cross_term(z)))
        ]

    @output("Gaussian K(probe, z)")
    def gaussian_value(self) -> float | None:
        if self.state.show != "gaussian":
            return None
        return float(self.bump(np.subtract(self.state.probe, self.state.partner)))

    # Three x and three z.

    @part
    def joining(self) -> Joining:
        return Joining(np.array(self.state.inputs), np.array(self.state.targets), self.state.reach)

    def phi(self, u: Array) -> Array:
        return self.joining.phi(u)

    @output("A kernel joins the three x to the three z")
    def joinable(self) -> bool | None:
        return self.joining.clash is None if self.state.show == "three" else None

    @output("K(x⁽ⁱ⁾, x⁽ʲ⁾), by rows")
    def joined_gram(self) -> Array | None:
        if not self.joinable:
            return None
        features = self.phi(self.joining.x)
        return np.asarray(features @ features.T)

    @output("φ(probe)")
    def probe_features(self) -> Array | None:
        return self.phi(np.array(self.state.probe)) if self.joinable else None
