"""What the arrays of a run of Naive Bayes can be."""

from mlchalk.engine.runs.run import Role

_GIVEN = "(log)?(p|phi|theta|given|probs?)(x|k|words?)?(given)?y?"
_TABLES = "p|phik?|theta|cpts?|tables?|probs?|cond(itional)?s?(probs?)?|likelihoods?"

PRIOR = Role("prior", "the prior P(Y = 1)", "prior1?|phiy?|py1?|(prior|p)spam|spamprior")
PRIORS = Role("priors", "the priors", "(class)?(log)?(priors?|phiy|py)")
GIVEN = (
    Role("given0", "each P(Xᵢ = 1 | Y = 0)", f"{_GIVEN}(0|zero|neg|ham)", "given1"),
    Role("given1", "each P(Xᵢ = 1 | Y = 1)", f"{_GIVEN}(1|one|pos|spam)", "given0"),
)
CONDITIONALS = Role("conditionals", "each P(value | class)", f"(feature|word)?(log)?({_TABLES})")
ERROR = Role("error", "the error rate", "(train|test)?err(or)?(rate)?(train|test)?")
ACCURACY = Role("accuracy", "the accuracy", "(train|test)?acc(uracy)?(train|test)?")
