#import "lib.typ": *

#let MI = math.op("MI")
#let xs(features) = features.map(i => $x_#i$)
#let set-of(features) = if features.len() == 0 { $emptyset$ } else { ${#xs(features).join($,$)}$ }
#let target() = {
  let (lead, ..others) = xs(v.relevant)
  let all = xs(v.relevant)
  if others.len() == 0 { $y = #lead$ } else if v.target == "parity" {
    $y = #all.join($xor$)$
  } else if v.target == "majority" {
    $y = 1 "if" #all.join($+$) > #(all.len() / 2)$
  } else { $y = 1 "if" #lead = 1 "and" #others.join($+$) >= #(others.len() / 2)$ }
}

= Mutual information
The entropy $H(y)$ measures the uncertainty in $y$. The conditional entropy $H(y | S)$ is what
remains once the features in $S$ are known. The mutual information is the difference:
$ MI(S, y) & = sum_(S, y) P(S, y) log_2 (P(S, y)) / (P(S) thin P(y)) \ & = H(y) - H(y | S). $

#now(() => [
  $ #target() $
  #if v.copies.len() > 0 [Copies of $x_#v.relevant.first()$: #xs(v.copies).join[, ].]
  Your subset is $S = #set-of(v.subset)$.
  #if v.rows == none [
    #let terms = v.posteriors.map(((p, weight)) => $#if weight != "1" { num(weight) } h(#num(p))$)
    Let $h(p)$ be the entropy of $y$ when $P(y = 1 | S) = p$. Then
    $ H(y | S) = & #terms.chunks(3).map(line => line.join($+$)).join($\ & +$). $
  ] else [Estimated from the #v.rows rows,]
  $ MI(S, y) = #num(v.entropy) - #num(v.conditional_entropy) = #num(v.information) $
])

= Three ways to choose $k$ features
*Forward search* starts with none, and adds the feature that makes $MI(S, y)$ largest. *Backward
search* starts with all $n$, and drops the one that leaves it largest. *The filter* scores each
feature alone, and takes the best $k$. The seed breaks ties. The two searches are _greedy_:
they never undo a step.

#now(() => for (method, name, verb) in v.methods.zip(("Forward", "Backward", "Filter"), ("adds", "drops", "takes")) [
  #let move = method.move
  *#name* #if move == none [starts with] else [
    step #move.step #verb $x_#move.pick$, which scores $#num(move.score)$#if move.tied > 1 [ in a tie of #move.tied]. It holds
  ] $#set-of(method.held)$.

])

#answer[
  = Why parity is hard to find
  The parity of some bits is 1 if an odd number of them are 1.
  Let $y$ be the parity of the $k$ features in $S^*$, and let $S$ lack one of them, $x_j$. Whatever
  the other features are, flipping $x_j$ flips $y$, and $x_j$ is a fair bit independent of them all.
  So $P(y = 1 | S) = 1 slash 2$ always. If $S$ lacks none, it determines $y$:
  $ MI(S, y) = cases(1 & quad "if" S supset.eq S^*, 0 & quad "otherwise.") $
  Backward search starts at 1. Dropping a relevant feature scores 0 and dropping any other scores
  1, so it always ends at $S^*$.

  The filter sees only zeros, when $k > 1$, and must guess the whole set. Forward search guesses
  $k - 1$ times, and finds the last feature only if all those guesses were right:
  $ P("filter succeeds") & = 1 slash binom(n, k), \ P("forward succeeds") & = k slash binom(n, k - 1). $
]

#now(() => if v.forward_chance != none [
  With $n = #v.n$ and $k = #v.relevant.len()$:
  $ "filter" #num(v.filter_chance), quad "forward" #num(v.forward_chance), quad "backward" 1. $
])

= From a sample
The _plug-in_ estimate uses frequencies in a sample of size $m$ in place of probabilities. It is
never negative, so it is biased upwards when the true value is 0. While $m$ is well above
$2^abs(S)$, a set that is independent of $y$ scores on average about
$ (2^abs(S) - 1) / (2 m ln 2) "bits". $
Once $2^abs(S)$ is far above $m$, nearly every row has its own values of $S$, and _any_ set seems
to determine $y$. This is overfitting. Backward search begins with the largest sets, so it suffers first.

#now(() => if v.rows != none [
  With $m = #v.rows$, one irrelevant feature scores about $#num(v.bias)$. Backward search's first
  candidates can take up to $2^#(v.n - 1) = #calc.pow(2, v.n - 1)$ values.
])

#answer[
  = No method is best everywhere
  Under a *majority*, each relevant feature has information alone. With exact scores all three
  methods succeed, and on few rows the two that start from small sets do best. A *copy* scores as
  well as its original, so the filter takes both, although the second is _redundant_. The searches
  score whole sets, so they see that it adds nothing.
]
