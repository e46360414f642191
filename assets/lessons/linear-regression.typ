#import "lib.typ": *

// The start of a vector, with dots for what is left out.
#let listed(part) = $(#(part.first.map(num) + if part.more { ($dots$,) } else { () }).join($,$))$
#let Sxx = $S_(x x)$
#let Sxy = $S_(x y)$

= The least sum of squares
The model predicts $hat(y) = b + w^top x$. The *residual* of example $i$ is $r_i = y_i - hat(y)_i$.
*Least squares* chooses the *intercept* $b$ and the *weights* $w$ that minimise
$ J = sum_(i = 1)^n (y_i - b - w^top x_i)^2. $

#now(() => [
  #if v.show == "squares" [
    Your line's squared residuals add up to
    $ #v.residuals.first.slice(0, calc.min(2, v.n)).map(r => $#factor(r)^2$).join($+$)
      #if v.n > 2 { $+ dots.h.c$ } = #num(v.line_rss). $
  ]
  #if v.penalty == "none" [The fit] else [Under the #v.penalty penalty, the fit] has a sum of squares of
  $#num(v.rss)$, with
  $ b = #num(v.b), quad w = #if v.d == 1 { num(v.w.first.at(0)) } else { listed(v.w) }. $
])

#let normal = [
  = The normal equations
  Write $theta = (b, w)$, and let row $i$ of $X$ be $(1, x_i^top)$. Then
  $J = norm(y - X theta)^2$, and
  $ nabla J = 2 X^top (X theta - y). $
  The Hessian $2 X^top X$ is positive semidefinite, so $J$ is convex. It is least where the gradient
  is zero, which gives the *normal equations*:
  $ X^top X theta = X^top y. $
  They say that the residuals are orthogonal to every column of $X$. If the columns are linearly
  independent, $theta = (X^top X)^(-1) X^top y$. If not, many $theta$ give the same fit.

  #now(() => [
    #if v.system != none [
      #if v.penalty != "none" [Without the penalty:]
      $ #matrix(v.system.XtX) theta = #column(v.system.Xty) $
    ]
    $X$ is $#v.n times #(v.d + 1)$, and has rank #v.rank.
  ])

  With one feature, let $Sxx = sum (x_i - macron(x))^2$ and
  $Sxy = sum (x_i - macron(x))(y_i - macron(y))$. Then
  $ w = Sxy / Sxx, quad b = macron(y) - w macron(x). $

  #now(() => if v.sums != none [
    $ macron(x) = #num(v.sums.x), quad macron(y) = #num(v.sums.y) $
    $ Sxx = #num(v.sums.xx), quad Sxy = #num(v.sums.xy) $
  ])
]

#let descent = [
  = Batch and stochastic descent
  Solving the normal equations for $d$ features costs $O(n d^2 + d^3)$. *Batch gradient descent*
  costs $O(n d)$ for each update:
  $ theta <- theta - eta nabla J, quad nabla J = 2 X^top (X theta - y), $
  with $theta = (b, w)$ and a column of ones in $X$. A penalty adds its own gradient.

  #now(() => if v.show == "descent" and v.step != none [
    Update #v.step.epoch, with $eta = #num(v.eta)$:
    $ theta &= #listed(v.step.before) \ nabla J &= #listed(v.step.gradient) \
      theta - eta nabla J &= #listed(v.step.after) $
  ])

  Let $L$ be the largest eigenvalue of the Hessian. Along its eigenvector, each update multiplies
  the error by $1 - eta L$. So descent converges for $eta < 2 slash L$, and diverges above that.
  It is slow when the smallest eigenvalue is far below $L$. Standardising the features often helps.

  #now(() => if v.show == "descent" [Here $2 slash L = #num(v.limit)$.])

  *Stochastic gradient descent* updates after each example, at a cost of $O(d)$:
  $ b <- b + 2 eta r_i, quad w <- w + 2 eta r_i x_i. $
  One pass over the data is an *epoch*. Each example pulls its own way, so with a fixed $eta$ the
  path usually keeps moving around the minimum. A smaller $eta$ keeps it closer.
]

#let penalties = [
  = Ridge and the lasso
  A penalty on the size of $w$ accepts some bias in return for less variance. The intercept is not
  penalised.

  *Ridge regression* adds $lambda norm(w)^2$. With $X$ and $y$ centred, and no column of ones,
  $ w = (X^top X + lambda I)^(-1) X^top y. $
  For $lambda > 0$ this inverse always exists, even with collinear features or more features than
  rows.

  The *lasso* adds $lambda norm(w)_1 = lambda sum_j abs(w_j)$. Its slope does not vanish near 0.
  So $w_j$ stays at exactly 0 while the squares pull on it by no more than $lambda$:
  $ 2 abs(sum_i x_(i j) r_i) <= lambda. $
  With one feature, ridge divides and the lasso subtracts, which is *soft thresholding*:
  $ w_"ridge" = Sxy / (Sxx + lambda), $
  $ w_"lasso" = "sign"(Sxy) max(abs(Sxy) - lambda slash 2, 0) / Sxx. $
  Here $Sxx$ and $Sxy$ are the sums of $x^2$ and of $x y$ after centring.

  #now(() => if v.penalty != "none" [
    With $lambda = #num(v.lam)$, the minimum is $J = #num(v.objective)$.
    #if v.penalty == "lasso" [
      Weights at 0: #v.zeros of #v.d. All are 0 from $lambda = #num(v.lam_max)$ on.
    ]
  ])

  = The disc and the diamond
  Each penalised fit also has the least squares among all $w$ that are no larger than it. For ridge
  those $w$ fill a disc, and for the lasso a diamond. The contours of the squares are ellipses, and
  the fit is where the smallest one touches the shape. A diamond's corners stick out along the
  axes, so it is often touched there, where a weight is 0. That is why the lasso is *sparse*.
]

// The section on what is in sight comes first.
#answer({
  let shown = if v == none { "squares" } else { v.show }
  let order = (squares: (normal, descent, penalties), descent: (descent, normal, penalties))
  order.at(shown, default: (penalties, normal, descent)).join()
})
