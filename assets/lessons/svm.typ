#import "lib.typ": *

#let kernel-now() = (
  linear: $u^top v$,
  quadratic: $(u^top v)^2$,
  polynomial: $(u^top v + #num(v.offset))^#v.degree$,
  gaussian: $exp(-norm(u - v)^2 slash #if "e" in str(v.sigma) { $(#num(v.sigma))$ } else { num(v.sigma) }^2)$,
).at(v.kernel)
#let short-w() = v.w != none and v.support.len() > 0
#let count() = v.free + v.bound
// The terms of a sum, `across` to a line, with dots for those that are not listed.
#let terms(items, across, more) = {
  let lines = (items + if more { ($class("binary", +) dots.c$,) } else { () }).chunks(across)
  lines.map(line => $& #line.join()$).join(linebreak())
}
#let signed(index, x) = if index == 0 { num(x) } else { term(x) }

#let cost-now() = [
  For the current kernel, with $p = #v.p$ and $S = #count()$ support vectors:
  #rows(
    ([Method], [Terms], [Multiplications]),
    ([through $phi.alt$], ..(v.terms, v.costs.at(0)).map(n => if n == none { $oo$ } else { num(n) })),
    ([through $K$], num(count()), num(v.costs.at(1))),
  )
]
#let step-now() = if v.step == none [SMO starts with every $alpha_i = 0$.] else [
  #let s = v.step
  SMO step #s.t takes $i = #(s.i + 1)$ and $j = #(s.j + 1)$:
  $ (r_i - r_j) / (K_(i i) + K_(j j) - 2 K_(i j)) = #num(s.slope) / #num(s.curvature) $
  #if s.clipped [That would cross a bound, so] else [That is within the bounds, so]
  #box($delta = #num(s.delta)$), giving $alpha_#(s.i + 1) = #num(s.alphas.at(0))$ and
  $alpha_#(s.j + 1) = #num(s.alphas.at(1))$.
]

= The primal
A feature map $phi.alt$ sends each point to feature space. We want a wide margin there. The _slack_
$xi_i$ is how far point $i$ falls short of its margin, and each unit of it costs $C$:
$ min_(w, b, xi) quad & 1/2 norm(w)^2 + C sum_i xi_i \
  "s.t." quad & y_i (w^top phi.alt(x_i) + b) >= 1 - xi_i, quad xi_i >= 0. $

#now(() => if v.show == "smo" { step-now() } else if v.show == "cost" { cost-now() } else [
  $ "primal" = #num(v.half_norm2) + #num(v.C) times #num(v.slack) = #num(v.primal) $
  #if short-w() [$ w = #tuple(v.w) $]
  $ b = #num(v.b) #if v.margin != none { $, quad "margin" 1 slash norm(w) = #num(v.margin)$ } $
])

= The Lagrangian and the dual
Write $f(x) = w^top phi.alt(x) + b$ for the score. Give each margin constraint a _Lagrange
multiplier_ $alpha_i >= 0$, and each $xi_i >= 0$ a multiplier $mu_i >= 0$. The _Lagrangian_ is the
objective minus each multiplier times its constraint, written in the form $dots >= 0$:
$ L = & 1/2 norm(w)^2 + C sum_i xi_i - sum_i mu_i xi_i \ & - sum_i alpha_i (y_i f(x_i) - 1 + xi_i). $
To minimise $L$ over $w$, $b$ and $xi$, set its derivatives to zero:
$ nabla_w L = 0 quad & => quad w = sum_i alpha_i y_i phi.alt(x_i), \
  partial L slash partial b = 0 quad & => quad sum_i alpha_i y_i = 0, \
  partial L slash partial xi_i = 0 quad & => quad alpha_i = C - mu_i <= C. $
Substitute these into $L$. The terms in $b$ and $xi$ cancel, and
$sum_i alpha_i y_i w^top phi.alt(x_i) = norm(w)^2$. That leaves
$ L = sum_i alpha_i - 1/2 norm(w)^2. $
In $norm(w)^2$, $phi.alt$ appears only in inner products, so we can use a _kernel_
$K(u, v) = phi.alt(u)^top phi.alt(v)$. This is the _kernel trick_. The _dual_ problem is
$ max_alpha quad & sum_i alpha_i - 1/2 sum_(i, j) alpha_i alpha_j y_i y_j K(x_i, x_j) \
  "s.t." quad & 0 <= alpha_i <= C, quad sum_i alpha_i y_i = 0. $
