#import "lib.typ": *

#let quoted(word) = [“#word”]

// The sections on words are left out on a table of numbers, and those on the optimum are added.
#let numbers = not concealed and v != none and v.numbers
// The first entries of a vector that has `length` of them.
#let first(xs, length) = if xs.len() < length { $(#xs.map(num).join($,$), dots)$ } else { tuple(xs) }

#let loss-now() = [
  At step #v.step, with #v.n
  #if numbers [points and #v.d #if v.d == 1 [feature:] else [features:]] else [emails and #v.d words:]
  $ epsilon = #num(v.cross_entropy) + #num(v.lam) times #num(v.norm2) = #num(v.objective) $
]

#let update-now() = if v.update != none [
  #let (t, w, b) = (v.update.t, v.update.w, v.update.b)
  Update #(t + 1) moves #quoted(v.update.word) most:
  $ sum_i (p_i - y_i) x_(i j) = #num(w.at(1)) $
  $ w_j^((#(t + 1))) & = #num(w.at(0)) - #num(v.eta) thin (#num(w.at(1)) \
    & wide class("binary", +) 2 times #num(v.lam) times #factor(w.at(0))) \
    & = #num(w.at(2)) \
    b^((#(t + 1))) & = #num(b.at(0)) - #num(v.eta) times #factor(b.at(1)) \
    & = #num(b.at(2)) $
]

#let score-now() = [
  The inspected message, at step #v.step:
  #rows(
    ([word], $x_j$, $w_j$),
    ..v.terms.map(((word, count, weight)) => ([#word], $#count$, num(weight))),
  )
  $ z & = #num(v.bias)
    #for (i, (_, count, weight)) in v.terms.enumerate() {
      if calc.odd(i) { $\ & quad$ }
      $class("binary", +) #count times #factor(weight)$
    }
    #if v.others > 0 { $\ & quad #term(v.others_share) "from" #v.others "more"$ } \
    & = #num(v.score) \
    p & = sigma(z) = #num(v.probability) $
]

#let words-now() = [
  The largest column sums of the training counts are
  #v.top.map(((word, count)) => [#quoted(word) (#count)]).join(", ", last: " and ").
]

#let shrink-now() = [
  $ 1 - 2 eta lambda = 1 - 2 times #num(v.eta) times #num(v.lam) = #num(v.shrink) $
  #if v.amplifies [This is below $-1$, so the penalty itself makes $w$ longer at every step.]
]

// What the view on show is about comes first, and is not repeated further down.
#let leading = (
  update: update-now, inspector: score-now, words: words-now, shrinkage: shrink-now,
)
#let later(view) = now(() => if v.view != view and (view in ("update", "shrinkage") or not numbers) { leading.at(view)() })

= The model and its loss
#if numbers [
  A point has a vector $x$ of _features_, and a label: $y = 1$ for the class
  #quoted(v.classes.at(1)), and $y = 0$ for #quoted(v.classes.at(0)). The model gives it
  $ p = P(y = 1 | x) = sigma(b + w^top x), $
] else if concealed or v == none [
  An example has a vector $x$ of _features_, and a label $y$ of 0 or 1. For an email, $x$ is a _bag
  of words_, which counts each dictionary word, and $y = 1$ means spam. The model gives it
  $ p = P(y = 1 | x) = sigma(b + w^top x), $
] else [
  An email is a _bag of words_: a vector $x$ that counts each dictionary word, and ignores word
  order. Its label is $y = 1$ for spam and $y = 0$ for ham (not spam). The model gives it
  $ p = P("spam" | x) = sigma(b + w^top x), $
]
where $sigma(z) = 1 slash (1 + e^(-z))$ is the _sigmoid_. Training minimises the _cross-entropy_
(the negative log-likelihood) plus an $ell_2$ _regularisation_ penalty:
$ epsilon = - sum_(i = 1)^n [y_i log p_i + (1 - y_i) log(1 - p_i)] + lambda norm(w)^2. $

#now(() => leading.at(v.view, default: loss-now)())

#answer[
  = The update rule
  In _batch gradient descent_, each update uses all $n$ examples. It moves against the gradient, with
  _step size_ (learning rate) $eta$. Both lines use the $p_i$ given by $w^t$ and $b^t$:
  $ w^(t + 1) & = w^t - eta (sum_i (p_i - y_i) x_i + 2 lambda w^t), \
    b^(t + 1) & = b^t - eta sum_i (p_i - y_i). $
  With no regularisation ($lambda = 0$), $b$ moves the same way, and
  $ w^(t + 1) = w^t - eta sum_i (p_i - y_i) x_i. $
]

#later("update")

