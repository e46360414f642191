#import "lib.typ": *

#let probe() = if v.count > 0 [
  At the probe, the votes are #v.votes.map(((name, votes)) => [#num(votes) for #name]).join(", ")#if v.k > v.votes.len() [, and no more for any other class].
  The ensemble predicts #v.winner.
]

#let bagging = [
  = Bagging
  A deep tree has high _variance_: a slightly different training set gives a very different tree.
  _Bagging_ grows $T$ trees, each on a _bootstrap sample_ of $n$ rows drawn with replacement, and
  takes their majority vote.

  #now(() => if "left_out" in v { probe() })

  = Out-of-bag error
  One draw misses an example with probability $1 - 1 slash n$, so a whole sample misses it with
  probability
  $ (1 - 1 / n)^n -> e^(-1) approx 0.368. $
  The example is then _out of bag_ for that tree. Let only those trees vote on it. The share of wrong
  votes is the _out-of-bag error_, which estimates the test error with no test set.

  #now(() => if "left_out" in v [
    With $n = #v.n$ the probability is #num(v.chance). Tree #v.count left out
    $#v.left_out slash #v.n = #num(v.share)$ of the examples.
    #if v.out_of_bag != none [The out-of-bag error so far is #num(v.out_of_bag).]
  ])

  #answer[
    = Why a random forest helps
    If $T$ predictions each have variance $sigma^2$, and any two have correlation $rho$, their mean has
    the variance
    $ rho sigma^2 + (1 - rho) / T sigma^2. $
    More trees remove only the second term. A _random forest_ lowers $rho$: each node may split only on
    $m$ of the $d$ features, drawn at random. Each tree is then worse, but the vote is often better.

    #now(() => if "tried" in v [Here each node tries $m = #v.tried$ of the $d = #v.d$ features.])
  ]
]

#let boosting = [
  = AdaBoost
  A _stump_ is a tree with one split. With labels $y_i = plus.minus 1$, start from the weights
  $D_i = 1 slash n$. Each round takes the stump $h$ with the least _weighted error_ $epsilon$, and gives
  it the weight $alpha$ in the vote:
  $ epsilon = sum_(i: h(x_i) != y_i) D_i, quad alpha = 1 / 2 ln (1 - epsilon) / epsilon. $

  #now(() => if "stump" in v [
    Round #v.count splits on #v.stump, and gets #v.mistakes of the #v.n examples wrong. They weigh
    $epsilon = #num(v.epsilon)$, so
    $ alpha = 1 / 2 ln (1 - #num(v.epsilon)) / #num(v.epsilon)
      #if v.k > 2 { $+ 1 / 2 ln #(v.k - 1)$ } = #num(v.alpha). $
    #if v.k > 2 [The last term, $1 / 2 ln (k - 1)$, extends AdaBoost to $k = #v.k$ classes (SAMME).]
  ])

  Then the mistakes gain weight, and the rest lose it. $Z$ makes the new weights sum to 1:
  $ D_i <- D_i e^(-alpha y_i h(x_i)) slash Z. $
  The ensemble predicts the sign of $F(x) = sum_t alpha_t h_t (x)$.

  #now(() => if "stump" in v [
    #if v.factors != none [
      Here $Z = #num(v.Z)$. Each mistake's weight is multiplied by #num(v.factors.at(0)), and each
      other by #num(v.factors.at(1)).
      #probe()
    ] else [This stump is perfect, so it decides alone.]
  ])

  #answer[
    = The bound on the training error
    Multiplying all the updates together gives
    $ D_i = e^(-y_i F(x_i)) / (n product_t Z_t). $
    These sum to 1, and a mistake has $e^(-y_i F(x_i)) >= 1$. So
    $ "error" <= 1 / n sum_i e^(-y_i F(x_i)) = product_t Z_t. $
    Now $Z = (1 - epsilon) e^(-alpha) + epsilon e^alpha$. Our $alpha$ minimises it, and gives
    $ Z = 2 sqrt(epsilon (1 - epsilon)). $
    If every $epsilon_t <= 1 slash 2 - gamma$, the error is at most $e^(-2 gamma^2 T)$. So _weak
    learners_, each a little better than chance, make a strong one.

    #now(() => if "stump" in v [
      After round #v.count:
      $ underbrace(#num(v.training), "error") <= underbrace(#num(v.bound), product Z_t) $
      #if v.k > 2 [With $k$ classes $alpha$ is larger, so $Z$ can be above 1.]
    ])
  ]
]

// The method in use comes first, once there are numbers to show.
#if not concealed and v != none and v.boosted { boosting; bagging } else { bagging; boosting }
