#import "lib.typ": *

= The direction of most variance
Principal component analysis (PCA) describes $n$ examples of $d$ features by fewer numbers. It
first _centres_ them, by subtracting their mean $mu$. Their _covariance matrix_ is
$ S = 1/n sum_(i=1)^n (x_i - mu)(x_i - mu)^top. $

#now(() => [
  #if not v.centred [The mean is not subtracted now, so $mu = 0$ in every formula.]
  #if v.small [$ mu = #column(v.mean), quad S = #matrix(v.S) $] else [
    Here $n = #v.n$ and $d = #v.d$, so $S$ is too large to show.
  ]
  The _total variance_ is $tr S = #num(v.total)$.
])

Take a direction $u$ of length 1. The _score_ of an example is its coordinate along that direction,
#box($z_i = u^top (x_i - mu)$). What the projection misses is #box($r_i = x_i - mu - z_i u$).

#answer[
  These two are perpendicular, so Pythagoras gives $norm(x_i - mu)^2 = z_i^2 + norm(r_i)^2$. The mean
  over the examples is
  $ underbrace(tr S, "total") = underbrace(u^top S u, "variance kept") + underbrace(1/n sum_i norm(r_i)^2, "error left"). $
  So the direction that keeps the most variance also leaves the least error.
]

#now(() => if v.turning [
  In the features shown, your direction is $u = #tuple(v.u)$:
  $ #num(v.total) = #tinted("model", num(v.kept)) + #tinted("bad", num(v.left)) $
])

#answer[
  = It is an eigenvector
  Maximise $u^top S u$ subject to $u^top u = 1$. The Lagrangian is
  #box($u^top S u - lambda (u^top u - 1)$), and its gradient is zero where
  $ S u = lambda u. $
  So $u$ is an _eigenvector_ of $S$, and the variance kept is its _eigenvalue_ $lambda$. The first
  _principal direction_ $u_1$ has the largest eigenvalue. Each later one is the best direction that is
  perpendicular to those before it.

  _Power iteration_ finds $u_1$ by repeating #box($u <- S u slash norm(S u)$). Each step multiplies
  the tangent of the angle to $u_1$ by at most $lambda_2 slash lambda_1$.
]

#now(() => if v.revealed [
  #if v.small [$ lambda = #tuple(v.variances) $ $ u_1 = #tuple(v.first) $] else [
    The four largest eigenvalues are $ #tuple(v.variances). $
  ]
])

= Keeping $k$ components
The _scree plot_ shows the eigenvalues from the largest down. With $k$ components, an example is
stored as $k$ scores #box($z_j = u_j^top (x - mu)$).

#answer[
  It is rebuilt as
  $ hat(x) = mu + z_1 u_1 + dots.c + z_k u_k. $
  The _reconstruction error_, the mean of $norm(x_i - hat(x)_i)^2$, is the sum of the eigenvalues that
  are dropped: $lambda_(k+1) + dots.c + lambda_d$.
]

#now(() => if v.revealed [
  With $k = #v.k$ the error is $#num(v.error)$.
  #if v.share != none [The share of the variance that is kept is #v.share.]
  Row #v.row has #if v.k > 4 [the first scores] else [the scores]
  $ z = #tuple(v.scores) $
  #if v.small [$ hat(x) = #tuple(v.rebuilt) $]
])

#answer[
  = Centring and scaling
  Without centring, the line must pass through the origin. For data far from the origin it then
  points at the mean, whatever the shape of the cloud.

  Variance depends on units, so a feature with large numbers takes over the first direction.
  _Standardising_ divides each centred feature by its standard deviation. Then $S$ is the
  _correlation matrix_, and the units no longer matter.
]
