#import "lib.typ": *

= Model each class, then use Bayes' rule
Gaussian discriminant analysis (GDA) is a _generative_ model: it models the prior $p(y)$ and the
class-conditional density $p(x | y)$. It predicts the class with the larger _posterior_,
$ p(y | x) prop p(x | y) thin p(y). $
Number the $k$ classes from 0. Of two, $y = 1$ is the positive class, and $phi.alt_1$ is written $phi.alt$:
$ p(y) = phi.alt_y, quad x | y tilde cal(N)(mu_y, Sigma_y). $
Of the $m$ training points, $m_y$ are in class $y$. The maximum-likelihood estimates are
$phi.alt_y = m_y slash m$, the class means $mu_y$, and the covariance matrices
$ Sigma_y = 1/m_y sum_(i: y_i = y) (x_i - mu_y)(x_i - mu_y)^top. $
If the classes share one covariance, it is #box($Sigma = sum_y m_y Sigma_y slash m$).

#now(() => [
  #let (k, shown, features) = (v.classes.len(), v.means.len(), v.means.at(0).len())
  #if k == 2 [$ phi.alt = #v.counts.at(1) / #v.counts.sum() = #num(v.priors.at(1)) $] else [
    $ #range(shown).map(y => $phi.alt_#y = #v.counts.at(y) / #v.counts.sum()$).join($, quad$) $
  ]
  $ #v.means.enumerate().map(((y, mu_y)) => $mu_#y = #column(mu_y)$).join($, quad$) $
  #if v.shared [$ Sigma = #matrix(v.covariances.at(0)) $] else {
    for (y, entries) in v.covariances.enumerate() [$ Sigma_#y = #matrix(entries) $]
  }
  #if features < v.d [Only the first #features of the #v.d features are written here.]
  #if shown < k [Only the first #shown of the #k classes are written here.]
  #if v.d > 2 [
    Each covariance has $d(d + 1) slash 2 = #calc.quo(v.d * (v.d + 1), 2)$ numbers to estimate.
    With few points that overfits, and one shared $Sigma$ often predicts better.
  ]
  #if v.singular [
    A covariance is _singular_: its determinant is zero, because the points do not vary in some
    direction. So $Sigma^(-1)$ and the density do not exist. No regularisation has been added.
  ]
])

= The log-odds
Let $ell_y (x) = log p(y) + log p(x | y)$. With $d$ features,
$ ell_y (x) = & log p(y) - 1/2 log abs(Sigma_y) - d/2 log 2 pi \
  & - 1/2 (x - mu_y)^top Sigma_y^(-1) (x - mu_y). $
Along any straight line each $ell_y$ is a parabola. GDA predicts the class with the largest $ell_y$,
and the posterior is the _softmax_ #box($P(y | x) = e^(ell_y) slash sum_c e^(ell_c)$).
For two classes that is the sigmoid of the _log-odds_ #box($g(x) = ell_1(x) - ell_0(x)$), and GDA
predicts $y = 1$ where $g(x) > 0$.

#now(() => if not v.singular [
  At the probe#if v.probe.len() == v.d [ $x = #tuple(v.probe)$]:
  #if v.classes.len() == 2 [
    $ g(x) = #num(v.log_joint.at(1)) - #factor(v.log_joint.at(0)) = #num(v.log_odds) $
    $ P(y = 1 | x) = 1 / (1 + e^(-g(x))) = #num(v.posteriors.at(1)) $
  ] else {
    rows(
      ($y$, [Class], $ell_y (x)$, $P(y | x)$),
      ..v.classes.enumerate().map(((y, name)) => (
        $#y$, [#name], num(v.log_joint.at(y)), num(v.posteriors.at(y)),
      )),
    )
  }
])

#answer[
  = When the quadratic term cancels
  The decision boundary is $g(x) = 0$. Multiplying out gives #box($g(x) = x^top A x + b^top x + g(0)$), with
  $ A = 1/2 (Sigma_0^(-1) - Sigma_1^(-1)), quad b = Sigma_1^(-1) mu_1 - Sigma_0^(-1) mu_0. $
  If $Sigma_0 = Sigma_1$ then $A = 0$, and the boundary is _linear_. Otherwise it is _quadratic_. In
  the plane that is an ellipse if $det A > 0$, a hyperbola if $det A < 0$, and a parabola if $det A = 0$. In special
  cases it is a pair of lines. If $g$ never changes sign, there is no boundary.

  The prior changes only $g(0)$. A larger $phi.alt$ enlarges the region where $y = 1$ is predicted.
  With more classes, all this holds for each pair of them.
]

#now(() => if v.A != none [
  #let c = v.coefficients
  $ A = #matrix(v.A) $
  $ & #num(c.at(0)) x_1^2 #term(c.at(1)) x_1 x_2 #term(c.at(2)) x_2^2 \
    & quad #term(c.at(3)) x_1 #term(c.at(4)) x_2 #term(c.at(5)) = 0 $
  #if v.boundary == "none" [The log-odds never changes sign.] else [The boundary: *#v.boundary*.]
])
