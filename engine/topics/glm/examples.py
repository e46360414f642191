"""Each family, then the cases in which ℓ is not concave or has no unique maximum."""

from mlchalk.engine.core.topic import Example

from . import samples

EXAMPLES = (
    Example(
        "gaussian",
        "Gaussian: a″ = 1",
        "The Hessian is −XᵀX wherever you drag θ, so ℓ is a quadratic and Newton needs one step.",
        course=("Midterm 1b",),
    ),
    Example(
        "poisson",
        "Poisson counts: one hill",
        "Drag θ anywhere: both eigenvalues stay negative, and Newton reaches the same maximum.",
        {"family": "poisson", "probe": 1.0},
        course=("Midterm 1a",),
    ),
    Example(
        "bernoulli",
        "Bernoulli: logistic regression",
        "The mean a′ is the sigmoid, and a″ = μ(1 − μ) is positive. Double-click flips a point.",
        {"family": "bernoulli", "probe": 0.4, "show": "both"},
    ),
    Example(
        "exponential",
        "Exponential distribution: η stays below 0",
        "Newton's full step can leave the domain, so it is halved until it stays inside.",
        {"family": "exponential", "probe": 0.5},
    ),
    Example(
        "not-concave",
        "Your own a(η): concavity fails",
        "Where a″ < 0, ℓ curves upwards. Drag θ across the red zone to another local maximum.",
        {
            "points": samples.NEAR_ZERO,
            "a": "η^4/12 - η^2/2",
            "start": (0.5, 0.1),
            "probe": 0.6,
            "show": "curvature",
        },
        course=("Midterm 1a",),
    ),
    Example(
        "ridge",
        "Concave, with a ridge of maxima",
        "Every x is 1, so x repeats the intercept's column. Drag a point sideways to end the tie.",
        {"points": samples.ONE_X, "start": (0.8, -0.6), "probe": 1.5},
        course=("Midterm 1a",),
    ),
    Example(
        "separable",
        "Concave, with no maximum",
        "A steeper curve always fits separable labels better. Double-click a far point to flip it.",
        {"family": "bernoulli", "points": samples.SEPARABLE, "start": (0.5, 0.3), "probe": 0.3},
        course=("Midterm 1a",),
    ),
    Example(
        "zeros",
        "Counts that are all zero",
        "The best mean is 0, which needs η = −∞. Add a count among them, and a maximum appears.",
        {"family": "poisson", "points": samples.NO_COUNTS, "start": (0.5, 0.3), "probe": 0.5},
    ),
    Example(
        "three-features",
        "Three features, and a test set",
        "The curve is a slice through the probe. Show another feature: x₂ lowers the mean, and x₃ "
        "hardly changes it.",
        {
            "family": "poisson",
            "points": samples.THREE_FEATURES,
            "start": (1.9, -0.1, 0, 0),
            "probe": (1, 0, 0),
            "hold_out": 0.25,
        },
    ),
    Example(
        "separable-by-two",
        "Separable only by two features together",
        "The labels overlap along x₁ and along x₂, but x₁ + x₂ separates them. So there is no "
        "maximum. Move the probe's x₂ to slide the curve.",
        {
            "family": "bernoulli",
            "points": samples.SEPARABLE_BY_TWO,
            "start": (0.5, 0.3, 0.3),
            "probe": (0.2, 0),
        },
    ),
)
