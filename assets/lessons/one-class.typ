#import "lib.typ": *

= Keep the data from the origin
The training points are all normal. We want a plane with all of them on its far side, as far from
the origin as it can be:
$ min_w 1/2 norm(w)^2 quad "with every" w dot phi.alt(x_i) >= 1. $
A new point $z$ is normal if $w dot phi.alt(z) >= 1$.

#now(() => if v.found [
  #if v.w != none [$ w = #tuple(v.w) $]
  $ 1/2 norm(w)^2 = #num(v.objective), quad 1 slash norm(w) = #num(v.margin) $
] else if v.feasible == false [
  No $w$ will do, because the origin is an average of the $phi.alt(x_i)$:
  $ 0 = #v.shares.map(((i, share)) => $& #num(share) thin phi.alt(x_#i)$).join($ + \ $)
    #if v.unlisted > 0 [$+ \ & #v.unlisted "more"$] $
  The same average of their scores is 0, so they cannot all reach 1.
] else [The optimum is past the solver's limits.])

#answer[
  = The dual
  Give each constraint a multiplier $alpha_i >= 0$:
  $ L = 1/2 norm(w)^2 + sum_i alpha_i (1 - w dot phi.alt(x_i)). $
  Its gradient in $w$ is zero at $w = sum_i alpha_i phi.alt(x_i)$. Put that back:
  $ L & = 1/2 norm(w)^2 + sum_i alpha_i - w dot sum_i alpha_i phi.alt(x_i) \
    & = sum_i alpha_i - 1/2 norm(w)^2. $
  With $K_(i j) = phi.alt(x_i) dot phi.alt(x_j)$, the dual is
  $ max_(alpha >= 0) W(alpha) = sum_i alpha_i - 1/2 sum_(i, j) alpha_i alpha_j K_(i j). $
  At the optimum $alpha_i > 0$ only where the score is exactly 1: these are the support vectors.
  So $norm(w)^2 = sum_i alpha_i$, and the dual equals the primal.
]

#now(() => if v.found [
  $ W = 1/2 sum_i alpha_i = #num(v.total) / 2 = #num(v.objective) $
])

#answer[
  = One $alpha$ at a time
  With the others held still, $W$ is a parabola in $alpha_i$, of slope
  $ (partial W) / (partial alpha_i) = 1 - sum_(j != i) alpha_j K_(i j) - alpha_i K_(i i). $
  Move to its peak, or to 0 if the peak is negative:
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
  if v.stuck != none [ Point #v.stuck has $K_(i i) = 0$: along its $alpha$, $W$ rises for ever.]
})

#answer[
  One is enough, since $W$ is smooth and concave and each constraint $alpha_i >= 0$ involves one
  $alpha$ alone: when no single move gains, $alpha$ is best. The two-class SVM has a bias, which adds
  $sum_i alpha_i y_i = 0$. That fixes each $alpha$ once the others are fixed, so SMO must move two.

  = Only inner products
  Training sees the points only through $K_(i j)$. So does testing:
  $ w dot phi.alt(z) = sum_i alpha_i K(x_i, z). $
  We never need $phi.alt$ or $w$, so any kernel will do.
]

#now(() => if v.found [
  At the probe $z = #tuple(v.probe)$:
  #rows(($i$, $alpha_i$, $K(x_i, z)$), ..v.terms.map(row => row.map(num)))
  #if v.unlisted > 0 [With #v.unlisted smaller, the] else [The] products sum to #num(v.score), so $z$ is
  #if v.normal [*normal* (label 1)] else [*anomalous* (label 0)].
])

#answer[
  = The gap
  On the way up, $w$ usually leaves some score below 1. If the lowest score $s$ is positive, then
  $w slash s$ is feasible, and the optimum lies between the two values:
  $ W(alpha) <= 1/2 norm(w^*)^2 <= norm(w)^2 / (2 s^2). $
]

#now(() => if v.update != none [
  #let u = v.update
  After update #v.step, $s = #num(u.lowest)$.
  #if u.primal == none [No multiple of this $w$ is feasible.] else [
    $ #num(u.dual) <= 1/2 norm(w^*)^2 <= #num(u.primal) $
  ]
])

#answer[
  = When there is no $w$
  Let $p$ be the point of the convex hull of the $phi.alt(x_i)$ nearest the origin. If $p != 0$, then
  $w = p slash norm(p)^2$. If $p = 0$, take $alpha$ as $t$ times the weights that make $p$: then
  $W = t$, which has no maximum. A Gaussian kernel is positive everywhere, so its $p$ is never 0.
]