The _Gram matrix_ $K_(i j) = K(x_i, x_j)$ is _positive semidefinite_: $c^top K c >= 0$ for every
$c$. So the dual is concave. No dual value is above any primal value (_weak duality_). The primal is convex with linear constraints, so
the two optimal values are equal (_strong duality_).

#now(() => [
  $ K(u, v) = #kernel-now() $
  $ "dual" = #num(v.alpha_sum) - #num(v.half_norm2) = #num(v.dual) $
  The primal is $#num(v.primal)$: a relative duality gap of #box($#num(v.gap)$),
  #if v.exact [within the $10^(-6)$ that counts as exact.] else [so this fit is *not exact*.]
])

= The KKT conditions
A solution is optimal exactly when it meets the _Karush–Kuhn–Tucker (KKT) conditions_:
+ _Stationarity:_ the three derivatives above are zero.
+ _Primal feasibility:_ the primal's constraints hold.
+ _Dual feasibility:_ $alpha_i >= 0$ and $mu_i >= 0$.
+ _Complementary slackness:_ a multiplier is zero unless its constraint holds with equality.
$ alpha_i (y_i f(x_i) - 1 + xi_i) = 0, quad mu_i xi_i = 0. $
So $alpha_i > 0$ gives $y_i f(x_i) = 1 - xi_i$. And $alpha_i < C$ means $mu_i > 0$, which gives
$xi_i = 0$. That leaves three cases:
#rows(
  ([Multiplier], [Point], [Name]),
  ($alpha_i = 0$, $y_i f(x_i) >= 1$, [not support]),
  ($0 < alpha_i < C$, $y_i f(x_i) = 1$, [free]),
  ($alpha_i = C$, $y_i f(x_i) <= 1$, [bound]),
)

= From α to w and b
The _support vectors_ are the points with $alpha_i > 0$. Only they contribute to $w$. A free one,
$x_s$, has #box($f(x_s) = y_s$). So
$ w^* & = sum_i alpha_i^* y_i phi.alt(x_i), \ b^* & = y_s - sum_i alpha_i^* y_i K(x_i, x_s). $
If none is free, every $b$ in an interval is optimal, and we take its middle.

#now(() => [
  Support vectors: #v.free free and #v.bound bound. #if count() > v.support.len() [The first few:]
  #rows(($i$, $x_i$, $alpha_i y_i$), ..v.support.map(s => (num(s.i), tuple(s.x), num(s.beta))))
  #if short-w() {
    let items = v.support.zip(v.phis).enumerate().map(((n, (s, phi))) => $#signed(n, s.beta) #column(phi)$)
    let shown = if count() > 4 { items.slice(0, 3) } else { items }
    $ w = #terms(shown, 2, count() > 4) \ = & #tuple(v.w) $
  } else if v.length == none [Here $phi.alt$ is infinite-dimensional, so $w$ is known only through $alpha$.] else if v.is_listed [
    The #v.length entries of $w$ are under Numbers.
  ] else [Here $phi.alt$ has $#num(v.length)$ terms, too many to list, so $w$ is known only through $alpha$.]
  #if v.free > 0 {
    let s = v.support.first()
    $ b = y_#s.i - w^top phi.alt(x_#s.i) = #num(s.y) - #factor(v.first_product) = #num(v.b) $
  } else [None is free, and the middle of the interval is $b = #num(v.b)$.]
])

= Labelling a new point
The label of $z$ is $+1$ when $f(z) > 0$, and $-1$ otherwise. We can compute $f(z)$
through $phi.alt$ or through the kernel:
$ w^top phi.alt(z) + b = sum_i alpha_i y_i K(x_i, z) + b. $

