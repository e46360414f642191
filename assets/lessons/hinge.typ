#import "lib.typ": *

= The loss on one point
We predict $"sgn"(w^top x)$, with $"sgn"(0) = -1$. The _margin_ $m = y thin w^top x$ is positive on
the right side of the boundary, and the hinge loss asks for it to reach 1:
$ ell = max(0, 1 - m). $

#now(() => [
  #let p = v.point
  Point #p.number is $x = #tuple(p.x)$, $y = #num(p.y)$:
  $ m & = #num(p.y) dot (#num(v.w.at(0)) dot #factor(p.x.at(0)) #term(v.w.at(1)) dot #factor(p.x.at(1))) = #num(p.margin) \
    ell & = max(0, 1 - #factor(p.margin)) = #num(p.loss) $
  So it is #if p.kind != "safe" [a] *#p.kind*.
])

#answer[
  = What a correct point can lose
  If $y = +1$ is predicted correctly then $w^top x > 0$, so $m > 0$. If $y = -1$ is, then
  $w^top x <= 0$, so $m >= 0$. Either way $1 - m <= 1$, and
  $ 0 <= ell <= 1. $
  #rows(
    ([Kind], [Margin], [Loss]),
    (tinted("good")[safe], $m >= 1$, $ell = 0$),
    (tinted("gold")[margin mistake], $0 < m < 1$, $0 < ell < 1$),
    ([on the boundary], $m = 0$, $ell = 1$),
    (tinted("bad")[mistake], $m < 0$, $ell > 1$),
  )
  On the boundary a positive point is a mistake, but a negative one is correct. That is the only
  way for a correct point to lose exactly 1; all others have $ell in [0, 1)$.
]

#now(() => if v.largest == none [No point is correct now.] else [
  The largest loss on a correct point is now #num(v.largest).
])

= The loss bounds the mistakes
A mistake has $m <= 0$, so its loss is at least 1, and no loss is negative. Adding up,
$ "mistakes" <= sum_(i "wrong") ell_i <= sum_(i=1)^N ell_i. $
The count of mistakes is flat between its jumps, so it shows no way down. The hinge is convex and
lies on or above it. So does the logistic loss $log_2 (1 + e^(-m))$, which never reaches 0.

#now(() => [
  #rows(
    ([Kind], [Points], [Loss]),
    ..v.totals.map(((kind, count, loss)) => ([#kind], num(count), num(loss))),
  )
  $ "mistakes" = #v.mistakes <= #num(v.summed) = sum_i ell_i $
])

= The objective
$ J(w) = 1/N sum_(i=1)^N ell_i + lambda norm(w)^2. $
The lines $w^top x = plus.minus 1$ are $1 slash norm(w)$ from the boundary. A longer $w$ pulls them
in, past the correct points, and the penalty charges for that.

#now(() => [
  $ J(w) = #num(v.summed) / #v.count + #num(v.lam) dot #num(v.norm2) = #num(v.objective) $
  #if v.width != none [The margin's half-width is $1 slash norm(w) = #num(v.width)$.]
])

$J$ is convex, with a crease wherever a point is on its margin. A $w$ is best exactly when
$ 2 lambda w = 1/N sum_i theta_i y_i x_i, $
with $theta_i = 1$ where $m_i < 1$, $theta_i = 0$ where $m_i > 1$, and some $theta_i in [0, 1]$
where $m_i = 1$. For $lambda > 0$ there is one such $w$. At $lambda = 0$ there may be many, and we
show the shortest.

#now(() => if v.best == none [Try by hand, then tick _Reveal the optimum_.] else [
  $ w^* = #column(v.best.w), quad J(w^*) = #num(v.best.objective) $
  $ J(w) - J(w^*) = #num(v.best.excess) $
])
