#import "lib.typ": *

#let fit = $hat(f)$
#let avg = $macron(f)$
#let EE = $bb(E)$

= Three sources of error
A response is $y = f(x) + epsilon$, where the *noise* $epsilon$ has mean 0 and variance $sigma^2$.
A fit $fit$ depends on its training set, so it is random too. Its *bias* is how far it misses $f$ on
average. Its *variance* is how much it changes from one set to another.

#now(() => if v.known != none [
  At degree #v.degree, averaged over $x$:
  $ underbrace(#num(v.known.test), "test error") = underbrace(#num(v.known.bias2), "bias"^2)
    + underbrace(#num(v.known.variance), "variance") + underbrace(#num(v.known.noise), "noise") $
] else [
  These #v.n points come with no $f$, so the bias and the noise cannot be measured apart. A
  *bootstrap* sample draws $n$ rows with replacement, and the spread of such fits estimates the
  variance. Cross-validation estimates the sum of all three.
])

#let split = [
  = The decomposition
  Fix an input $z$. Let $avg = EE[fit(z)]$ be the average prediction over all training sets. The
  error on a new response has three parts:
  $ y - fit = epsilon + (f - avg) + (avg - fit). $
  The middle part is a constant. The other two have mean 0 and are independent. So when we square
  and take the expectation, every cross term vanishes:
  $ EE[(y - fit)^2] = sigma^2 + (f - avg)^2 + EE[(fit - avg)^2]. $
  The noise $sigma^2$ is the *irreducible error*: no model can remove it.

  #now(() => if v.known != none [
    At the probe $z = #num(v.known.probe)$:
    $ f = #num(v.known.truth), quad avg = #num(v.known.average) $
    $ #num(v.known.noise) + #num(v.known.split.at(0)) + #num(v.known.split.at(1))
      = #num(v.known.split.at(2)) $
  ])

  A low degree *underfits*, with high bias. A high degree *overfits*, with high variance.

  Least squares predicts a weighted sum $sum s_i y_i$. With the inputs fixed, that gives both parts
  exactly:
  $ avg = sum_i s_i f(x_i), quad "variance" = sigma^2 sum_i s_i^2. $
]

#let folds = [
  = $k$-fold cross-validation
  The training error is too low, because the fit has seen those responses. So shuffle the rows into
  $k$ *folds*. Fit $k$ times, each time without one fold, and predict that fold:
  $ "CV" = 1 / n sum_(i = 1)^n (y_i - fit_(-k(i)) (x_i))^2. $
  Here $fit_(-k(i))$ is the fit without the fold of row $i$. With $k = n$ this is *leave-one-out*.

  #now(() => if v.folds != none and v.folds.done > 0 [
    #rows(([Fold], [Rows], [Sum of squares]), ..v.folds.rows.map(row => row.map(num)))
    After #v.folds.done of #v.folds.k folds:
    $ #num(v.folds.sum) slash #v.folds.count = #num(v.folds.mean) $
  ])

  Choose the degree with the least CV, and then fit it to all the rows. That least CV is itself a
  little too low, so report the error on a separate test set.
]

#let learning = [
  = Learning curves
  Suppose that a model with $p$ coefficients has no bias. At its $n$ training inputs, the expected
  errors are
  $ "training" = sigma^2 (1 - p slash n), $
  $ "new responses" = sigma^2 (1 + p slash n). $
  Bias adds the same amount to both. So a wide gap between the curves means variance, and more data
  closes it. Curves that meet high above the noise mean bias, and more data does not help.

  #now(() => if v.known != none [
    With $n = #v.n$, and with the bias, these are $#num(v.known.inputs.at(0))$ and
    $#num(v.known.inputs.at(1))$.
  ])
]

#let double = [
  = Double descent
  With as many coefficients as inputs, exactly one polynomial passes through every point. At this
  *interpolation point* it must follow all the noise, and it can swing wildly between the inputs.

  With more coefficients, many polynomials fit. We take the *minimum-norm* solution,
  $ theta = X^top (X X^top)^(-1) y, $
  where row $i$ of $X$ holds the features of $x_i$. Each new feature adds choice, so $norm(theta)$
  can only fall, and the test error often falls with it. Whether it does depends on the features:
  compare Legendre polynomials with powers of $x$, under *More*.

  #now(() => [
    Coefficients: #(v.degree + 1). Different inputs: #v.distinct. The training error is
    $#num(v.mse)$.
  ])
]

// The section on what is in sight comes first.
#answer({
  let shown = if v == none { "split" } else { v.show }
  if shown == "folds" { folds + split + learning + double }
  else if shown == "learning" { learning + split + folds + double }
  else if v != none and v.degree + 1 >= v.distinct { double + split + folds + learning }
  else { split + folds + learning + double }
})
