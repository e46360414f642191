"""The arrays that a program for PCA can have, with their usual names."""

from mlchalk.engine.runs.run import Role

MEAN = Role("mean", "the mean", "x?(mu|mean|bar|avg)(x|vec(tor)?|face)?")
COVARIANCE = Role("covariance", "the covariance", "s|c|sigma|cov(ariance)?(mat(rix)?)?")
VARIANCES = Role(
    "variances",
    "the variances",
    "(eig(en)?|e)?val(ue)?s|lam(bda)?s?|d|latent|(explained)?variances?",
)
DIRECTIONS = Role(
    "directions",
    "the directions",
    "(top)?([uvw](t|h|k|red(uced?)?)?|(eig(en)?|e)?vec(tor)?s|components|pcs?|directions|coeff)",
)
SCORES = Role("scores", "the scores", "z|scores?|x?(proj(ected|ections?)?|pca|reduced|transformed)")
REBUILT = Role(
    "rebuilt",
    "the rebuilt rows",
    "x?(hat|rec(on(structed|struction)?|overed)?|approx|rebuilt)|x(back|inv)",
)
ERROR = Role("error", "the reconstruction error", "(rec(on(struction)?)?)?(err(or)?|mse|loss)")
