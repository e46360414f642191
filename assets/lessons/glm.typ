#import "lib.typ": *
#import "formula.typ": formula

#let families = (
  gaussian: (name: [Gaussian], b: $e^(-y^2 slash 2) slash sqrt(2 pi)$, a: $eta^2 slash 2$, first: $eta$, second: $1$),
  bernoulli: (name: [Bernoulli], b: $1$, a: $log(1 + e^eta)$, first: $sigma(eta)$, second: $sigma(eta) sigma(-eta)$),
  poisson: (name: [Poisson], b: $1 slash y!$, a: $e^eta$, first: $e^eta$, second: $e^eta$),
  exponential: (name: [Exponential], b: $1$, a: $-log(-eta)$, first: $-1 slash eta$, second: $1 slash eta^2$),
)

// The first entries of a vector that has `length` of them.
#let first(xs, length) = if xs.len() < length { $(#xs.map(num).join($,$), dots)$ } else { tuple(xs) }

= The exponential family
A distribution is in the *exponential family* if it has the form
$ p(y; eta) = b(y) exp(eta T(y) - a(eta)). $
Here $eta$ is the *natural parameter*, $T(y)$ is the *sufficient statistic*, and $a(eta)$ is the
*log-partition function*. A generalised linear model (GLM) sets $eta = theta^top x$, where $x$ starts
with a 1 for the intercept.

#now(() => [
  #if v.tree != none [
    $ a(eta) = #formula(v.tree) $
    with $b(y) = 1$ and $T(y) = y$.
  ] else [
    #let family = families.at(v.family)
    #family.name distribution: $b(y) = #family.b$, $T(y) = y$ and
    #box($a(eta) = #family.a$)#if v.family == "exponential" [, for $eta < 0$].
  ]
  #if v.here == none [At your $theta$, the log-likelihood $ell$ has no value.] else [
    #let here = v.here

    #if here.k == 0 [At your] else [After step #here.k, at] $theta = #first(here.theta, v.d + 1)$,
    the log-likelihood is $ell = #num(here.value)$. Its gradient and Hessian
    #if here.gradient.len() <= v.d [have #(v.d + 1) rows, and begin] else [are]
    #if v.d == 1 [
      $ nabla ell = #column(here.gradient), quad H = #matrix(here.hessian) $
    ] else [
      $ nabla ell = #first(here.gradient, v.d + 1) $
      $ H = #matrix(here.hessian) $
    ]
    The eigenvalues of $H$ #if v.d == 1 [are] else [run from] $#num(here.eigenvalues.at(0))$
    #if v.d == 1 [and] else [to]
    $#num(here.eigenvalues.at(1))$#if here.upwards [, so $ell$ #tinted("bad")[curves upwards] here].
  ]
])

= When is $ell$ concave?
The log-likelihood of the training set is
$ ell(theta) = sum_i [log b(y_i) + eta_i T(y_i) - a(eta_i)]. $
#answer[
  Since $eta_i = theta^top x_i$, each derivative in $theta$ gives a factor $x_i$. The gradient and
  the *Hessian* $H$ (the matrix of second derivatives) are
  $ nabla ell & = sum_i (T(y_i) - a'(eta_i)) x_i, \
    H & = - sum_i a''(eta_i) x_i x_i^top. $
  So in any direction $z$,
  $ z^top H z = - sum_i a''(eta_i) (z^top x_i)^2. $
  If *$a''(eta) >= 0$ for all $eta$*, this is never positive. So $H$ is *negative semidefinite*
  ($-H$ is positive semidefinite), and $ell$ is concave. No condition on $b$ or $T$ is needed. No
  weaker condition is enough: if $a''(c) < 0$, then at $theta = (c, 0, dots, 0)$ the
  direction $z = (1, 0, dots, 0)$ has $z^top H z > 0$.
]

#now(() => if v.tree != none {
  if v.negative_at != none [
    Your $a''$ is negative at $c = #num(v.negative_at)$, so $ell$ is not concave, and no
    distribution has this $a$.
  ] else [
    No $eta$ tried has $a'' < 0$. A search can refute concavity, but cannot prove it.
  ]
})

#answer[
  = The mean and the variance
  The log-partition function makes the density integrate to 1:
  $ a(eta) = log integral b(y) e^(eta T(y)) dif y. $
  For a discrete $y$ this is a sum. Differentiating gives
  $ a'(eta) = EE[T(y)], quad a''(eta) = "Var"[T(y)] >= 0. $
  So the condition holds for every distribution in the exponential family.
  #rows(
    ([Distribution], $a$, $a'$, $a''$),
    ..families.values().map(f => (f.name, f.a, f.first, f.second)),
  )
  Here $sigma$ is the sigmoid. The exponential _distribution_ is only one member of the exponential
  _family_. The Gaussian with variance 1 meets the condition, since at every $theta$
  $ a''(eta) = 1 >= 0, quad H = -X^top X. $
]

#now(() => if v.mean != none [
  At the probe $x = #if v.d == 1 { num(v.probe.at(0)) } else { first(v.probe, v.d) }$ the fit has $eta = #num(v.eta)$:
  $ a'(eta) = #num(v.mean), quad a''(eta) = #num(v.variance) $
])

#answer[
  = Is the maximum unique?
  Concavity makes every local maximum a global one, but there may be many, or none. If a column of $X$ repeats another,
  some $z$ has $z^top x_i = 0$ for all $i$, and $ell$ is constant along it: a ridge. If the labels are
  separable, or the counts all zero, $ell$ keeps rising in some direction. With $a'' > 0$
  and no direction of either kind, there is exactly one maximum.

  With several features, such a direction can be a mixture of them, which no plot of one feature
  shows. It is a $z$ with $z^top x_i >= 0$ wherever a label is 1, and $z^top x_i <= 0$ wherever it
  is 0, but not all of them equal to 0. For counts, $z^top x_i$ must be 0 wherever $y_i > 0$.
  These are linear inequalities, so the data alone decides whether there is a maximum.

  = Newton's method
  Newton's update is $theta <- theta - H^(-1) nabla ell$. The step is halved until $ell$ is defined
  and does not fall.
]

#now(() => if v.no_maximum != none [
  There is *no maximum*: $ell -> #num(v.supremum)$ as $norm(theta) -> oo$, but never reaches that limit.
] else if v.theta != none [
  #if v.tree != none [
    Where $H$ is not negative definite, the step uses $abs(a'')$, so that it still points uphill.
    From your $theta$ it finds a *local maximum*:
  ] else if v.ridge [
    There is a *ridge* of maxima#if v.free > 1 [, with #v.free free directions]. $H$ has no inverse, so each step is the shortest solution of
    $H d = -nabla ell$. The shortest maximiser is
  ] else [There is *one maximum*:]
  #if v.d == 1 [$ theta = #tuple(v.theta), quad ell = #num(v.log_likelihood) $] else [
    $ theta = #first(v.theta, v.d + 1) $
    $ ell = #num(v.log_likelihood) $
  ]
])
