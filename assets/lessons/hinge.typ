#import "lib.typ": *

= The loss on one point
We predict $"sgn"(w^top x)$, with $"sgn"(0) = -1$. The _margin_ $m = y thin w^top x$ is positive on
the correct side of the decision boundary. The _hinge loss_ is 0 only if $m$ is at least 1:
$ ell = max(0, 1 - m). $
A _mistake_ is a wrong prediction. A _margin mistake_ is a point that is predicted correctly but
has $ell > 0$. We call every other point _safe_.

#now(() => [
  #let p = v.point
  Point #p.number is $x = #tuple(p.x)$, $y = #num(p.y)$:
  $ m & = #num(p.y) dot #if v.w.len() == 2 { $(#num(v.w.at(0)) dot #factor(p.x.at(0)) #term(v.w.at(1)) dot #factor(p.x.at(1)))$ } else { $w^top x = #num(p.y) dot #factor(p.score)$ } = #num(p.margin) \
    ell & = max(0, 1 - #factor(p.margin)) = #num(p.loss) $
  So it is #if p.kind != "safe" [a] *#p.kind*.
])

#answer[
  = The loss of a correct point
  If $y = +1$ is predicted correctly then $w^top x > 0$, so $m > 0$. If $y = -1$ is predicted
  correctly then
  $w^top x <= 0$, so $m >= 0$. Either way $1 - m <= 1$, and
  $ 0 <= ell <= 1. $
  #rows(
    ([Kind], [Margin], [Loss]),
    (tinted("good")[safe], $m >= 1$, $ell = 0$),
    (tinted("gold")[margin mistake], $0 < m < 1$, $0 < ell < 1$),
    (tinted("gold")[margin mistake], $m = 0, y = -1$, $ell = 1$),
    (tinted("bad")[mistake], $m = 0, y = +1$, $ell = 1$),
    (tinted("bad")[mistake], $m < 0$, $ell > 1$),
  )
  On the boundary we predict $-1$. So a positive point there is a mistake, and a negative point is
  a margin mistake with $ell = 1$. Every other correct point has $ell in [0, 1)$.
]

#now(() => if v.largest == none [No point is correct now.] else [
  The largest loss on a correct point is now #num(v.largest).
])

= The loss bounds the mistakes
A mistake has $m <= 0$, so its loss is at least 1, and no loss is negative. Adding up,
$ "mistakes" <= sum_(i "wrong") ell_i <= sum_(i=1)^N ell_i. $
The _0-1 loss_ is 1 for a mistake and 0 otherwise. Its gradient is 0 wherever it exists, so gradient
descent cannot use it. The hinge loss is a _convex upper bound_ on it, also called a _surrogate loss_.
So is the logistic loss $log_2 (1 + e^(-m))$, which never reaches 0.

#now(() => [
  #rows(
    ([Kind], [Points], [Loss]),
    ..v.totals.map(((kind, count, loss)) => ([#kind], num(count), num(loss))),
  )
  $ "mistakes" = #v.mistakes <= #num(v.summed) = sum_i ell_i $
])

= The objective
A soft-margin support vector machine (SVM) minimises
$ J(w) = 1/N sum_(i=1)^N ell_i + lambda norm(w)^2. $
The lines $w^top x = plus.minus 1$ are $1 slash norm(w)$ from the boundary. A longer $w$ brings them
closer, which lowers the loss of correct points but raises the _regularisation_ penalty.

#now(() => [
  $ J(w) = #num(v.summed) / #v.count + #num(v.lam) dot #num(v.norm2) = #num(v.objective) $
  #if v.width != none [The margin's half-width is $1 slash norm(w) = #num(v.width)$.]
])

$J$ is convex, but it has a kink, and no gradient, wherever some $m_i = 1$. A $w$ minimises $J$
exactly when 0 is a _subgradient_ there (the slope of a plane that touches $J$ from below):
$ 2 lambda w = 1/N sum_i theta_i y_i x_i, $
with $theta_i = 1$ where $m_i < 1$, $theta_i = 0$ where $m_i > 1$, and some $theta_i in [0, 1]$
where $m_i = 1$. For $lambda > 0$ there is one such $w$. At $lambda = 0$ there may be many, and we
show the shortest.

#now(() => if v.best == none [Try by hand, then tick _Reveal the optimum_.] else [
  #let (w, objective, excess) = v.best
  $ w^* = #column(w), quad J(w^*) = #num(objective) $
  $ J(w) - J(w^*) = #num(excess) $
])
