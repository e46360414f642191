#import "lib.typ": *

// The first entries of a vector of `count` numbers.
#let some(xs, count) = if count == 1 { num(xs.at(0)) } else {
  $(#xs.map(num).join($,$) #if count > xs.len() { $, dots$ })$
}

#let example() = [
  Example #v.followed, at epoch #v.epoch:
  $ x = #some(v.x, v.sizes.at(0)) $
]

#let forward(l) = [
  #let layer = v.layers.at(l - 1)
  #let is-last = l == v.layers.len()
  *Forward through layer #l.*
  $ z_1 & = #num(layer.bias) #for (place, (w, a)) in layer.terms.enumerate() {
      if place == 1 { $\ & quad$ }
      $#term(w) dot #factor(a)$
    } #if layer.inputs > layer.terms.len() { $+ dots$ } $
  $ z^((#l)) & = #some(layer.z, layer.units) \
    #if is-last { $p$ } else { $a^((#l))$ } & = #some(layer.a, layer.units) $
  #if is-last { $ ell = -ln #num(v.likelihood) = #num(v.example_loss) $ }

]

#let backward(l) = [
  #let layer = v.layers.at(l - 1)
  *Back through layer #l.*
  #if l == v.layers.len() [
    $ y & = #some(v.y, layer.units) \ delta^((#l)) = p - y & = #some(layer.delta, layer.units) $
  ] else [
    $ W^top delta & = #some(layer.passed, layer.units) \
      g'(z) & = #some(layer.slope, layer.units) \
      delta^((#l)) & = #some(layer.delta, layer.units) $
  ]
  The gradient has a row $delta_j dot (1, a^top)$ for each unit $j$, with the bias first:
  $ #matrix(layer.gradient) $
  #if layer.units > layer.gradient.len() or layer.inputs >= layer.gradient.at(0).len() [
    Those are its first entries. *Numbers* has them all.
  ]

]

// While an example is followed, the player's step comes first.
#now(() => if v.step != none {
  let depth = v.layers.len()
  if v.step == 0 { example() } else if v.step <= depth { forward(v.step) } else {
    backward(2 * depth + 1 - v.step)
  }
})

= Layers of simple units
A _unit_ takes a weighted sum $z$ of its inputs, and applies an _activation function_ $g$ to it.
Layer $l$ reads the layer before it, starting from $a^((0)) = x$:
$ z^((l)) = b^((l)) + W^((l)) a^((l-1)), quad a^((l)) = g(z^((l))). $
$W^((l))$ has a row of _weights_ for each unit, and $b^((l))$ holds the _biases_.

#now(() => [
  This network is #v.sizes.map(str).join("–"), with #v.parameters weights and biases.
  #if v.layers.len() > 1 [Its hidden units use
    #(
      tanh: $ g(z) = tanh z, quad g'(z) = 1 - a^2. $,
      relu: $ g(z) = max(0, z), quad g'(z) = cases(1 "if" z > 0, 0 "otherwise.") $,
      sigmoid: $ g(z) = sigma(z), quad g'(z) = a (1 - a). $,
      linear: $ g(z) = z, quad g'(z) = 1. $,
    ).at(v.activation)]
])

= The forward pass
The last layer gives probabilities. Two classes have one _sigmoid_ unit, and more have a _softmax_:
$ p = sigma(z) = 1 / (1 + e^(-z)), quad p_c = e^(z_c) / (sum_j e^(z_j)). $
An example's loss $ell$ is the _cross-entropy_: $-ln$ of the probability of its true class. With no
hidden layer, this is logistic regression or softmax regression.

#now(() => [
  #example()
  #for l in range(1, v.layers.len() + 1) { forward(l) }
])

= Backpropagation
Write $delta^((l)) = partial ell slash partial z^((l))$. Let the target $y$ be 0 or 1, or for a softmax
a _one-hot_ vector, with a 1 at the true class. _Backpropagation_ finds each $delta$ from
the one after it.

#answer[
  In the output layer $L$, the derivatives of the logarithm and of the sigmoid or softmax
  cancel:
  $ delta^((L)) = p - y. $
  A hidden unit changes the loss only through the next layer. The _chain rule_ adds up those paths:
  $ delta^((l)) = (W^((l+1) top) delta^((l+1))) dot.o g'(z^((l))), $
  where $dot.o$ multiplies entry by entry. A weight changes only its own unit's $z$, so
  $ (partial ell) / (partial W^((l))) = delta^((l)) a^((l-1) top), quad
    (partial ell) / (partial b^((l))) = delta^((l)). $
]

#now(() => for l in range(v.layers.len(), 0, step: -1) { backward(l) })

= Gradient descent
The loss $J$ is the mean of $ell$ over the examples. Each _update_ takes the mean gradient over one
_batch_, and changes every layer at once:
$ W <- W - eta (partial J) / (partial W). $
An _epoch_ uses each example once. #answer[An L2 penalty $lambda sum w^2$ adds $2 lambda w$ to each weight's
derivative, and an L1 penalty $lambda sum abs(w)$ adds $lambda "sign"(w)$.]

#now(() => [
  With #v.n examples in batches of #v.batch, an epoch is #v.updates
  #if v.updates == 1 [update] else [updates] with $eta = #num(v.eta)$. At epoch #v.epoch,
  $J = #num(v.loss)$#if v.penalty != none [, and the penalty adds $#num(v.penalty)$].
  #rows(
    ([Layer], [Length of its gradient]),
    ..v.norms.enumerate().map(((i, size)) => ([#(i + 1)], $#num(size)$)),
  )
])

#answer[
  = What can go wrong
  *A zero start.* Units with equal weights, in and out, get equal gradients, so they stay equal. A
  random start _breaks the symmetry_.

  *Dead units.* If a ReLU has $z <= 0$ on every example, then $g'(z) = 0$ and its $delta$ is 0. The
  loss no longer moves its weights.

  *Vanishing gradients.* Each layer multiplies $delta$ by its weights and by $g'$. A sigmoid has
  $g' <= 1 slash 4$, so $delta$ tends to shrink exponentially with depth.

  *Local minima.* With a hidden layer, $J$ is not convex: swapping two units gives other weights
  with the same loss. Another seed can end somewhere else.
]
