"""Whether a formula is a kernel: closure rules can prove it, and a Gram matrix can refute it.

Three more views construct kernels: exp(K) as a limit of partial sums, the Gaussian kernel as a
product of three factors, and a kernel with given values at three points. An output is None
outside its own view, since the settings that it depends on do not apply there.
"""

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.comparison import ANY_ORDER, ByPredicate, Synonyms, YesOrNo
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Results, output, part
from mlchalk.engine.formula.tree import Node, evaluate

from . import algorithm
from .formulas import read, with_sigma
from .gram import MAX_ENTRY, Gram, Witness
from .polynomials import is_defined_everywhere
from .proof import Step, prove
from .search import SearchProgress, search
from .stand_ins import TRIAL_POINTS, default_stand_ins, refuting_stand_ins, substituted
from .state import State

MAX_GRAM_ROWS = 2000  # since the eigenvalues of m points take m³ steps
SAMPLE_SIZE = 500  # the number of points that are examined when there are more than that
_SEMIDEFINITE = YesOrNo(("positive semidefinite", "positive semi-definite", "semidefinite", "psd"))
_VERDICT_SYNONYMS = {
    "proved": ("proven", "proved valid", "valid", "kernel", "valid kernel"),
    "refuted": ("disproved", "invalid", "not valid", "not a kernel", "not a valid kernel"),
    "no counterexample": ("no counterexample found", "not proved", "undecided"),
    "not proved": ("not proven", "undecided", "no counterexample", "no counterexample found"),
}


def _has_formula(state: State) -> bool:
    return state.has_formula


class _AnyCounterexample(ByPredicate):
    has_free_length = True


def _points_refute(result: "Result", numbers: Array) -> bool:
    if len(numbers) % 2 or not 0 < len(numbers) <= 2 * MAX_GRAM_ROWS:
        return False
    gram = Gram.of(result.kernel, numbers.reshape(-1, 2))
    return bool(gram.undefined(result.kernel) or gram.counterexample())


def _vector_refutes(result: "Result", v: Array) -> bool:
    """Whether vᵀKv < 0 on the counterexample's points, or on all of the user's points."""
    assert result.witness is not None
    grams = Gram.of(result.kernel, result.witness.points), result.gram
    return any(len(gram.K) == len(v) and gram.is_negative_along(v) for gram in grams)


def _is_rounded_zero(result: "Result", typed: Array) -> bool:
    return typed.tolist() == [0] and abs(result.smallest_eigenvalue or 0) <= result.gram.noise


def _factor_pattern(result: "Result", wrong: tuple[int, ...]) -> str:
    return "f is right, so look at the term in xᵀz of ‖x − z‖²." if wrong == (3,) else ""


