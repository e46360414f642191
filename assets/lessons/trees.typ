#import "lib.typ": *

= How mixed is a node?
A tree asks one question at each _node_, and each _leaf_ predicts its commonest class. If a share
$p_c$ of a node's examples is in class $c$, its _impurity_ is the _entropy_ $H$ or the
_Gini impurity_ $G$:
$ H = -sum_c p_c log_2 p_c, quad G = 1 - sum_c p_c^2. $

#now(() => [
  #let shares = v.counts.map(count => $#count / #v.size$)
  #let more = if v.more_classes > 0 { $- dots.c$ }
  Node #v.node holds #v.size #if v.size == 1 [example] else [examples]#if v.more_classes > 0 [
    (#v.more_classes of its classes are not written out)]:
  $ H & = #for (i, p) in shares.enumerate() {
      if i == 2 { $\ & quad$ }
      $#if i > 0 { math.class("binary", sym.minus) } else { sym.minus } #p log_2 #p$
    } #more = #num(v.entropy) \
    G & = 1 #for p in shares { $- (#p)^2$ } #more \ & = #num(v.gini) $
])
Both are 0 for a _pure_ node, and largest when the classes are even.

= Take the largest gain
A split sends $n_b$ of the node's $n$ examples down branch $b$. Its _gain_ is the fall in impurity $I$:
$ "gain" = I("node") - sum_b n_b / n I("branch" b). $
With entropy this is the _information gain_, which is the mutual information of the answer and the class.

#now(() => if v.split != none [
  #let s = v.split
  #let symbol = if v.criterion == "entropy" { $H$ } else { $G$ }
  Node #v.node splits on #s.question:
  #rows(
    ([Branch], if s.has_counts [Counts] else [Examples], [Weight], symbol),
    ..s.branches.map(((name, counts, size, impurity)) => (
      [#name], counts.map(str).join(", "), $#size slash #v.size$, num(impurity),
    )),
  )
  #if s.more_branches > 0 [Branches that are not listed: #s.more_branches.]
  $ "gain" = #num(s.before) - #num(s.after) = #num(s.gain) $
] else [Node #v.node is a leaf. Only a node that asks a question has a gain.])

A category gets one branch for each value. A number is split by $x_j <= t$. The gain changes only when
$t$ passes an example, so it is enough to try the midpoints between neighbouring values. Each branch is
then split in the same way.

#now(() => [
  #if v.probe.len() > 0 [
    The probe has #v.probe.slice(0, calc.min(8, v.probe.len())).join(", ")#if v.probe.len() > 8 [, and so on].
  ]
  The tree gives the probe the class #v.probe_class.
])

#answer[
  = Greedy is not optimal
  Impurity is concave, so a gain is never negative. But it looks only one split ahead. If two features
  matter only together, as in XOR, every first split can have a gain of 0. The gain also favours a
  category with many values: a name or a serial number makes every branch pure, and predicts nothing.

  = Depth and overfitting
  A split never adds training errors. But a deep node has few examples, so its split follows their
  noise, and the test error can rise. This is _overfitting_: a deep tree has low bias and high variance.
]

= Pruning
_Cost-complexity pruning_ grows the tree, and then keeps the subtree $T$ with the least cost
$ R(T) + alpha abs(T), $
where $R$ counts training errors and $abs(T)$ counts leaves. Making node $t$ a leaf, in place of the
subtree $T_t$ under it, is worthwhile once $alpha$ reaches
$ g(t) = (R(t) - R(T_t)) / (abs(T_t) - 1). $
The node with the least $g$ is the _weakest link_, and is cut first.

#now(() => [
  This tree costs $#v.errors + #num(v.alpha) times #v.leaves = #num(v.cost)$.
  #if v.links != none [
    Before pruning, the weakest links are:
    #rows(
      ([Node], $R(t)$, $R(T_t)$, $abs(T_t)$, $g(t)$),
      ..v.links.map(link => link.map(num)),
    )
  ]
])
Choose the depth or $alpha$ by cross-validation. If you choose it by the test error, that error becomes
too hopeful.
