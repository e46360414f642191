#import "lib.typ": *

#let quoted(word) = [“#word”]

#let loss-now() = [
  At step #v.step, with #v.n emails and #v.d words:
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
#let later(view) = now(() => if v.view != view { leading.at(view)() })

= The model and its loss
An email is a _bag of words_: a vector $x$ that counts each dictionary word, and ignores word order.
Its label is $y = 1$ for spam and $y = 0$ for ham (not spam). The model gives it
$ p = P("spam" | x) = sigma(b + w^top x), $
where $sigma(z) = 1 slash (1 + e^(-z))$ is the _sigmoid_. Training minimises the _cross-entropy_
(the negative log-likelihood) plus an $ell_2$ _regularisation_ penalty:
$ epsilon = - sum_(i = 1)^n [y_i log p_i + (1 - y_i) log(1 - p_i)] + lambda norm(w)^2. $

#now(() => leading.at(v.view, default: loss-now)())

#answer[
  = The update rule
  In _batch gradient descent_, each update uses all $n$ emails. It moves against the gradient, with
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
  So email $i$ gives
  $ (partial epsilon) / (partial z_i) = -y_i (1 - p_i) + (1 - y_i) p_i = p_i - y_i, $
  which is its error. The chain rule multiplies that by $partial z_i slash partial w = x_i$ for
  $w$, and by $1$ for $b$. The penalty adds $2 lambda w$, and nothing for $b$.
]

= From text to a bag of words
Split the text at whitespace and at the three marks *. , ?* to get its tokens. Entry $x_j$ counts
the tokens that equal word $j$ of the dictionary; all other tokens are ignored. Word $j$ then adds
its share $w_j x_j$ to the score $z$, and the email is called spam if $z > 0$.

#later("words")
#later("inspector")

= Which step sizes are safe
Let $A = [X thick 1]$ have one row for each email. The _Hessian_ (the matrix of second derivatives)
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
  If some $w$ and $b$ separate the training emails, scaling them up always lowers the
  cross-entropy. With $lambda = 0$ there is then no minimiser, and $norm(w)$ grows without bound.
  With a penalty, the update is
  $ w^(t + 1) = (1 - 2 eta lambda) w^t - eta sum_i (p_i - y_i) x_i, $
  so for a small $eta lambda$ the first term pulls $w$ towards 0. This is _weight decay_. A shorter $w$
  gives less extreme probabilities, so a mistake on a new email costs less: it reduces
  _overfitting_. But for $eta lambda > 1$ the factor is below $-1$, and it makes $w$ change sign and
  grow.
]

#later("shrinkage")

= Avoiding log 0
In the reported loss, $p_i$ and $1 - p_i$ are each raised to at least $10^(-16)$, so one email costs
at most $36.84$. After a large overshoot the true loss can be higher than the one drawn. The
gradient has no logarithm, so it uses $p_i$ unchanged.
