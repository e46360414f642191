#import "lib.typ": *

= Separate the data from the origin
The task is to detect anomalies, and the training points are all normal. We want a hyperplane that
separates them from the origin, and is as far from the origin as possible. That distance is the
margin, $1 slash norm(w)$, so the _primal_ problem is
$ min_w 1/2 norm(w)^2 quad "with every" w dot phi.alt(x_i) >= 1. $
A new point $z$ is normal if its _score_ $w dot phi.alt(z)$ is at least 1.

#now(() => if v.found [
  #if v.w != none [$ w = #tuple(v.w) $]
  $ 1/2 norm(w)^2 = #num(v.objective), quad 1 slash norm(w) = #num(v.margin) $
] else if v.feasible == false [
  No $w$ is feasible, because the origin is a weighted average of the $phi.alt(x_i)$:
  $ 0 = #v.shares.map(((i, share)) => $& #num(share) thin phi.alt(x_#i)$).join($ + \ $)
    #if v.unlisted > 0 [$+ \ & #v.unlisted "more"$] $
  The same average of their scores is 0, so they cannot all reach 1.
] else [The optimum is beyond the solver's limits.])

#answer[
  = The Lagrangian and the dual
  Give each constraint a _Lagrange multiplier_ $alpha_i >= 0$. The _Lagrangian_ is the objective
  minus each multiplier times its constraint, written in the form $dots >= 0$:
  $ L = 1/2 norm(w)^2 - sum_i alpha_i (w dot phi.alt(x_i) - 1). $
  To minimise $L$ over $w$, set its gradient to zero:
  $ nabla_w L = 0 quad => quad w = sum_i alpha_i phi.alt(x_i). $
  Substitute that into $L$:
  $ L & = 1/2 norm(w)^2 + sum_i alpha_i - w dot sum_i alpha_i phi.alt(x_i) \
    & = sum_i alpha_i - 1/2 norm(w)^2. $
  With the _Gram matrix_ $K_(i j) = phi.alt(x_i) dot phi.alt(x_j)$, the _dual_ problem is
  $ max_(alpha >= 0) W(alpha) = sum_i alpha_i - 1/2 sum_(i, j) alpha_i alpha_j K_(i j). $
  $K$ is _positive semidefinite_, since $alpha^top K alpha = norm(w)^2 >= 0$. So $W$ is concave.

  = The KKT conditions
  $w$ and $alpha$ are optimal exactly when they meet the _Karush–Kuhn–Tucker (KKT) conditions_:
  + _Stationarity:_ $nabla_w L = 0$.
  + _Primal feasibility:_ every score is at least 1.
  + _Dual feasibility:_ every $alpha_i >= 0$.
  + _Complementary slackness:_ a multiplier is zero unless its constraint holds with equality.
  $ alpha_i (w dot phi.alt(x_i) - 1) = 0. $
  So the _support vectors_, the points with $alpha_i > 0$, score exactly 1. Summing over $i$ gives
  $norm(w)^2 = sum_i alpha_i$, so the dual equals the primal (_strong duality_).
]

#now(() => if v.found [
  $ W = 1/2 sum_i alpha_i = #num(v.total) / 2 = #num(v.objective) $
])

#answer[
  = One $alpha$ at a time
  _Coordinate ascent_ changes one $alpha_i$ and holds the others fixed. $W$ is a parabola in
  $alpha_i$, with slope
  $ (partial W) / (partial alpha_i) = 1 - sum_(j != i) alpha_j K_(i j) - alpha_i K_(i i). $
  Move to its peak, or _clip_ to 0 if the peak is negative:
  $ alpha_i <- max(0, (1 - sum_(j != i) alpha_j K_(i j)) / K_(i i)). $
]

#now(() => {
  let u = v.update
  if u != none [
    Update #v.step moves $alpha_#u.i$ from #num(u.old) to
    $ max(0, (1 - #factor(u.others)) / #num(u.K_ii)) = #num(u.new). $
    #if is-negative(u.peak) [The peak, #num(u.peak), is clipped.]
    Now $W = #num(u.dual)$.
  ] else [The ascent starts at $alpha = 0$, where $W = 0$.]
  if v.stuck != none [ Point #v.stuck has $K_(i i) = 0$: along its $alpha$, $W$ is unbounded.]
})

#answer[
  One is enough, since $W$ is smooth and concave and each constraint $alpha_i >= 0$ involves one
  $alpha$ alone: when no single update gains, the KKT conditions hold. The two-class SVM has a bias, which adds
  $sum_i alpha_i y_i = 0$. That fixes each $alpha$ once the others are fixed, so SMO must move two.

  = Only inner products
  Training uses the points only through $K_(i j)$. So does testing:
  $ w dot phi.alt(z) = sum_i alpha_i K(x_i, z). $
  We never need $phi.alt$ or $w$, so we can use any valid kernel. That includes the Gaussian
  kernel, whose $phi.alt$ is infinite-dimensional.
]

#now(() => if v.found [
  At the probe $z = #tuple(v.probe)$:
  #rows(($i$, $alpha_i$, $K(x_i, z)$), ..v.terms.map(row => row.map(num)))
  #if v.unlisted > 0 [With #v.unlisted smaller terms, the] else [The] products sum to #num(v.score), so $z$ is
  #if v.normal [*normal* (label~1)] else [*anomalous* (label~0)].
])

#answer[
  = The duality gap
  During the ascent, $w$ usually leaves some score below 1. If the lowest score $s$ is positive, then
  $w slash s$ is feasible, and the optimum lies between the two values:
  $ W(alpha) <= 1/2 norm(w^*)^2 <= norm(w)^2 / (2 s^2). $
]

#now(() => if v.update != none [
  #let u = v.update
  After update #v.step, $s = #num(u.min_score)$.
  #if u.primal == none [No multiple of this $w$ is feasible.] else [
    $ #num(u.dual) <= 1/2 norm(w^*)^2 <= #num(u.primal) $
  ]
])

#answer[
  = When the primal is infeasible
  Let $p$ be the point of the convex hull of the $phi.alt(x_i)$ nearest the origin. If $p != 0$, then
  $w = p slash norm(p)^2$. If $p = 0$, no $w$ is feasible. Take $alpha$ as $t$ times the weights
  that give $p$: then $W = t$, so the dual is unbounded. A Gaussian kernel is positive everywhere, so its $p$ is never 0.
]
