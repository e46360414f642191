#import "lib.typ": *

= Learn only from mistakes
Start at $w = 0$, and take the points in order. The _score_ of $x$ is $w dot phi.alt(x)$. If
$y thin w dot phi.alt(x) <= 0$, that is a _mistake_, and the update is
$ w <- w + y thin phi.alt(x). $
The plain perceptron has the feature map $phi.alt(x) = x$.

#now(() => [
  #let both(key) = (v.plain, v.kernel).map(side => {
    if side.at(key) != none { num(side.at(key)) } else if side.separable == false [none] else [not found]
  })
  #rows(
    ([], [Plain], [Kernel]),
    ([Radius $D$], ..both("radius")),
    ([Margin $gamma$], ..both("margin")),
    ([Bound $(D slash gamma)^2$], ..both("bound")),
    ([Mistakes so far], ..both("mistakes")),
  )
])

#now(() => if v.step > 0 [
  Step #v.step takes $x_#v.point = #tuple(v.x)$, $y = #num(v.y)$:
  $ w^top x = #tuple(v.before) dot x_#v.point = #num(v.plain.score) $
  #if v.plain.erred [A mistake, so $w$ becomes #tuple(v.w).] else [Correct, so $w$ stays.]
])

= With a kernel
If point $i$ has been a mistake $c_i$ times, then $w = sum_i c_i y_i phi.alt(x_i)$, and a score needs
only the kernel $K(u, v) = phi.alt(u) dot phi.alt(v)$:
$ w dot phi.alt(x) = sum_i c_i y_i K(x_i, x). $
This is the _kernel trick_. It works even if $phi.alt$ is infinite-dimensional.

#now(() => if v.step > 0 [
  #let k = v.kernel
  Here $x_#v.point$ scores #num(k.score), which is #if k.erred [a mistake] else [correct]. That leaves
  $ w = & #for (place, (i, beta)) in k.terms.enumerate() {
      if place == 3 { $\ &$ }
      if place > 0 { math.class("binary", if beta < 0 { sym.minus } else { sym.plus }) } else if beta < 0 { $-$ }
      if calc.abs(beta) != 1 { num(calc.abs(beta)) }
      $phi.alt(x_#i)$
    }
    #if k.unlisted > 0 { $\ & + #k.unlisted "more"$ } $
])

= The mistake bound $(D slash gamma)^2$
Suppose that every $norm(phi.alt(x_i)) <= D$, and that a unit vector $u$ has every
$y_i thin u dot phi.alt(x_i) >= gamma > 0$. Then the data is _linearly separable_ in feature
space, with _radius_ $D$ and _margin_ $gamma$. Each mistake moves $w$ at least $gamma$ along $u$:
$ u dot (w + y phi.alt) >= u dot w + gamma. $
But it adds at most $D^2$ to $norm(w)^2$, since a mistake has $y thin w dot phi.alt <= 0$:
$ norm(w + y phi.alt)^2 & = norm(w)^2 + 2 y thin w dot phi.alt + norm(phi.alt)^2 \
  & <= norm(w)^2 + D^2. $
The Cauchy–Schwarz inequality gives $u dot w <= norm(w)$. So after $k$ mistakes
$ k gamma <= u dot w <= norm(w) <= sqrt(k) D, $
and $k <= (D slash gamma)^2$, in any order and over any number of passes. The bound is _tight_ when
every mistake scores exactly 0, has length $D$ and lies on the margin, and $w$ ends along $u$.

#now(() => if v.norm_bounds != none [
  For the plain perceptron, with $k = #v.plain.mistakes$:
  $ underbrace(#num(v.norm_bounds.at(0)), k gamma) <= underbrace(#num(v.norm_bounds.at(1)), norm(w))
    <= underbrace(#num(v.norm_bounds.at(2)), sqrt(k) D) $
] else if v.plain.separable == false [
  No line (or hyperplane) through the origin separates these points. There is no $gamma$ and no bound,
  and the plain perceptron makes a mistake in every pass.
] else [The plain perceptron's $gamma$ is too small to be found, so its bound is not known.])

#answer[
  = Does a kernel make fewer mistakes?
  Not always. The proof holds in feature space, but with that space's own $D$ and $gamma$.
  A feature map can move the points anywhere, so even when the plain perceptron meets its bound, the
  kernel one may make fewer mistakes, as many, or more.
]
