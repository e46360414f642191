#import "lib.typ": *

#let MAP = $theta_"MAP"$
// The top left of a matrix, with dots for what is left out.
#let corner(part) = {
  let body = part.rows.map(row => row.map(num) + if part.wider { ($dots.h.c$,) } else { () })
  if part.taller {
    body.push(part.rows.at(0).map(_ => $dots.v$) + if part.wider { ($dots.down$,) } else { () })
  }
  math.mat(delim: "[", column-gap: 0.8em, ..body)
}
// The start of a column, written along the line.
#let listed(part, most: 5) = {
  let shown = part.rows.slice(0, calc.min(most, part.rows.len())).map(row => num(row.at(0)))
  if part.taller or part.rows.len() > most { shown.push($dots$) }
  $(#shown.join($,$))$
}

= The most probable parameters
Each input $x$ stands for its features $(1, x, dots, x^n)$. The *prior* on $theta$ has variance
$tau^2$, and the noise in $y$ has variance $sigma^2$:
$ theta tilde cal(N)(0, tau^2 I), quad y | x, theta tilde cal(N)(theta^top x, sigma^2). $
Given $theta$, the $m$ targets are conditionally independent. The *maximum a posteriori* (MAP)
estimate maximises the *posterior*, which is proportional to the prior times the likelihood:
$ p(theta | X, Y) prop p(theta) product_(i = 1)^m p(y_i | x_i, theta). $

#now(() => [
  $ m = #v.m, quad sigma^2 = #num(v.sigma2), quad tau^2 = #num(v.tau2) $
  $ MAP = #listed(v.theta, most: 3) $
])

#answer[
  = From the log posterior
  The inputs are the rows of $X$, and the targets are $Y$. Take logs, and gather all that does not
  depend on $theta$ into $c$:
  $ log p(theta | X, Y) = c - norm(Y - X theta)^2 / (2 sigma^2) - norm(theta)^2 / (2 tau^2). $
  Multiply by $-2 sigma^2$. Then $MAP$ minimises
  $ J(theta) = norm(Y - X theta)^2 + lambda norm(theta)^2, quad lambda = sigma^2 / tau^2, $
  which is *ridge regression*. Set the gradient to zero:
  $ nabla J = 2 X^top (X theta - Y) + 2 lambda theta = 0 $
  $ MAP = (X^top X + sigma^2 / tau^2 I)^(-1) X^top Y. $
  Here $I$ has $n + 1$ rows, since the prior covers $theta_0$ too. For any $z != 0$,
  $ z^top (X^top X + lambda I) z = norm(X z)^2 + lambda norm(z)^2 > 0. $
  So this matrix is *positive definite*. It has an inverse and the minimum is unique, even with very
  few points.
]

#now(() => [
  $ lambda = #num(v.sigma2) slash #num(v.tau2) = #num(v.lam) $
  #if v.m == 0 [With no points $X^top X = 0$ and $X^top Y = 0$.] else if v.size <= 2 [
    $ X = #corner(v.X), quad Y = #corner(v.Y) $
  ] else [
    $ X = #corner(v.X) $
    $ Y = #listed(v.Y) $
  ]
  #if v.size <= 2 [$ X^top X + lambda I = #corner(v.A) $] else [
    $X^top X + lambda I$ is $#v.size times #v.size$:
    $ #corner(v.A) $
  ]
  $ X^top Y = #corner(v.XtY), quad MAP = #corner(v.theta) $
  #if v.A.wider [The Numbers panel has the whole matrix.]
])

#answer[
  = Compared with least squares
  As $lambda -> 0$ we get the *normal equations*, $X^top X theta = X^top Y$. As $lambda -> oo$,
  $MAP -> 0$, the prior mean. A larger sample size $m$ makes $X^top X$ larger while $lambda I$ stays
  the same, so the prior matters less.
]

#now(() => if v.least_squares != none [
  #if not v.unique [
    There are fewer distinct $x$ than coefficients, so $X^top X$ is singular and many $theta$ fit
    equally well. The limit $lambda -> 0$ picks the shortest:
  ]
  $ theta_"LS" = #corner(v.least_squares) $
])

#answer[
  = The whole posterior
  The log posterior is quadratic in $theta$, so the posterior is Gaussian, with mean $MAP$ and
  covariance matrix
  $ Sigma = sigma^2 (X^top X + lambda I)^(-1). $
  A new $y$ is $theta^top x$, whose posterior variance is $x^top Sigma x$, plus independent noise. The
  two variances add, which gives the *predictive distribution*:
  $ y | x, X, Y tilde cal(N)(MAP^top x, thick x^top Sigma x + sigma^2). $
]

#now(() => [
  $ Sigma = #corner(v.covariance) $
  At the probe, #num(v.probe), the mean is $#num(v.mean)$ and the variance is
  $ x^top Sigma x + sigma^2 = #num(v.curve_variance) + #num(v.sigma2) = #num(v.variance). $
])

= Reading parameter space
Each contour lies one or two standard deviations from its peak. Above degree 1 the plane shows two
coefficients, and the others are marginalised (averaged over their prior). The posterior drawn is still the prior
times the likelihood drawn, but that likelihood no longer peaks at least squares.
