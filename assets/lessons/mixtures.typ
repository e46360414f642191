#import "lib.typ": *

= Which component made it?
A _mixture of Gaussians_ makes an example in two steps. It picks a component $j$ with probability
$pi_j$, its _mixing share_. Then it draws $x$ from that component's Gaussian. The choice of $j$ is a
_latent variable_: we never see it. So
$ p(x) = sum_(j=1)^k pi_j thin cal(N)(x; mu_j, Sigma_j). $
The _responsibility_ $r_j$ of component $j$ for $x$ is the posterior probability that it made $x$.
The *E step* computes it for every example.

#answer[$ r_j = (pi_j thin cal(N)(x; mu_j, Sigma_j)) / (sum_l pi_l thin cal(N)(x; mu_l, Sigma_l)) $]

#now(() => [
  At the probe#if v.probe != none [ $x = #tuple(v.probe)$]#if v.k > 5 [, for the five likeliest]:
  #rows(($j$, $pi_j$, $cal(N)_j (x)$, $r_j$), ..v.shares.map(row => row.map(num)))
])

= Fit each to its share
If we knew the components, we could fit each to its own examples. The *M step* does that with example
$i$ counted $r_(i j)$ times. Let #box($N_j = sum_i r_(i j)$).

#answer[
  $ pi_j = N_j / n, quad mu_j = 1/N_j sum_i r_(i j) x_i, $
  $ Sigma_j = 1/N_j sum_i r_(i j) (x_i - mu_j)(x_i - mu_j)^top. $
  A _diagonal_ covariance keeps only the diagonal of this matrix. A _spherical_ one is the mean of that
  diagonal times $I$.
]

#now(() => if v.fitted != none [
  #let (j, N, share, mean, ..) = v.fitted
  In iteration #v.iteration, $N_#j = #num(N)$ and $pi_#j = #num(share)$.
  #if mean != none [$ mu_#j = #column(mean), quad Sigma_#j = #matrix(v.fitted.Sigma) $]
])

#answer[
  = Why the likelihood rises
  The two steps in turn are _expectation-maximisation_ (EM). Write $theta$ for all the parameters. The
  log-likelihood #box($ell(theta) = sum_i log p(x_i)$) has a sum inside the logarithm, so no formula
  gives its maximum. The logarithm is concave, so _Jensen's inequality_ gives a _lower bound_
  $ ell(theta) >= B(theta) = sum_(i, j) r_(i j) log (pi_j thin cal(N)(x_i; mu_j, Sigma_j)) / r_(i j). $
  This is the evidence lower bound, or ELBO. The E step makes it touch $ell$, and the M step moves to
  its maximum. So
  $ ell(theta) = B(theta) <= B(theta') <= ell(theta'). $
]

#now(() => if v.climb != none [$ #v.climb.map(num).join($<=$) $])

#answer[
  = Two limits
  Fix every covariance at $sigma^2 I$, and let $sigma$ shrink. The nearest mean then takes all of each
  responsibility, and EM becomes k-means.

  A component can also _collapse_. With its mean on one example, its density there grows without bound
  as its variance falls. So $ell$ has no maximum, and we want a good _local_ maximum. Libraries add a
  small number to each variance to prevent a collapse. Here nothing is added.
]