#answer[
  = Where it comes from
  Write $z_i = b + w^top x_i$. Since $sigma' = sigma (1 - sigma)$,
  $ (dif log p_i) / (dif z_i) = 1 - p_i, quad (dif log(1 - p_i)) / (dif z_i) = -p_i. $
  So example $i$ gives
  $ (partial epsilon) / (partial z_i) = -y_i (1 - p_i) + (1 - y_i) p_i = p_i - y_i, $
  which is its error. The chain rule multiplies that by $partial z_i slash partial w = x_i$ for
  $w$, and by $1$ for $b$. The penalty adds $2 lambda w$, and nothing for $b$.
]

#if numbers [
  = The decision boundary
  A point is called positive if $p > 1 slash 2$, which is where its score $z = b + w^top x$ is
  above 0. So the _decision boundary_ $z = 0$ is a line, or in more dimensions a _hyperplane_. A longer
  $w$ makes $p$ change faster across it.

  _Polynomial features_ bend the boundary. At degree 2, the model sees $(x_1, x_2)$ as
  $(x_1, x_2, x_1^2, x_1 x_2, x_2^2)$. The score is still linear in $w$, so training does not change.

  #now(() => [
    #if v.degree > 1 [Degree #v.degree makes #v.d features from #v.inputs.]
    At step #v.step, $b = #num(v.bias)$ and
    $ w = #first(v.w, v.d) $
    The probe $#first(v.probe, v.inputs)$ has
    $ z = #num(v.score), quad p = sigma(z) = #num(v.probability) $
  ])

  = Newton's method and the optimum
  The _optimum_ is the $theta = (w, b)$ with the least loss. Its gradient is 0, but no formula
  solves that equation. _Newton's method_ also uses the Hessian $H$, and needs no step size:
  $ theta <- theta - H^(-1) nabla epsilon. $
  It usually needs about ten steps. Gradient descent needs many more if the contours are long and
  narrow, as they are when the features have very different scales.

  #now(() => if v.best_w != none [
    The least loss is $#num(v.best_objective)$, at $b = #num(v.best_b)$ and
    $ w = #first(v.best_w, v.d) $
    #if v.optimum == "ridge" [
      Some columns are combinations of others, so many $(w, b)$ have this loss. This is the shortest.
    ]
  ] else if v.optimum != "unknown" [
    There is *no optimum*. Some boundary has every point on its correct side#if v.optimum == "touching" [
      or exactly on it]. Adding its weights to $(w, b)$ always lowers the loss.
  ])
] else [
  = From text to a bag of words
  Split the text at whitespace and at the three marks *. , ?* to get its tokens. Entry $x_j$ counts
  the tokens that equal word $j$ of the dictionary; all other tokens are ignored. Word $j$ then adds
  its share $w_j x_j$ to the score $z$, and the email is called spam if $z > 0$.
]

#later("words")
#later("inspector")

= Which step sizes are safe
Let $A = [X thick 1]$ have one row for each example. The _Hessian_ (the matrix of second derivatives)
of the cross-entropy is $A^top D A$, where $D$ is diagonal with entries $p_i (1 - p_i)$. These are
not negative, so the Hessian is _positive semidefinite_ and $epsilon$ is convex. They are at most
$1 slash 4$, so the curvature of $epsilon$ is never above
$ L = norm(A)^2 slash 4 + 2 lambda, $
where $norm(A)$ is the largest singular value of $A$. A step against a gradient $g != 0$ changes
$epsilon$ by at most $-eta (1 - eta L slash 2) norm(g)^2$, which is negative for $eta < 2 slash L$.

#now(() => [
  $ 2 / L = 2 / (#num(v.spectral) slash 4 + 2 times #num(v.lam)) = #num(v.safe_eta) $
  #if v.is_safe [$eta = #num(v.eta)$ is below this, so no update can raise the loss.] else [
    $eta = #num(v.eta)$ is not below this, so an update may overshoot.
  ]
])

The condition is sufficient, not necessary. Once most $p_i$ are near $0$ or $1$ the curvature is far
below $L$, and much larger steps also lower the loss.

#answer[
  = What the penalty does
  If some $w$ and $b$ separate the training examples, scaling them up always lowers the
  cross-entropy. With $lambda = 0$ there is then no minimiser, and $norm(w)$ grows without bound.
  With a penalty, the update is
  $ w^(t + 1) = (1 - 2 eta lambda) w^t - eta sum_i (p_i - y_i) x_i, $
  so for a small $eta lambda$ the first term pulls $w$ towards 0. This is _weight decay_. A shorter $w$
  gives less extreme probabilities, so a mistake on a new example costs less: it reduces
  _overfitting_. But for $eta lambda > 1$ the factor is below $-1$, and it makes $w$ change sign and
  grow.
]

#later("shrinkage")

= Avoiding log 0
In the reported loss, $p_i$ and $1 - p_i$ are each raised to at least $10^(-16)$, so one example costs
at most $36.84$. After a large overshoot the true loss can be higher than the one drawn. The
gradient has no logarithm, so it uses $p_i$ unchanged.
