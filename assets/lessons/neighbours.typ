#import "lib.typ": *

= The nearest examples vote
There is no training: the model is the training set itself, so it is _non-parametric_. To classify a
new point $z$, measure its distance to every example $x_i$. Take the $k$ nearest, and predict the
class that most of them have.

#now(() => [
  #rows(
    ([Rank], [Point], [Distance], [Class]),
    ..v.neighbours.map(((rank, point, distance, name)) => ([#rank], [#point], num(distance), [#name])),
  )
  #if v.step > v.neighbours.len() [The table leaves out #(v.step - v.neighbours.len()) of the #v.step.]
  Class #v.winner has #v.votes of #v.step #if v.step == 1 [vote.] else [votes.]
  #if v.is_tied [That is a tie, and it has the nearest of the tied neighbours.]
])

Of two equally distant examples, the earlier row counts as nearer. With two classes, an odd $k$
avoids a tied vote.

= Three distances
Let $Delta_j = abs(x_j - z_j)$ be the difference in feature $j$.
#rows(
  ([Distance], [Formula], [Outline]),
  ([Euclidean], $sqrt(sum_j Delta_j^2)$, [circle]),
  ([Manhattan], $sum_j Delta_j$, [diamond]),
  ([Chebyshev], $max_j Delta_j$, [square]),
)

#now(() => [
  #let (rank, point, distance, _) = v.neighbours.last()
  #let more = if v.more_features > 0 { ($dots.c$,) } else { () }
  #let gaps = v.gaps.map(num) + more
  Neighbour #rank is point #point, and its #if v.scaling != "none" [scaled] distance is
  $ #if v.distance == "euclidean" {
      $sqrt(#(v.gaps.map(g => if str(g).contains("e") { $(#num(g))^2$ } else { $#num(g)^2$ }) + more).join($+$))$
    } else if v.distance == "manhattan" { gaps.join($+$) } else { $max(#gaps.join($,$))$ }
    = #num(distance). $
  #if v.more_features > 0 [The dots stand for #v.more_features more #if v.more_features == 1 [feature.] else [features.]]
])

= Choosing $k$
A small $k$ follows the noise: low bias and high variance, or _overfitting_. A large $k$ smooths the
boundary away: high bias, or _underfitting_. With $k = n$, every point gets the commonest class.

#answer[
  The training error cannot choose $k$. A point is its own nearest neighbour, so at $k = 1$ that
  error is 0, unless two equal points have different classes.
]

_Leave-one-out cross-validation_ classifies each example by the other $n - 1$. With
$hat(y)_(-i)$ for that prediction, its error is
$ 1/n sum_(i=1)^n bb(1)[hat(y)_(-i) != y_i]. $

#now(() => if v.errors != none [
  With $k = #v.k$, leave-one-out gets #v.errors of #v.n wrong, and the training error is
  #v.training_errors of #v.n.
  #if v.best != none [Of the values on the slider, the fewest is #v.best.at(1), at $k = #v.best.at(0)$. That is the
    best of many tries, so it tends to be below the error on new data.]
])

= Feature scaling
A distance adds features as bare numbers, so the one with the largest spread chooses the
neighbours. _Standardising_ replaces $x_j$ by $(x_j - mu_j) slash sigma_j$, with the training set's
mean and standard deviation. _Min–max scaling_ divides by the range. The shift cancels in a
difference, which leaves
$ Delta_j = abs(x_j - z_j) / sigma_j. $

#now(() => [
  #if v.scaling == "none" [No scaling is chosen.] else [
    The #if v.more_features > 0 [first three] features are divided by $#tuple(v.scales)$.]
  #if v.widest != none [The widest feature, #v.widest, gives about #num(v.widest_share)% of the
    mean squared Euclidean distance.]
])

= The curse of dimensionality
Let the points be uniform in the cube $[0, 1]^d$. A smaller cube holds a share $f$ of them, on
average, if its side is $f^(1 slash d)$. For large $d$ that is nearly 1, so the neighbours are not local.

#now(() => [
  With $f = #num(v.cube.share)$ and $d = #v.cube.d$, the side is #num(v.cube.side).
  #if v.cube.ends != none [The distances run from #num(v.cube.ends.at(0)) to #num(v.cube.ends.at(1)).]
])

#answer[
  The squared distance between two such points is a sum of $d$ independent terms. Each has mean
  $1 slash 6$ and variance $7 slash 180$, so
  $ "standard deviation" / "mean" = sqrt(7 d slash 180) / (d slash 6) = sqrt(7 / (5 d)). $
  This tends to 0: the nearest point is almost as far away as the farthest.
]
