#import "lib.typ": *

= Model each class, then use Bayes' rule
Gaussian discriminant analysis (GDA) is a _generative_ model: it models the prior $p(y)$ and the
class-conditional density $p(x | y)$. It predicts the class with the larger _posterior_,
$ p(y | x) prop p(x | y) thin p(y). $
Write $y = 1$ for the positive class and $y = 0$ for the negative class:
$ y tilde "Bernoulli"(phi.alt), quad x | y tilde cal(N)(mu_y, Sigma_y). $
Of the $m$ training points, $m_y$ are in class $y$. The maximum-likelihood estimates are
$phi.alt = m_1 slash m$, the class means $mu_y$, and the covariance matrices
$ Sigma_y = 1/m_y sum_(i: y_i = y) (x_i - mu_y)(x_i - mu_y)^top. $
If the classes share one covariance, it is #box($Sigma = (m_0 Sigma_0 + m_1 Sigma_1) slash m$).

#now(() => [
  $ phi.alt = #v.counts.at(1) / #v.counts.sum() = #num(v.phi) $
  $ mu_0 = #column(v.means.at(0)), quad mu_1 = #column(v.means.at(1)) $
  #if v.shared [$ Sigma = #matrix(v.covariances.at(0)) $] else [
    $ Sigma_0 = #matrix(v.covariances.at(0)) $
    $ Sigma_1 = #matrix(v.covariances.at(1)) $
  ]
  #if v.singular [
    A covariance is _singular_: its determinant is zero, because the points do not vary in some
    direction. So $Sigma^(-1)$ and the density do not exist. No regularisation has been added.
  ]
])

= The log-odds
Let $ell_y (x) = log p(y) + log p(x | y)$. With two features,
$ ell_y (x) = & log p(y) - 1/2 log abs(Sigma_y) - log 2 pi \
  & - 1/2 (x - mu_y)^top Sigma_y^(-1) (x - mu_y). $
Along any straight line each $ell_y$ is a parabola. The _log-odds_ is
#box($g(x) = ell_1(x) - ell_0(x)$), and the posterior $P(y = 1 | x)$ is its sigmoid. GDA predicts
$y = 1$ where $g(x) > 0$.

#now(() => if not v.singular [
  At the probe $x = #tuple(v.probe)$:
  $ g(x) = #num(v.log_joint.at(1)) - #factor(v.log_joint.at(0)) = #num(v.log_odds) $
  $ P(y = 1 | x) = 1 / (1 + e^(-g(x))) = #num(v.probability) $
])

#answer[
  = When the quadratic term cancels
  The decision boundary is $g(x) = 0$. Multiplying out gives #box($g(x) = x^top A x + b^top x + g(0)$), with
  $ A = 1/2 (Sigma_0^(-1) - Sigma_1^(-1)), quad b = Sigma_1^(-1) mu_1 - Sigma_0^(-1) mu_0. $
  If $Sigma_0 = Sigma_1$ then $A = 0$, and the boundary is _linear_. Otherwise it is _quadratic_: an
  ellipse if $det A > 0$, a hyperbola if $det A < 0$, and a parabola if $det A = 0$. In special
  cases it is a pair of lines. If $g$ never changes sign, there is no boundary.

  The prior changes only $g(0)$. A larger $phi.alt$ enlarges the region where $y = 1$ is predicted.
]

#now(() => if not v.singular [
  #let c = v.coefficients
  $ A = #matrix(v.A) $
  $ & #num(c.at(0)) x_1^2 #term(c.at(1)) x_1 x_2 #term(c.at(2)) x_2^2 \
    & quad #term(c.at(3)) x_1 #term(c.at(4)) x_2 #term(c.at(5)) = 0 $
  #if v.boundary == "none" [The log-odds never changes sign.] else [The boundary: *#v.boundary*.]
])
