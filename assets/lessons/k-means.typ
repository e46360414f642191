#import "lib.typ": *

= Two steps, in turn
_Clustering_ groups examples that have no labels. k-means keeps $k$ _centres_ $mu_1, dots, mu_k$, and
gives each example $x_i$ a cluster $c_i$. It lowers the _inertia_
$ J = sum_(i=1)^n norm(x_i - mu_(c_i))^2. $

#now(() => if v.inertia == none [There are #v.n examples and #v.k centres. No example is assigned yet.] else [
  After step #v.step, $J = #num(v.inertia)$.
])

_Lloyd's algorithm_ repeats two steps. The first *assigns* each example to its nearest centre:
$ c_i = arg min_j norm(x_i - mu_j)^2. $

#now(() => [
  #if v.is_picture [Take the colour] else [Take point #v.index#if v.x != none [,]]
  #if v.x != none [$x = #tuple(v.x)$]#[.] Its squared distances#if v.k > 4 [ to the nearest four] are
  #rows(v.squares.map(((j, _)) => $mu_#j$), v.squares.map(((_, square)) => num(square)))
  so it goes to cluster #v.cluster.
])

The second *moves* each centre to the best place for its cluster.

#answer[
  The gradient of $J$ in $mu_j$ is $-2 sum (x_i - mu_j)$, over the $n_j$ examples of cluster $j$. It
  is zero at their mean:
  $ mu_j = 1/n_j sum_(i: c_i = j) x_i. $
]

#now(() => if v.has_moved and v.centre != none [
  $ mu_#v.cluster = 1/#v.size #column(v.sum) = #column(v.centre) $
])

#answer[
  = Why it stops
  Each step minimises $J$ over one set of variables while the other is fixed. This is _coordinate
  descent_, so $J$ never rises. There are only finitely many ways to assign the examples, so it must
  stop.

  It stops at a _local minimum_, which depends on the start. So run it from several starts, called
  _restarts_, and keep the least $J$. A good way to draw a start is _k-means++_. Its first centre is a
  random example. Each later one is example $i$ with probability
  $ D_i^2 slash sum_l D_l^2, $
  where $D_i$ is the distance from $x_i$ to the nearest centre so far.

  = What it can find
  The places that are nearest to one centre form its _Voronoi cell_, which is convex and has straight
  edges. So k-means suits round clusters of a similar size. It also depends on the units of the
  features.

  The least possible $J$ falls as $k$ grows, and is 0 when $k = n$. So $J$ alone cannot choose $k$.
  One rule is to take the _elbow_, after which $J$ falls only slowly.

  = Pictures
  A pixel is a point whose features are its red, green and blue. Replacing each pixel by its centre
  leaves $k$ colours, so a pixel needs $ceil(log_2 k)$ bits in place of 24. This is _vector
  quantisation_.
]
