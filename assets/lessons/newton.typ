#import "lib.typ": *

#let formulas = (
  exponentials: $ f(x) = e^(x_1) - x_1 + e^(2 x_2) - 2 x_2 - 2 $,
  roots: $ f(x) = sqrt(1 + x_1^2) + sqrt(1 + x_2^2) - 2 $,
  banana: $ f(x) = (1 - x_1)^2 + 2 (x_2 - x_1^2)^2 $,
)

= Minimise a quadratic model
The _Hessian_ $H = nabla^2 f$ is the matrix of second derivatives of $f$. Near $x$, replace $f$ by
its second-order Taylor approximation:
$ f(x + d) approx f(x) + nabla f^top d + 1/2 d^top H d. $
The gradient of this model, $nabla f + H d$, is zero at $d = -H^(-1) nabla f$, so Newton's update is
$ x <- x - H^(-1) nabla f. $

#now(() => [
  #if v.function != "quadratic" { formulas.at(v.function) }
  #if v.k == 0 [At the start,] else [After step #v.k,] $x = #tuple(v.x)$:
  $ nabla f = #column(v.gradient), quad H = #matrix(v.hessian) $
  #if v.inverse == none [
    Here $det H = #num(v.determinant)$#if v.function != "quadratic" [, which is 0 to within the
    rounding of $H$], so there is no $H^(-1)$ and no step.
  ] else [
    $ H^(-1) = #matrix(v.inverse) $
    $ x - H^(-1) nabla f = #column(v.next) $
  ]
  #if v.function == "quadratic" and not v.symmetric [
    Your $A$ is not symmetric. Only $(A + A^top) slash 2$ affects $f$, so it stands for $A$ in all
    that follows.
  ]
])

#answer[
  = Why a quadratic takes one step
  Let $f(x) = 1/2 x^top A x + b^top x + c$, with $A$ symmetric and _positive definite_:
  $d^top A d > 0$ for every $d != 0$, so all its eigenvalues are positive. Then
  $ nabla f = A x + b, quad H = A, $
  and $A$ has an inverse. From $x = 0$, or from any other start, the update gives
  $ x - A^(-1) (A x + b) = -A^(-1) b = x^*. $
  This is the only minimiser: $A x^* + b = 0$, so for every $d != 0$
  $ f(x^* + d) = f(x^*) + 1/2 d^top A d > f(x^*). $

  = Why gradient descent zigzags
  Gradient descent takes $x <- x - eta nabla f$, so its error $e = x - x^*$ becomes $(I - eta A) e$. Along an
  eigenvector of $A$ each step multiplies the error by $1 - eta lambda$, and a negative factor makes the
  path zigzag. With eigenvalues $0 < lambda_1 <= lambda_2$, both parts shrink if and only if
  $eta < 2 slash lambda_2$. The best step size makes the two factors equal and opposite:
  $ eta = 2 / (lambda_1 + lambda_2), quad abs(1 - eta lambda) = (kappa - 1) / (kappa + 1). $
  So the number of steps grows roughly in proportion to the _condition number_
  $kappa = lambda_2 slash lambda_1$.
]

#now(() => [
  #if v.function != "quadratic" [Near $x^*$, the Hessian there plays the part of $A$.]
  $ lambda_1 = #num(v.eigenvalues.at(0)), quad lambda_2 = #num(v.eigenvalues.at(1))
    #if v.kappa != none [$, quad kappa = #num(v.kappa)$] $
  #if v.best != none [$ "best" eta = #num(v.best), quad "stable for" eta < #num(v.limit) $]
  At $eta = #num(v.eta)$, the factors $abs(1 - eta lambda)$ are $#num(v.factors.at(0))$ and
  $#num(v.factors.at(1))$.
])

#answer[
  = When $A$ is not positive definite
  Newton's method solves $nabla f = 0$, so it finds a _stationary point_, which need not be a
  minimum. If $A$ is invertible with a negative eigenvalue, that point is a saddle point or a
  maximum, and $f$ has no minimum.

  If $A$ is singular there is no Newton step, and $A x = -b$ has many solutions or none. Those
  solutions are minima if $A$ is _positive semidefinite_: $d^top A d >= 0$ for every $d$.

  = When $f$ is not quadratic
  The model now leaves out the terms of third and higher order.
  If $f$ is smooth and $H$ is positive definite at $x^*$,
  Taylor's theorem gives
  $ 0 = nabla f(x^*) = nabla f - H e + O(norm(e)^2). $
  The next error is $e - H^(-1) nabla f = O(norm(e)^2)$, so near $x^*$ the number of correct digits
  about doubles with each step. This is _quadratic convergence_. Far from $x^*$ the method can
  diverge, even for a convex $f$. The usual remedy is a _backtracking line search_: halve the step
  until $f$ decreases.
]

#now(() => if v.function != "quadratic" {
  rows(
    ([Step $k$], $norm(e_k)$, $norm(e_k) slash norm(e_(k-1))^2$),
    ..v.errors.map(((k, error, ratio)) => (num(k), num(error), if ratio == none [] else { num(ratio) })),
  )
})