class Result(Results[State]):
    # The steps of the computation. Each slip in `slips` overrides one of them.

    def smallest(self, eigenvalues: Array) -> float:
        return float(eigenvalues.min())

    def coefficients(self) -> Array:
        return algorithm.exp_coefficients(self.state.order)

    def sigma2(self) -> float:
        return self.state.sigma**2

    def gaussian(self, x: ArrayLike, z: ArrayLike = (0, 0)) -> Array:
        return algorithm.gaussian(np.asarray(x), np.asarray(z), self.sigma2())

    def cross_factor(self, z: ArrayLike) -> Array:
        with np.errstate(over="ignore"):
            return algorithm.cross_factor(np.array(self.state.probe), np.asarray(z), self.sigma2())

    def phi(self, u: ArrayLike) -> Array:
        X, Z = np.array([self.state.inputs, self.state.targets])
        return algorithm.feature_map(np.asarray(u), X, Z, self.radii)

    # Is the formula a kernel?

    @part.when(_has_formula)
    def claim(self) -> Node:
        """The formula that is claimed to be a kernel, with σ filled in and any unknowns left."""
        tree = read(self.state.formula)
        return with_sigma(tree, self.state.sigma) if "sigma" in tree.variables else tree

    @part.when(_has_formula)
    def chosen_stand_ins(self) -> dict[str, str]:
        """What takes the place of each unknown in every number and picture."""
        default = default_stand_ins(self.claim)
        return default if self.proof or not default else refuting_stand_ins(self.claim) or default

    @part.when(_has_formula)
    def kernel(self) -> Node:
        """The formula with its stand-ins, which can be evaluated."""
        stand_ins = self.chosen_stand_ins
        return substituted(self.claim, stand_ins) if stand_ins else self.claim

    def from_probe(self, z: Array) -> Array:
        """Return K(probe, z) for points z (..., 2)."""
        values = evaluate(self.kernel, {"x": self.state.probe, "z": z})
        return np.broadcast_to(values, z.shape[:-1])

    @part.when(_has_formula)
    def colour_scale(self) -> float:
        """The largest |K(probe, ·)| at the probe and the points."""
        sizes = np.abs(self.from_probe(np.vstack([self.state.probe, self.state.points.X])))
        return float(sizes.max(initial=0, where=sizes < MAX_ENTRY)) or 1.0

    @part.when(_has_formula)
    def proof(self) -> Step | None:
        return prove(self.claim)

    @part.when(_has_formula)
    def is_always_defined(self) -> bool:
        return is_defined_everywhere(self.claim)

    @property
    def is_sample(self) -> bool:
        return len(self.state.points) > MAX_GRAM_ROWS

    @part.when(_has_formula)
    def examined(self) -> Array:
        """The indices of the points in the Gram matrix: all, or an evenly spaced sample."""
        m = len(self.state.points)
        return np.linspace(0, m - 1, SAMPLE_SIZE).astype(int) if self.is_sample else np.arange(m)

    @part.when(_has_formula)
    def gram(self) -> Gram:
        if not len(self.state.points):
            raise InputError("A Gram matrix needs points: click on the plane to add some.")
        return Gram.of(self.kernel, self.state.points.X[self.examined])

    @part.when(_has_formula)
    def own_witness(self) -> Witness | None:
        """A counterexample among the user's own points."""
        undefined = self.gram.undefined(self.kernel)
        return undefined or (None if self.proof else self.gram.counterexample())

    @part.when(_has_formula)
    def searching(self) -> Experiment[SearchProgress] | None:
        if self.proof:
            return None
        stages = search(
            self.kernel, self.state.seed, [TRIAL_POINTS] if self.chosen_stand_ins else []
        )
        return Experiment("Searching for a counterexample", stages)

    @property
    def search_progress(self) -> SearchProgress:
        return (self.searching and self.searching.so_far) or SearchProgress(0, None)

    @property
    def witness(self) -> Witness | None:
        """The user's own counterexample, or else any that the search has found so far."""
        return self.own_witness or self.search_progress.witness

    @property
    def status(self) -> str:
        """The verdict, or "searching" while there is none yet."""
        if self.witness:
            return "refuted"
        if self.proof:
            return "proved"
        if self.searching and self.searching.done:
            return "not proved" if self.chosen_stand_ins else "no counterexample"
        return "searching"

    @output("Stand-ins for the unknowns")
    def stand_ins(self) -> str | None:
        if not (self.state.has_formula and self.chosen_stand_ins):
            return None
        pairs = self.chosen_stand_ins.items()
        return ", ".join(f"{'f(x)' if name == 'f' else name} = {text}" for name, text in pairs)

    @output("Verdict", slow=True, compare=Synonyms(_VERDICT_SYNONYMS))
    def verdict(self) -> str | None:
        if not self.state.has_formula:
            return None
        if self.searching and not self.own_witness:
            self.searching.finish()
        return self.status

    @output("Counterexample: points", slow=True, compare=_AnyCounterexample(_points_refute))
    def counterexample_points(self) -> Array | None:
        return self.witness.points if self.verdict == "refuted" and self.witness else None

    @output("Counterexample: v", slow=True, compare=_AnyCounterexample(_vector_refutes))
    def counterexample_v(self) -> Array | None:
        witness = self.witness if self.verdict == "refuted" else None
        return witness.v if witness and witness.fault == "negative" else None

    @output("Eigenvalues", compare=ANY_ORDER)
    def eigenvalues(self) -> Array | None:
        return self.gram.spectrum if self.state.has_formula and not self.is_sample else None

    @output("Smallest eigenvalue", compare=ByPredicate(_is_rounded_zero))
    def smallest_eigenvalue(self) -> float | None:
        if not self.state.has_formula or self.gram.eigenvalues is None:
            return None
        least = self.smallest(self.gram.eigenvalues)
        if not self.is_sample:
            return least
        # More points can only lower it, and a proof keeps it from going below zero.
        return 0.0 if self.proof and self.is_always_defined and least <= self.gram.noise else None

    @output("Rounding in the eigenvalues")
    def rounding(self) -> float | None:
        return None if self.smallest_eigenvalue is None else self.gram.noise

    @output("Positive semidefinite on these points", compare=_SEMIDEFINITE)
    def positive_semidefinite(self) -> bool | None:
        if not self.state.has_formula:
            return None
        if self.own_witness:
            return False
        if self.proof and self.is_always_defined:
            return True
        least = self.smallest_eigenvalue
        return None if least is None else bool(self.proof) or least >= -self.gram.noise

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    @output("Rows in the Gram matrix")
    def gram_rows(self) -> int | None:
        return len(self.gram.K) if self.state.has_formula else None

    @output("Not computed")
    def not_computed(self) -> str | None:
        if self.gram_rows and not self.gram.is_computed:
            return "the eigenvalues, since some entries have no value or overflow"
        if self.gram_rows and self.is_sample:
            limit = f"{MAX_GRAM_ROWS:,} points"
            return f"the whole Gram matrix, past {limit}: {SAMPLE_SIZE} were examined"
        return None

    # exp(K), term by term.

    def series(self, K: ArrayLike) -> Array:
        """Return the partial sum Kᵢ = Σⱼ Kʲ/j!, entry by entry."""
        with np.errstate(all="ignore"):
            return algorithm.power_series(np.asarray(K), self.coefficients())

    @part.when(lambda state: state.show == "taylor")
    def partial_gram(self) -> Gram:
        return self.gram.power_series(self.coefficients())

    @part.when(lambda state: state.show == "taylor")
    def limit_gram(self) -> Gram:
        return self.gram.exp()

    @property
    def shown_grams(self) -> tuple[Gram, Gram | None]:
        """The Gram matrix that the view shows, and the limit that it tends to, if any."""
        is_series = self.state.show == "taylor"
        return (self.partial_gram, self.limit_gram) if is_series else (self.gram, None)

    @output("K(probe, z)")
    def pair_value(self) -> float | None:
        if self.state.show != "taylor":
            return None
        return float(self.from_probe(np.array(self.state.partner)))

    @output("Partial sum Kᵢ(probe, z)")
    def partial_sum(self) -> float | None:
        return None if self.pair_value is None else float(self.series(self.pair_value))

    @output("Largest gap between Kᵢ and exp(K)")
    def series_gap(self) -> float | None:
        if self.state.show != "taylor":
            return None
        partial, limit = self.partial_gram, self.limit_gram
        is_known = partial.is_computed and limit.is_computed
        return float(np.abs(partial.K - limit.K).max()) if is_known else None

    @output("Smallest eigenvalues of Kᵢ and exp(K)")
    def series_eigenvalues(self) -> list[float] | None:
        if self.state.show != "taylor":
            return None
        spectra = self.partial_gram.spectrum, self.limit_gram.spectrum
        least = [self.smallest(spectrum) for spectrum in spectra if spectrum is not None]
        return least if len(least) == 2 and not self.is_sample else None

    # The Gaussian kernel.

    @output("Factors f(x), f(z), exp(2xᵀz/σ²)", pattern=_factor_pattern)
    def gaussian_factors(self) -> list[float] | None:
        if self.state.show != "gaussian":
            return None
        x, z = self.state.probe, self.state.partner
        return [float(self.gaussian(x)), float(self.gaussian(z)), float(self.cross_factor(z))]

    @output("Gaussian K(probe, z)")
    def gaussian_value(self) -> float | None:
        if self.state.show != "gaussian":
            return None
        return float(self.gaussian(self.state.probe, self.state.partner))

    # Three x and three z.

    @part.when(lambda state: state.show == "three")
    def radii(self) -> Array:
        return algorithm.bump_radii(np.array(self.state.inputs), self.state.reach)

    @part.when(lambda state: state.show == "three")
    def clash(self) -> tuple[int, int] | None:
        """The indices of two equal x whose z differ, so that no feature map exists."""
        x, z, pairs = self.state.inputs, self.state.targets, combinations(range(3), 2)
        return next(((i, j) for i, j in pairs if x[i] == x[j] and z[i] != z[j]), None)

    @output("A kernel joins the three x to the three z")
    def joinable(self) -> bool | None:
        return self.clash is None if self.state.show == "three" else None

    @output("K(x⁽ⁱ⁾, x⁽ʲ⁾), by rows")
    def joined_gram(self) -> Array | None:
        if not self.joinable:
            return None
        features = self.phi(self.state.inputs)
        return algorithm.gram_matrix(lambda a, b: np.sum(a * b, axis=-1), features)

    @output("φ(probe)")
    def probe_features(self) -> Array | None:
        return self.phi(self.state.probe) if self.joinable else None