#now(() => [
  At the probe $z = #tuple(v.probe)$,
  #if short-w() [
    through $phi.alt$:
    $ f(z) & = #column(v.w)^top #column(v.phi_z) #term(v.b) \ & = #num(v.score). $
    Through $K$:
  ] else if v.is_listed [the #v.length terms of $phi.alt$ give $f(z) = #num(v.score)$. Through $K$:] else [only $K$ can be used:]
  #let items = v.support.enumerate().map(((n, s)) => $#signed(n, s.beta) times #factor(s.K)$)
  #let shown = if count() > 4 { items.slice(0, 3) } else { items }
  $ f(z) = #terms(shown + if count() > 4 { ($class("binary", +) dots.c + b$,) } else { ($class("binary", +) b$,) }, 1, false) \
    = & #num(v.kernel_sum) #term(v.b) = #num(v.by_kernel). $
  #if not v.agree [The two values differ only by rounding: at this scale the sum over $K$ cancels most of its digits.]
  So the label is $#if v.label > 0 { $+1$ } else { $-1$ }$.
])

= The quadratic kernel, for any p
For $x in RR^p$, let $phi.alt(x)$ list the $p$ squares from $x_p^2$ down to $x_1^2$, and then
$sqrt(2) x_i x_j$ for each pair $i > j$, by falling $i$ and then falling $j$. In the plane that is $(x_2^2, x_1^2, sqrt(2) x_2 x_1)$. Then
$ phi.alt(u)^top phi.alt(v) & = sum_i u_i^2 v_i^2 + 2 sum_(i > j) u_i u_j v_i v_j \
  & = sum_i sum_j (u_i v_i)(u_j v_j) = (u^top v)^2, $
because the double sum includes each pair $i != j$ twice.

#now(() => if v.kernel == "quadratic" and short-w() [
  For $u = #tuple(v.support.first().x)$ and the probe $z$:
  $ phi.alt(u)^top phi.alt(z) & = #column(v.phis.first())^top #column(v.phi_z) \ & = #num(v.first_phi_dot), \
    (u^top z)^2 & = #factor(v.first_dot)^2 = #num(v.support.first().K) $
])

#answer[
  That $phi.alt$ has $p(p + 1) slash 2$ terms, so forming it and multiplying by $w$ takes $O(p^2)$
  operations. One value of $K$ takes $O(p)$, so with $S$ support vectors a decision takes $O(S p)$.
  So the kernel is faster only when $p$ is larger than about $S$.
]

#now(cost-now)

#answer[
  = Does C matter on separable data?
  Yes. Zero slack is then feasible, but it need not be optimal: one outlier can force a narrow
  margin, and so a large $norm(w)$. Let $hat(alpha)$ solve the dual with no upper bound. If
  $C >= max_i hat(alpha)_i$ the bound changes nothing, and $w$ is the hard-margin one. If every such
  $hat(alpha)$ has an entry above $C$, the optimum has some slack, and $w$ is different.
]

#now(() => if v.no_slack_from != none [
  Here $max_i hat(alpha)_i = #num(v.no_slack_from)$ and $C = #num(v.C)$.
])

= Choosing C and σ
A larger $C$ or a narrower $sigma$ lets the boundary bend round single points. The _training error_
tends to fall, so it cannot tell us when to stop. The _test error_, on points that the fit never saw,
often falls and then rises again: that rise is _overfitting_. Choose $C$ and $sigma$ by
_cross-validation_. If we choose them by the test error, it becomes too hopeful.

#now(() => rows(
  ([Points], [Wrong], [Out of]),
  ..v.errors.map(((name, wrong, count)) => ([#name], num(wrong), num(count))),
))

= Sequential minimal optimisation (SMO)
Write $beta_i = alpha_i y_i$. The constraint $sum_i beta_i = 0$ forbids changing one alone, so SMO
changes two: it raises $beta_i$ by $delta$ and lowers $beta_j$ by $delta$. With the residuals
$r_i = y_i - w^top phi.alt(x_i)$, the dual is a parabola in $delta$, with its maximum at
$ delta = (r_i - r_j) / (K_(i i) + K_(j j) - 2 K_(i j)). $
The step is _clipped_ (shortened) if an $alpha$ would leave $[0, C]$. Among the $beta_i$ that can
rise, we take the one with the largest $r_i$. Then we take the $j$ whose unclipped step would gain
most. When no pair can gain, the KKT conditions hold.

At a large $C$, SMO needs very many steps. So the fit shown uses an interior-point method where
SMO is slow, and is always finished by solving exactly for the free $alpha_i$.
