"""Questions to predict the answer to, before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Midterm 1a",
        "In the exponential family p(y; η) = b(y) exp(ηT(y) − a(η)), which is the weakest "
        "condition that makes ℓ(θ) concave for every training set?",
        "not-concave",
        options=("a″(η) ≥ 0 everywhere", "a′(η) ≥ 0 everywhere", "log b is concave", "T is linear"),
        reasons=(
            "zᵀHz = −Σ a″(ηᵢ)(zᵀxᵢ)², in which b and T do not appear",
            "The gradient of ℓ must not change sign",
            "Every term of a concave sum must be concave in y",
        ),
        explanation="log b(y) is constant in θ and ηT(y) is linear in it, so only −a(θᵀx) can bend "
        "ℓ. Where a″ < 0, as in this example, ℓ curves upwards.",
    ),
    Prediction(
        "Midterm 1a",
        "The log-likelihood of a GLM is concave. How many maxima does it have?",
        "separable",
        options=("One, none, or infinitely many", "Exactly one", "At least one", "At most one"),
        reasons=(
            "A concave function may be constant along a line, or keep rising",
            "Every local maximum of a concave function is global",
            "A probability is at most 1, so ℓ is bounded above",
        ),
        explanation="Separable labels, as here, have no maximum, and a repeated column leaves a "
        "ridge of them. Concavity only rules out separate local maxima.",
    ),
    Prediction(
        "Midterm 1b",
        "The Gaussian with variance 1 has a(η) = η²/2. Is ℓ(θ) concave?",
        "gaussian",
        options=("Yes, for any data", "Only where every η is positive", "No, it is convex"),
        reasons=("a″(η) = 1, which is never negative", "a′(η) = η changes sign", "η²/2 is convex"),
        explanation="With a″ = 1 the Hessian is −XᵀX at every θ. A convex a makes ℓ concave, since "
        "it enters with a minus sign.",
    ),
)
