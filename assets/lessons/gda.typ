#import "lib.typ": *

= Model each class, then compare
GDA fits a Gaussian to each class, and gives a new point to the class under which it is more
probable. Write $y = 1$ for the positive class and $y = 0$ for the other:
$ y tilde "Bernoulli"(phi.alt), quad x | y tilde cal(N)(mu_y, Sigma_y). $
Maximum likelihood takes $phi.alt$ as the share of positive points, $mu_y$ as the mean of the
$m_y$ points of class $y$, and
$ Sigma_y = 1/m_y sum_(i: y_i = y) (x_i - mu_y)(x_i - mu_y)^top. $
A shared covariance pools the two: $Sigma = (m_0 Sigma_0 + m_1 Sigma_1) slash m$.

#now(() => [
  $ phi.alt = #v.counts.at(1) / #v.counts.sum() = #num(v.phi) $
  $ mu_0 = #column(v.means.at(0)), quad mu_1 = #column(v.means.at(1)) $
  #if v.shared [$ Sigma = #matrix(v.covariances.at(0)) $] else [
    $ Sigma_0 = #matrix(v.covariances.at(0)) $
    $ Sigma_1 = #matrix(v.covariances.at(1)) $
  ]
  #if v.singular [
    A determinant is zero: that Gaussian is squashed onto a line, so $Sigma^(-1)$ and the density
    do not exist. Nothing has been added to hide this.
  ]
])

= The log-odds
By Bayes' rule the posterior is the sigmoid of the log-odds $g(x) = ell_1(x) - ell_0(x)$, where
$ ell_y (x) = & log p(y) - 1/2 log abs(Sigma_y) - log 2 pi \
  & - 1/2 (x - mu_y)^top Sigma_y^(-1) (x - mu_y). $
Along any straight line each $ell_y$ is a parabola.

#now(() => if not v.singular [
  At the probe $x = #tuple(v.probe)$:
  $ g(x) = #num(v.log_joint.at(1)) - #factor(v.log_joint.at(0)) = #num(v.log_odds) $
  $ P(y = 1 | x) = 1 / (1 + e^(-g(x))) = #num(v.probability) $
])

#answer[
  = When the quadratic term cancels
  The boundary is $g(x) = 0$. Multiplying out gives $x^top A x + b^top x + c = 0$, with
  $ A = 1/2 (Sigma_0^(-1) - Sigma_1^(-1)), quad b = Sigma_1^(-1) mu_1 - Sigma_0^(-1) mu_0. $
  If $Sigma_0 = Sigma_1$ then $A = 0$, and the boundary is a line. Otherwise it is a conic: an
  ellipse if $det A > 0$, a hyperbola if $det A < 0$, and a parabola if $det A = 0$. In borderline
  cases it is a pair of lines, or one class wins everywhere.
]

#now(() => if not v.singular [
  #let c = v.coefficients
  $ A = #matrix(v.A) $
  $ & #num(c.at(0)) x_1^2 #term(c.at(1)) x_1 x_2 #term(c.at(2)) x_2^2 \
    & quad #term(c.at(3)) x_1 #term(c.at(4)) x_2 #term(c.at(5)) = 0 $
  #if v.boundary == "none" [The log-odds never changes sign.] else [The boundary: *#v.boundary*.]
])
