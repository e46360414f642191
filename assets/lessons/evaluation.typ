#import "lib.typ": *
#let (TP, FP, FN, TN, TPR, FPR) = ("TP", "FP", "FN", "TN", "TPR", "FPR").map(math.upright)

= One threshold, four counts
A classifier gives each example a _score_ $s$, and predicts positive when $s >= t$. The _confusion
matrix_ counts the true and false positives and negatives. A false positive is a false alarm, and a
false negative is a miss.

#now(() => [
  At $t = #num(v.threshold)$:
  #rows(
    ([Truly], [Predicted −], [Predicted +]),
    ([negative], $TN = #v.TN$, $FP = #v.FP$),
    ([positive], $FN = #v.FN$, $TP = #v.TP$),
  )
])

_Precision_ is the share of the predicted positives that are right. _Recall_ is the share of the
positives that are found; it is also called _sensitivity_, or the _true positive rate_ TPR. $F_1$ is
their harmonic mean.
$ "precision" = TP / (TP + FP), quad "recall" = TP / (TP + FN) $
$ F_1 = (2 TP) / (2 TP + FP + FN), quad FPR = FP / (FP + TN) $
FPR is the _false positive rate_, and $1 - FPR$ is the _specificity_. _Accuracy_ is the share of all
the examples that are right.

#now(() => [
  $ "precision" & = #v.TP slash #(v.TP + v.FP) #if v.precision == none [, which has no value] else { $= #num(v.precision)$ } \
    "recall" & = #v.TP slash #(v.TP + v.FN) = #num(v.recall) \
    F_1 & = #(2 * v.TP) slash #(2 * v.TP + v.FP + v.FN) = #num(v.f1) \
    FPR & = #v.FP slash #(v.FP + v.TN) = #num(v.fpr) \
    "accuracy" & = #(v.TP + v.TN) slash #(v.TP + v.TN + v.FP + v.FN) = #num(v.accuracy) $
])

= The ROC curve
Lower $t$ through every score, and plot TPR against FPR. This is the _receiver operating
characteristic_. With $P$ positives and $N$ negatives, each positive moves it up by $1 slash P$, and
each negative moves it right by $1 slash N$. Guessing follows the diagonal.

#answer[
  The strip under a negative's step is as high as the share of positives that score above it. So the
  _area under the curve_, AUC, is the chance that a random positive scores above a random negative.
  A tie makes a slope, and counts half.
]

#now(() => [
  Of the $#v.positives times #v.negatives$ pairs of rows, #v.ordered are in the right order, and
  #v.tied tied:
  $ "AUC" = (#v.ordered + #v.tied slash 2) / #(v.positives * v.negatives) = #num(v.auc). $
])

= Precision against recall
_Average precision_ is the area under this curve, in rectangles. At each step $j$ of the threshold,
multiply the precision by the gain in recall:
$ "AP" = sum_j "precision"_j ("recall"_j - "recall"_(j-1)). $

#now(() => [
  $ "AP" & = 1 / #v.positives (#v.terms.map(((p, gain)) => if gain == 1 { num(p) } else { $#gain dot #num(p)$ }).join($+$)
      #if v.more_terms > 0 { $+ #v.more_terms "more"$ }) \ & = #num(v.average_precision) $
])

= Class imbalance
#answer[
  TPR and FPR are each a share of one class, so the ROC curve does not depend on the sizes of the
  classes. Precision does.
]
If a share $pi$ of the examples are positive, Bayes' rule gives
$ "precision" = (pi dot TPR) / (pi dot TPR + (1 - pi) dot FPR). $

#now(() => [
  Here $pi = #num(v.prevalence)$, which is the precision of guessing. Always predicting negative has
  accuracy #num(v.always_no).
])

= Costs
Let a false positive cost $c_FP$ and a false negative $c_FN$. The total cost is
$c_FP dot FP + c_FN dot FN$. On the ROC plot, equal costs lie on a line of slope
$c_FP N slash (c_FN P)$, and the highest such line that touches the curve is the cheapest.

#now(() => [
  $ #num(v.prices.at(0)) dot #v.FP + #num(v.prices.at(1)) dot #v.FN = #num(v.cost) $
  The least cost on these examples is #num(v.best_cost),
  #if v.best_threshold == none [with $t$ above every score.] else [at $t = #num(v.best_threshold)$.]
])

#answer[
  Suppose that the score is _calibrated_: it is the true probability $p$ of the positive class.
  Predicting positive then costs $(1 - p) c_FP$ on average, and predicting negative costs $p c_FN$.
  So predict positive when
  $ p >= c_FP / (c_FP + c_FN). $
  #now(() => if v.bayes != none [For calibrated scores, these costs give $t = #num(v.bayes)$.])
]
